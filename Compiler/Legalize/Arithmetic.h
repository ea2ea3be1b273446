// Arithmetic.h - Small integer idioms, at any width, for scalars and vectors.

#pragma once

#include "llvm/IR/IRBuilder.h"

namespace IGC {

/// Returns \p Number with the type of \p Like, cut to its width.
inline llvm::Constant *constantLike(llvm::Value *Like, uint64_t Number) {
  llvm::Type *T = Like->getType();
  return llvm::ConstantInt::get(
      T, llvm::APInt(64, Number).zextOrTrunc(T->getScalarSizeInBits()));
}

inline llvm::Value *buildIsNegative(llvm::IRBuilderBase &B, llvm::Value *V) {
  return B.CreateICmpSLT(V, constantLike(V, 0));
}

inline llvm::Value *negateIf(llvm::IRBuilderBase &B, llvm::Value *Condition,
                             llvm::Value *V) {
  return B.CreateSelect(Condition, B.CreateNeg(V), V);
}

/// Returns \p LHS if `LHS Order RHS` holds, or else \p RHS: a minimum or a
/// maximum without an intrinsic.
inline llvm::Value *pick(llvm::IRBuilderBase &B, llvm::CmpInst::Predicate Order,
                         llvm::Value *LHS, llvm::Value *RHS) {
  return B.CreateSelect(B.CreateICmp(Order, LHS, RHS), LHS, RHS);
}

/// Builds the result of an intrinsic that has two.
inline llvm::Value *buildPair(llvm::IRBuilderBase &B, llvm::Type *T,
                              llvm::Value *First, llvm::Value *Second) {
  return B.CreateInsertValue(
      B.CreateInsertValue(llvm::PoisonValue::get(T), First, 0), Second, 1);
}

} // namespace IGC
