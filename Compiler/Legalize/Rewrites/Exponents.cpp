// Exponents.cpp - Powers and logarithms, from those to the base two.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "Compiler/Legalize/Arithmetic.h"
#include "Compiler/Legalize/Rewrites/FloatFormat.h"

#include <cmath>

using namespace llvm;
using namespace IGC;

/// Short types compute in float, which is far more exact than they need.
static Value *getWideOperand(IntrinsicInst &I, Rewriter &R) {
  Value *X = R.freeze(I.getArgOperand(0));
  return X->getType()->getScalarSizeInBits() == 16
             ? R.getBuilder().CreateFPExt(X, withFloatLanes(X->getType()))
             : X;
}

/// Returns two positive floats whose sum is \p Exact, to twice their precision.
static std::pair<Constant *, Constant *> splitConstant(Type *T, double Exact) {
  auto High = float(Exact);
  if (High > Exact)
    High = std::nextafter(High, 0.0F);
  return {ConstantFP::get(T, High), ConstantFP::get(T, float(Exact - High))};
}

static Value *buildFMA(IRBuilderBase &B, Value *X, Value *Y, Value *Z) {
  return B.CreateIntrinsic(Intrinsic::fma, {X->getType()}, {X, Y, Z});
}

// The exponent x * log2(e) is rounded, and its error d would be multiplied by
// up to 128. So the result is corrected by 2^d, which is about 1 + d * ln(2).
//
// exp(%x)
//   --> exp2(%x * log2(e)) * (1 + d * ln(2))
Value *IGC::lowerExponential(IntrinsicInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *X = getWideOperand(I, R);
  Type *T = X->getType();
  double Factor = I.getIntrinsicID() == Intrinsic::exp
                      ? numbers::log2e
                      : numbers::ln10 / numbers::ln2;
  if (I.hasApproxFunc() || R.getOptions().FastRelaxedMath)
    return buildFPTrunc(
        B,
        B.CreateUnaryIntrinsic(Intrinsic::exp2,
                               B.CreateFMul(X, ConstantFP::get(T, Factor))),
        I.getType());

  auto [High, Low] = splitConstant(T, Factor);
  Value *Exponent = B.CreateFMul(X, High);
  Value *Error = buildFMA(B, X, High, B.CreateFNeg(Exponent));
  Error = buildFMA(B, X, Low, Error);
  Value *One = ConstantFP::get(T, 1);
  Value *Scale = buildFMA(B, Error, ConstantFP::get(T, numbers::ln2), One);
  // Past this the result is zero or infinite, and the error may be NaN.
  Value *IsInRange = B.CreateFCmpOLT(B.CreateUnaryIntrinsic(Intrinsic::fabs, X),
                                     ConstantFP::get(T, 256));
  Scale = B.CreateSelect(IsInRange, Scale, One);
  return buildFPTrunc(
      B, B.CreateFMul(B.CreateUnaryIntrinsic(Intrinsic::exp2, Exponent), Scale),
      I.getType());
}

// log(%x)
//   --> log2(%x) * ln(2), rounded once
Value *IGC::lowerLogarithm(IntrinsicInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *Binary = B.CreateUnaryIntrinsic(Intrinsic::log2, getWideOperand(I, R));
  auto [High, Low] =
      splitConstant(Binary->getType(), I.getIntrinsicID() == Intrinsic::log
                                           ? numbers::ln2
                                           : numbers::ln2 / numbers::ln10);
  return buildFPTrunc(B, buildFMA(B, Binary, High, B.CreateFMul(Binary, Low)),
                      I.getType());
}

