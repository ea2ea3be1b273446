// LiveRanges.cpp - Lays a function out in a line, and finds where values live.

#include "Optimizer/Loops/Invariants/LiveRanges.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace IGC::licm;

BlockOrder::BlockOrder(Function &F, const LoopInfo &LI) {
  // Reverse post-order, with each block in the next free place of its loop. A
  // header reserves the places of its whole loop in its parent's.
  DenseMap<const Loop *, unsigned> NextFree;
  ReversePostOrderTraversal<Function *> Traversal(&F);
  Blocks.resize(Traversal.end() - Traversal.begin());
  for (BasicBlock *Block : Traversal) {
    const Loop *L = LI.getLoopFor(Block);
    if (L && L->getHeader() == Block) {
      unsigned First = NextFree[L->getParentLoop()];
      NextFree[L->getParentLoop()] += L->getNumBlocks();
      NextFree[L] = Headers[L] = First;
    }
    Blocks[NextFree[L]++] = Block;
  }
}

void LiveRanges::assignSlots(ArrayRef<BasicBlock *> Blocks,
                             const LoopInfo &LI) {
  SmallVector<const Loop *> Open;
  for (size_t Index = 0; Index != Blocks.size(); ++Index) {
    BasicBlock *Block = Blocks[Index];
    if (LI.isLoopHeader(Block)) {
      Open.push_back(LI.getLoopFor(Block));
      Loops[Open.back()].Begin = NumSlots++;
    }
    for (Instruction &I : *Block) {
      Values[&I] = {NumSlots, NumSlots + 1};
      ++NumSlots;
    }
    for (PHINode &Phi : Block->phis())
      for (Use &Input : Phi.incoming_values())
        EdgeUses[Phi.getIncomingBlock(Input)].push_back(&Input);
    // The spare slots tell apart what ends in a loop, with it and after it.
    while (!Open.empty() && (Index + 1 == Blocks.size() ||
                             !Open.back()->contains(Blocks[Index + 1]))) {
      Loops[Open.pop_back_val()].End = NumSlots + 1;
      NumSlots += 2;
    }
  }
}

/// \p Nest is the loops around the use, outermost first.
void LiveRanges::noteUse(const Value *V, unsigned End, ArrayRef<Range> Nest) {
  auto Entry = Values.find(V);
  if (Entry == Values.end())
    return;
  Range &Live = Entry->second;
  // A loop that comes after the definition needs it in every iteration.
  const Range *Later = partition_point(
      Nest, [&](const Range &Loop) { return Loop.Begin < Live.Begin; });
  Live.End = std::max({Live.End, End, Later == Nest.end() ? 0 : Later->End});
}

void LiveRanges::noteEdges(const LoopInfo &LI, BasicBlock &Block,
                           ArrayRef<Range> Nest) {
  auto Entry = EdgeUses.find(&Block);
  if (Entry == EdgeUses.end())
    return;
  for (Use *Input : Entry->second) {
    BasicBlock *Target = cast<PHINode>(Input->getUser())->getParent();
    unsigned End = Values.lookup(Block.getTerminator()).Begin + 1;
    // What an exit's phi takes outlives the loops that the edge leaves.
    for (const Loop *L = LI.getLoopFor(&Block); L && !L->contains(Target);
         L = L->getParentLoop())
      End = Loops.lookup(L).End + 1;
    noteUse(*Input, End, Nest);
  }
}

LiveRanges::LiveRanges(ArrayRef<BasicBlock *> Blocks, const LoopInfo &LI,
                       ArrayRef<Value *> Inputs) {
  for (Value *Input : Inputs)
    Values[Input] = {};
  assignSlots(Blocks, LI);
  SmallVector<Range> Nest;
  for (BasicBlock *Block : Blocks) {
    unsigned Slot = Values.lookup(&Block->front()).Begin;
    while (!Nest.empty() && Nest.back().End <= Slot)
      Nest.pop_back();
    if (LI.isLoopHeader(Block))
      Nest.push_back(Loops.lookup(LI.getLoopFor(Block)));
    for (Instruction &I : *Block) {
      if (!isa<PHINode>(I))
        for (Value *Operand : I.operands())
          noteUse(Operand, Slot, Nest);
      ++Slot;
    }
    noteEdges(LI, *Block, Nest);
  }
}
