// Splice.h - Gives IGC's module the function bodies of another.

#pragma once

#include "llvm/IR/Module.h"

namespace preload {

/// Replaces the bodies in \p Host with those in \p Bitcode, a later or earlier
/// version of it. That may declare more functions, but may not add a definition
/// or a variable, or change a signature.
void spliceBodies(llvm::Module &Host, llvm::StringRef Bitcode);

} // namespace preload