// powi(%x, %n)
//   --> a square for each bit of |%n|, a product for each set one, and the
//       reciprocal if %n is negative
Value *IGC::lowerIntegerPower(IntrinsicInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *Base = R.freeze(I.getArgOperand(0));
  Value *N = R.freeze(I.getArgOperand(1));
  Value *One = ConstantFP::get(I.getType(), 1);
  Value *IsNegative = buildIsNegative(B, N);
  N = negateIf(B, IsNegative, N);

  // A power is not exact, so the GPU's reciprocal will do.
  Value *Product = One;
  if (auto *Known = dyn_cast<ConstantInt>(N)) {
    for (APInt Left = Known->getValue(); !Left.isZero(); Left.lshrInPlace(1)) {
      if (Left[0])
        Product = Product == One ? Base : B.CreateFMul(Product, Base);
      Base = B.CreateFMul(Base, Base);
    }
    return IsNegative == B.getTrue() ? buildReciprocal(B, Product) : Product;
  }

  BasicBlock *Entry = R.beginLoop("powi");
  PHINode *Square = B.CreatePHI(I.getType(), 2, "powi.square");
  PHINode *SoFar = B.CreatePHI(I.getType(), 2, "powi.product");
  PHINode *Left = B.CreatePHI(N->getType(), 2, "powi.bits");
  Value *IsSet = B.CreateIsNotNull(B.CreateAnd(Left, 1));
  Product = B.CreateSelect(IsSet, B.CreateFMul(SoFar, Square), SoFar);
  Value *StillLeft = B.CreateLShr(Left, 1);
  Square->addIncoming(Base, Entry);
  Square->addIncoming(B.CreateFMul(Square, Square), B.GetInsertBlock());
  SoFar->addIncoming(One, Entry);
  SoFar->addIncoming(Product, B.GetInsertBlock());
  Left->addIncoming(N, Entry);
  Left->addIncoming(StillLeft, B.GetInsertBlock());
  R.endLoop(B.CreateIsNotNull(StillLeft));
  return B.CreateSelect(IsNegative, buildReciprocal(B, Product), Product);
}

// No one power of two spans the range, so there are up to three. A step down
// leaves a full precision of room, so that only the last product can round.
//
// ldexp(%x, %n)
//   --> %x * 2^a * 2^b * 2^(%n - a - b)
Value *IGC::lowerScaling(IntrinsicInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *X = getWideOperand(I, R);
  Type *T = X->getType();
  FloatFormat Format(T);
  Value *N = R.freeze(I.getArgOperand(1));
  if (N->getType()->getScalarSizeInBits() < 32)
    N = B.CreateSExt(N, withIntegerLanes(T, 32));
  auto Number = [&](int K) { return ConstantInt::getSigned(N->getType(), K); };
  auto Scale = [&](Value *Power) {
    Value *Field = B.CreateAdd(Power, Number(Format.Bias));
    Field = B.CreateShl(B.CreateZExtOrTrunc(Field, getBitsType(T)),
                        Format.FractionBits);
    X = B.CreateFMul(X, B.CreateBitCast(Field, T));
  };

  int Highest = Format.Bias, Lowest = 1 - Highest;
  for (unsigned Round = 0; Round != 2; ++Round) {
    Value *Step =
        B.CreateSelect(B.CreateICmpSLT(N, Number(Lowest)),
                       Number(Lowest + Format.FractionBits + 1), Number(0));
    Step = B.CreateSelect(B.CreateICmpSGT(N, Number(Highest)), Number(Highest),
                          Step);
    Scale(Step);
    N = B.CreateSub(N, Step);
  }
  N = pick(B, CmpInst::ICMP_SLT, N, Number(Highest));
  Scale(pick(B, CmpInst::ICMP_SGT, N, Number(Lowest)));
  return buildFPTrunc(B, X, I.getType());
}

// frexp(%x)
//   --> { %x with the exponent of 0.5, its own exponent + 1 }, once a denormal
//       is scaled up. Zero, infinity and NaN stay, with the exponent 0
Value *IGC::splitAtExponent(IntrinsicInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *X = R.freeze(I.getArgOperand(0));
  Type *T = X->getType();
  FloatFormat Format(T);
  Value *IsSmall = B.CreateIsNull(Format.getExponent(B, toBits(B, X)));
  Value *Scaled =
      B.CreateFMul(X, ConstantFP::get(T, std::ldexp(1, Format.FractionBits)));
  X = B.CreateSelect(IsSmall, Scaled, X);
  Value *Bits = toBits(B, X);
  auto Number = [&](uint64_t N) { return constantLike(Bits, N); };

  Value *Field = Format.getExponent(B, Bits);
  Value *IsNormal =
      B.CreateICmpULT(B.CreateSub(Field, Number(1)), Number(2 * Format.Bias));
  unsigned Half = Format.Bias - 1;
  Value *Exponent = B.CreateSub(
      Field, B.CreateSelect(IsSmall, Number(Half + Format.FractionBits),
                            Number(Half)));
  Exponent = B.CreateSelect(IsNormal, Exponent, Number(0));
  Value *Fraction =
      B.CreateOr(B.CreateAnd(Bits, Number(~Format.getInfinityBits())),
                 Half * Format.getImplicitBit());
  Fraction = B.CreateSelect(IsNormal, B.CreateBitCast(Fraction, T), X);
  return buildPair(
      B, I.getType(), Fraction,
      B.CreateSExtOrTrunc(Exponent, I.getType()->getStructElementType(1)));
}
