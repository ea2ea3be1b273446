// SplitAsync.h - The pass that splits functions at their suspend points.
//
// docs/continuations.md describes the pieces, the frame and the scheduler.

#pragma once

#include "Compiler/ContextProvider.h"

#include "llvm/IR/PassManager.h"

namespace llvm {
class ModulePass;
class PassRegistry;
} // namespace llvm

void initializeSplitAsyncPass(llvm::PassRegistry &Registry);

namespace IGC {

llvm::ModulePass *createSplitAsyncPass();

class SplitAsyncPass : public llvm::PassInfoMixin<SplitAsyncPass> {
public:
  explicit SplitAsyncPass(ContextProvider Provider = {})
      : Provider(std::move(Provider)) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  ContextProvider Provider;
};

} // namespace IGC
