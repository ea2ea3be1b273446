// IntegerIntrinsics.cpp - Overflow, saturation and comparison intrinsics, in
// plain arithmetic of their own width.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "Compiler/Legalize/Arithmetic.h"
#include "Compiler/Legalize/Lanes.h"
#include "Compiler/Legalize/Types.h"
#include "common/LLVMCompat/IR.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace IGC;

// These rewrites use their operands more than once, so they freeze them: a
// result and a flag from two different values of undef would not agree.

namespace {
struct Checked {
  Value *Result;
  Value *Overflows;
};
} // namespace

static Value *testSignBit(Value *V, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  // Without byte arithmetic, a byte's sign is not where the hardware looks.
  if (V->getType()->isIntOrIntVectorTy(8) && !R.getOptions().Target.HasByteALU)
    return B.CreateIsNotNull(B.CreateAnd(V, 0x80));
  return buildIsNegative(B, V);
}

static Checked buildCheckedSum(BinaryOpIntrinsic &I, Value *LHS, Value *RHS,
                               Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  bool IsAdd = I.getBinaryOp() == Instruction::Add;
  Value *Result = B.CreateBinOp(I.getBinaryOp(), LHS, RHS);
  if (!I.isSigned())
    return {Result,
            IsAdd ? B.CreateICmpULT(Result, LHS) : B.CreateICmpULT(LHS, RHS)};
  // The sign changed, though the other operand pulled the same way.
  Value *Changed = B.CreateXor(Result, LHS);
  Value *Agreed = B.CreateXor(IsAdd ? Result : LHS, RHS);
  return {Result, testSignBit(B.CreateAnd(Changed, Agreed), R)};
}

static Checked buildCheckedProduct(Value *LHS, Value *RHS, bool IsSigned,
                                   Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Type *T = LHS->getType();
  unsigned Bits = T->getScalarSizeInBits();
  if (Bits == 32 || Bits == 64) {
    Value *Low = B.CreateMul(LHS, RHS);
    Value *High = buildMulHigh(LHS, RHS, IsSigned, R);
    return {Low, B.CreateICmpNE(High, IsSigned ? B.CreateAShr(Low, Bits - 1)
                                               : constantLike(Low, 0))};
  }
  Type *Wide =
      withIntegerLanes(T, Bits < 32 ? getPromotedWidth(2 * Bits) : 2 * Bits);
  LHS = B.CreateIntCast(LHS, Wide, IsSigned);
  Value *Product = B.CreateMul(LHS, B.CreateIntCast(RHS, Wide, IsSigned));
  Value *Low = B.CreateTrunc(Product, T);
  return {Low, B.CreateICmpNE(B.CreateIntCast(Low, Wide, IsSigned), Product)};
}

// uadd.with.overflow(%a, %b)
//   --> { %a + %b, (%a + %b) ult %a }
Value *IGC::lowerOverflow(WithOverflowInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *LHS = R.freeze(I.getLHS());
  Value *RHS = R.freeze(I.getRHS());
  auto [Result, Overflows] =
      I.getBinaryOp() == Instruction::Mul
          ? buildCheckedProduct(LHS, RHS, I.isSigned(), R)
          : buildCheckedSum(I, LHS, RHS, R);
  Value *Pair = B.CreateInsertValue(PoisonValue::get(I.getType()), Result, 0);
  return B.CreateInsertValue(Pair, Overflows, 1);
}

/// A signed result that overflows does so on the side of its first operand.
static Value *buildSignedBound(Value *LHS, Rewriter &R) {
  Type *T = LHS->getType();
  APInt Min = APInt::getSignedMinValue(T->getScalarSizeInBits());
  return R.getBuilder().CreateSelect(
      testSignBit(LHS, R), ConstantInt::get(T, Min), ConstantInt::get(T, ~Min));
}

// uadd.sat(%a, %b)
//   --> select (it overflows), the bound, %a + %b
Value *IGC::lowerSaturation(SaturatingInst &I, Rewriter &R) {
  Value *LHS = R.freeze(I.getLHS());
  auto [Result, Overflows] = buildCheckedSum(I, LHS, R.freeze(I.getRHS()), R);
  Value *Bound = I.isSigned() ? buildSignedBound(LHS, R)
                 : I.getBinaryOp() == Instruction::Add
                     ? Constant::getAllOnesValue(I.getType())
                     : Constant::getNullValue(I.getType());
  return R.getBuilder().CreateSelect(Overflows, Bound, Result);
}

