// Tidy.cpp - Removes from a piece the scaffolding that splitting put up.

#include "Optimizer/Continuations/Split/Tidy.h"

#include "Compiler/Target/GenISA.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace IGC::continuations {

/// An aggregate is loaded leaf by leaf, so this leaves the unused leaves dead.
static void forwardLeaves(Function &Piece) {
  for (Instruction &I : instructions(Piece)) {
    auto *Extract = dyn_cast<ExtractValueInst>(&I);
    if (!Extract || Extract->getType()->isAggregateType())
      continue;
    // FindInsertedValue would recurse once for each leaf.
    auto *Insert = dyn_cast<InsertValueInst>(Extract->getAggregateOperand());
    while (Insert && !Insert->getOperand(1)->getType()->isAggregateType() &&
           Insert->getIndices() != Extract->getIndices())
      Insert = dyn_cast<InsertValueInst>(Insert->getAggregateOperand());
    if (Insert && Insert->getIndices() == Extract->getIndices())
      Extract->replaceAllUsesWith(Insert->getInsertedValueOperand());
  }
}

static void removeDeadCode(Function &Piece) {
  SmallVector<WeakTrackingVH> Dead;
  for (Instruction &I : instructions(Piece))
    if (isInstructionTriviallyDead(&I))
      Dead.push_back(&I);
  RecursivelyDeleteTriviallyDeadInstructions(Dead);
}

/// Takes all the edges of \p Merge at once: LLVM's utility for one empty block
/// would search the phis again for each.
static void bypassEmptyEdges(BasicBlock &Merge,
                             const SmallPtrSetImpl<BasicBlock *> &EdgeBlocks) {
  SmallMapVector<BasicBlock *, BasicBlock *, 4> Sources;
  SmallDenseMap<BasicBlock *, unsigned> EdgesFrom;
  for (BasicBlock *Edge : predecessors(&Merge)) {
    if (!EdgeBlocks.count(Edge))
      continue;
    ++EdgesFrom[Edge->getSinglePredecessor()];
    if (Edge->front().isTerminator())
      Sources[Edge] = Edge->getSinglePredecessor();
  }
  // Two edges from one switch would have to agree in every phi.
  Sources.remove_if([&](const auto &S) { return EdgesFrom[S.second] > 1; });

  for (PHINode &Phi : Merge.phis())
    for (unsigned I = 0; I != Phi.getNumIncomingValues(); ++I)
      if (BasicBlock *Source = Sources.lookup(Phi.getIncomingBlock(I)))
        Phi.setIncomingBlock(I, Source);
  for (auto [Edge, Source] : Sources) {
    Edge->use_begin()->set(&Merge);
    Edge->eraseFromParent();
  }
}

static void unifyReturns(Function &Piece) {
  SmallVector<Instruction *> Returns;
  for (BasicBlock &BB : Piece)
    if (isa<ReturnInst>(BB.getTerminator()) && none_of(BB, isSuspendCall))
      Returns.push_back(BB.getTerminator());
  if (Returns.size() < 2)
    return;

  IRBuilder<> B(BasicBlock::Create(Piece.getContext(), "exit", &Piece));
  PHINode *Outcome =
      B.CreatePHI(Piece.getReturnType(), Returns.size(), "outcome");
  B.CreateRet(Outcome);
  for (Instruction *Return : Returns) {
    Outcome->addIncoming(Return->getOperand(0), Return->getParent());
    IRBuilder<>(Return).CreateBr(Outcome->getParent());
    Return->eraseFromParent();
  }
}

void tidy(Function &Piece, const SmallPtrSetImpl<BasicBlock *> &EdgeBlocks) {
  SmallVector<BasicBlock *> Others;
  for (BasicBlock &BB : Piece) {
    if (BB.getSinglePredecessor())
      FoldSingleEntryPHINodes(&BB);
    if (!EdgeBlocks.count(&BB))
      Others.push_back(&BB);
  }
  forwardLeaves(Piece);
  removeDeadCode(Piece);
  for (BasicBlock *BB : Others)
    bypassEmptyEdges(*BB, EdgeBlocks);
  for (BasicBlock &BB : make_early_inc_range(Piece))
    MergeBlockIntoPredecessor(&BB);
  unifyReturns(Piece);
}

} // namespace IGC::continuations
