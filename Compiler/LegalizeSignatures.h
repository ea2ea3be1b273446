// LegalizeSignatures.h - The part of legalization that changes declarations.
//
// An internal function whose callers are all known gets parameters and a result
// of types that the back end has. Run this before Legalization, which removes
// the conversions that it leaves.

#pragma once

#include "Compiler/ContextProvider.h"

#include "llvm/IR/PassManager.h"

namespace llvm {
class ModulePass;
} // namespace llvm

namespace IGC {

llvm::ModulePass *createLegalizeSignaturesPass();

class LegalizeSignaturesPass
    : public llvm::PassInfoMixin<LegalizeSignaturesPass> {
public:
  explicit LegalizeSignaturesPass(ContextProvider Provider = {})
      : Provider(std::move(Provider)) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  ContextProvider Provider;
};

} // namespace IGC
