// BreakStructPhiNodes.h - The pass that splits phis of structs and arrays.

#pragma once

#include "Compiler/ContextProvider.h"

#include "llvm/IR/PassManager.h"

namespace llvm {
class FunctionPass;
class PassRegistry;
} // namespace llvm

void initializeBreakStructPhiNodesPass(llvm::PassRegistry &Registry);

namespace IGC {

llvm::FunctionPass *createBreakStructPhiNodesPass();

/// Replaces each phi of a struct or array by a phi for each leaf that is used.
class BreakStructPhiNodesPass
    : public llvm::PassInfoMixin<BreakStructPhiNodesPass> {
public:
  BreakStructPhiNodesPass() = default;
  /// The context only receives errors.
  explicit BreakStructPhiNodesPass(ContextProvider Provider)
      : Provider(std::move(Provider)) {}

  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
  static llvm::StringRef name() { return "BreakStructPhiNodesPass"; }
  /// Later passes rely on it, so it runs on optnone functions too.
  static bool isRequired() { return true; }

private:
  ContextProvider Provider;
};

} // namespace IGC
