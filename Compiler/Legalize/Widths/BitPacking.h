// BitPacking.h - Bitcasts whose lanes do not line up with the target's words.

#pragma once

#include "Compiler/Legalize/Widths/Limbs.h"

namespace IGC {

/// Regroups the bits of \p Source into the lanes of \p To, which is an integer
/// or a vector of them. A lane of the result
/// depends on no lane of the source that it does not overlap, so poison spreads
/// no further than in a bitcast.
Limbs regroupBits(llvm::IRBuilderBase &B, const Limbs &Source, llvm::Type *To);

} // namespace IGC
