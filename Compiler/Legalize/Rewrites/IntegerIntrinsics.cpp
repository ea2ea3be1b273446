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
  return buildPair(B, I.getType(), Result, Overflows);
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

// smul.fix(%a, %b, s)   --> (%a * %b) >> s
// sdiv.fix(%a, %b, s)   --> (%a << s) / %b, rounded down as LLVM does
// Each is computed at twice the width, and clamped there if it saturates.
Value *IGC::lowerFixedPoint(IntrinsicInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  StringRef Name = getIntrinsicName(I);
  bool IsSigned = Name.front() == 's';
  unsigned Bits = I.getType()->getScalarSizeInBits();
  Type *Wide = withIntegerLanes(I.getType(), 2 * Bits);
  Value *X = B.CreateIntCast(R.freeze(I.getArgOperand(0)), Wide, IsSigned);
  Value *Y = B.CreateIntCast(R.freeze(I.getArgOperand(1)), Wide, IsSigned);
  uint64_t Scale = cast<ConstantInt>(I.getArgOperand(2))->getZExtValue();

  Value *Result = nullptr;
  if (Name.contains("mul")) {
    Result = B.CreateMul(X, Y);
    Result =
        IsSigned ? B.CreateAShr(Result, Scale) : B.CreateLShr(Result, Scale);
  } else if (X = B.CreateShl(X, Scale); !IsSigned) {
    Result = B.CreateUDiv(X, Y);
  } else {
    Result = B.CreateSDiv(X, Y);
    Value *IsInexact = B.CreateICmpNE(B.CreateMul(Result, Y), X);
    Value *WasRaised =
        B.CreateAnd(IsInexact, buildIsNegative(B, B.CreateXor(X, Y)));
    Result = B.CreateSub(Result, B.CreateZExt(WasRaised, Wide));
  }
  if (Name.contains("sat")) {
    APInt Max = APInt::getLowBitsSet(2 * Bits, Bits - IsSigned);
    Result = pick(B, IsSigned ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT, Result,
                  ConstantInt::get(Wide, Max));
    if (IsSigned)
      Result = pick(B, CmpInst::ICMP_SGT, Result, ConstantInt::get(Wide, ~Max));
  }
  return B.CreateTrunc(Result, I.getType());
}

// ptrmask(%p, %mask)
//   --> %p, less the bits that %mask clears
Value *IGC::lowerPointerMask(IntrinsicInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *Pointer = R.freeze(I.getArgOperand(0));
  Type *Index = R.getLayout().getIndexType(Pointer->getType());
  Value *Address = B.CreatePtrToInt(Pointer, Index);
  Value *Kept =
      B.CreateAnd(Address, B.CreateZExtOrTrunc(I.getArgOperand(1), Index));
  return B.CreateBitCast(
      getAddressOf(B, Pointer, B.getInt8Ty(), B.CreateSub(Kept, Address)),
      I.getType());
}
