// Types.h - Sorts types by what legalization must do about them.
//
// A type is irregular if it holds an i1 or an odd width, which memory cannot
// take as is, or a type that the back end lacks.

#pragma once

#include "common/IR/Values.h"

#include "llvm/IR/DerivedTypes.h"

namespace IGC {

inline bool hasBoolLanes(const llvm::Type *T) {
  const auto *Lane = llvm::dyn_cast<llvm::IntegerType>(T->getScalarType());
  return Lane && Lane->getBitWidth() == 1;
}

LLVM_ATTRIBUTE_ALWAYS_INLINE bool hasIrregularLanes(const llvm::Type *T) {
  return hasBoolLanes(T) || hasOddLanes(T);
}

inline bool hasBFloatLanes(const llvm::Type *T) {
  return T->getScalarType()->isBFloatTy();
}

inline bool hasDoubleLanes(const llvm::Type *T) {
  return T->getScalarType()->isDoubleTy();
}

/// Whether the type of \p I or of an operand passes \p Test.
template <typename TestT> bool hasType(const llvm::Instruction &I, TestT Test) {
  return Test(I.getType()) ||
         llvm::any_of(I.operands(),
                      [&](const llvm::Value *V) { return Test(V->getType()); });
}

inline bool isBoolVector(const llvm::Type *T) {
  return T->isVectorTy() && hasBoolLanes(T);
}

/// Returns the width that an integer of up to 64 bits is promoted to.
inline unsigned getPromotedWidth(unsigned Bits) { return Bits <= 32 ? 32 : 64; }

/// Returns a type with the shape of \p Shape, and lanes of type \p Lane.
inline llvm::Type *withLanes(llvm::Type *Shape, llvm::Type *Lane) {
  auto *Vector = llvm::dyn_cast<llvm::VectorType>(Shape);
  return Vector ? llvm::VectorType::get(Lane, Vector) : Lane;
}

inline llvm::Type *withIntegerLanes(llvm::Type *Shape, unsigned Bits) {
  return withLanes(Shape, llvm::IntegerType::get(Shape->getContext(), Bits));
}

/// Returns the integer type that \p T can be bitcast to, lane for lane.
inline llvm::Type *getBitsType(llvm::Type *T) {
  return withIntegerLanes(T, T->getScalarSizeInBits());
}

inline llvm::Type *withFloatLanes(llvm::Type *Shape) {
  return withLanes(Shape, llvm::Type::getFloatTy(Shape->getContext()));
}

} // namespace IGC
