// Sampling.h - Tries two versions of a function on many inputs.

#pragma once

#include "tools/check/compare/Equivalence.h"

namespace IGC::check {

/// The machine of \p Options must have the symbols of both versions.
Verdict tryInputs(const llvm::Function &Before, const llvm::Function &After,
                  const Replacements &Divisions, const CheckOptions &Options);

} // namespace IGC::check
