// Rounding.cpp - Rounds floats to whole numbers.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "Compiler/Legalize/Arithmetic.h"
#include "Compiler/Legalize/Rewrites/FloatFormat.h"

#include <cmath>

using namespace llvm;
using namespace IGC;

// floor(%x)
//   --> the bits of %x above the binary point, and a step away from zero if
//       the rounding needs one. It takes no float arithmetic.
Value *IGC::roundByMasking(IntrinsicInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  FloatFormat Format(I.getType());
  Value *Bits = toBits(B, R.freeze(I.getArgOperand(0)));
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
  // A carry out of the fraction raises the exponent, as it should.
  Value *Unit = B.CreateAdd(Fraction, Number(1));
  Value *RoundsAway = nullptr;
  if (I.getIntrinsicID() == Intrinsic::floor) {
    RoundsAway = buildIsNegative(B, Bits);
  } else if (I.getIntrinsicID() == Intrinsic::ceil) {
    RoundsAway = B.CreateICmpSGE(Bits, Number(0));
  } else {
    Value *Half = B.CreateLShr(Unit, 1);
    Half = B.CreateSelect(
        IsBelowOne, Number((Format.Bias - 1) * Format.getImplicitBit()), Half);
    // A tie stays if the last whole bit is even. That of 1.0 is the bias's, and
    // so is odd too.
    if (I.getIntrinsicID() != Intrinsic::round)
      Half = B.CreateAdd(
          Half, B.CreateZExt(B.CreateIsNull(B.CreateAnd(Truncated, Unit)),
                             Half->getType()));
    RoundsAway = B.CreateICmpUGE(B.CreateAnd(Bits, Dropped), Half);
  }
  Value *Step = B.CreateSelect(
      IsBelowOne, Number(Format.Bias * Format.getImplicitBit()), Unit);
  Step = B.CreateSelect(B.CreateAnd(IsInexact, RoundsAway), Step, Number(0));
  return B.CreateBitCast(B.CreateAdd(Truncated, Step), I.getType());
}

// rint(%x)
//   --> copysign(|%x| + 2^p - 2^p, %x), where the sum has no bits for a
//   fraction
Value *IGC::roundToEven(IntrinsicInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *X = R.freeze(I.getArgOperand(0));
  Value *Whole = ConstantFP::get(
      I.getType(), std::ldexp(1, FloatFormat(I.getType()).FractionBits));
  Value *Size = B.CreateUnaryIntrinsic(Intrinsic::fabs, X);
  Value *Rounded = B.CreateFSub(B.CreateFAdd(Size, Whole), Whole);
  Rounded = B.CreateSelect(B.CreateFCmpOLT(Size, Whole), Rounded, Size);
  return B.CreateBinaryIntrinsic(Intrinsic::copysign, Rounded, X);
}

// round(%x)
//   --> copysign(trunc(|%x|) + (its fraction >= 0.5), %x)
Value *IGC::roundHalfAway(IntrinsicInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  auto Number = [&](double N) { return ConstantFP::get(I.getType(), N); };
  Value *X = R.freeze(I.getArgOperand(0));
  Value *Size = B.CreateUnaryIntrinsic(Intrinsic::fabs, X);
  Value *Whole = B.CreateUnaryIntrinsic(Intrinsic::trunc, Size);
  Value *GoesUp = B.CreateFCmpOGE(B.CreateFSub(Size, Whole), Number(0.5));
  Whole = B.CreateFAdd(Whole, B.CreateSelect(GoesUp, Number(1), Number(0)));
  return B.CreateBinaryIntrinsic(Intrinsic::copysign, Whole, X);
}

// lround(%x)
//   --> fptosi round(%x)
Value *IGC::roundToInteger(IntrinsicInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *Whole = B.CreateUnaryIntrinsic(getIntrinsicName(I).contains("round")
                                            ? Intrinsic::round
                                            : Intrinsic::rint,
                                        I.getArgOperand(0));
  // Freeze: a result out of range is unspecified, and not poison.
  return R.freeze(B.CreateFPToSI(Whole, I.getType()));
}

// modf(%x)
//   --> { copysign(%x - trunc(%x), %x), trunc(%x) }, with no fraction for inf
Value *IGC::splitAtPoint(IntrinsicInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *X = R.freeze(I.getArgOperand(0));
  Value *Whole = B.CreateUnaryIntrinsic(Intrinsic::trunc, X);
  Value *Fraction = B.CreateFSub(X, Whole);
  Fraction = B.CreateSelect(B.CreateFCmpOEQ(X, Whole),
                            Constant::getNullValue(X->getType()), Fraction);
  return buildPair(B, I.getType(),
                   B.CreateBinaryIntrinsic(Intrinsic::copysign, Fraction, X),
                   Whole);
}
