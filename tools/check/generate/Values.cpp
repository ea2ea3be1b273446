// Values.cpp - Finds or makes a value of a wanted type.

#include "tools/check/generate/ProgramBuilder.h"

using namespace llvm;

namespace IGC::check {

Constant *ProgramBuilder::getConstant(Type *T) {
  if (Dice.oneIn(12))
    return Constant::getNullValue(T);
  SmallVector<Constant *> Parts;
  if (auto *Vector = dyn_cast<FixedVectorType>(T)) {
    bool IsSplat = Dice.oneIn(4);
    while (Parts.size() < Vector->getNumElements())
      Parts.push_back(IsSplat && !Parts.empty()
                          ? Parts.front()
                          : getConstant(T->getScalarType()));
    return ConstantVector::get(Parts);
  }
  if (T->isAggregateType()) {
    while (Parts.size() < countMembers(T))
      Parts.push_back(getConstant(getMemberType(T, Parts.size())));
    return T->isArrayTy() ? ConstantArray::get(cast<ArrayType>(T), Parts)
                          : ConstantStruct::get(cast<StructType>(T), Parts);
  }
  APInt Bits = Dice.scalar(T, Flavor::Mixed);
  if (T->isIntegerTy())
    return ConstantInt::get(T, Bits);
  return ConstantFP::get(T, APFloat(T->getFltSemantics(), Bits));
}

/// Prefers recent values, so that chains form.
Value *ProgramBuilder::findValue(function_ref<bool(Type *)> Accepts) {
  SmallVector<Value *> Matches;
  for (Value *V : Pool)
    if (Accepts(V->getType()))
      Matches.push_back(V);
  if (Matches.empty())
    return nullptr;
  return Dice.oneIn(2) ? Matches.back() : Dice.pick(Matches);
}

Value *ProgramBuilder::withoutNaN(Value *V) {
  if (!V->getType()->isFPOrFPVectorTy())
    return V;
  return B.CreateSelect(B.CreateFCmpOEQ(V, V), V,
                        ConstantFP::get(V->getType(), 1.5));
}

Value *ProgramBuilder::makeScalar(Type *T) {
  unsigned Width = T->getScalarSizeInBits();
  if (T->isFloatingPointTy())
    return B.CreateBitCast(get(B.getIntNTy(Width)), T);
  // The function's first value is an i64, so there always is one.
  Value *Source = findValue([](Type *Other) {
    return Other->isIntegerTy() && !Other->isIntegerTy(1);
  });
  Value *Result = B.CreateIntCast(Source, T, /*isSigned=*/Dice.oneIn(2));
  if (Width > Source->getType()->getScalarSizeInBits() && !Dice.oneIn(3))
    return B.CreateMul(Result, B.getInt(Dice.bits(Width) | 1));
  return Result;
}

Value *ProgramBuilder::makeVector(FixedVectorType *T) {
  unsigned Count = T->getNumElements();
  unsigned Width = Count * T->getScalarSizeInBits();
  if (Width <= 256 && (Count > 4 || Dice.oneIn(3)))
    return B.CreateBitCast(get(B.getIntNTy(Width)), T);
  bool IsWhole = Count <= 4 && Dice.oneIn(2);
  Value *Result = IsWhole ? PoisonValue::get(T) : getConstant(T);
  for (unsigned I = 0; I < Count; ++I)
    if (IsWhole || Dice.below(Count) < 2)
      Result = B.CreateInsertElement(Result, get(T->getElementType()), I);
  return Result;
}

Value *ProgramBuilder::makeAggregate(Type *T) {
  bool IsWhole = Dice.oneIn(2);
  Value *Result = IsWhole ? UndefValue::get(T) : getConstant(T);
  for (unsigned I = 0; I < countMembers(T); ++I)
    if (IsWhole || Dice.oneIn(2))
      Result = B.CreateInsertValue(Result, get(getMemberType(T, I)), I);
  return Result;
}

Value *ProgramBuilder::get(Type *T) {
  if (Dice.oneIn(8))
    return getConstant(T);
  Value *Earlier = findValue([&](Type *Other) { return Other == T; });
  if (Earlier && !Dice.oneIn(3))
    return Earlier;
  if (auto *Vector = dyn_cast<FixedVectorType>(T))
    return makeVector(Vector);
  return T->isAggregateType() ? makeAggregate(T) : makeScalar(T);
}

Value *ProgramBuilder::getCondition() {
  if (Dice.oneIn(2))
    return get(B.getInt1Ty());
  Type *T = pickInteger();
  Value *Left = get(T), *Right = get(T);
  return B.CreateICmp(Dice.pick({CmpInst::ICMP_SLT, CmpInst::ICMP_UGT}), Left,
                      Right);
}

Value *ProgramBuilder::getBelow(Type *T, uint64_t Limit) {
  unsigned Width = T->getScalarSizeInBits();
  if (!isUIntN(Width, Limit))
    return get(T);
  if (Dice.oneIn(3))
    return ConstantInt::get(T, Dice.below(Limit));
  if (Width <= 64 && Dice.oneIn(2))
    return B.CreateURem(get(T), ConstantInt::get(T, Limit));
  Value *Masked = B.CreateAnd(get(T), PowerOf2Ceil(Limit) - 1);
  if (isPowerOf2_64(Limit))
    return Masked;
  Value *Last = ConstantInt::get(T, Limit - 1);
  return B.CreateSelect(B.CreateICmpULT(Masked, Last), Masked, Last);
}

} // namespace IGC::check
