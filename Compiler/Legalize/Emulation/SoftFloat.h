// SoftFloat.h - IEEE 754 arithmetic, built from integer instructions.
//
// An operation unpacks its operands into significands and exponents, computes
// as if they were finite and not zero, rounds once, and only then selects the
// special results. So it has no branch, and lanes never diverge in it.
//
// Rounding needs only the bits that stay, the next one, and whether any other
// is set. So a step that drops bits sets the lowest that it keeps, the sticky
// bit, if one of them was. That lies at least two places below the last that
// stays, and the result is as if computed with unbounded precision.

#pragma once

#include "Compiler/Legalize/Emulation/Word.h"
#include "Compiler/Legalize/Rewrites/FloatFormat.h"

#include "llvm/ADT/FloatingPointMode.h"

namespace IGC::soft {

/// Significand * 2^(Exponent - (width - 2)). The significand is normalized if
/// its leading one is the bit below the top, which is kept free for a carry.
struct Unpacked {
  Word Significand;
  /// Signed, unbiased, and of 32 bits.
  Word Exponent;
};

/// A scalar half, bfloat, float or double, in a word of 32 or 64 bits.
class Float {
public:
  /// Every use of \p Bits must see the same value.
  Float(llvm::Type *T, Word Bits);

  Word isNegative() const { return Sign != 0; }
  Word isZero() const { return Magnitude == 0; }
  Word isNaN() const { return Magnitude > Format.getInfinityBits(); }
  /// Whether it is infinite or NaN.
  Word isSpecial() const { return Magnitude >= Format.getInfinityBits(); }
  Float operator-() const;

  /// A denormal keeps the exponent of the smallest normal number.
  Unpacked unpack() const;

  llvm::Type *T;
  FloatFormat Format;
  /// The sign bit in its place, and all the other bits.
  Word Sign, Magnitude;
};

/// A result on its way into the type \p T. The first condition that holds
/// overrides the number.
struct Result {
  llvm::Type *T;
  Word Sign;
  Word IsNaN, IsInfinite, IsZero;

  /// Takes a normalized number of any width and exponent.
  llvm::Value *
  round(Unpacked Number,
        llvm::RoundingMode Mode = llvm::RoundingMode::NearestTiesToEven) const;
  /// The same, if the exponent is known not to be below that of the smallest
  /// normal number. At that exponent, the number need not be normalized.
  llvm::Value *
  pack(Unpacked Number,
       llvm::RoundingMode Mode = llvm::RoundingMode::NearestTiesToEven) const;
};

Unpacked normalize(Unpacked Number);
/// Shifts right, with a sticky bit. \p Distance is not negative, and the top
/// bit of \p X is clear unless the distance is below the width.
Word shiftRightSticky(Word X, Word Distance);
/// Gives a significand another width, with a sticky bit.
Word resizeSignificand(Word X, unsigned Width);

// SoftArithmetic.cpp
llvm::Value *add(const Float &X, const Float &Y);
llvm::Value *multiply(const Float &X, const Float &Y);
llvm::Value *fuseMultiplyAdd(const Float &X, const Float &Y, const Float &Z);
llvm::Value *compare(llvm::CmpInst::Predicate, const Float &X, const Float &Y);

// SoftDivision.cpp
llvm::Value *divide(const Float &X, const Float &Y);
llvm::Value *takeSquareRoot(const Float &X);

// SoftFloat.cpp. The integers have at most 64 bits.
llvm::Value *convert(const Float &X, llvm::Type *To, llvm::RoundingMode);
llvm::Value *fromInteger(Word X, bool IsSigned, llvm::Type *To,
                         llvm::RoundingMode);
/// Rounds toward zero. A number out of range gives some integer.
llvm::Value *toInteger(const Float &X, unsigned Width);

} // namespace IGC::soft
