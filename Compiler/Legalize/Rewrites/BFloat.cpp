// BFloat.cpp - bfloat, on a target that lacks its arithmetic or even its type.
//
// A float has more than twice the precision, so a sum, product or quotient that
// is rounded to float and then to bfloat is as if rounded once. Where the type
// is lacking too, a value lives in an i16 between two bitcasts, which cancel.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "Compiler/Legalize/Arithmetic.h"
#include "Compiler/Legalize/Rewrites/FloatFormat.h"

using namespace llvm;
using namespace IGC;

// fmul bfloat %x, %y
//   --> fptrunc (fmul (fpext %x), (fpext %y))
Value *IGC::computeBFloatInFloat(Instruction &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Type *Float = withFloatLanes(I.getType());
  Instruction *Wide = I.clone();
  for (Use &Operand : Wide->operands())
    Operand.set(B.CreateFPExt(Operand, Float));
  if (isa<FCmpInst>(I))
    return B.Insert(Wide);
  Wide->mutateType(Float);
  return buildFPTrunc(B, B.Insert(Wide), I.getType());
}

// A sum of three terms can land on a tie of bfloat by rounding. The addend is
// then far below the product, so the error is exact, and its sign breaks the
// tie.
//
// fma(bfloat %a, %b, %c)
//   --> fptrunc (the fma in float, moved off a false tie)
Value *IGC::lowerBFloatFMA(IntrinsicInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Type *Float = withFloatLanes(I.getType());
  SmallVector<Value *, 3> Terms;
  for (Value *Operand : I.args())
    Terms.push_back(B.CreateFPExt(R.freeze(Operand), Float));
  Value *Sum = B.CreateIntrinsic(Intrinsic::fma, {Float}, Terms);
  Value *Addend = std::exchange(Terms[2], B.CreateFNeg(Sum));
  Value *Error =
      B.CreateFAdd(B.CreateIntrinsic(Intrinsic::fma, {Float}, Terms), Addend);

  Value *Bits = toBits(B, Sum);
  Value *IsTie =
      B.CreateICmpEQ(B.CreateAnd(Bits, 0xffff), constantLike(Bits, 0x8000));
  Value *IsInexact =
      B.CreateFCmpOGT(B.CreateUnaryIntrinsic(Intrinsic::fabs, Error),
                      Constant::getNullValue(Float));
  Value *Step =
      B.CreateOr(B.CreateAShr(B.CreateXor(Bits, toBits(B, Error)), 31), 1);
  Step = B.CreateSelect(B.CreateAnd(IsTie, IsInexact), Step,
                        constantLike(Bits, 0));
  return buildFPTrunc(B, B.CreateBitCast(B.CreateAdd(Bits, Step), Float),
                      I.getType());
}

// fpext bfloat %x to float
//   --> its bits, shifted up
Value *IGC::extendBFloatBits(FPExtInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *Bits =
      B.CreateZExt(toBits(B, I.getOperand(0)), getBitsType(I.getType()));
  return B.CreateBitCast(B.CreateShl(Bits, 16), I.getType());
}

// fptrunc float %x to bfloat
//   --> its upper half, rounded to nearest even; a NaN is made quiet
Value *IGC::roundToBFloatBits(FPTruncInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *X = R.freeze(I.getOperand(0));
  Value *Bits = toBits(B, X);
  Value *IsOdd = B.CreateAnd(B.CreateLShr(Bits, 16), 1);
  Value *Rounded =
      B.CreateAdd(Bits, B.CreateAdd(IsOdd, constantLike(Bits, 0x7fff)));
  Value *Quiet = B.CreateOr(Bits, 1 << 22);
  Bits =
      B.CreateLShr(B.CreateSelect(B.CreateFCmpOEQ(X, X), Rounded, Quiet), 16);
  return B.CreateBitCast(B.CreateTrunc(Bits, getBitsType(I.getType())),
                         I.getType());
}
