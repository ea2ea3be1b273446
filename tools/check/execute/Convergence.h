// Convergence.h - Tells which of the work-items that wait is furthest behind.
//
// Lanes reconverge as early as they can. Two of them make a call together if
// they reach it through the same calls, and in the same iteration of each loop
// around it. Releasing the least position first lets the others catch up.

#pragma once

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

namespace IGC::check {

/// The iteration that each loop of a function is in.
using Iterations = llvm::SmallDenseMap<const llvm::Loop *, uint64_t, 1>;
/// Compares as a word does in a dictionary.
using Position = std::vector<uint64_t>;

class BlockOrder {
public:
  explicit BlockOrder(const llvm::Function &F);

  void follow(const llvm::BasicBlock &From, const llvm::BasicBlock &To,
              Iterations &Counts) const;
  void append(const llvm::Instruction &I, const Iterations &Counts,
              Position &Path) const;

private:
  llvm::LoopInfo Loops;
  /// In reverse post-order.
  llvm::DenseMap<const llvm::BasicBlock *, uint64_t> Ranks;
};

} // namespace IGC::check
