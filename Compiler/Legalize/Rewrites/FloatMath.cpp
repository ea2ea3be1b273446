// FloatMath.cpp - Float operations that the target has only for some types.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "Compiler/Legalize/Arithmetic.h"
#include "Compiler/Legalize/Lanes.h"
#include "Compiler/Legalize/Rewrites/FloatFormat.h"
#include "Compiler/Legalize/Types.h"

using namespace llvm;
using namespace IGC;

// copysign(%a, %b)
//   --> (%a & ~sign) | (%b & sign), of which fabs is the first half
Value *IGC::lowerCopySign(IntrinsicInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  uint64_t SignMask = FloatFormat(I.getType()).getSignMask();
  auto Keep = [&](unsigned Operand, uint64_t Mask) {
    return B.CreateAnd(toBits(B, I.getArgOperand(Operand)), Mask);
  };
  Value *Bits = Keep(0, SignMask - 1);
  if (I.arg_size() == 2)
    Bits = B.CreateOr(Bits, Keep(1, SignMask));
  return B.CreateBitCast(Bits, I.getType());
}

// A trip through float could flush a denormal of bfloat, or change a NaN.
//
// fneg double %x
//   --> %x ^ sign
Value *IGC::negateBits(UnaryOperator &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  return B.CreateBitCast(B.CreateXor(toBits(B, I.getOperand(0)),
                                     FloatFormat(I.getType()).getSignMask()),
                         I.getType());
}

// select %c, bfloat %a, %b
//   --> the same on i16, as for a phi, a freeze, a load and a store
Value *IGC::moveAsBits(Instruction &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *Bits = nullptr;
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return storeAs(*Store, toBits(B, Store->getValueOperand()), R);
  if (auto *Load = dyn_cast<LoadInst>(&I)) {
    Bits = loadAs(*Load, getBitsType(I.getType()), R);
  } else if (auto *Phi = dyn_cast<PHINode>(&I)) {
    Bits = R.convertPhi(*Phi, getBitsType(I.getType()),
                        [&](Value *V) { return toBits(B, V); });
  } else if (isa<FreezeInst>(I)) {
    Bits = B.CreateFreeze(toBits(B, I.getOperand(0)));
  } else {
    Value *IfTrue = toBits(B, I.getOperand(1));
    Bits = B.CreateSelect(I.getOperand(0), IfTrue, toBits(B, I.getOperand(2)),
                          "", &I);
  }
  return B.CreateBitCast(Bits, I.getType());
}

// floor(half %x)
//   --> fptrunc (floor (fpext %x to float))
Value *IGC::computeInFloat(IntrinsicInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Type *Float = withFloatLanes(I.getType());
  SmallVector<Value *, 2> Operands;
  for (Value *Operand : I.args())
    Operands.push_back(B.CreateFPExt(Operand, Float));
  return buildFPTrunc(
      B, B.CreateIntrinsic(I.getIntrinsicID(), {Float}, Operands, &I),
      I.getType());
}

// fmuladd(%a, %b, %c)
//   --> fma(%a, %b, %c), or a product and a sum
Value *IGC::lowerMultiplyAdd(IntrinsicInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  B.setFastMathFlags(I.getFastMathFlags());
  // One function should round one way, and a back end that takes fmuladd for
  // other types need not fuse those.
  Type *Lane = hasBFloatLanes(I.getType()) ? B.getFloatTy() : I.getType();
  const BackEnd &Back = *R.getOptions().Back;
  if (Back.takes(Intrinsic::fma, Lane) && !Back.takes(Intrinsic::fmuladd, Lane))
    return B.CreateIntrinsic(Intrinsic::fma, {I.getType()},
                             SmallVector<Value *, 3>(I.args()), &I);
  // The product can overflow where the result does not.
  B.getFastMathFlags().setNoInfs(false);
  return B.CreateFAdd(B.CreateFMul(I.getArgOperand(0), I.getArgOperand(1)),
                      I.getArgOperand(2));
}

// canonicalize(%x)
//   --> %x * 1.0, which quiets a NaN, and flushes as the target does
Value *IGC::lowerCanonicalize(IntrinsicInst &I, Rewriter &R) {
  return R.insert(BinaryOperator::CreateFMul(I.getArgOperand(0),
                                             ConstantFP::get(I.getType(), 1)));
}

