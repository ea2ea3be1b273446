// Partition.cpp - Divides a function's blocks among its pieces.

#include "Optimizer/Continuations/Analysis/Partition.h"

#include "Compiler/Target/Operations.h"
#include "Optimizer/Continuations/Analysis/Joins.h"
#include "Optimizer/Continuations/SplitAsyncUtils.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace IGC::continuations {

Partition::Partition(Function &F, const target::AddressSpaces &Spaces) {
  Pieces.push_back({Piece::Start, 0, &F.getEntryBlock()});
  target::Uniformity Lanes(F, Spaces);
  cutAfterSuspends(F);
  cutBeforeJoins(Lanes);
  // The only phis of one input are then those on edges, which cross no cut.
  for (BasicBlock &BB : F) {
    if (BB.getSinglePredecessor())
      FoldSingleEntryPHINodes(&BB);
    NonEdges.insert(&BB);
  }
  rewritePHIs(F);

  Order = BlockOrder(F);
  assert(Order.size() == F.size() && "a block is unreachable");
  llvm::sort(Pieces, [&](const Piece &A, const Piece &B) {
    return Order.numberOf(A.Entry) < Order.numberOf(B.Entry);
  });
  for (unsigned I = 0; I != Pieces.size(); ++I)
    if (Pieces[I].Suspend)
      SuspendCuts.add(I, I + 1);
  collectBlocks();
}

/// The piece that makes a call also reads the payloads back.
static Instruction *findCut(CallInst &Call) {
  Instruction *Cut = Call.getNextNode();
  while (Cut->hasMetadata(BeforeCutKind))
    Cut = Cut->getNextNode();
  return Cut;
}

void Partition::cutAfterSuspends(Function &F) {
  for (Instruction &I : instructions(F))
    if (target::isSuspendCall(I))
      Pieces.push_back({Piece::Resume, unsigned(Pieces.size() - 1), nullptr,
                        cast<CallInst>(&I)});

  // From the end, so that each instruction moves once.
  for (Piece &P : reverse(drop_begin(Pieces))) {
    CallInst *Call = P.Suspend;
    P.Entry = Call->getParent()->splitBasicBlock(findCut(*Call),
                                                 "resume." + Twine(P.Id));
    if (Call->getType()->isVoidTy())
      continue;
    IRBuilder<> B(&P.Entry->front());
    P.Result = B.Insert(new FreezeInst(UndefValue::get(Call->getType())));
    P.Result->takeName(Call);
    Call->replaceAllUsesWith(P.Result);
  }
}

void Partition::cutBeforeJoins(const target::Uniformity &Lanes) {
  SmallVector<BasicBlock *> Entries;
  for (const Piece &P : Pieces)
    Entries.push_back(P.Entry);
  for (const JoinPoint &Join : chooseJoins(Entries, Lanes)) {
    // The phis stay before the cut, and a loop at the join stays behind it.
    BasicBlock *Merge =
        SplitBlockPredecessors(Join.Head, Join.Sources, ".merge");
    unsigned Id = Pieces.size() - 1;
    Pieces.push_back(
        {Piece::Join, Id,
         Merge->splitBasicBlock(Merge->getTerminator(), "join." + Twine(Id))});
  }
}

void Partition::collectBlocks() {
  DenseMap<BasicBlock *, unsigned> Entries;
  for (unsigned I = 0; I != Pieces.size(); ++I)
    Entries[Pieces[I].Entry] = I;

  for (Piece &P : Pieces) {
    SmallPtrSet<BasicBlock *, 16> Seen;
    P.Blocks = {P.Entry};
    for (size_t I = 0; I != P.Blocks.size(); ++I) {
      for (BasicBlock *Succ : successors(P.Blocks[I])) {
        if (auto Entry = Entries.find(Succ); Entry != Entries.end())
          P.Exits.push_back(Entry->second);
        else if (Seen.insert(Succ).second)
          P.Blocks.push_back(Succ);
      }
    }
    llvm::sort(P.Blocks, [&](BasicBlock *A, BasicBlock *B) {
      return Order.numberOf(A) < Order.numberOf(B);
    });
  }
}

} // namespace IGC::continuations
