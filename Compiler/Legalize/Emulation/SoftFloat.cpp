// SoftFloat.cpp - Unpacks, rounds and converts floats.

#include "Compiler/Legalize/Emulation/SoftFloat.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::soft;

static unsigned getWordWidth(Type *T) {
  return getPromotedWidth(T->getScalarSizeInBits());
}

/// The bits of a normalized significand that lie below the format's last.
static unsigned getGuardBits(Type *T) {
  return getWordWidth(T) - 2 - FloatFormat(T).FractionBits;
}

Float::Float(Type *T, Word Bits)
    : T(T), Format(T), Sign(Bits), Magnitude(Bits) {
  Bits = Bits.resize(getWordWidth(T));
  Sign = Bits & Format.getSignMask();
  Magnitude = Bits & (Format.getSignMask() - 1);
}

Float Float::operator-() const {
  Float Negated = *this;
  Negated.Sign = Sign ^ Format.getSignMask();
  return Negated;
}

Unpacked Float::unpack() const {
  Word Field = signedMax((Magnitude >> Format.FractionBits).resize(32), 1);
  // Taking all but one from the exponent's field leaves the implicit bit.
  Word Surplus = (Field - 1).resize(Magnitude.getWidth())
                 << Format.FractionBits;
  return {(Magnitude - Surplus) << getGuardBits(T), Field - Format.Bias};
}

Unpacked soft::normalize(Unpacked Number) {
  Word Distance = Number.Significand.countLeadingZeros() - 1;
  return {Number.Significand << Distance, Number.Exponent - Distance};
}

Word soft::shiftRightSticky(Word X, Word Distance) {
  Distance = signedMin(Distance, X.getWidth() - 1);
  Word IsInexact = X.countTrailingZeros() < Distance;
  return (X >> Distance) | IsInexact;
}

Word soft::resizeSignificand(Word X, unsigned Width) {
  if (Width >= X.getWidth())
    return X.resize(Width) << (Width - X.getWidth());
  unsigned Dropped = X.getWidth() - Width;
  Word Kept = (X >> Dropped).resize(Width);
  return Kept | (X.resize(Dropped) != 0);
}

Value *Result::round(Unpacked Number, RoundingMode Mode) const {
  Word Significand = resizeSignificand(Number.Significand, getWordWidth(T));
  Word Exponent = signedMax(Number.Exponent, 1 - int(FloatFormat(T).Bias));
  return pack(
      {shiftRightSticky(Significand, Exponent - Number.Exponent), Exponent},
      Mode);
}

// The significand is added to the exponent's field, implicit bit and all. So a
// carry out of it raises the exponent: from denormal to normal, or to infinity.
Value *Result::pack(Unpacked Number, RoundingMode Mode) const {
  FloatFormat Format(T);
  unsigned Guard = getGuardBits(T);
  Word X = resizeSignificand(Number.Significand, getWordWidth(T));
  Word Zero = X.like(0), Infinity = X.like(Format.getInfinityBits());

  Word Increment = Zero, TooLarge = Infinity - 1;
  if (Mode == RoundingMode::NearestTiesToEven) {
    // Just under a half, and a whole half if the last bit is odd.
    Increment = ((X >> Guard) & 1) + maskTrailingOnes<uint64_t>(Guard - 1);
    TooLarge = Infinity;
  } else if (Mode != RoundingMode::TowardZero) {
    Word Grows = Mode == RoundingMode::TowardNegative ? Sign != 0 : Sign == 0;
    Increment = choose(Grows, X.like(maskTrailingOnes<uint64_t>(Guard)), Zero);
    TooLarge = choose(Grows, Infinity, TooLarge);
  }

  Word Field = (Number.Exponent + (Format.Bias - 1)).resize(X.getWidth());
  Word Bits = Field << Format.FractionBits;
  Bits = Bits + ((X + Increment) >> Guard);
  Bits = choose(Number.Exponent.isSignedGreater(Format.Bias), TooLarge, Bits);
  Bits = choose(IsZero, Zero, Bits);
  Bits = choose(IsInfinite, Infinity, Bits);
  Bits = choose(IsNaN, Infinity | (Format.getImplicitBit() / 2), Bits);
  return X.getBuilder().CreateBitCast((Bits | Sign).resize(Format.Bits).get(),
                                      T);
}

static Word makeSign(Word IsNegative, Type *T) {
  return IsNegative.resize(getWordWidth(T)) << (T->getScalarSizeInBits() - 1);
}

Value *soft::convert(const Float &X, Type *To, RoundingMode Mode) {
  Result Converted = {To, makeSign(X.isNegative(), To), X.isNaN(),
                      X.isSpecial(), X.isZero()};
  // Every shorter float is a normal double.
  if (To->isDoubleTy())
    return Converted.pack(normalize(X.unpack()), RoundingMode::TowardZero);
  // A denormal double is far below any other format, normalized or not.
  assert(X.T->isDoubleTy() && "the target converts the others itself");
  return Converted.round(X.unpack(), Mode);
}

Value *soft::fromInteger(Word X, bool IsSigned, Type *To, RoundingMode Mode) {
  if (int(X.getWidth()) <= To->getFPMantissaWidth() && To->isDoubleTy())
    Mode = RoundingMode::TowardZero;
  X = X.resize(getPromotedWidth(X.getWidth()), IsSigned);
  Word Never(X.getBuilder(), X.getBuilder().getFalse());
  Word IsNegative = IsSigned ? X.isNegative() : Never;
  Result Converted = {To, makeSign(IsNegative, To), Never, Never, X == 0};

  Word Magnitude = choose(IsNegative, -X, X);
  Word Zeros = (Magnitude | 1).countLeadingZeros();
  Word Leading = resizeSignificand(Magnitude << Zeros,
                                   std::max(X.getWidth(), getWordWidth(To)));
  Word Last = Leading & 1;
  return Converted.pack(
      {(Leading >> 1) | Last, Zeros.like(X.getWidth() - 1) - Zeros}, Mode);
}

Value *soft::toInteger(const Float &X, unsigned Width) {
  auto [Significand, Exponent] = X.unpack();
  // The bits that a narrow integer drops are all below the point.
  unsigned Top = getPromotedWidth(Width) - 1;
  Word Leading = Significand << 1;
  Leading = Top < Leading.getWidth()
                ? (Leading >> (Leading.getWidth() - 1 - Top)).resize(Top + 1)
                : resizeSignificand(Leading, Top + 1);
  Word Whole = Leading >> (~Exponent & Top);
  Whole = choose(Exponent.isNegative(), Whole.like(0), Whole);
  Word IsNegative = X.isNegative();
  return choose(IsNegative, -Whole, Whole).resize(Width).get();
}
