// IntegerWidths.h - Replaces every integer of an odd width by its limbs.
//
// It converts a whole function at once, so that a chain of operations stays
// promoted from end to end. The other rewrites come first, and leave it only
// plain arithmetic, compares, casts, selects, phis and lane operations.

#pragma once

#include "Compiler/Legalize/Rewriter.h"

namespace IGC {

/// Whether \p I has an odd width that no signature imposes, or is a bitcast
/// that packs or unpacks a vector of i1.
bool needsWidthLowering(const llvm::Instruction &I);

/// The function must have no unreachable blocks.
void lowerIntegerWidths(Rewriter &R);

} // namespace IGC
