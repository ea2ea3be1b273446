// SoftDivision.cpp - Correctly rounded quotients and square roots.
//
// Both are digit recurrences of a very high radix. The GPU's float reciprocal
// estimates each digit, and the remainder is kept exactly, in integers. So an
// estimate decides only how fast the result converges, and never what it is.
//
// The reciprocal is scaled down by 2^-20, which is more than its own error and
// that of the floats around it. No digit is then too large, and the remainder
// is never negative. Its true value fits a word, so its terms may wrap around.

#include "Compiler/Legalize/Emulation/SoftFloat.h"

#include "llvm/IR/MDBuilder.h"

#include <cmath>

using namespace llvm;
using namespace IGC;
using namespace IGC::soft;

/// Marks \p V with the error that the recurrences tolerate. These are OpenCL's
/// bounds, so a driver further down keeps them even if it drops the mark.
static Value *tolerate(float Ulps, Value *V) {
  if (auto *I = dyn_cast<Instruction>(V))
    I->setMetadata(LLVMContext::MD_fpmath,
                   MDBuilder(V->getContext()).createFPMath(Ulps));
  return V;
}

/// Returns the 32 bits of \p X from bit \p First on, as a float.
static Value *toFloat(Word X, unsigned First) {
  IRBuilderBase &B = X.getBuilder();
  return B.CreateUIToFP((X >> First).resize(32).get(), B.getFloatTy());
}

/// Returns a little less than 2^Power / Y.
static Value *invertFromBelow(IRBuilderBase &B, Value *Y, int Power) {
  Type *T = Y->getType();
  return B.CreateFMul(tolerate(2.5, B.CreateFDiv(ConstantFP::get(T, 1), Y)),
                      ConstantFP::get(T, std::ldexp(1 - 0x1p-20, Power)));
}

static Word estimateDigit(IRBuilderBase &B, Value *Rest, Value *Inverse) {
  return {B, B.CreateFPToUI(B.CreateFMul(Rest, Inverse), B.getInt32Ty())};
}

/// Normalizes \p X. A zero becomes some number, so that no estimate overflows.
static Unpacked unpackNonzero(const Float &X) {
  Unpacked Number = normalize(X.unpack());
  Word &Significand = Number.Significand;
  Significand = Significand | (uint64_t(1) << (Significand.getWidth() - 2));
  return Number;
}

/// Makes a significand of \p Digits, which has \p Places bits after its leading
/// one. It is 1 too small if \p Rest is at least \p Step, and never more.
static Word finishDigits(Word Digits, unsigned Places, Word Rest, Word Step) {
  Word IsShort = Rest >= Step;
  Word IsInexact = Rest != choose(IsShort, Step, Step.like(0));
  return ((Digits + IsShort) << (Digits.getWidth() - 2 - Places)) | IsInexact;
}

// The remainder stays below twice the divisor: a digit is then below 2^19, and
// its relative error of at most 2^-19 makes it less than 2 too small.
Value *soft::divide(const Float &X, const Float &Y) {
  constexpr unsigned MaxDigitBits = 18;
  IRBuilderBase &B = X.Sign.getBuilder();
  Unpacked Dividend = normalize(X.unpack()), Divisor = unpackNonzero(Y);
  Word By = Divisor.Significand;
  // This brings the quotient between 1 and 2.
  Word IsSmaller = Dividend.Significand < By;
  Word Rest = Dividend.Significand << IsSmaller;
  Word Exponent = Dividend.Exponent - Divisor.Exponent - IsSmaller;

  // One place more than the format has, for the rounding.
  unsigned Steps = divideCeil(X.Format.FractionBits + 1, MaxDigitBits);
  unsigned DigitBits = divideCeil(X.Format.FractionBits + 1, Steps);
  unsigned Top = By.getWidth() - 32;
  Value *Inverse = invertFromBelow(B, toFloat(By, Top), DigitBits);
  Word Quotient = By.like(0);
  for (unsigned Step = 0; Step != Steps; ++Step) {
    Word Digit = estimateDigit(B, toFloat(Rest, Top), Inverse);
    Word Taken = By * Digit;
    Rest = (Rest << DigitBits) - Taken;
    Quotient = (Quotient << DigitBits) + Digit;
  }

  Word IsInfinite = X.isSpecial(), IsZero = X.isZero(), IsNaN = X.isNaN();
  IsInfinite = IsInfinite | Y.isZero();
  IsZero = IsZero | Y.isSpecial();
  IsNaN = IsNaN | Y.isNaN();
  // 0 / 0 and inf / inf would be both.
  IsNaN = IsNaN | (IsInfinite & IsZero);
  return Result{X.T, X.Sign ^ Y.Sign, IsNaN, IsInfinite, IsZero}.round(
      {finishDigits(Quotient, Steps * DigitBits, Rest, By), Exponent});
}

// With r the true root and s the root so far, r - s = (r^2 - s^2) / (r + s),
// which is a little more than the remainder over 2r. At 24, 40 and 53 places,
// s is less than 64, 13 and 2 units too small; at 15 and 24, less than 2.
Value *soft::takeSquareRoot(const Float &X) {
  static constexpr int ForFloat[] = {15, 24}, ForDouble[] = {24, 40, 53};
  ArrayRef<int> Schedule =
      X.T->isDoubleTy() ? ArrayRef<int>(ForDouble) : ArrayRef<int>(ForFloat);
  IRBuilderBase &B = X.Sign.getBuilder();
  Unpacked Number = unpackNonzero(X);
  // This makes the exponent even, and leaves the radicand between 1 and 4.
  Word Radicand = Number.Significand << (Number.Exponent & 1);
  Word Exponent =
      Number.Exponent.compute(Instruction::AShr, Number.Exponent.like(1));

  // The leading word has 30 places, and so its root has 15.
  Value *Leading = toFloat(Radicand, Radicand.getWidth() - 32);
  Value *Inverse = invertFromBelow(
      B, tolerate(3, B.CreateUnaryIntrinsic(Intrinsic::sqrt, Leading)), 15);
  auto Estimate = [&](Value *Rest, int Power) {
    Value *Scale = ConstantFP::get(Rest->getType(), std::ldexp(1, Power));
    return estimateDigit(B, Rest, B.CreateFMul(Inverse, Scale));
  };
  auto GetRest = [&](Word Root, int Places) {
    int Shift = 2 * Places - int(Radicand.getWidth() - 2);
    Word Square = Root * Root;
    return (Shift < 0 ? Radicand >> -Shift : Radicand << Shift) - Square;
  };

  int Places = Schedule.front();
  Word Root = Estimate(Leading, Places - 30).resize(Radicand.getWidth());
  for (int Next : Schedule.drop_front()) {
    int First = std::max(Places - 20, 0);
    Word Digit = Estimate(toFloat(GetRest(Root, Places), First),
                          First + Next - 2 * Places - 1);
    Root = (Root << (Next - Places)) + Digit;
    Places = Next;
  }
  Word Rest = GetRest(Root, Places);

  Word IsZero = X.isZero(), IsNaN = X.isNegative();
  IsNaN = IsNaN & ~IsZero;
  IsNaN = IsNaN | X.isNaN();
  // No root is denormal.
  return Result{X.T, X.Sign, IsNaN, X.isSpecial(), IsZero}.pack(
      {finishDigits(Root, Places, Rest, (Root << 1) + 1), Exponent});
}
