// VerifyLegal.h - The pass that reports each illegal instruction as an error.

#pragma once

#include "Compiler/ContextProvider.h"

#include "llvm/IR/PassManager.h"

namespace llvm {
class FunctionPass;
} // namespace llvm

namespace IGC {

llvm::FunctionPass *createVerifyLegalPass();

class VerifyLegalPass : public llvm::PassInfoMixin<VerifyLegalPass> {
public:
  explicit VerifyLegalPass(ContextProvider Provider = {})
      : Provider(std::move(Provider)) {}

  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
  static bool isRequired() { return true; }

private:
  ContextProvider Provider;
};

} // namespace IGC
