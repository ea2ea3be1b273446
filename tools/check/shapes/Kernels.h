// Kernels.h - Writes the IR that the loop benchmarks run on.

#pragma once

#include <string>

namespace IGC::check {

/// A filter of \p Taps taps over a row. Each tap's weight is invariant, and
/// comes from a few scalars; every fourth takes a division.
std::string writeFilterKernel(unsigned Taps);

} // namespace IGC::check
