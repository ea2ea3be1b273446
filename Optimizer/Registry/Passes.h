// Passes.h - Registers every pass, and builds the standard pipeline.

#pragma once

#include "Compiler/ContextProvider.h"

#include "llvm/IR/PassManager.h"

namespace llvm {
class PassBuilder;
class PassRegistry;
namespace legacy {
class PassManagerBase;
} // namespace legacy
} // namespace llvm

namespace IGC {

/// Registers every legacy pass, and the analyses that they require.
void initializePasses(llvm::PassRegistry &Registry);

/// The name of every pass, in the order of the standard pipeline.
std::vector<llvm::StringRef> getPassNames();

/// Adds the two wrappers that carry \p Context to the passes added after them.
void addContextWrappers(llvm::legacy::PassManagerBase &PM,
                        CodeGenContext &Context);

/// Adds the wrappers and every pass, in a sound order that ends with the check
/// for legality. It has a module pass, so \p PM cannot be a
/// FunctionPassManager.
void addStandardPipeline(llvm::legacy::PassManagerBase &PM,
                         CodeGenContext &Context);

/// The same pipeline for the new pass manager.
void addStandardPipeline(llvm::ModulePassManager &PM,
                         const ContextProvider &Provider = {});

/// Teaches \p Builder the name of every pass, and `igc-pipeline`.
void registerPassNames(llvm::PassBuilder &Builder,
                       const ContextProvider &Provider = {});

} // namespace IGC