// Of two equal numbers only the signs of zeros can differ, so their bits merge.
//
// minimum(%a, %b)
//   --> the smaller one; %a | %b if they are equal; NaN if either is one
Value *IGC::lowerExtremum(IntrinsicInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  StringRef Name = getIntrinsicName(I);
  bool IsMin = Name.take_front(3) == "min";
  Value *X = R.freeze(I.getArgOperand(0)), *Y = R.freeze(I.getArgOperand(1));
  Value *XBits = toBits(B, X);
  Value *Merged = B.CreateBinOp(IsMin ? Instruction::Or : Instruction::And,
                                XBits, toBits(B, Y));
  Value *IsX = IsMin ? B.CreateFCmpOLT(X, Y) : B.CreateFCmpOGT(X, Y);
  // The compare fails for a NaN, and then gives Y. minimum wants the NaN, and
  // minnum the other.
  Value *Tested = Name.take_back(3) == "num" ? Y : X;
  IsX = B.CreateOr(IsX, B.CreateFCmpUNE(Tested, Tested));
  Value *Result = B.CreateSelect(IsX, X, Y);
  return B.CreateSelect(B.CreateFCmpOEQ(X, Y),
                        B.CreateBitCast(Merged, I.getType()), Result);
}

// The magnitudes of each class are one range of bit patterns.
//
// is.fpclass(%x, classes)
//   --> a test of that range for each class, and of the sign where it matters
Value *IGC::lowerClassTest(IntrinsicInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  FloatFormat Format(I.getArgOperand(0)->getType());
  uint64_t Wanted = cast<ConstantInt>(I.getArgOperand(1))->getZExtValue();
  Value *Bits = toBits(B, R.freeze(I.getArgOperand(0)));
  Value *Size = B.CreateAnd(Bits, Format.getSignMask() - 1);

  uint64_t Infinity = Format.getInfinityBits();
  uint64_t Quiet = Infinity + Format.getImplicitBit() / 2;
  // Each class ends where the next begins. A NaN has one flag for both signs.
  const struct {
    uint64_t Begin;
    unsigned Negative, Positive;
  } Classes[] = {{0, 5, 6},
                 {1, 4, 7},
                 {Format.getImplicitBit(), 3, 8},
                 {Infinity, 2, 9},
                 {Infinity + 1, 0, 0},
                 {Quiet, 1, 1},
                 {Format.getSignMask(), 0, 0}};
  Value *Result = nullptr;
  for (unsigned Index = 0; Index + 1 != std::size(Classes); ++Index) {
    auto [Begin, Negative, Positive] = Classes[Index];
    bool IfNegative = Wanted >> Negative & 1,
         IfPositive = Wanted >> Positive & 1;
    if (!IfNegative && !IfPositive)
      continue;
    Value *Start =
        constantLike(Bits, Begin + (IfPositive ? 0 : Format.getSignMask()));
    Value *IsIn = B.CreateICmpULT(
        B.CreateSub(IfNegative && IfPositive ? Size : Bits, Start),
        constantLike(Bits, Classes[Index + 1].Begin - Begin));
    Result = Result ? B.CreateOr(Result, IsIn) : IsIn;
  }
  return Result ? Result : ConstantInt::getFalse(I.getType());
}

// sincos(%x)
//   --> { sin(%x), cos(%x) }
Value *IGC::lowerSineAndCosine(IntrinsicInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *X = R.freeze(I.getArgOperand(0));
  Value *Sine = B.CreateUnaryIntrinsic(Intrinsic::sin, X);
  return buildPair(B, I.getType(), Sine,
                   B.CreateUnaryIntrinsic(Intrinsic::cos, X));
}

// select %c, double %a, double %b
//   --> a select of the low halves, and one of the high halves
Value *IGC::lowerDoubleSelect(SelectInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Type *Halves = FixedVectorType::get(B.getInt32Ty(), 2);
  // Freeze: both halves must come from the same arm.
  Value *Condition = R.freeze(I.getCondition());
  Value *IfTrue = buildBitCast(B, I.getTrueValue(), Halves);
  Value *IfFalse = buildBitCast(B, I.getFalseValue(), Halves);
  Value *Chosen = buildLanes(B, Halves, [&](unsigned Half) {
    Value *TrueHalf = getLane(B, IfTrue, Half);
    Value *FalseHalf = getLane(B, IfFalse, Half);
    return B.CreateSelect(Condition, TrueHalf, FalseHalf, "", &I);
  });
  return B.CreateBitCast(Chosen, I.getType());
}
