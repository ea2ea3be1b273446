// ShareRoutines.h - Keeps emulation from repeating its long sequences.
//
// Each emulated operation that occurs more than once in a module moves into an
// internal function. Run this before the passes of legalization, which would
// otherwise expand each one in its place.

#pragma once

#include "Compiler/ContextProvider.h"

#include "llvm/IR/PassManager.h"

namespace llvm {
class ModulePass;
} // namespace llvm

namespace IGC {

llvm::ModulePass *createShareRoutinesPass();

class ShareRoutinesPass : public llvm::PassInfoMixin<ShareRoutinesPass> {
public:
  explicit ShareRoutinesPass(ContextProvider Provider = {})
      : Provider(std::move(Provider)) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  ContextProvider Provider;
};

} // namespace IGC
