// WideDivision.cpp - Divides integers wider than the back end can, in a loop.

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

/// Long division, one bit a step. LLVM's expandDivision has only 32 and 64 bits
/// before release 16, and builds behind the rewriter's back.
static Division divideUnsigned(Value *X, Value *Y, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  const APInt *Power = nullptr;
  if (match(Y, m_Power2(Power)))
    return {B.CreateLShr(X, Power->logBase2()), B.CreateAnd(X, *Power - 1)};

  Type *T = X->getType();
  unsigned Bits = T->getIntegerBitWidth();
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

static Division divideSigned(Value *X, Value *Y, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *IsXNegative = buildIsNegative(B, X);
  Value *IsYNegative = buildIsNegative(B, Y);
  Value *AbsX = negateIf(B, IsXNegative, X);
  auto [Quotient, Remainder] =
      divideUnsigned(AbsX, negateIf(B, IsYNegative, Y), R);
  return {negateIf(B, B.CreateXor(IsXNegative, IsYNegative), Quotient),
          negateIf(B, IsXNegative, Remainder)};
}

// udiv i128 %x, %y
//   --> for each lane, a loop of one step for each bit
Value *IGC::lowerWideDivision(BinaryOperator &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  unsigned Opcode = I.getOpcode();
  bool IsSigned = Opcode == Instruction::SDiv || Opcode == Instruction::SRem;
  bool IsQuotient = Opcode == Instruction::SDiv || Opcode == Instruction::UDiv;
  return buildLanes(B, I.getType(), [&](unsigned Lane) {
    Value *X = R.freeze(getLane(B, I.getOperand(0), Lane));
    Value *Y = R.freeze(getLane(B, I.getOperand(1), Lane));
    Division Result =
        IsSigned ? divideSigned(X, Y, R) : divideUnsigned(X, Y, R);
    return IsQuotient ? Result.Quotient : Result.Remainder;
  });
}
