// Remainder.cpp - Lowers frem, exactly unless the shader allows less.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "Compiler/Legalize/Arithmetic.h"
#include "Compiler/Legalize/Lanes.h"
#include "Compiler/Legalize/Rewrites/FloatFormat.h"
#include "Compiler/Legalize/Types.h"

using namespace llvm;
using namespace IGC;

namespace {

/// A finite magnitude, as Significand * 2^(Exponent - bias - fraction bits).
struct Unpacked {
  Value *Significand;
  /// An i32. A denormal has the exponent of the smallest normal number.
  Value *Exponent;
};

} // namespace

static Unpacked unpack(IRBuilderBase &B, Value *Magnitude,
                       const FloatFormat &Format) {
  Value *Field = B.CreateTrunc(B.CreateLShr(Magnitude, Format.FractionBits),
                               B.getInt32Ty());
  Value *Exponent = pick(B, CmpInst::ICMP_UGT, Field, B.getInt32(1));
  // Taking all but one from the exponent field leaves the implicit bit.
  Value *Surplus =
      B.CreateZExt(B.CreateSub(Exponent, B.getInt32(1)), Magnitude->getType());
  return {B.CreateSub(Magnitude, B.CreateShl(Surplus, Format.FractionBits)),
          Exponent};
}

/// Returns the remainder of X by Y, in units of Y's last place. It is long
/// division, one bit a step: the back end has no 64-bit divide at this stage.
static Value *divideSignificands(Unpacked X, Unpacked Y, Value *IsTrivial,
                                 const FloatFormat &Format, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Type *Word = X.Significand->getType();
  // The first partial remainder must be below Y. Half of X is, if Y is normal.
  Value *IsDenormal = B.CreateICmpULT(
      Y.Significand, constantLike(Y.Significand, Format.getImplicitBit()));
  Value *Held = B.CreateSelect(IsDenormal, B.getInt32(Format.FractionBits + 1),
                               B.getInt32(1));
  Value *Steps = B.CreateAdd(B.CreateSub(X.Exponent, Y.Exponent), Held);
  Steps = B.CreateSelect(IsTrivial, B.getInt32(1), Steps);
  Held = B.CreateZExt(Held, Word);
  Value *Start = B.CreateLShr(X.Significand, Held);
  Value *Waiting = B.CreateShl(
      X.Significand, B.CreateSub(constantLike(Held, Format.Bits), Held));

  BasicBlock *Entry = R.beginLoop("frem");
  PHINode *Rest = B.CreatePHI(Word, 2, "frem.rest");
  PHINode *Digits = B.CreatePHI(Word, 2, "frem.digits");
  PHINode *Left = B.CreatePHI(B.getInt32Ty(), 2, "frem.steps");
  Value *Doubled = B.CreateShl(Rest, 1);
  Doubled = B.CreateOr(Doubled, B.CreateLShr(Digits, Format.Bits - 1));
  // If Y does not fit, the difference wraps around and is the larger.
  Value *Reduced =
      pick(B, CmpInst::ICMP_ULT, B.CreateSub(Doubled, Y.Significand), Doubled);
  Value *StillLeft = B.CreateSub(Left, B.getInt32(1));

  Rest->addIncoming(Start, Entry);
  Rest->addIncoming(Reduced, B.GetInsertBlock());
  Digits->addIncoming(Waiting, Entry);
  Digits->addIncoming(B.CreateShl(Digits, 1), B.GetInsertBlock());
  Left->addIncoming(Steps, Entry);
  Left->addIncoming(StillLeft, B.GetInsertBlock());
  R.endLoop(B.CreateIsNotNull(StillLeft));
  return Reduced;
}

