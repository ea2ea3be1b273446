// Semantics.h - What the meaning of IR gained between LLVM releases.

#pragma once

#include "llvm/Config/llvm-config.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

#include <optional>

namespace IGC::compat {

/// Before this, a shuffle's unspecified lanes were undef.
constexpr bool ShufflesInPoison = LLVM_VERSION_MAJOR >= 17;

/// LLVM 14 reads out of bounds when it folds a conversion to bfloat.
constexpr bool FoldsBFloat = LLVM_VERSION_MAJOR > 14;

/// Whether the intrinsics of clang's HLSL constant buffers are known.
constexpr bool HasHLSLBuffers = LLVM_VERSION_MAJOR >= 22;

/// The promises that an instruction makes, on pain of poison.
struct PoisonFlags {
  bool NoUnsignedWrap = false;
  bool NoSignedWrap = false;
  bool Exact = false;
  bool Disjoint = false;
  bool NonNegative = false;
  bool SameSign = false;
};

inline PoisonFlags getPoisonFlags(const llvm::Instruction &I) {
  using namespace llvm;
  PoisonFlags Flags;
  bool CanWrap = isa<OverflowingBinaryOperator>(I);
#if LLVM_VERSION_MAJOR >= 18
  if (const auto *Or = dyn_cast<PossiblyDisjointInst>(&I))
    Flags.Disjoint = Or->isDisjoint();
  Flags.NonNegative = isa<PossiblyNonNegInst>(I) && I.hasNonNeg();
#endif
#if LLVM_VERSION_MAJOR >= 19
  CanWrap |= isa<TruncInst>(I);
#endif
#if LLVM_VERSION_MAJOR >= 20
  if (const auto *Compare = dyn_cast<ICmpInst>(&I))
    Flags.SameSign = Compare->hasSameSign();
#endif
  Flags.NoUnsignedWrap = CanWrap && I.hasNoUnsignedWrap();
  Flags.NoSignedWrap = CanWrap && I.hasNoSignedWrap();
  Flags.Exact = isa<PossiblyExactOperator>(I) && I.isExact();
  return Flags;
}

/// Whether \p T is an image, a sampler or the like that is not a pointer, but
/// is stored as one.
inline bool isOpaqueHandle([[maybe_unused]] const llvm::Type *T) {
#if LLVM_VERSION_MAJOR >= 16
  if (const auto *Handle = llvm::dyn_cast<llvm::TargetExtType>(T))
    return Handle->getLayoutType()->isPointerTy();
#endif
  return false;
}

/// Returns what a `range` attribute allows.
inline std::optional<llvm::ConstantRange>
getRange([[maybe_unused]] llvm::AttributeSet Attributes) {
#if LLVM_VERSION_MAJOR >= 19
  if (Attributes.hasAttribute(llvm::Attribute::Range))
    return Attributes.getAttribute(llvm::Attribute::Range).getRange();
#endif
  return std::nullopt;
}

/// Returns the bits of `llvm.is.fpclass` that `nofpclass` rules out.
inline unsigned
getExcludedFloatClasses([[maybe_unused]] llvm::AttributeSet Attributes) {
#if LLVM_VERSION_MAJOR >= 17
  return Attributes.getNoFPClass();
#else
  return 0;
#endif
}

inline unsigned countOnes(const llvm::APInt &Bits) {
#if LLVM_VERSION_MAJOR >= 17
  return Bits.popcount();
#else
  return Bits.countPopulation();
#endif
}

} // namespace IGC::compat
