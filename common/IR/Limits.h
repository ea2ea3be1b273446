// Limits.h - The largest values that a pass expands.

#pragma once

#include <optional>
#include <string>

namespace llvm {
class Type;
} // namespace llvm

namespace IGC {

constexpr unsigned MaxIntegerBits = 4096;
constexpr unsigned MaxVectorLanes = 1024;
constexpr unsigned MaxAggregateLeaves = 4096;
constexpr unsigned MaxTypeDepth = 64;

// The limits above multiply, so a value's whole size has limits too.
constexpr unsigned MaxVectorBits = 1 << 17;
constexpr unsigned MaxAggregateBits = 1 << 20;

/// Says which limit a value of type \p T exceeds, or returns nothing. The time
/// that it takes is bounded, however large the type.
std::optional<std::string> findExceededLimit(llvm::Type *T);

} // namespace IGC
