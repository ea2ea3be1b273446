// Tidy.cpp - Removes from a piece the scaffolding that splitting put up.

#include "Optimizer/Continuations/Split/Tidy.h"

#include "common/IR/Editing.h"
#include "common/IR/InsertChains.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ValueHandle.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace IGC::continuations {

/// An aggregate is loaded leaf by leaf, so this leaves the unused leaves dead.
static void forwardLeaves(Function &Piece) {
  InsertChains Chains;
  for (Instruction &I : instructions(Piece)) {
    auto *Extract = dyn_cast<ExtractValueInst>(&I);
    if (!Extract || Extract->getType()->isAggregateType())
      continue;
    SmallVector<unsigned, 4> Path(Extract->indices());
    Value *Source = Chains.trace(Extract->getAggregateOperand(), Path);
    if (Path.empty())
      Extract->replaceAllUsesWith(Source);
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

/// A convergence token heads its block. The entry's gets there again, and a
/// loop's, which names its parent in a bundle, keeps its block.
static void mergeStraightRuns(Function &Piece) {
  for (BasicBlock &BB : make_early_inc_range(Piece))
    if (!isLeadingToken(BB.front()) ||
        !cast<CallInst>(BB.front()).hasOperandBundles())
      MergeBlockIntoPredecessor(&BB);
  BasicBlock &Entry = Piece.getEntryBlock();
  auto Token = find_if(Entry, isLeadingToken);
  if (Token != Entry.end() && Token != Entry.begin())
    Token->moveBefore(Entry, Entry.begin());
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
  mergeStraightRuns(Piece);
}

} // namespace IGC::continuations
