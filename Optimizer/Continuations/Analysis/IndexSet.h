// IndexSet.h - A set of numbers, as a bit vector with run-length encoding.

#pragma once

#include "llvm/ADT/SmallVector.h"

#include <cstdint>

namespace IGC::continuations {

/// Thousands of values may be live in each of thousands of blocks. They mostly
/// have neighbouring numbers, where SparseBitVector still takes a bit for each.
class IndexSet {
public:
  IndexSet() = default;

  bool empty() const { return Runs.empty(); }
  bool test(unsigned Index) const;
  void set(unsigned Index);
  void reset(unsigned Index) {
    if (test(Index))
      *this = *this - IndexSet(Index);
  }
  llvm::SmallVector<unsigned> list() const;

  IndexSet operator|(const IndexSet &Other) const;
  IndexSet operator&(const IndexSet &Other) const;
  IndexSet operator-(const IndexSet &Other) const;
  /// Returns whether the set grew.
  bool operator|=(const IndexSet &Other);

private:
  /// The words from Begin up to End all have these bits, which are not zero.
  struct Run {
    unsigned Begin;
    unsigned End;
    uint64_t Bits;

    bool operator==(const Run &Other) const {
      return Begin == Other.Begin && End == Other.End && Bits == Other.Bits;
    }
  };

  explicit IndexSet(unsigned Only) { set(Only); }
  void append(Run Next);
  template <typename Operation>
  IndexSet combine(const IndexSet &Other, Operation Apply) const;

  /// Sorted, and as few as can be.
  llvm::SmallVector<Run, 1> Runs;
};

} // namespace IGC::continuations
