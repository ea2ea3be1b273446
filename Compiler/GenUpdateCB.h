// GenUpdateCB.h - The pass that moves constant-buffer arithmetic to the CPU.

#pragma once

#include "Compiler/CodeGenPublic.h"
#include "Compiler/ContextProvider.h"

#include "common/LLVMWarningsPush.hpp"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Pass.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

#include "common/LLVMWarningsPop.hpp"

void initializeGenUpdateCBPass(llvm::PassRegistry &);

namespace IGC {

/// Leaves a program in the context, which the driver must evaluate for each
/// draw: see DerivedConstantsProgram and FoldDerivedConstant.
class GenUpdateCB : public llvm::FunctionPass {
public:
  static char ID;

  GenUpdateCB();

  llvm::StringRef getPassName() const override { return "GenUpdateCB"; }
  void getAnalysisUsage(llvm::AnalysisUsage &Usage) const override;
  bool runOnFunction(llvm::Function &F) override;
};

/// GenUpdateCB for the new pass manager.
class GenUpdateCBPass : public llvm::PassInfoMixin<GenUpdateCBPass> {
public:
  explicit GenUpdateCBPass(ContextProvider Provider = {})
      : Provider(std::move(Provider)) {}

  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);

private:
  ContextProvider Provider;
};

} // namespace IGC