/// The inverse of unpack, for a significand that may have leading zeros.
static Value *pack(IRBuilderBase &B, Unpacked Number,
                   const FloatFormat &Format) {
  Value *Significand = Number.Significand;
  Value *Zeros = B.CreateTrunc(
      B.CreateBinaryIntrinsic(Intrinsic::ctlz, Significand, B.getFalse()),
      B.getInt32Ty());
  Zeros = B.CreateSub(Zeros, B.getInt32(Format.Bits - Format.FractionBits - 1));
  // The exponent can fall to 1, where the result is denormal.
  Value *Room = B.CreateSub(Number.Exponent, B.getInt32(1));
  Value *Shift = pick(B, CmpInst::ICMP_ULT, Zeros, Room);
  Type *Word = Significand->getType();
  Value *Surplus = B.CreateShl(B.CreateZExt(B.CreateSub(Room, Shift), Word),
                               Format.FractionBits);
  Value *Bits =
      B.CreateAdd(B.CreateShl(Significand, B.CreateZExt(Shift, Word)), Surplus);
  return B.CreateSelect(B.CreateIsNull(Significand), Significand, Bits);
}

/// Computes C's fmod for a scalar float or double, in integer arithmetic alone.
static Value *buildExactRemainder(Value *X, Value *Y, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  FloatFormat Format(X->getType());
  Type *Word = getBitsType(X->getType());
  // Freeze: the loop branches on them, and a branch on poison is undefined.
  Value *XBits = B.CreateBitCast(R.freeze(X), Word);
  Value *YBits = B.CreateBitCast(R.freeze(Y), Word);
  Value *AbsX = B.CreateAnd(XBits, Format.getSignMask() - 1);
  Value *AbsY = B.CreateAnd(YBits, Format.getSignMask() - 1);

  Value *Infinity = constantLike(AbsX, Format.getInfinityBits());
  Value *IsBadX = B.CreateICmpUGE(AbsX, Infinity);
  // Zero wraps around, so this is true for zero and for NaN.
  Value *IsBadY =
      B.CreateICmpUGE(B.CreateSub(AbsY, constantLike(AbsY, 1)), Infinity);
  Value *IsNaN = B.CreateOr(IsBadX, IsBadY);
  Value *IsSmaller = B.CreateICmpULT(AbsX, AbsY);

  Unpacked Dividend = unpack(B, AbsX, Format);
  Unpacked Divisor = unpack(B, AbsY, Format);
  Value *Rest = divideSignificands(Dividend, Divisor,
                                   B.CreateOr(IsNaN, IsSmaller), Format, R);
  Value *Bits = pack(B, {Rest, Divisor.Exponent}, Format);
  Bits = B.CreateOr(Bits, B.CreateAnd(XBits, Format.getSignMask()));
  Bits = B.CreateSelect(IsSmaller, XBits, Bits);
  Value *QuietNaN = constantLike(Bits, Format.getInfinityBits() |
                                           Format.getImplicitBit() / 2);
  return B.CreateBitCast(B.CreateSelect(IsNaN, QuietNaN, Bits), X->getType());
}

/// Every remainder of two short floats is a float, and a short float again.
static Value *getOperand(Instruction &I, unsigned Index, IRBuilderBase &B) {
  return I.getType()->getScalarSizeInBits() == 16
             ? B.CreateFPExt(I.getOperand(Index), withFloatLanes(I.getType()))
             : I.getOperand(Index);
}

// frem afn %x, %y
//   --> %x - trunc(%x / %y) * %y
Value *IGC::approximateRemainder(BinaryOperator &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *X = getOperand(I, 0, B), *Y = getOperand(I, 1, B);
  // The quotient can overflow where the result cannot.
  FastMathFlags Flags = I.getFastMathFlags();
  Flags.setNoInfs(false);
  Flags.setNoNaNs(false);
  B.setFastMathFlags(Flags);
  Value *Times = B.CreateUnaryIntrinsic(Intrinsic::trunc, B.CreateFDiv(X, Y));
  return buildFPTrunc(B, B.CreateFSub(X, B.CreateFMul(Times, Y)), I.getType());
}

// frem %x, %y
//   --> for each lane, a loop that divides the significands
Value *IGC::lowerRemainder(BinaryOperator &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *X = getOperand(I, 0, B), *Y = getOperand(I, 1, B);
  Value *Result = buildLanes(B, X->getType(), [&](unsigned Lane) {
    Value *Dividend = getLane(B, X, Lane);
    return buildExactRemainder(Dividend, getLane(B, Y, Lane), R);
  });
  return buildFPTrunc(B, Result, I.getType());
}
