// Convergence.cpp - Tells which of the work-items that wait is furthest behind.

#include "tools/check/execute/Convergence.h"

#include "llvm/ADT/PostOrderIterator.h"

using namespace llvm;

namespace IGC::check {

BlockOrder::BlockOrder(const Function &F)
    : Loops(DominatorTree(const_cast<Function &>(F))) {
  for (const BasicBlock *Block : ReversePostOrderTraversal(&F))
    Ranks.try_emplace(Block, Ranks.size());
}

void BlockOrder::follow(const BasicBlock &From, const BasicBlock &To,
                        Iterations &Counts) const {
  if (const Loop *L = Loops.getLoopFor(&To); L && L->getHeader() == &To)
    Counts[L] = L->contains(&From) ? Counts.lookup(L) + 1 : 0;
}

void BlockOrder::append(const Instruction &I, const Iterations &Counts,
                        Position &Path) const {
  const BasicBlock *Block = I.getParent();
  Position Outward = {uint64_t(std::distance(Block->begin(), I.getIterator())),
                      Ranks.lookup(Block)};
  for (const Loop *L = Loops.getLoopFor(Block); L; L = L->getParentLoop()) {
    Outward.push_back(Counts.lookup(L));
    Outward.push_back(Ranks.lookup(L->getHeader()));
  }
  append_range(Path, reverse(Outward));
}

} // namespace IGC::check
