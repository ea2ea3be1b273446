// LegalTarget.h - What "legal" means for a module, and how a function falls
// short of it.

#pragma once

#include "Compiler/Legality/Legality.h"
#include "Compiler/Legalize/Legalize.h"
#include "Compiler/PassEnvironment.h"

namespace IGC {

/// Fills in the options that describe the target of \p M.
LegalizeOptions getTargetOptions(const llvm::Module &M,
                                 const PassEnvironment &Environment);

struct Shortfalls {
  std::vector<IllegalInstruction> Errors;
  /// Legalization leaves these with a warning, so they are no errors either.
  std::vector<Obstruction> Warnings;
};

/// Legality/ decides what is illegal. The legalizer only says how grave it is.
Shortfalls findShortfalls(llvm::Function &F, const LegalizeOptions &Options);

void warnOf(llvm::ArrayRef<Obstruction> Left, CodeGenContext &Context);

} // namespace IGC
