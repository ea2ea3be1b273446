// Structure.cpp - The rules of SPIR-V's validator that LLVM does not have.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "common/IR/Editing.h"
#include "common/LLVMCompat/IR.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"

using namespace llvm;
using namespace IGC;

// fcmp true %a, %b
//   --> true
Value *IGC::foldTrivialCompare(FCmpInst &I, Rewriter &) {
  return ConstantInt::get(I.getType(), I.getPredicate() == CmpInst::FCMP_TRUE);
}

// extractelement <4 x float> %v, 7
//   --> poison
Value *IGC::foldMissingLane(Instruction &I, Rewriter &) {
  return PoisonValue::get(I.getType());
}

// alloca i32, 4
//   --> alloca [4 x i32]
Value *IGC::foldAllocaCount(AllocaInst &I, Rewriter &R) {
  uint64_t Count = cast<ConstantInt>(I.getArraySize())->getLimitedValue();
  return replaceAlloca(I, ArrayType::get(I.getAllocatedType(), Count), nullptr,
                       R);
}

/// Gives each repeated edge into a phi a block of its own.
static void separateEdges(BasicBlock &Block, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  DenseMap<BasicBlock *, BasicBlock *> Detours;
  SmallPtrSet<BasicBlock *, 8> Seen;
  for (BasicBlock *From : cast<PHINode>(Block.front()).blocks()) {
    if (Seen.insert(From).second || Detours.count(From))
      continue;
    Instruction &Branch = *From->getTerminator();
    auto *Detour = BasicBlock::Create(B.getContext(), "edge", Block.getParent(),
                                      From->getNextNode());
    Detours[From] = Detour;
    Branch.replaceSuccessorWith(&Block, Detour);
    R.moveTo(Branch);
    B.SetInsertPoint(Detour);
    B.CreateBr(&Block)->copyMetadata(Branch, LLVMContext::MD_loop);
    R.noteChangedCFG();
  }
  if (Detours.empty())
    return;
  for (PHINode &Phi : Block.phis()) {
    SmallVector<std::pair<Value *, BasicBlock *>> Incoming;
    Seen.clear();
    for (auto [V, From] : zip(Phi.incoming_values(), Phi.blocks()))
      if (BasicBlock *Detour = Detours.lookup(From); Seen.insert(From).second)
        Incoming.emplace_back(V, Detour ? Detour : From);
    setIncoming(Phi, Incoming);
  }
}

/// A block that follows one of its predecessors follows its dominators too.
static void orderBlocks(Function &F, Rewriter &R) {
  SmallPtrSet<BasicBlock *, 32> Reached = {&F.getEntryBlock()};
  if (all_of(F, [&](BasicBlock &Block) {
        bool IsInOrder = Reached.contains(&Block);
        Reached.insert(succ_begin(&Block), succ_end(&Block));
        return IsInOrder;
      }))
    return;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    if (Block != &F.back())
      Block->moveAfter(&F.back());
  R.noteEdit();
}

static void gatherAllocas(BasicBlock &Entry, Rewriter &R) {
  Instruction *Next = &*find_if_not(
      Entry, [](const Instruction &I) { return isStaticAlloca(&I); });
  for (Instruction &I :
       make_early_inc_range(make_range(Next->getIterator(), Entry.end())))
    if (isStaticAlloca(&I)) {
      I.moveBefore(compat::before(Next));
      R.noteEdit();
    }
}

void IGC::tidyStructure(Rewriter &R) {
  Function &F = R.getFunction();
  for (BasicBlock &Block : F)
    if (isa<PHINode>(Block.front()))
      separateEdges(Block, R);
  orderBlocks(F, R);
  gatherAllocas(F.getEntryBlock(), R);
}
