// Dataflow.h - Spreads sets of facts along the edges of any control flow graph.

#pragma once

#include "Optimizer/Continuations/Analysis/Ranges.h"

#include "llvm/ADT/DenseMap.h"

namespace llvm {
class BasicBlock;
class Function;
} // namespace llvm

namespace IGC::continuations {

/// The reachable blocks of a function, numbered in reverse post-order.
class BlockOrder {
public:
  BlockOrder() = default;
  explicit BlockOrder(llvm::Function &F);

  unsigned size() const { return Blocks.size(); }
  llvm::ArrayRef<llvm::BasicBlock *> blocks() const { return Blocks; }
  unsigned numberOf(const llvm::BasicBlock *BB) const {
    return Numbers.lookup(BB);
  }

private:
  std::vector<llvm::BasicBlock *> Blocks;
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> Numbers;
};

/// One set for each block, by its number.
using BlockSets = std::vector<IndexSet>;

/// The facts that hold on some path, at the two ends of each block.
struct Facts {
  BlockSets AtTop;
  BlockSets AtBottom;
};

enum class Direction { Forward, Backward };

/// A block passes on what it generates, and what reaches it and is not killed.
/// With a \p Mask, only the facts in it reach a block.
Facts propagate(const BlockOrder &Order, Direction Way, const BlockSets &Gen,
                const BlockSets &Kill, const BlockSets *Mask = nullptr);

} // namespace IGC::continuations
