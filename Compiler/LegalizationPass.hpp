// LegalizationPass.hpp - Rewrites IR into what the GPU back end accepts.

#pragma once

#include "Compiler/CodeGenContextWrapper.hpp"
#include "Compiler/MetaDataUtilsWrapper.h"

#include "common/LLVMWarningsPush.hpp"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstVisitor.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Pass.h"

#include "common/LLVMWarningsPop.hpp"

namespace IGC {

class Legalization : public llvm::FunctionPass,
                     public llvm::InstVisitor<Legalization> {
public:
  static char ID;

  /// With \p preserveNan false, compares assume that no operand is NaN. To
  /// leave that to the module's options, use createLegalizationPass().
  Legalization(bool preserveNan = false)
      : Legalization(std::optional(preserveNan)) {}

  void getAnalysisUsage(llvm::AnalysisUsage &Usage) const override;
  bool runOnFunction(llvm::Function &F) override;
  llvm::StringRef getPassName() const override { return "Legalization Pass"; }

  /// Each of these legalizes one instruction, and may erase it. Integers of odd
  /// widths are left to runOnFunction, which lowers them all at once.
  void visitInstruction(llvm::Instruction &I);
  void visitAddrSpaceCastInst(llvm::AddrSpaceCastInst &I) {
    visitInstruction(I);
  }
  void visitAlloca(llvm::AllocaInst &I) { visitInstruction(I); }
  void visitBinaryOperator(llvm::BinaryOperator &I) { visitInstruction(I); }
  void visitBitCastInst(llvm::BitCastInst &I) { visitInstruction(I); }
  void visitCallInst(llvm::CallInst &I) { visitInstruction(I); }
  void visitExtractElementInst(llvm::ExtractElementInst &I) {
    visitInstruction(I);
  }
  void visitFCmpInst(llvm::FCmpInst &I) { visitInstruction(I); }
  void visitICmpInst(llvm::ICmpInst &I) { visitInstruction(I); }
  void visitInsertElementInst(llvm::InsertElementInst &I) {
    visitInstruction(I);
  }
  void visitIntrinsicInst(llvm::IntrinsicInst &I) { visitInstruction(I); }
  void visitLoadInst(llvm::LoadInst &I) { visitInstruction(I); }
  void visitPHINode(llvm::PHINode &I) { visitInstruction(I); }
  void visitSelectInst(llvm::SelectInst &I) { visitInstruction(I); }
  void visitShuffleVectorInst(llvm::ShuffleVectorInst &I) {
    visitInstruction(I);
  }
  void visitStoreInst(llvm::StoreInst &I) { visitInstruction(I); }
  void visitTruncInst(llvm::TruncInst &I) { visitInstruction(I); }
  void visitUnaryInstruction(llvm::UnaryInstruction &I) { visitInstruction(I); }
  /// No rewrite keeps anything from one block to the next, so there is nothing
  /// to reset.
  void visitBasicBlock(llvm::BasicBlock &) {}

  /// These lower a compare exactly, and as if there were no NaNs.
  void visitFCmpInstUndorderedPredicate(llvm::FCmpInst &I);
  void visitFCmpInstUndorderedFlushNan(llvm::FCmpInst &I);

protected:
  /// These build the exact `one` and `ueq` of the operands of \p I, before it.
  llvm::Value *addFCmpWithORD(llvm::FCmpInst &I);
  llvm::Value *addFCmpWithUNO(llvm::FCmpInst &I);

  /// Returns the value that a chain of insertelements gives a lane, or null.
  llvm::Value *findInsert(llvm::Value *Vector, unsigned Index);

  /// Returns \p T with i8 for each i1, and a standard width for each odd one.
  llvm::Type *LegalAllocaType(llvm::Type *T) const;
  llvm::Type *LegalStructAllocaType(llvm::Type *T) const {
    return LegalAllocaType(T);
  }

  /// Moves the users of \p OldPtr to \p NewPtr, which has the same layout and
  /// must come before them.
  void RecursivelyChangePointerType(llvm::Instruction *OldPtr,
                                    llvm::Instruction *NewPtr);

  void PromoteFp16ToFp32OnGenSampleCall(llvm::CallInst &I);

  /// Moves the users of a vector of i1 to \p NewVector, an instruction or an
  /// argument that holds its lanes extended and comes before them.
  void PromoteInsertElement(llvm::Value *Vector, llvm::Value *NewVector);

  void unifyReturnInsts(llvm::Function &F);

private:
  friend llvm::FunctionPass *createLegalizationPass();

  explicit Legalization(std::optional<bool> PreserveNaN);

  std::optional<bool> PreserveNaN;
};

/// The pass as `-igc-legalization` names it: it preserves NaNs unless the
/// module's options rule them out.
llvm::FunctionPass *createLegalizationPass();
/// Undoes the odd widths that GVN and SROA make. It needs no context.
llvm::FunctionPass *createGenOptLegalizer();
/// Expands divisions on any platform, in every function, listed or not.
llvm::FunctionPass *createGenFDIVEmulation();

/// The same three for the new pass manager.

class LegalizationPass : public llvm::PassInfoMixin<LegalizationPass> {
public:
  explicit LegalizationPass(ContextProvider Provider = {})
      : Provider(std::move(Provider)) {}

  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
  /// The back end needs it even in an optnone function.
  static bool isRequired() { return true; }

private:
  ContextProvider Provider;
};

struct GenOptLegalizerPass : llvm::PassInfoMixin<GenOptLegalizerPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
};

class GenFDIVEmulationPass : public llvm::PassInfoMixin<GenFDIVEmulationPass> {
public:
  explicit GenFDIVEmulationPass(ContextProvider Provider = {})
      : Provider(std::move(Provider)) {}

  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
  static bool isRequired() { return true; }

private:
  ContextProvider Provider;
};

} // namespace IGC
