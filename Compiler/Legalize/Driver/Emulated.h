// Emulated.h - Which operations of a function are emulated, and how many.

#pragma once

#include "Compiler/Legalize/Driver/Rules.h"

namespace IGC {

enum class Emulation { None, Double, Int64, Rounding };

/// \p Row is the rule of \p I. What only moves a value does not count.
Emulation getEmulation(const llvm::Instruction &I, const Rule *Row,
                       Rewriter &R);

/// The attribute of a function that shareRoutines has made.
constexpr llvm::StringLiteral RoutineAttribute = "igc-routine";

/// Counts the emulated lanes of a function that is yet to be legalized, and
/// words them as in "operations on doubles: 3". It is empty if there are none.
std::string describeEmulation(Rewriter &R);

} // namespace IGC
