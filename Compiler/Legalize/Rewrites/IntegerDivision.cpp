// IntegerDivision.cpp - Divides integers that the back end cannot.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "Compiler/Legalize/Arithmetic.h"
#include "Compiler/Legalize/Lanes.h"

#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace IGC;

namespace {
struct Division {
  Value *Quotient;
  Value *Remainder;
};
} // namespace

/// Multiplies by z, an estimate of 2^32 / Y from below. The float reciprocal is
/// scaled down by more than its error, one Newton step squares that error away,
/// and the quotient is then at most 2 too small.
static Division divideWords(Value *X, Value *Y, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Type *Float = B.getFloatTy();
  Value *Inverse = buildReciprocal(B, B.CreateUIToFP(Y, Float));
  Value *Z = B.CreateFPToUI(
      B.CreateFMul(Inverse, ConstantFP::get(Float, 0x1p32 - 0x1p11)),
      X->getType());
  Value *Missing = B.CreateMul(B.CreateNeg(Y), Z);
  Z = B.CreateAdd(Z, buildMulHigh(Z, Missing, /*IsSigned=*/false, R));

  Value *Quotient = buildMulHigh(X, Z, /*IsSigned=*/false, R);
  Value *Remainder = B.CreateSub(X, B.CreateMul(Quotient, Y));
  for (unsigned Round = 0; Round != 2; ++Round) {
    Value *Fits = B.CreateICmpUGE(Remainder, Y);
    Quotient = B.CreateAdd(Quotient, B.CreateZExt(Fits, X->getType()));
    Remainder = B.CreateSelect(Fits, B.CreateSub(Remainder, Y), Remainder);
  }
  return {Quotient, Remainder};
}

/// Long division, one bit a step. LLVM's expandDivision has only 32 and 64 bits
/// before release 16, and builds behind the rewriter's back.
static Division divideUnsigned(Value *X, Value *Y, bool AreWords, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  const APInt *Power = nullptr;
  if (match(Y, m_Power2(Power)))
    return {B.CreateLShr(X, Power->logBase2()), B.CreateAnd(X, *Power - 1)};

  Type *T = X->getType();
  if (AreWords) {
    X = B.CreateTrunc(X, B.getInt32Ty());
    Y = B.CreateTrunc(Y, B.getInt32Ty());
    return {B.CreateZExt(B.CreateUDiv(X, Y), T),
            B.CreateZExt(B.CreateURem(X, Y), T)};
  }
  unsigned Bits = T->getIntegerBitWidth();
  if (Bits == 32)
    return divideWords(X, Y, R);
  Value *Steps = B.getInt32(Bits), *Start = Constant::getNullValue(T);
  if (Bits == 64) {
    // The quotient has one digit more than X is longer than Y, at most.
    auto CountZeros = [&](Value *V) {
      return B.CreateTrunc(
          B.CreateBinaryIntrinsic(Intrinsic::ctlz, V, B.getFalse()),
          B.getInt32Ty());
    };
    Value *ZerosOfY = CountZeros(Y);
    Value *Longer = B.CreateSub(ZerosOfY, CountZeros(X));
    Longer = B.CreateAnd(pick(B, CmpInst::ICMP_SGT, Longer, B.getInt32(0)), 63);
    Steps = B.CreateAdd(Longer, B.getInt32(1));
    Longer = B.CreateZExt(Longer, T);
    Start = B.CreateLShr(B.CreateLShr(X, 1), Longer);
    X = B.CreateShl(X, B.CreateXor(Longer, 63));
  }
  BasicBlock *Entry = R.beginLoop("divide");
  // The dividend leaves this at the top as the quotient enters at the bottom.
  PHINode *Digits = B.CreatePHI(T, 2, "divide.digits");
  PHINode *Rest = B.CreatePHI(T, 2, "divide.rest");
  PHINode *Left = B.CreatePHI(B.getInt32Ty(), 2, "divide.steps");
  Value *Doubled = B.CreateShl(Rest, 1);
  Doubled = B.CreateOr(Doubled, B.CreateLShr(Digits, Bits - 1));
  Value *Fits = B.CreateICmpUGE(Doubled, Y);
  Value *Remainder = B.CreateSelect(Fits, B.CreateSub(Doubled, Y), Doubled);
  Value *Quotient = B.CreateShl(Digits, 1);
  Quotient = B.CreateOr(Quotient, B.CreateZExt(Fits, T));
  Value *StillLeft = B.CreateSub(Left, B.getInt32(1));

  Digits->addIncoming(X, Entry);
  Digits->addIncoming(Quotient, B.GetInsertBlock());
  Rest->addIncoming(Start, Entry);
  Rest->addIncoming(Remainder, B.GetInsertBlock());
  Left->addIncoming(Steps, Entry);
  Left->addIncoming(StillLeft, B.GetInsertBlock());
  R.endLoop(B.CreateIsNotNull(StillLeft));
  return {Quotient, Remainder};
}

