// Contract.h - What this project's passes promise, and what they are allowed.

#pragma once

#include "tools/check/compare/Equivalence.h"

namespace IGC {
class CodeGenContext;
} // namespace IGC

namespace IGC::check {

/// Allows division its bounds, and compares to ignore NaNs if the context
/// says that they may. A back end with no freeze gets no poison.
void allowLegalization(CodeGenContext &Context, CheckOptions &Options);

/// Whether the legalizer leaves \p F alone, as one that the back end ignores.
bool isExemptFromLegality(llvm::Function &F, CodeGenContext &Context);

/// Lists, one on each line, what is illegal in the functions that the back end
/// compiles.
std::string listIllegalInstructions(llvm::Module &M, CodeGenContext &Context);

/// If GenUpdateCB has left a program in \p Context, makes RuntimeValue read its
/// results, and makes the machine flush the denormals that the program does.
void useDerivedConstants(CodeGenContext &Context, Environment &Machine);

/// If constants were derived, allows a division its bounds, and sums and
/// products the grouping that their flags do. Call it last.
void allowSplitting(CodeGenContext &Context, CheckOptions &Options);

} // namespace IGC::check
