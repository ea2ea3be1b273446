// Conversions.cpp - Conversions between floats and integers of any width, and
// to and from bfloat. Each rounds once, as the original does.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "Compiler/Legalize/Arithmetic.h"
#include "Compiler/Legalize/Rewrites/FloatFormat.h"
#include "Compiler/Legalize/Types.h"

using namespace llvm;
using namespace IGC;

/// Converts an unsigned integer of any width to float or double. It converts
/// the leading \p Precision bits, with the lowest set if any bit below them is.
/// A later rounding to two or more bits fewer is then as good as the only one.
static Value *convertLeadingBits(IRBuilderBase &B, Value *X, unsigned Precision,
                                 Type *Float) {
  unsigned Bits = X->getType()->getScalarSizeInBits();
  Value *Zeros = B.CreateZExtOrTrunc(
      B.CreateBinaryIntrinsic(Intrinsic::ctlz, X, B.getFalse()),
      withIntegerLanes(Float, 32));
  Value *Excess = B.CreateSub(constantLike(Zeros, Bits - Precision), Zeros);
  Excess = pick(B, CmpInst::ICMP_SGT, Excess, constantLike(Excess, 0));

  Value *Shift = B.CreateZExt(Excess, X->getType());
  Value *Leading = B.CreateLShr(X, Shift);
  Value *IsInexact = B.CreateICmpNE(B.CreateShl(Leading, Shift), X);
  Type *Narrow = withIntegerLanes(Float, getPromotedWidth(Precision));
  Leading = B.CreateTrunc(Leading, Narrow);
  Leading = B.CreateOr(Leading, B.CreateZExt(IsInexact, Narrow));

  // At the largest scale that exists, the product already overflows.
  FloatFormat Format(Float);
  Value *Bias = constantLike(Excess, Format.Bias);
  Value *Exponent = B.CreateAdd(pick(B, CmpInst::ICMP_ULT, Excess, Bias), Bias);
  Value *Scale =
      B.CreateBitCast(B.CreateShl(B.CreateZExt(Exponent, getBitsType(Float)),
                                  Format.FractionBits),
                      Float);
  return B.CreateFMul(B.CreateUIToFP(Leading, Float), Scale);
}

// sitofp i24 %x   --> sitofp (sext %x to i32)
// uitofp i128 %x  --> its leading bits, converted, times a power of two
Value *IGC::lowerIntToFloat(CastInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *X = I.getOperand(0);
  unsigned Bits = X->getType()->getScalarSizeInBits();
  bool IsSigned = I.getOpcode() == Instruction::SIToFP;
  if (hasOddLanes(X->getType()) && Bits < 64) {
    Type *Promoted = withIntegerLanes(X->getType(), getPromotedWidth(Bits));
    return B.CreateCast(I.getOpcode(), B.CreateIntCast(X, Promoted, IsSigned),
                        I.getType());
  }

  // A 16-bit result is rounded from a float that holds the leading bits
  // exactly.
  constexpr unsigned FloatPrecision = 24;
  bool IsShort = I.getType()->getScalarSizeInBits() == 16;
  Type *Float = IsShort ? withFloatLanes(I.getType()) : I.getType();
  if (Bits <= FloatPrecision)
    return buildFPTrunc(B, B.CreateCast(I.getOpcode(), X, Float), I.getType());

  X = R.freeze(X);
  Value *IsNegative = IsSigned ? buildIsNegative(B, X) : nullptr;
  Value *Result =
      convertLeadingBits(B, IsSigned ? negateIf(B, IsNegative, X) : X,
                         IsShort ? FloatPrecision : 64, Float);
  if (IsSigned)
    Result = B.CreateSelect(IsNegative, B.CreateFNeg(Result), Result);
  return buildFPTrunc(B, Result, I.getType());
}

/// Shifts the significand of \p X into an integer of type \p Wide.
static Value *convertToWide(IRBuilderBase &B, Value *X, Type *Wide) {
  FloatFormat Format(X->getType());
  Value *Bits = B.CreateBitCast(X, getBitsType(X->getType()));
  auto Number = [&](uint64_t N) { return constantLike(Bits, N); };
  Value *Significand = B.CreateOr(B.CreateAnd(Bits, Format.getFractionMask()),
                                  Format.getImplicitBit());
  Value *Scale = B.CreateSub(Format.getExponent(B, Bits),
                             Number(Format.Bias + Format.FractionBits));
  Value *Up = pick(B, CmpInst::ICMP_SGT, Scale, Number(0));
  Value *Down = pick(B, CmpInst::ICMP_ULT, B.CreateSub(Up, Scale),
                     Number(Format.Bits - 1));
  Value *Whole = B.CreateZExt(B.CreateLShr(Significand, Down), Wide);
  Value *Magnitude = B.CreateShl(Whole, B.CreateZExt(Up, Wide));
  return negateIf(B, buildIsNegative(B, Bits), Magnitude);
}

