// FloatFormat.h - For code that takes a float apart, or narrows one.

#pragma once

#include "Compiler/Legalize/Types.h"

#include "llvm/IR/IRBuilder.h"

namespace IGC {

/// Describes half, bfloat, float or double, or the lanes of a vector of them.
struct FloatFormat {
  explicit FloatFormat(llvm::Type *T)
      : Bits(T->getScalarSizeInBits()),
        FractionBits(T->getFPMantissaWidth() - 1),
        Bias((1u << (Bits - FractionBits - 2)) - 1) {}

  uint64_t getSignMask() const { return uint64_t(1) << (Bits - 1); }
  /// The bit above the fraction, which a normal number leaves out.
  uint64_t getImplicitBit() const { return uint64_t(1) << FractionBits; }
  uint64_t getFractionMask() const { return getImplicitBit() - 1; }
  uint64_t getInfinityBits() const { return getSignMask() - getImplicitBit(); }

  /// Returns the biased exponent in \p Pattern, as an integer of its type.
  llvm::Value *getExponent(llvm::IRBuilderBase &B, llvm::Value *Pattern) const {
    return B.CreateAnd(B.CreateLShr(Pattern, FractionBits), 2 * Bias + 1);
  }

  unsigned Bits;
  unsigned FractionBits;
  unsigned Bias;
};

inline llvm::Value *toBits(llvm::IRBuilderBase &B, llvm::Value *V) {
  return B.CreateBitCast(V, getBitsType(V->getType()));
}

/// Narrows \p V to \p T, if that is another type. It never folds, because LLVM
/// 14 makes a constant of the wrong type for bfloat.
inline llvm::Value *buildFPTrunc(llvm::IRBuilderBase &B, llvm::Value *V,
                                 llvm::Type *T) {
  return V->getType() == T ? V : B.Insert(new llvm::FPTruncInst(V, T));
}

} // namespace IGC