static Division divideSigned(Value *X, Value *Y, bool AreWords, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *IsXNegative = buildIsNegative(B, X);
  Value *IsYNegative = buildIsNegative(B, Y);
  Value *AbsX = negateIf(B, IsXNegative, X);
  auto [Quotient, Remainder] =
      divideUnsigned(AbsX, negateIf(B, IsYNegative, Y), AreWords, R);
  return {negateIf(B, B.CreateXor(IsXNegative, IsYNegative), Quotient),
          negateIf(B, IsXNegative, Remainder)};
}

static bool isSigned(const BinaryOperator &I) {
  return I.getOpcode() == Instruction::SDiv ||
         I.getOpcode() == Instruction::SRem;
}

/// Whether the magnitudes of both operands of an i64 division fit in 32 bits.
static bool dividesWords(const BinaryOperator &I, const DataLayout &Layout) {
  return I.getType()->isIntegerTy(64) && all_of(I.operands(), [&](Value *V) {
           return fitsInWord(V, isSigned(I), Layout);
         });
}

bool IGC::isShortDivision(const BinaryOperator &I, const DataLayout &Layout) {
  return match(I.getOperand(1), m_Power2()) || dividesWords(I, Layout);
}

bool IGC::lacksDivision(Type *T, Rewriter &R) {
  unsigned Bits = T->getScalarSizeInBits();
  if (Bits >= 64)
    return Bits > 64 || !R.takes(BackEnd::Division64) ||
           R.getTypes().isEmulated(T);
  // An odd width is promoted first. Any other back end does this by itself.
  return !hasIrregularLanes(T) && !R.getOptions().Target.HasIntDivide &&
         R.takes(BackEnd::GenISA);
}

// udiv i128 %x, %y   --> for each lane, a loop of one step for each bit
// udiv i64 %x, %y    --> the same, or udiv i32 if both are known to fit
// udiv i32 %x, %y    --> for each lane, a product with the reciprocal
Value *IGC::lowerIntegerDivision(BinaryOperator &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  unsigned Opcode = I.getOpcode();
  bool IsSigned = isSigned(I), AreWords = dividesWords(I, R.getLayout());
  bool IsQuotient = Opcode == Instruction::SDiv || Opcode == Instruction::UDiv;
  Type *Own = I.getType()->getScalarType();
  Type *Word = Own->getIntegerBitWidth() < 32 ? B.getInt32Ty() : Own;
  return buildLanes(B, I.getType(), [&](unsigned Lane) {
    auto Get = [&](unsigned Operand) {
      return B.CreateIntCast(R.freeze(getLane(B, I.getOperand(Operand), Lane)),
                             Word, IsSigned);
    };
    Value *X = Get(0), *Y = Get(1);
    Division Result = IsSigned ? divideSigned(X, Y, AreWords, R)
                               : divideUnsigned(X, Y, AreWords, R);
    return B.CreateTrunc(IsQuotient ? Result.Quotient : Result.Remainder, Own);
  });
}
