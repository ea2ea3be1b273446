// IntegerForms.cpp - Arithmetic, compares, casts and intrinsics of any width.

#include "Compiler/Target/GenISA.h"
#include "tools/check/generate/ProgramBuilder.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace IGC::check {

static Value *emitArithmetic(ProgramBuilder &P, Type *T) {
  Value *Left = P.get(T), *Right = P.get(T);
  return P.B.CreateBinOp(
      P.Dice.pick({Instruction::Add, Instruction::Sub, Instruction::Mul,
                   Instruction::And, Instruction::Or, Instruction::Xor}),
      Left, Right);
}

/// The flag is true wherever the select takes the result.
static Value *emitFlaggedArithmetic(ProgramBuilder &P, Type *T) {
  Value *Left = P.get(T), *Right = P.get(T);
  Intrinsic::ID ID = P.Dice.pick(
      {Intrinsic::sadd_with_overflow, Intrinsic::uadd_with_overflow,
       Intrinsic::ssub_with_overflow, Intrinsic::usub_with_overflow});
  auto *Test =
      cast<WithOverflowInst>(P.B.CreateBinaryIntrinsic(ID, Left, Right));
  auto *Result =
      cast<Instruction>(P.B.CreateBinOp(Test->getBinaryOp(), Left, Right));
  Result->setHasNoSignedWrap(Test->isSigned());
  Result->setHasNoUnsignedWrap(!Test->isSigned());
  return P.B.CreateSelect(P.B.CreateExtractValue(Test, 1), Left, Result);
}

static Value *emitIntegerDivision(ProgramBuilder &P, Type *T) {
  auto &B = P.B;
  unsigned Width = T->getScalarSizeInBits();
  if (Width == 1)
    return B.CreateUDiv(P.get(T), Constant::getAllOnesValue(T));
  Value *Left = P.get(T), *Right = P.get(T);
  auto Opcode = P.Dice.pick({Instruction::UDiv, Instruction::URem,
                             Instruction::SDiv, Instruction::SRem});
  if (P.Dice.oneIn(4)) {
    APInt Divisor = P.Dice.integer(Width, Flavor::Mixed);
    if (!Divisor.isZero() && !Divisor.isAllOnes())
      return B.CreateBinOp(Opcode, Left, ConstantInt::get(T, Divisor));
  }
  if (P.Dice.oneIn(2))
    Right = B.CreateAShr(Right, P.Dice.below(Width));
  Value *Traps = B.CreateIsNull(Right);
  if (Opcode == Instruction::SDiv || Opcode == Instruction::SRem) {
    Value *IsLeast =
        B.CreateICmpEQ(Left, ConstantInt::get(T, APInt::getSignMask(Width)));
    Value *IsMinusOne = B.CreateICmpEQ(Right, Constant::getAllOnesValue(T));
    Traps = B.CreateOr(Traps, B.CreateAnd(IsLeast, IsMinusOne));
  }
  return B.CreateBinOp(Opcode, Left,
                       B.CreateSelect(Traps, ConstantInt::get(T, 1), Right));
}

static Value *emitShift(ProgramBuilder &P, Type *T) {
  unsigned Width = T->getScalarSizeInBits();
  auto Opcode =
      P.Dice.pick({Instruction::Shl, Instruction::LShr, Instruction::AShr});
  Value *Source = P.get(T);
  if (Width < 3 || !P.Dice.oneIn(4))
    return P.B.CreateBinOp(Opcode, Source, P.getBelow(T, Width));
  // An oversized shift is harmless while nothing uses it.
  Value *Amount = P.getBelow(T, 2 * Width);
  Value *Shifted = P.B.CreateBinOp(Opcode, Source, Amount);
  return P.B.CreateSelect(P.B.CreateICmpULT(Amount, ConstantInt::get(T, Width)),
                          Shifted, Source);
}

