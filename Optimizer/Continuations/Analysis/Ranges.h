// Ranges.h - Sets of numbers that mostly come in runs, such as lifetimes.

#pragma once

#include "Optimizer/Continuations/Analysis/IndexSet.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <vector>

namespace IGC::continuations {

class Ranges {
public:
  /// Begin is in the set, and End is not.
  struct Run {
    unsigned Begin;
    unsigned End;
  };

  void add(unsigned Begin, unsigned End);
  /// Adds each member of \p Other, plus \p Shift.
  void add(const Ranges &Other, unsigned Shift = 0);

  bool contains(unsigned Number) const;
  bool contains(const Ranges &Other) const;
  bool overlaps(const Ranges &Other) const;

  bool empty() const { return Runs.empty(); }
  unsigned count() const;
  llvm::ArrayRef<Run> runs() const { return Runs; }

private:
  /// Returns the first run that holds a number of at least \p Number.
  const Run *findRunFrom(unsigned Number) const;

  /// Sorted, with a gap between any two.
  llvm::SmallVector<Run, 2> Runs;
};

/// For each index below \p Count, returns the positions of the \p Sets that
/// hold it. It visits an index only where it appears or disappears, so long
/// lifetimes cost no more than short ones.
std::vector<Ranges> transpose(llvm::ArrayRef<IndexSet> Sets, unsigned Count);

} // namespace IGC::continuations
