// Floats.cpp - The rewrites that hand float arithmetic to SoftFloat.h.
//
// Without FP64, a double lives in an i64 between two bitcasts, which cancel.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "Compiler/Legalize/Emulation/SoftFloat.h"

#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace IGC;

bool IGC::needsExactRounding(const Instruction &I,
                             const LegalizeOptions &Options) {
  return Options.RoundsCorrectly && I.getType()->getScalarSizeInBits() <= 32 &&
         !target::allowsApproximation(I);
}

bool IGC::hasExactInverse(const Value *Divisor) {
  const APFloat *Number = nullptr;
  return match(Divisor, m_APFloat(Number)) && Number->getExactInverse(nullptr);
}

// fdiv %x, 4.0
//   --> fmul %x, 0.25
Value *IGC::multiplyByInverse(BinaryOperator &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  const APFloat *Divisor = nullptr;
  if (!match(I.getOperand(1), m_APFloat(Divisor)))
    return nullptr;
  APFloat Inverse = APFloat(Divisor->getSemantics(), 1) / *Divisor;
  return B.CreateFMulFMF(I.getOperand(0), ConstantFP::get(I.getType(), Inverse),
                         &I);
}

static Word getBits(Value *V, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  return {B, R.freeze(toBits(B, V))};
}

static SmallVector<soft::Float, 3> getOperands(Instruction &I, Rewriter &R) {
  SmallVector<soft::Float, 3> Operands;
  for (Value *Operand : I.operands())
    if (Operand->getType()->isFloatingPointTy())
      Operands.emplace_back(Operand->getType(), getBits(Operand, R));
  return Operands;
}

// fadd double %x, %y
//   --> integer arithmetic on their bits; likewise fsub, fmul and fdiv
Value *IGC::emulateOperator(BinaryOperator &I, Rewriter &R) {
  if (I.getType()->isVectorTy())
    return lowerByLanes(I, R);
  SmallVector<soft::Float, 3> X = getOperands(I, R);
  switch (I.getOpcode()) {
  case Instruction::FAdd:
    return soft::add(X[0], X[1]);
  case Instruction::FSub:
    return soft::add(X[0], -X[1]);
  case Instruction::FMul:
    return soft::multiply(X[0], X[1]);
  default:
    return soft::divide(X[0], X[1]);
  }
}

Value *IGC::emulateCompare(FCmpInst &I, Rewriter &R) {
  if (I.getType()->isVectorTy())
    return lowerByLanes(I, R);
  SmallVector<soft::Float, 3> X = getOperands(I, R);
  return soft::compare(I.getPredicate(), X[0], X[1]);
}

Value *IGC::emulateRootOrFMA(IntrinsicInst &I, Rewriter &R) {
  if (I.getType()->isVectorTy())
    return lowerByLanes(I, R);
  SmallVector<soft::Float, 3> X = getOperands(I, R);
  return I.getIntrinsicID() == Intrinsic::sqrt
             ? soft::takeSquareRoot(X[0])
             : soft::fuseMultiplyAdd(X[0], X[1], X[2]);
}

Value *IGC::buildSoftConversion(Value *X, Type *To, bool IsSigned,
                                RoundingMode Mode, Rewriter &R) {
  if (X->getType()->isIntegerTy())
    return soft::fromInteger(getBits(X, R), IsSigned, To, Mode);
  soft::Float Number(X->getType(), getBits(X, R));
  return To->isIntegerTy() ? soft::toInteger(Number, To->getIntegerBitWidth())
                           : soft::convert(Number, To, Mode);
}

// fptrunc double %x to float
//   --> integer arithmetic on its bits; likewise any conversion that has a
//       double, or an i64 that the target lacks
Value *IGC::emulateConversion(CastInst &I, Rewriter &R) {
  if (I.getType()->isVectorTy())
    return lowerByLanes(I, R);
  return buildSoftConversion(I.getOperand(0), I.getType(), isa<SIToFPInst>(I),
                             RoundingMode::NearestTiesToEven, R);
}