static Value *emitCompare(ProgramBuilder &P, Type *T) {
  Value *Left = P.get(T), *Right = P.get(T);
  auto Predicate = CmpInst::Predicate(P.Dice.between(
      CmpInst::FIRST_ICMP_PREDICATE, CmpInst::LAST_ICMP_PREDICATE));
  // Operands that differ in one bit make every part of a wide compare count.
  if (unsigned Width = T->getScalarSizeInBits(); P.Dice.oneIn(4))
    Right = P.B.CreateXor(
        Left,
        P.B.CreateAnd(Right, APInt::getOneBitSet(Width, P.Dice.below(Width))));
  return P.B.CreateICmp(Predicate, Left, Right);
}

static Value *emitResize(ProgramBuilder &P, Type *T) {
  Value *Source = P.get(T);
  unsigned Width = P.pickInteger()->getBitWidth();
  Type *To =
      T->getWithNewBitWidth(T->isVectorTy() ? std::min(Width, 200u) : Width);
  return P.B.CreateIntCast(Source, To, /*isSigned=*/P.Dice.oneIn(2));
}

static Value *emitSelect(ProgramBuilder &P, Type *T) {
  Value *Condition =
      P.Dice.oneIn(2) ? P.get(CmpInst::makeCmpResultType(T)) : P.getCondition();
  Value *IfTrue = P.get(T), *IfFalse = P.get(T);
  return P.B.CreateSelect(Condition, IfTrue, IfFalse);
}

/// Frozen poison may be any value, but must be a value.
static Value *emitFreeze(ProgramBuilder &P, Type *T) {
  Value *Source = P.get(T);
  if (P.Dice.oneIn(2))
    return P.B.CreateFreeze(Source);
  Value *Frozen = P.B.CreateFreeze(PoisonValue::get(T));
  P.observe(P.B.CreateOr(Frozen, Source));
  return Source;
}

void emitIntegerForm(ProgramBuilder &P) {
  auto Emit = P.Dice.pick({emitArithmetic, emitArithmetic, emitArithmetic,
                           emitFlaggedArithmetic, emitIntegerDivision,
                           emitShift, emitShift, emitCompare, emitCompare,
                           emitResize, emitResize, emitSelect, emitFreeze});
  P.add(Emit(P, P.pickIntegers()));
}

static Value *emitNegatedPair(ProgramBuilder &P, Type *T) {
  Value *Left = P.B.CreateNot(P.get(T)), *Right = P.B.CreateNot(P.get(T));
  return P.B.CreateBinOp(P.Dice.pick({Instruction::And, Instruction::Or}), Left,
                         Right);
}

static Value *emitLowBit(ProgramBuilder &P, Type *T) {
  return P.B.CreateTrunc(P.get(T->getWithNewBitWidth(P.Dice.between(2, 70))),
                         T);
}

void emitBooleanForm(ProgramBuilder &P) {
  auto Emit = P.Dice.pick({emitArithmetic, emitCompare, emitSelect, emitResize,
                           emitNegatedPair, emitLowBit});
  P.add(Emit(P, P.pickShape(P.B.getInt1Ty())));
}

static Value *emitOverflow(ProgramBuilder &P, Type *T) {
  Value *Left = P.get(T), *Right = P.get(T);
  // Half as wide, a product is near the edge of overflowing.
  if (unsigned Width = T->getScalarSizeInBits(); P.Dice.oneIn(3)) {
    Left = P.B.CreateAShr(Left, Width / 2);
    Right = P.B.CreateLShr(Right, (Width - 1) / 2);
  }
  Value *Pair = P.B.CreateBinaryIntrinsic(
      P.Dice.pick({Intrinsic::sadd_with_overflow, Intrinsic::uadd_with_overflow,
                   Intrinsic::ssub_with_overflow, Intrinsic::usub_with_overflow,
                   Intrinsic::smul_with_overflow,
                   Intrinsic::umul_with_overflow}),
      Left, Right);
  if (P.Dice.oneIn(3))
    return Pair;
  P.add(P.B.CreateExtractValue(Pair, 1));
  return P.B.CreateExtractValue(Pair, 0);
}

