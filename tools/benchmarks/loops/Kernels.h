// Kernels.h - Writes the IR that the loop benchmarks run on.

#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <string>

namespace IGC::bench {

/// A filter of \p Taps taps over a row. Each tap's weight is invariant, and
/// comes from a few scalars; every fourth takes a division.
std::string writeFilterKernel(unsigned Taps);

/// A kind of function, in any size.
struct Shape {
  const char *Name;
  std::string (*Write)(unsigned Size);
  /// The smaller of the two sizes that are compared.
  unsigned Size;
};

llvm::ArrayRef<Shape> getLoopShapes();
llvm::ArrayRef<Shape> getPhiShapes();

} // namespace IGC::bench
