// FloatMath.cpp - Float operations that the target has only for some types.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "Compiler/Legalize/Arithmetic.h"
#include "Compiler/Legalize/Lanes.h"
#include "Compiler/Legalize/Rewrites/FloatFormat.h"
#include "Compiler/Legalize/Types.h"

using namespace llvm;
using namespace IGC;

// copysign(%a, %b)
//   --> (%a & ~sign) | (%b & sign)
Value *IGC::lowerCopySign(IntrinsicInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  uint64_t SignMask = FloatFormat(I.getType()).getSignMask();
  auto Keep = [&](unsigned Operand, uint64_t Mask) {
    return B.CreateAnd(
        B.CreateBitCast(I.getArgOperand(Operand), getBitsType(I.getType())),
        Mask);
  };
  Value *Magnitude = Keep(0, SignMask - 1);
  return B.CreateBitCast(B.CreateOr(Magnitude, Keep(1, SignMask)), I.getType());
}

// floor(half %x)
//   --> fptrunc (floor (fpext %x to float))
Value *IGC::computeInFloat(IntrinsicInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Type *Float = withFloatLanes(I.getType());
  SmallVector<Value *, 2> Operands;
  for (Value *Operand : I.args())
    Operands.push_back(B.CreateFPExt(Operand, Float));
  return buildFPTrunc(
      B, B.CreateIntrinsic(I.getIntrinsicID(), {Float}, Operands, &I),
      I.getType());
}

// floor(double %x)
//   --> the bits of %x above the binary point, and a step away from zero if
//       floor or ceil needs one. It takes no double-precision hardware.
Value *IGC::roundDouble(IntrinsicInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  FloatFormat Format(I.getType());
  Value *Bits =
      B.CreateBitCast(R.freeze(I.getArgOperand(0)), getBitsType(I.getType()));
  auto Number = [&](uint64_t N) { return constantLike(Bits, N); };

  Value *Exponent =
      B.CreateSub(Format.getExponent(B, Bits), Number(Format.Bias));
  Value *IsBelowOne = buildIsNegative(B, Exponent);
  Value *WholeBits =
      pick(B, CmpInst::ICMP_ULT, Exponent, Number(Format.FractionBits));
  Value *Fraction = B.CreateLShr(Number(Format.getFractionMask()), WholeBits);
  Value *Dropped =
      B.CreateSelect(IsBelowOne, Number(Format.getSignMask() - 1), Fraction);
  Value *Truncated = B.CreateAnd(Bits, B.CreateNot(Dropped));
  if (I.getIntrinsicID() == Intrinsic::trunc)
    return B.CreateBitCast(Truncated, I.getType());

  Value *IsInexact = B.CreateICmpNE(Truncated, Bits);
  Value *RoundsAway = I.getIntrinsicID() == Intrinsic::floor
                          ? buildIsNegative(B, Bits)
                          : B.CreateICmpSGE(Bits, Number(0));
  // A carry out of the fraction raises the exponent, as it should.
  Value *Unit = B.CreateAdd(Fraction, Number(1));
  Value *Step = B.CreateSelect(
      IsBelowOne, Number(Format.Bias * Format.getImplicitBit()), Unit);
  Step = B.CreateSelect(B.CreateAnd(IsInexact, RoundsAway), Step, Number(0));
  return B.CreateBitCast(B.CreateAdd(Truncated, Step), I.getType());
}

// fneg bfloat %x
//   --> %x ^ sign
Value *IGC::lowerBFloatNegation(UnaryOperator &I, Rewriter &R) {
  // A trip through float could flush a denormal, or change a NaN.
  IRBuilderBase &B = R.getBuilder();
  Value *Bits = B.CreateBitCast(I.getOperand(0), getBitsType(I.getType()));
  return B.CreateBitCast(
      B.CreateXor(Bits, FloatFormat(I.getType()).getSignMask()), I.getType());
}

// select %c, double %a, double %b
//   --> a select of the low halves, and one of the high halves
Value *IGC::lowerDoubleSelect(SelectInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Type *Halves = FixedVectorType::get(B.getInt32Ty(), 2);
  // Freeze: both halves must come from the same arm.
  Value *Condition = R.freeze(I.getCondition());
  Value *IfTrue = buildBitCast(B, I.getTrueValue(), Halves);
  Value *IfFalse = buildBitCast(B, I.getFalseValue(), Halves);
  Value *Chosen = buildLanes(B, Halves, [&](unsigned Half) {
    Value *TrueHalf = getLane(B, IfTrue, Half);
    Value *FalseHalf = getLane(B, IfFalse, Half);
    return B.CreateSelect(Condition, TrueHalf, FalseHalf, "", &I);
  });
  return B.CreateBitCast(Chosen, I.getType());
}
