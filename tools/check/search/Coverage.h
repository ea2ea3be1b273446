// Coverage.h - How much of two versions of a function the compared runs saw.

#pragma once

#include "tools/check/execute/Run.h"

namespace llvm {
class Function;
} // namespace llvm

namespace IGC::check {

struct Share {
  uint64_t Reached = 0, Total = 0;

  Share &operator+=(const Share &Other) {
    Reached += Other.Reached;
    Total += Other.Total;
    return *this;
  }
  bool isWhole() const { return Reached == Total; }
  bool isNone() const { return Total && !Reached; }
};

struct Shares {
  /// These count the original. A store is whatever writes memory that is not
  /// private, or an image.
  Share Blocks, Stores;
  /// The blocks of each version that the other has no twin of.
  Share Changed;

  Shares &operator+=(const Shares &Other);
  bool isWhole() const { return Blocks.isWhole() && Changed.isWhole(); }
  /// Prints "3 of 4 blocks (75%), ...".
  std::string describe() const;
};

/// Takes in the functions that the two call, and leaves out the blocks that no
/// defined run can enter for lack of a path, or because they end in
/// `unreachable`.
class Coverage {
public:
  Coverage(const llvm::Function &Before, const llvm::Function &After);

  void add(const Run &Compared);
  bool isReached(const llvm::BasicBlock *Block) const {
    return Reached.contains(Block);
  }
  bool isChanged(const llvm::BasicBlock *Block) const {
    return Changed.contains(Block);
  }
  Shares count() const;

  /// Each in reverse post-order, callers first.
  std::vector<const llvm::BasicBlock *> OldBlocks, NewBlocks;

private:
  llvm::DenseSet<const llvm::BasicBlock *> Reached, Changed;
};

} // namespace IGC::check