// ushl.sat(%x, %n)
//   --> %x << %n, or the bound if shifting back does not give %x
Value *IGC::lowerSaturatingShift(IntrinsicInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  bool IsSigned = I.getIntrinsicID() == Intrinsic::sshl_sat;
  Value *X = R.freeze(I.getArgOperand(0));
  Value *Amount = R.freeze(I.getArgOperand(1));
  Value *Result = B.CreateShl(X, Amount);
  Value *Back =
      IsSigned ? B.CreateAShr(Result, Amount) : B.CreateLShr(Result, Amount);
  Value *Bound = IsSigned ? buildSignedBound(X, R)
                          : Constant::getAllOnesValue(I.getType());
  return B.CreateSelect(B.CreateICmpNE(Back, X), Bound, Result);
}

// smin(%a, %b)
//   --> select (%a slt %b), %a, %b
Value *IGC::lowerMinMax(MinMaxIntrinsic &I, Rewriter &R) {
  Value *LHS = R.freeze(I.getLHS());
  return pick(R.getBuilder(), I.getPredicate(), LHS, R.freeze(I.getRHS()));
}

// abs(%x)
//   --> select (%x slt 0), -%x, %x
Value *IGC::lowerAbs(IntrinsicInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *X = R.freeze(I.getArgOperand(0));
  return negateIf(B, buildIsNegative(B, X), X);
}

// scmp(%a, %b)
//   --> zext (%a > %b) - zext (%a < %b)
Value *IGC::lowerThreeWayCompare(IntrinsicInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  CmpInst::Predicate Less = *compat::getThreeWayOrder(I.getIntrinsicID());
  Value *LHS = R.freeze(I.getArgOperand(0));
  Value *RHS = R.freeze(I.getArgOperand(1));
  Value *IsAbove = B.CreateZExt(B.CreateICmp(Less, RHS, LHS), I.getType());
  Value *IsBelow = B.CreateZExt(B.CreateICmp(Less, LHS, RHS), I.getType());
  return B.CreateSub(IsAbove, IsBelow);
}

static Value *combine(IRBuilderBase &B, Intrinsic::ID Reduction, Value *LHS,
                      Value *RHS) {
  switch (Reduction) {
  case Intrinsic::vector_reduce_add:
    return B.CreateAdd(LHS, RHS);
  case Intrinsic::vector_reduce_mul:
    return B.CreateMul(LHS, RHS);
  case Intrinsic::vector_reduce_and:
    return B.CreateAnd(LHS, RHS);
  case Intrinsic::vector_reduce_or:
    return B.CreateOr(LHS, RHS);
  case Intrinsic::vector_reduce_xor:
    return B.CreateXor(LHS, RHS);
  case Intrinsic::vector_reduce_smax:
    return B.CreateBinaryIntrinsic(Intrinsic::smax, LHS, RHS);
  case Intrinsic::vector_reduce_smin:
    return B.CreateBinaryIntrinsic(Intrinsic::smin, LHS, RHS);
  case Intrinsic::vector_reduce_umax:
    return B.CreateBinaryIntrinsic(Intrinsic::umax, LHS, RHS);
  default:
    return B.CreateBinaryIntrinsic(Intrinsic::umin, LHS, RHS);
  }
}

// vector.reduce.add(%v)
//   --> lane 0 + lane 1 + ...
Value *IGC::lowerReduction(IntrinsicInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *Vector = I.getArgOperand(0);
  Value *Result = getLane(B, Vector, 0);
  for (unsigned Lane = 1; Lane != getLaneCount(Vector->getType()); ++Lane)
    Result = combine(B, I.getIntrinsicID(), Result, getLane(B, Vector, Lane));
  return Result;
}

// expect(%x, 1)
//   --> %x
Value *IGC::dropExpectation(IntrinsicInst &I, Rewriter &) {
  return I.getOperand(0);
}

// assume(%c)
//   --> nothing
Value *IGC::dropAssumption(AssumeInst &I, Rewriter &R) {
  R.erase(I);
  return nullptr;
}
