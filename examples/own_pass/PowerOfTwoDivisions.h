// PowerOfTwoDivisions.h - A driver's own pass, written as IGC's passes are.

#pragma once

#include "Compiler/CodeGenContextWrapper.hpp"
#include "Compiler/MetaDataUtilsWrapper.h"

#include "llvm/IR/InstVisitor.h"

void initializePowerOfTwoDivisionsPass(llvm::PassRegistry &);

/// Multiplies by the inverse of a power of two, where the GPU cannot divide.
class PowerOfTwoDivisions : public llvm::FunctionPass,
                            public llvm::InstVisitor<PowerOfTwoDivisions> {
public:
  static char ID;

  PowerOfTwoDivisions();

  void getAnalysisUsage(llvm::AnalysisUsage &Usage) const override {
    Usage.addRequired<IGC::CodeGenContextWrapper>();
    Usage.addRequired<IGC::MetaDataUtilsWrapper>();
    Usage.setPreservesCFG();
  }

  bool runOnFunction(llvm::Function &F) override;
  void visitFDiv(llvm::BinaryOperator &Division);

private:
  bool Changed = false;
};
