// LICM.h - The pass that moves invariant code within a register budget.

#pragma once

#include "Compiler/ContextProvider.h"

#include "llvm/IR/PassManager.h"

namespace llvm {
class FunctionPass;
class PassRegistry;
} // namespace llvm

void initializeIGCLICMPass(llvm::PassRegistry &Registry);

namespace IGC {

/// LLVM uses this name and the next too, so qualify them with IGC::.
llvm::FunctionPass *createLICMPass();

/// Hoists, sinks and promotes, within the context's register budget if one is
/// set, and otherwise within the registers of each function's SIMD width.
class LICMPass : public llvm::PassInfoMixin<LICMPass> {
public:
  explicit LICMPass(ContextProvider Provider = {})
      : Provider(std::move(Provider)) {}

  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);

private:
  ContextProvider Provider;
};

} // namespace IGC
