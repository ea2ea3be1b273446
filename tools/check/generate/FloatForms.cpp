// FloatForms.cpp - Float arithmetic, also on the contents of constant buffers.

#include "Compiler/Target/GenISA.h"
#include "common/LLVMCompat/IR.h"
#include "common/ResourceAddrSpace.h"
#include "tools/check/generate/ProgramBuilder.h"

#include <cmath>

using namespace llvm;

namespace IGC::check {

static Value *emitArithmetic(ProgramBuilder &P, Type *T) {
  Value *Left = P.get(T);
  if (P.Dice.oneIn(4))
    return P.B.CreateFNeg(Left);
  Value *Right = P.get(T);
  return P.B.CreateBinOp(
      P.Dice.pick({Instruction::FAdd, Instruction::FSub, Instruction::FMul}),
      Left, Right);
}

static Value *emitCompare(ProgramBuilder &P, Type *T) {
  Value *Left = P.get(T), *Right = P.get(T);
  Value *Test = P.B.CreateFCmp(
      CmpInst::Predicate(P.Dice.between(CmpInst::FIRST_FCMP_PREDICATE,
                                        CmpInst::LAST_FCMP_PREDICATE)),
      Left, Right);
  return P.Dice.oneIn(3) ? P.B.CreateSelect(Test, Left, Right) : Test;
}

static Type *pickIntegersLike(ProgramBuilder &P, Type *T) {
  unsigned Width = P.pickInteger()->getBitWidth();
  return T->getWithNewType(
      P.B.getIntNTy(T->isVectorTy() ? std::min(Width, 130u) : Width));
}

static Value *emitFromInteger(ProgramBuilder &P, Type *T) {
  Value *Source = P.get(pickIntegersLike(P, T));
  return P.Dice.oneIn(2) ? P.B.CreateSIToFP(Source, T)
                         : P.B.CreateUIToFP(Source, T);
}

static Value *emitToInteger(ProgramBuilder &P, Type *T) {
  auto &B = P.B;
  Type *To = pickIntegersLike(P, T);
  Value *Source = P.get(T);
  bool IsSigned = P.Dice.oneIn(2);
  if (P.Dice.oneIn(4))
    return B.CreateIntrinsic(IsSigned ? Intrinsic::fptosi_sat
                                      : Intrinsic::fptoui_sat,
                             {To, T}, {Source});
  double Limit = std::ldexp(1.0, To->getScalarSizeInBits() - IsSigned);
  Value *IsBelow = B.CreateFCmpOLT(Source, ConstantFP::get(T, Limit));
  Value *IsAbove =
      B.CreateFCmpOGT(Source, ConstantFP::get(T, IsSigned ? -Limit : -1));
  Value *Fits = B.CreateAnd(IsBelow, IsAbove);
  Value *Converted =
      IsSigned ? B.CreateFPToSI(Source, To) : B.CreateFPToUI(Source, To);
  return B.CreateSelect(Fits, Converted, Constant::getNullValue(To));
}

static Value *emitResize(ProgramBuilder &P, Type *T) {
  Type *To = T->getWithNewType(P.pickFloat());
  if (To->getScalarSizeInBits() != T->getScalarSizeInBits())
    return P.B.CreateFPCast(P.get(T), To);
  Type *Bits = T->getWithNewType(P.B.getIntNTy(T->getScalarSizeInBits()));
  return P.B.CreateBitCast(P.withoutNaN(P.get(T)), Bits);
}

static Value *emitIntrinsic(ProgramBuilder &P, Type *T) {
  Value *First = P.get(T);
  if (P.Dice.oneIn(2))
    return P.B.CreateUnaryIntrinsic(
        P.Dice.pick({Intrinsic::fabs, Intrinsic::floor, Intrinsic::ceil,
                     Intrinsic::trunc, Intrinsic::rint, Intrinsic::sqrt}),
        First);
  Value *Second = P.withoutNaN(P.get(T));
  Intrinsic::ID ID =
      P.Dice.pick({Intrinsic::copysign, Intrinsic::copysign, Intrinsic::minnum,
                   Intrinsic::maxnum, Intrinsic::fma});
  if (ID == Intrinsic::fma)
    return P.B.CreateIntrinsic(ID, {T}, {First, Second, P.get(T)});
  return P.B.CreateBinaryIntrinsic(ID, First, Second);
}

void emitFloatForm(ProgramBuilder &P) {
  auto Emit =
      P.Dice.pick({emitArithmetic, emitCompare, emitCompare, emitFromInteger,
                   emitToInteger, emitResize, emitIntrinsic});
  P.add(Emit(P, P.pickFloats()));
}

void emitDivision(ProgramBuilder &P) {
  Type *T = P.pickFloats();
  Value *Dividend = P.get(T), *Divisor = P.get(T);
  if (P.Dice.oneIn(3)) {
    P.add(P.B.CreateFRem(Dividend, Divisor));
    return;
  }
  auto *Quotient = cast<Instruction>(P.add(P.B.CreateFDiv(Dividend, Divisor)));
  Quotient->setHasAllowReciprocal(P.Dice.oneIn(6));
  // A second division may share the reciprocal.
  if (P.Dice.oneIn(3))
    P.add(P.B.CreateFDiv(P.get(T), Divisor));
}

static Value *loadConstant(ProgramBuilder &P, Type *T) {
  ResourceAddrSpace Buffer{CONSTANT_BUFFER, P.Dice.pick({0u, 0u, 3u, 14u}),
                           /*IsIndirect=*/false};
  Constant *Address =
      ConstantExpr::getIntToPtr(P.B.getInt32(P.Dice.below(12) * 8),
                                compat::getPointerTo(T, Buffer.encode()));
  return P.B.CreateAlignedLoad(T, Address, Align(4));
}

static Value *emitUniformFloat(ProgramBuilder &P, Value *Left, Value *Right) {
  Type *T = Left->getType();
  switch (P.Dice.below(8)) {
  case 0:
    return P.B.CreateUnaryIntrinsic(
        P.Dice.pick({Intrinsic::fabs, Intrinsic::floor, Intrinsic::ceil,
                     Intrinsic::sqrt}),
        Left);
  case 1:
    return P.B.CreateBinaryIntrinsic(
        P.Dice.pick({Intrinsic::minnum, Intrinsic::maxnum}), Left, Right);
  case 2:
    return P.B.CreateSelect(P.B.CreateFCmpOLT(Left, Right), Left, Right);
  case 3:
    if (T->isFloatTy())
      return P.B.CreateCall(
          declareGenISA(P.M, GenISA::FSat, FunctionType::get(T, T, false), T),
          Left);
    [[fallthrough]];
  default:
    return P.B.CreateBinOp(P.Dice.pick({Instruction::FAdd, Instruction::FSub,
                                        Instruction::FMul, Instruction::FDiv}),
                           Left, Right);
  }
}

static Value *emitUniformInteger(ProgramBuilder &P, Value *Left, Value *Right) {
  auto Opcode = P.Dice.pick(
      {Instruction::Add, Instruction::Sub, Instruction::Mul, Instruction::And,
       Instruction::Or, Instruction::Xor, Instruction::Shl, Instruction::LShr,
       Instruction::AShr, Instruction::UDiv, Instruction::SRem});
  if (Instruction::isShift(Opcode))
    Right = P.B.CreateAnd(Right, Left->getType()->getScalarSizeInBits() - 1);
  if (Instruction::isIntDivRem(Opcode))
    Right = P.B.CreateOr(P.B.CreateLShr(Right, 1), 1);
  return P.B.CreateBinOp(Opcode, Left, Right);
}

/// Builds an expression of nothing but constant buffers and constants.
/// Forms of the other families, on nothing but what it loads.
static void emitUniformForms(ProgramBuilder &P) {
  static constexpr Family Families[] = {{"", emitIntegerForm, 3},
                                        {"", emitIntegerIntrinsic, 2},
                                        {"", emitBooleanForm, 1},
                                        {"", emitFloatForm, 3},
                                        {"", emitVectorForm, 2}};
  Value *Wide = loadConstant(P, P.B.getInt64Ty());
  Value *Word = loadConstant(P, P.B.getInt32Ty());
  P.withValues({Wide, Word}, [&] {
    P.withFamilies(Families, [&] { P.emitForms(P.Dice.between(1, 4)); });
  });
}

void emitConstantBufferForm(ProgramBuilder &P) {
  if (P.Dice.oneIn(2))
    return emitUniformForms(P);
  auto &B = P.B;
  Type *T = P.pickShape(P.Dice.pick<Type *>(
      {B.getFloatTy(), B.getFloatTy(), B.getFloatTy(), B.getHalfTy(),
       B.getDoubleTy(), B.getInt16Ty(), B.getInt32Ty(), B.getInt64Ty()}));
  SmallVector<Value *> Terms = {loadConstant(P, T)};
  for (unsigned Count = P.Dice.between(2, 7); Count; --Count) {
    Value *Other = P.Dice.oneIn(2)   ? loadConstant(P, T)
                   : P.Dice.oneIn(2) ? P.getConstant(T)
                                     : P.Dice.pick(Terms);
    auto Emit = T->isFPOrFPVectorTy() ? emitUniformFloat : emitUniformInteger;
    Terms.push_back(Emit(P, Terms.back(), Other));
  }
  P.add(Terms.back());
  if (P.Dice.oneIn(2))
    P.add(P.Dice.pick(Terms));
}

} // namespace IGC::check
