// Dispatch.h - Decides which rewrite an instruction needs.

#pragma once

#include "Compiler/Legalize/Rewriter.h"

namespace IGC {

/// Rewrites an instruction, and returns whether it changed anything. One that
/// looks for a pattern may decline now, and succeed after other rewrites.
using Rule = bool (*)(llvm::Instruction &, Rewriter &);

/// Returns the rule for the operation of \p I, or null if it needs none. Odd
/// widths, aggregates, constant expressions and fdiv are the caller's concern.
Rule findRule(const llvm::Instruction &I, TypeInfo &Types,
              const LegalizeOptions &Options);

/// Whether the rule for \p I builds a loop, and so splits its block.
bool expandsToLoop(const llvm::Instruction &I, const LegalizeOptions &Options);

} // namespace IGC
