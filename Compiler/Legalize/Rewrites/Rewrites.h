// Rewrites.h - The functions that Rules.def names, and what they share.

#pragma once

#include "Compiler/Legalize/Rewriter.h"

#include "llvm/IR/IntrinsicInst.h"

namespace IGC {

#define RULE(Name, Class, Guard, Function, Traits)                             \
  llvm::Value *Function(llvm::Class &, Rewriter &);
#define BATCH(Name, Class, Guard, Function, Traits)                            \
  void Function(llvm::ArrayRef<llvm::Instruction *>, Rewriter &);
#include "Compiler/Legalize/Rewrites/Rules.def"

bool isLoweredAddrSpaceCast(const llvm::User &Cast, const LegalizeOptions &);
bool needsExpansion(const llvm::Value &, const LegalizeOptions &);
bool hasConstantToExpand(const llvm::Instruction &, const LegalizeOptions &);
bool isHighProduct(const llvm::CallInst &);
bool isHalfSample(const llvm::CallInst &);
bool isSplitStore(const llvm::StoreInst &, const LegalizeOptions &);

inline bool isConstantVector(const llvm::Value &V) {
  return llvm::isa<llvm::Constant>(V) &&
         llvm::isa<llvm::FixedVectorType>(V.getType()) &&
         !llvm::isa<llvm::UndefValue, llvm::ConstantExpr>(V);
}

/// Returns the negation of \p Inverse, to replace \p Condition. The selects and
/// branches on \p Condition swap their arms and use \p Inverse itself.
llvm::Value *invertCondition(llvm::Instruction &Condition, llvm::Value *Inverse,
                             Rewriter &);
/// Does the same with no new instruction, if \p I has no other users.
bool invertInPlace(llvm::CmpInst &I, Rewriter &);

llvm::Value *lowerCompareKeepingNaNs(llvm::FCmpInst &, Rewriter &);
llvm::Value *lowerCompareIgnoringNaNs(llvm::FCmpInst &, Rewriter &);
llvm::Value *buildOrderedNotEqual(llvm::FCmpInst &, llvm::IRBuilderBase &);
llvm::Value *buildUnorderedOrEqual(llvm::FCmpInst &, llvm::IRBuilderBase &);

/// Returns the high half of a product of 32-bit or 64-bit lanes.
llvm::Value *buildMulHigh(llvm::Value *, llvm::Value *, bool IsSigned,
                          Rewriter &);

/// Keeps a volatile access one access, though its value is split into leaves.
llvm::Value *stageVolatileAggregate(llvm::Instruction &, Rewriter &);

/// Repeat an access with another type, \p Offset bytes further on.
llvm::LoadInst *loadAs(llvm::LoadInst &, llvm::Type *, Rewriter &,
                       uint64_t Offset = 0);
llvm::StoreInst *storeAs(llvm::StoreInst &, llvm::Value *, Rewriter &,
                         uint64_t Offset = 0);

/// Returns the exits of \p F, if it has more than one.
llvm::SmallVector<llvm::ReturnInst *> findReturnsToMerge(llvm::Function &F);
void mergeReturns(llvm::ArrayRef<llvm::ReturnInst *> Exits, Rewriter &);

/// GenOptLegalizer: undoes the odd widths that the optimizer makes from vectors
/// and from bytes.
bool undoOptimizerWidths(llvm::Function &F);

} // namespace IGC
