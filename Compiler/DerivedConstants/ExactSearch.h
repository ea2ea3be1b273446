// ExactSearch.h - Tries every choice among a few values.

#pragma once

#include "Compiler/DerivedConstants/Tally.h"

#include "llvm/ADT/ArrayRef.h"

namespace IGC::derived {

/// Each one more doubles the time and the memory. This many take up to 2 ms.
constexpr unsigned MaxExactOptions = 16;

/// Moves those of \p Options that rank best within \p Budget. The options are
/// nodes, in descending order.
Tally searchExactly(const WorkGraph &Graph, llvm::ArrayRef<unsigned> Options,
                    unsigned Budget);

} // namespace IGC::derived
