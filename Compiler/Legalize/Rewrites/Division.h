// Division.h - Builds x / y from the reciprocal, for a target with no divide.

#pragma once

#include "Compiler/Legalize/Rewriter.h"

namespace IGC {

/// Whether \p I is an fdiv that is neither a reciprocal nor of doubles.
bool isExpandedDivision(const llvm::Instruction &I);

/// \p Divisions must be in the order of their function, because those in one
/// block share the reciprocal of a common divisor.
void expandDivisions(llvm::ArrayRef<llvm::Instruction *> Divisions,
                     Rewriter &R);

} // namespace IGC
