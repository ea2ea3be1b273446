// Types.cpp - Picks the types of a random program.

#include "tools/check/generate/ProgramBuilder.h"

#include "common/IR/Limits.h"

using namespace llvm;

namespace IGC::check {

unsigned countMembers(Type *Aggregate) {
  return Aggregate->isArrayTy() ? Aggregate->getArrayNumElements()
                                : Aggregate->getStructNumElements();
}

Type *getMemberType(Type *Aggregate, unsigned Index) {
  return ExtractValueInst::getIndexedType(Aggregate, Index);
}

IntegerType *ProgramBuilder::pickInteger() {
  unsigned Roll = Dice.below(100);
  if (Kind.IsPlain || Roll < 30)
    return B.getIntNTy(Dice.pick({1, 8, 16, 32, 32, 64}));
  if (Roll < 45)
    return B.getIntNTy(Dice.pick({2, 3, 4, 7, 9, 24, 31, 33, 48, 63}));
  if (Roll < 75)
    return B.getIntNTy(Dice.between(2, 64));
  if (Roll < 88)
    return B.getIntNTy(Dice.pick({65, 72, 96, 127, 128, 129, 192, 256}));
  if (Roll < 99)
    return B.getIntNTy(Dice.between(65, 300));
  return B.getIntNTy(Dice.oneIn(8)   ? MaxIntegerBits
                     : Dice.oneIn(3) ? Dice.between(300, MaxIntegerBits)
                                     : Dice.between(300, 1100));
}

Type *ProgramBuilder::pickFloat() {
  if (Kind.IsPlain || Dice.oneIn(2))
    return Dice.oneIn(4) ? B.getDoubleTy() : B.getFloatTy();
  return Dice.pick({B.getHalfTy(), B.getBFloatTy(), B.getDoubleTy()});
}

unsigned ProgramBuilder::pickLaneCount() {
  return Dice.oneIn(12) ? Dice.between(5, 19)
                        : Dice.pick({1, 2, 2, 3, 4, 4, 8});
}

FixedVectorType *ProgramBuilder::pickVector() {
  if (Value *Earlier = findValue([](Type *T) { return T->isVectorTy(); });
      Earlier && Dice.oneIn(2))
    return cast<FixedVectorType>(Earlier->getType());
  if (Dice.oneIn(4))
    return FixedVectorType::get(
        B.getInt1Ty(), Dice.oneIn(6) ? Dice.between(9, 70) : pickLaneCount());
  Type *Scalar = Dice.oneIn(4) ? pickFloat() : pickInteger();
  return FixedVectorType::get(
      Scalar, Scalar->getScalarSizeInBits() > 128 ? 2 : pickLaneCount());
}

Type *ProgramBuilder::pickShape(Type *Scalar) {
  if (Scalar->getScalarSizeInBits() > 256 || !Dice.oneIn(4))
    return Scalar;
  return FixedVectorType::get(Scalar, pickLaneCount());
}

Type *ProgramBuilder::pickIntegers() {
  Value *Earlier = findValue([](Type *T) { return T->isIntOrIntVectorTy(); });
  return Earlier && Dice.oneIn(2) ? Earlier->getType()
                                  : pickShape(pickInteger());
}

Type *ProgramBuilder::pickFloats() {
  Value *Earlier = findValue([](Type *T) { return T->isFPOrFPVectorTy(); });
  return Earlier && Dice.oneIn(2) ? Earlier->getType() : pickShape(pickFloat());
}

Type *ProgramBuilder::pickAggregate(unsigned Nesting) {
  auto PickMember = [&] {
    if (Nesting > 1 && Dice.oneIn(4))
      return pickAggregate(Nesting - 1);
    return pickShape(Dice.oneIn(4)   ? B.getInt1Ty()
                     : Dice.oneIn(4) ? pickFloat()
                                     : pickInteger());
  };
  unsigned Count = Dice.oneIn(30) ? 0 : Dice.between(1, 3);
  if (Dice.oneIn(3))
    return ArrayType::get(PickMember(), Count);
  SmallVector<Type *> Fields;
  while (Fields.size() < Count)
    Fields.push_back(PickMember());
  return StructType::get(M.getContext(), Fields, /*isPacked=*/Dice.oneIn(5));
}

Type *ProgramBuilder::pickType() {
  if (Value *Earlier = findValue([](Type *) { return true; });
      Earlier && Dice.oneIn(3))
    return Earlier->getType();
  switch (Dice.below(8)) {
  case 0:
    return pickAggregate();
  case 1:
    return pickVector();
  case 2:
    return pickFloats();
  case 3:
    return B.getInt1Ty();
  default:
    return pickIntegers();
  }
}

} // namespace IGC::check