// fptosi %x to i24   --> trunc (fptosi %x to i32)
// fptosi %x to i128  --> its significand, shifted by its exponent
Value *IGC::lowerFloatToInt(CastInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *X = I.getOperand(0);
  unsigned Bits = I.getType()->getScalarSizeInBits();
  if (hasBFloatLanes(X->getType()) ||
      (Bits > 64 && X->getType()->getScalarType()->isHalfTy()))
    return B.CreateCast(I.getOpcode(),
                        B.CreateFPExt(X, withFloatLanes(X->getType())),
                        I.getType());
  if (Bits > 64)
    return convertToWide(B, R.freeze(X), I.getType());
  Type *Promoted = withIntegerLanes(I.getType(), getPromotedWidth(Bits));
  return B.CreateTrunc(B.CreateCast(I.getOpcode(), X, Promoted), I.getType());
}

// fptosi.sat(%x)
//   --> fptosi %x, or the bound that %x passes, or 0 for a NaN
Value *IGC::lowerSaturatingFloatToInt(IntrinsicInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *X = R.freeze(I.getArgOperand(0));
  Type *T = I.getType();
  unsigned Bits = T->getScalarSizeInBits();
  bool IsSigned = I.getIntrinsicID() == Intrinsic::fptosi_sat;
  APInt Min = IsSigned ? APInt::getSignedMinValue(Bits) : APInt::getZero(Bits);

  // The first number that is too large is a power of two, or else infinity.
  const fltSemantics &Semantics =
      X->getType()->getScalarType()->getFltSemantics();
  APFloat Limit = scalbn(APFloat(Semantics, 1), Bits - IsSigned,
                         APFloat::rmNearestTiesToEven);
  APFloat Floor = IsSigned ? -Limit : APFloat::getZero(Semantics);

  Value *Result = IsSigned ? B.CreateFPToSI(X, T) : B.CreateFPToUI(X, T);
  Result =
      B.CreateSelect(B.CreateFCmpOGE(X, ConstantFP::get(X->getType(), Limit)),
                     ConstantInt::get(T, ~Min), Result);
  Result =
      B.CreateSelect(B.CreateFCmpOLE(X, ConstantFP::get(X->getType(), Floor)),
                     ConstantInt::get(T, Min), Result);
  return B.CreateSelect(B.CreateFCmpOEQ(X, X), Result,
                        Constant::getNullValue(T));
}

/// Of the two floats around the double \p X, returns the odd one. Rounding that
/// to bfloat gives what rounding \p X would.
static Value *roundToOddFloat(IRBuilderBase &B, Value *X) {
  Type *Float = withFloatLanes(X->getType());
  Value *Nearest = B.CreateFPTrunc(X, Float);
  Value *Kept = B.CreateUnaryIntrinsic(Intrinsic::fabs,
                                       B.CreateFPExt(Nearest, X->getType()));
  Value *Exact = B.CreateUnaryIntrinsic(Intrinsic::fabs, X);
  Value *Grew = B.CreateFCmpOGT(Kept, Exact);
  Value *IsInexact = B.CreateOr(Grew, B.CreateFCmpOLT(Kept, Exact));
  Value *Bits = B.CreateBitCast(Nearest, getBitsType(Float));
  Bits = B.CreateAdd(Bits, B.CreateSExt(Grew, Bits->getType()));
  Bits = B.CreateOr(Bits, B.CreateZExt(IsInexact, Bits->getType()));
  return B.CreateBitCast(Bits, Float);
}

// The target converts bfloat only to and from float.
//
// fptrunc double %x to bfloat
//   --> fptrunc (%x rounded to an odd float) to bfloat
Value *IGC::truncateToBFloat(FPTruncInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  return buildFPTrunc(B, roundToOddFloat(B, R.freeze(I.getOperand(0))),
                      I.getType());
}

// fpext bfloat %x to double
//   --> fpext (fpext %x to float) to double
Value *IGC::extendBFloat(FPExtInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  return B.CreateFPExt(
      B.CreateFPExt(I.getOperand(0), withFloatLanes(I.getType())), I.getType());
}

// convert.from.fp16(%bits)
//   --> fpext (bitcast %bits to half), and likewise the other way
Value *IGC::convertHalfBits(IntrinsicInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *X = I.getArgOperand(0);
  return I.getType()->isIntegerTy()
             ? toBits(B, B.CreateFPCast(X, B.getHalfTy()))
             : B.CreateFPCast(B.CreateBitCast(X, B.getHalfTy()), I.getType());
}
