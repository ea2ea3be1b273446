// Dataflow.cpp - Spreads sets of facts along the edges of any control flow
// graph.

#include "Optimizer/Continuations/Analysis/Dataflow.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace IGC::continuations {

BlockOrder::BlockOrder(Function &F) {
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F)) {
    Numbers[BB] = Blocks.size();
    Blocks.push_back(BB);
  }
}

Facts propagate(const BlockOrder &Order, Direction Way, const BlockSets &Gen,
                const BlockSets &Kill, const BlockSets *Mask) {
  bool IsForward = Way == Direction::Forward;
  Facts Result{BlockSets(Order.size()), BlockSets(Order.size())};
  BlockSets &In = IsForward ? Result.AtTop : Result.AtBottom;
  BlockSets &Out = IsForward ? Result.AtBottom : Result.AtTop;

  BitVector Pending(Order.size(), true);
  auto Visit = [&](unsigned From) {
    Pending.reset(From);
    Out[From] = In[From] - Kill[From];
    Out[From] |= Gen[From];
    auto Send = [&](BasicBlock *BB) {
      unsigned To = Order.numberOf(BB);
      if (Mask ? In[To] |= Out[From] & (*Mask)[To] : In[To] |= Out[From])
        Pending.set(To);
    };
    if (IsForward)
      for_each(successors(Order.blocks()[From]), Send);
    else
      for_each(predecessors(Order.blocks()[From]), Send);
  };

  // Whole sweeps, so that a loop's facts travel together.
  while (Pending.any()) {
    if (IsForward)
      for (int I = Pending.find_first(); I >= 0; I = Pending.find_next(I))
        Visit(I);
    else
      for (int I = Pending.find_last(); I >= 0; I = Pending.find_prev(I))
        Visit(I);
  }
  return Result;
}

} // namespace IGC::continuations
