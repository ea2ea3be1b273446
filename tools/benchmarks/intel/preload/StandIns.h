// StandIns.h - Passes that take the module out of IGC's pipeline.

#pragma once

#include "llvm/Pass.h"

namespace preload {

/// Writes the module to \p Path as text, and ends the process.
llvm::Pass *createDumpPass(llvm::StringRef Path);

/// Runs the shell's \p Command, which reads before.bc and writes after.bc in
/// the working folder. The pipeline goes on with the latter.
llvm::Pass *createCommandPass(llvm::StringRef Command);

} // namespace preload
