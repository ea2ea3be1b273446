// Refusals.h - What legalization cannot do, found before it edits anything.

#pragma once

#include "Compiler/Legalize/Driver/Rules.h"
#include "Compiler/Legalize/Legalize.h"

namespace IGC {

/// Returns the first of \p Found that cannot be made legal, and the reason.
std::optional<LegalizeResult> findRefusal(Findings &Found, Rewriter &R);

/// Says why \p Exit cannot hand its value to a phi before a common return.
std::optional<std::string> findMergeRefusal(const llvm::ReturnInst &Exit,
                                            TypeInfo &Types);

/// Says why a value that \p I makes or takes cannot be split into its lanes.
std::optional<std::string> findOversizedValue(const llvm::Instruction &I,
                                              TypeInfo &Types);

/// Words the refusal of \p I, whose rule \p Row has no rewrite.
std::string describeLack(const llvm::Instruction &I, const Rule &Row,
                         const Rewriter &R);

} // namespace IGC
