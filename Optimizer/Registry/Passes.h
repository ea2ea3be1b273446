// Passes.h - Registers every pass, and builds the standard pipeline.

#pragma once

#include "Compiler/ContextProvider.h"

namespace llvm {
class PassRegistry;
namespace legacy {
class PassManagerBase;
} // namespace legacy
} // namespace llvm

namespace IGC {

/// Registers every legacy pass, and the analyses that they require.
void initializePasses(llvm::PassRegistry &Registry);

/// Adds the two wrappers that carry \p Context to the passes added after them.
void addContextWrappers(llvm::legacy::PassManagerBase &PM,
                        CodeGenContext &Context);

} // namespace IGC
