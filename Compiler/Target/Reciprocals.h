// Reciprocals.h - How a quotient of floats is made from a reciprocal.
//
// x * (1 / y) is within 2.5 ULP as long as 1 / y is a normal number: the
// reciprocal's 1 ULP can count double, and the product rounds once. For a tiny
// or a huge y it is not normal, so both operands are scaled first:
//
//   (x * S) * (1 / (y * S))
//
// S is a power of two near the fourth root of 1 / |y|. Because it lies between
// 1 and 1 / |y|, x * S lies between x and the quotient, and so it overflows or
// underflows only if the quotient does.

#pragma once

#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Intrinsics.h"

namespace IGC::target {

/// The bits of S are TopScale - (y >> 2 & ScaleMask). With e the biased
/// exponent of y, that is 2^(31 - e / 4).
constexpr uint32_t TopScale = 158 << 23, ScaleMask = 0x3f << 23;

/// Whether the float \p Y is known to be neither denormal nor close to the
/// largest float, so that its reciprocal needs no scaling.
inline bool isModerate(const llvm::Value *Y, unsigned Depth = 0) {
  using namespace llvm;
  if (const auto *C = dyn_cast<ConstantFP>(Y)) {
    const APFloat &Number = C->getValueAPF();
    return !Number.isFiniteNonZero() ||
           (!Number.isDenormal() && ilogb(Number) < 126);
  }
  const auto *I = dyn_cast<Instruction>(Y);
  if (!I || Depth == 3)
    return false;
  auto IsOperandModerate = [&](unsigned Index) {
    return isModerate(I->getOperand(Index), Depth + 1);
  };
  switch (I->getOpcode()) {
  case Instruction::SIToFP:
  case Instruction::UIToFP:
    return I->getOperand(0)->getType()->getScalarSizeInBits() <= 64;
  case Instruction::FPExt:
    return I->getOperand(0)->getType()->isHalfTy();
  case Instruction::FNeg:
    return IsOperandModerate(0);
  case Instruction::Select:
    return IsOperandModerate(1) && IsOperandModerate(2);
  case Instruction::Call:
    break;
  default:
    return false;
  }
  switch (cast<CallInst>(I)->getIntrinsicID()) {
  case Intrinsic::sqrt:
    return true;
  case Intrinsic::fabs:
    return IsOperandModerate(0);
  case Intrinsic::minnum:
  case Intrinsic::maxnum:
    return IsOperandModerate(0) && IsOperandModerate(1);
  default:
    return false;
  }
}

} // namespace IGC::target