static Value *emitBinaryIntrinsic(ProgramBuilder &P, Type *T) {
  Intrinsic::ID ID = P.Dice.pick(
      {Intrinsic::sadd_sat, Intrinsic::uadd_sat, Intrinsic::ssub_sat,
       Intrinsic::usub_sat, Intrinsic::sshl_sat, Intrinsic::ushl_sat,
       Intrinsic::smin, Intrinsic::smax, Intrinsic::umin, Intrinsic::umax});
  bool IsShift = ID == Intrinsic::sshl_sat || ID == Intrinsic::ushl_sat;
  Value *Left = P.get(T);
  return P.B.CreateBinaryIntrinsic(
      ID, Left, IsShift ? P.getBelow(T, T->getScalarSizeInBits()) : P.get(T));
}

static Value *emitUnaryIntrinsic(ProgramBuilder &P, Type *T) {
  Intrinsic::ID ID =
      P.Dice.pick({Intrinsic::abs, Intrinsic::ctlz, Intrinsic::cttz,
                   Intrinsic::ctpop, Intrinsic::bitreverse, Intrinsic::bswap});
  unsigned Width = T->getScalarSizeInBits();
  if (ID == Intrinsic::bswap)
    T = T->getWithNewBitWidth(alignTo(Width, 16));
  Value *Source = P.get(T);
  if (ID != Intrinsic::abs && ID != Intrinsic::ctlz && ID != Intrinsic::cttz)
    return P.B.CreateUnaryIntrinsic(ID, Source);
  bool ExcludesEdge = Width > 1 && P.Dice.oneIn(3);
  if (ExcludesEdge)
    Source = P.B.CreateOr(Source,
                          APInt::getOneBitSet(Width, P.Dice.below(Width - 1)));
  return P.B.CreateIntrinsic(ID, {T}, {Source, P.B.getInt1(ExcludesEdge)});
}

static Value *emitFunnelShift(ProgramBuilder &P, Type *T) {
  Value *Operands[] = {P.get(T), P.get(T), P.get(T)};
  return P.B.CreateIntrinsic(P.Dice.pick({Intrinsic::fshl, Intrinsic::fshr}),
                             {T}, Operands);
}

static Value *emitGenISA(ProgramBuilder &P, Type *) {
  GenISA Kind = P.Dice.pick({GenISA::IMulH, GenISA::UMulH, GenISA::BFRev});
  Type *T = P.B.getIntNTy(Kind == GenISA::BFRev ? 32 : P.Dice.pick({32, 64}));
  SmallVector<Value *> Operands = {P.get(T)};
  if (Kind != GenISA::BFRev)
    Operands.push_back(P.get(T));
  SmallVector<Type *> Types(Operands.size(), T);
  return P.B.CreateCall(
      declareGenISA(P.M, Kind, FunctionType::get(T, Types, false), T),
      Operands);
}

static Value *emitAssumption(ProgramBuilder &P, Type *T) {
  Value *Odd = P.B.CreateOr(P.get(T->getScalarType()), 1);
  P.B.CreateAssumption(P.B.CreateIsNotNull(Odd));
  return Odd;
}

void emitIntegerIntrinsic(ProgramBuilder &P) {
  auto Emit =
      P.Dice.oneIn(10)
          ? P.Dice.pick({emitGenISA, emitAssumption})
          : P.Dice.pick({emitOverflow, emitOverflow, emitBinaryIntrinsic,
                         emitBinaryIntrinsic, emitUnaryIntrinsic,
                         emitUnaryIntrinsic, emitFunnelShift});
  P.add(Emit(P, P.pickIntegers()));
}

} // namespace IGC::check
