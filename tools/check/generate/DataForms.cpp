// DataForms.cpp - Vectors, aggregates, memory and constant expressions.

#include "common/IR/Limits.h"
#include "tools/check/generate/ProgramBuilder.h"

using namespace llvm;

namespace IGC::check {

static Value *getLaneIndex(ProgramBuilder &P, FixedVectorType *T) {
  return P.getBelow(P.Dice.oneIn(2) ? P.B.getInt32Ty() : P.pickInteger(),
                    T->getNumElements());
}

static Value *emitExtract(ProgramBuilder &P, FixedVectorType *T) {
  Value *Vector = P.get(T);
  return P.B.CreateExtractElement(Vector, getLaneIndex(P, T));
}

static Value *emitInsert(ProgramBuilder &P, FixedVectorType *T) {
  Value *Vector = P.get(T), *Element = P.get(T->getElementType());
  return P.B.CreateInsertElement(Vector, Element, getLaneIndex(P, T));
}

static Value *emitShuffle(ProgramBuilder &P, FixedVectorType *T) {
  bool HasOneSource = P.Dice.oneIn(3), HasGaps = P.Dice.oneIn(5);
  Value *First = P.get(T);
  Value *Second = HasOneSource ? UndefValue::get(T) : P.get(T);
  SmallVector<int> Mask(P.Dice.oneIn(2) ? T->getNumElements()
                                        : P.Dice.between(1, 9));
  for (int &Index : Mask)
    Index = HasGaps && P.Dice.oneIn(3)
                ? -1
                : int(P.Dice.below(T->getNumElements() * (2 - HasOneSource)));
  Value *Result = P.B.CreateShuffleVector(First, Second, Mask);
  for (unsigned I = 0; I < Mask.size(); ++I)
    if (Mask[I] < 0)
      Result = P.B.CreateInsertElement(Result, P.get(T->getElementType()), I);
  return Result;
}

static Value *emitBitCast(ProgramBuilder &P, FixedVectorType *T) {
  unsigned Bits = T->getNumElements() * T->getScalarSizeInBits();
  SmallVector<Type *> Choices;
  if (Bits <= MaxIntegerBits)
    Choices.append(3, P.B.getIntNTy(Bits));
  for (unsigned Count = 1; Count <= 32; ++Count)
    if (Bits % Count == 0 && Bits / Count <= MaxIntegerBits)
      Choices.push_back(
          FixedVectorType::get(P.B.getIntNTy(Bits / Count), Count));
  Type *Other = Choices.empty() ? T : P.Dice.pick(Choices);
  if (P.Dice.oneIn(2))
    return P.B.CreateBitCast(P.get(Other), T);
  Value *Result = P.B.CreateBitCast(P.withoutNaN(P.get(T)), Other);
  if (!Other->isIntegerTy() || P.Dice.oneIn(2))
    return Result;
  // This is how an optimizer takes a part of a vector.
  Value *Shifted = P.B.CreateLShr(Result, alignDown(P.Dice.below(Bits), 8));
  return P.B.CreateZExtOrTrunc(Shifted,
                               P.B.getIntNTy(P.Dice.pick({8, 16, 24, 32})));
}

static Value *emitReduction(ProgramBuilder &P, FixedVectorType *T) {
  if (!T->isIntOrIntVectorTy())
    return emitExtract(P, T);
  Value *Vector = P.get(T);
  return P.B.CreateIntrinsic(
      P.Dice.pick({Intrinsic::vector_reduce_add, Intrinsic::vector_reduce_mul,
                   Intrinsic::vector_reduce_and, Intrinsic::vector_reduce_or,
                   Intrinsic::vector_reduce_xor, Intrinsic::vector_reduce_smax,
                   Intrinsic::vector_reduce_smin, Intrinsic::vector_reduce_umax,
                   Intrinsic::vector_reduce_umin}),
      {T}, {Vector});
}

static Value *emitLaneSelect(ProgramBuilder &P, FixedVectorType *T) {
  Value *Mask = P.get(CmpInst::makeCmpResultType(T));
  Value *IfTrue = P.get(T), *IfFalse = P.get(T);
  return P.B.CreateSelect(Mask, IfTrue, IfFalse);
}

void emitVectorForm(ProgramBuilder &P) {
  auto Emit = P.Dice.pick({emitExtract, emitExtract, emitInsert, emitInsert,
                           emitShuffle, emitShuffle, emitBitCast, emitBitCast,
                           emitReduction, emitLaneSelect});
  P.add(Emit(P, P.pickVector()));
}

/// Returns the path to a member of \p T at any depth, which may be \p T itself.
static SmallVector<unsigned> pickPath(ProgramBuilder &P, Type *T) {
  SmallVector<unsigned> Path;
  while (T->isAggregateType() && countMembers(T) &&
         (Path.empty() || !P.Dice.oneIn(3))) {
    Path.push_back(P.Dice.below(countMembers(T)));
    T = getMemberType(T, Path.back());
  }
  return Path;
}

void emitAggregateForm(ProgramBuilder &P) {
  Type *T = P.pickType();
  if (!T->isAggregateType())
    T = P.pickAggregate();
  Value *Whole = P.get(T);
  SmallVector<unsigned> Path = pickPath(P, T);
  if (Path.empty() || P.Dice.oneIn(3)) {
    Value *Condition = P.getCondition();
    P.add(P.B.CreateSelect(Condition, Whole, P.get(T)));
  } else if (P.Dice.oneIn(2)) {
    P.add(P.B.CreateExtractValue(Whole, Path));
  } else {
    Value *Member = P.get(ExtractValueInst::getIndexedType(T, Path));
    P.add(P.B.CreateInsertValue(Whole, Member, Path));
  }
}

/// Reads and overwrites the caller's bytes, at overlapping offsets.
static void emitDataAccess(ProgramBuilder &P) {
  Type *T = P.Dice.oneIn(3) ? P.pickVector() : P.pickIntegers();
  // With padding bits, only what was stored as the same type can be loaded.
  if (!P.DL.typeSizeEqualsStoreSize(T))
    T = P.B.getIntNTy(alignTo(T->getScalarSizeInBits(), 8));
  Align Alignment(P.Dice.pick({1, 2, 4, 16}));
  Value *Pointer = P.getDataPointer(T, Alignment);
  if (!Pointer)
    return;
  bool IsVolatile = P.Dice.oneIn(6);
  if (P.Dice.oneIn(3))
    P.B.CreateAlignedStore(P.withoutNaN(P.get(T)), Pointer, Alignment,
                           IsVolatile);
  else
    P.add(P.B.CreateAlignedLoad(T, Pointer, Alignment, IsVolatile));
}

static void emitAtomic(ProgramBuilder &P) {
  auto &B = P.B;
  unsigned Bytes = P.Dice.pick({1, 2, 4, 8});
  Type *T = B.getIntNTy(8 * Bytes);
  Align Alignment(Bytes);
  Value *Pointer = P.getDataPointer(T, Alignment), *Operand = P.get(T);
  auto Order = P.Dice.pick(
      {AtomicOrdering::Monotonic, AtomicOrdering::SequentiallyConsistent});
  switch (P.Dice.below(4)) {
  case 0:
    return B.CreateAlignedStore(Operand, Pointer, Alignment)->setAtomic(Order);
  case 1:
    return cast<LoadInst>(P.add(B.CreateAlignedLoad(T, Pointer, Alignment)))
        ->setAtomic(Order);
  case 2:
    P.add(B.CreateAtomicRMW(AtomicRMWInst::BinOp(P.Dice.between(
                                AtomicRMWInst::Xchg, AtomicRMWInst::UMin)),
                            Pointer, Operand, Alignment, Order));
    return;
  default:
    Value *Expected =
        P.Dice.oneIn(2) ? P.get(T) : B.CreateAlignedLoad(T, Pointer, Alignment);
    P.add(B.CreateAtomicCmpXchg(Pointer, Expected, Operand, Alignment, Order,
                                Order));
  }
}

/// Stores a value, overwrites a member, and loads it all after other forms.
static void emitVariable(ProgramBuilder &P) {
  auto &B = P.B;
  Type *T = P.Dice.oneIn(3) ? P.pickAggregate() : P.pickType();
  Align Alignment(1);
  Value *Pointer =
      P.Dice.oneIn(3) ? P.getOutputSlot(T, Alignment) : P.createAlloca(T);
  bool IsVolatile = P.Dice.oneIn(6);
  B.CreateAlignedStore(P.get(T), Pointer, Alignment, IsVolatile);
  if (P.canNest() && P.Dice.oneIn(2))
    P.inScope([&] { P.emitForms(1); });
  if (SmallVector<unsigned> Path = pickPath(P, T); !Path.empty()) {
    SmallVector<Value *> Indices = {B.getInt32(0)};
    for (unsigned Index : Path)
      Indices.push_back(B.getInt32(Index));
    Value *Member = P.get(ExtractValueInst::getIndexedType(T, Path));
    B.CreateAlignedStore(Member, B.CreateInBoundsGEP(T, Pointer, Indices),
                         Alignment);
  }
  P.add(B.CreateAlignedLoad(T, Pointer, Alignment, IsVolatile));
}

/// Indexes an array with an integer of any width, which may be negative.
static void emitTable(ProgramBuilder &P) {
  auto &B = P.B;
  Type *T = P.Dice.oneIn(3) ? B.getInt1Ty() : P.pickIntegers();
  Value *Table = P.createAlloca(T, 3);
  for (unsigned I = 0; I < 3; ++I) {
    Value *Element = P.get(T);
    B.CreateStore(Element, B.CreateConstGEP1_32(T, Table, I));
  }
  Type *Index = B.getIntNTy(std::max(2u, P.pickInteger()->getBitWidth()));
  Value *Step = B.CreateSub(P.getBelow(Index, 3), ConstantInt::get(Index, 1));
  Value *Middle = B.CreateConstGEP1_32(T, Table, 1);
  P.add(B.CreateLoad(T, B.CreateInBoundsGEP(T, Middle, Step)));
}

static void emitAddressArithmetic(ProgramBuilder &P) {
  auto &B = P.B;
  Type *Byte = B.getInt8Ty();
  Value *Pointer = P.getDataPointer(Byte, Align(1));
  P.add(B.CreatePtrToInt(Pointer, P.pickInteger()));
  Value *Address =
      B.CreatePtrToInt(Pointer, B.getIntNTy(P.Dice.between(33, 99)));
  P.add(B.CreateLoad(Byte, B.CreateIntToPtr(Address, Pointer->getType())));
}

static void emitBlockCopy(ProgramBuilder &P) {
  Type *T = ArrayType::get(P.B.getInt8Ty(), 24);
  Value *From = P.getDataPointer(T, Align(1));
  Value *To = P.getDataPointer(T, Align(1));
  Value *Size = P.getBelow(P.B.getInt32Ty(), 24);
  if (P.Dice.oneIn(2))
    P.B.CreateMemMove(To, Align(1), From, Align(1), Size);
  else
    P.B.CreateMemSet(To, P.get(P.B.getInt8Ty()), Size, Align(1));
}

void emitMemoryForm(ProgramBuilder &P) {
  P.Dice.pick({emitDataAccess, emitDataAccess, emitDataAccess, emitDataAccess,
               emitVariable, emitVariable, emitVariable, emitTable, emitAtomic,
               emitAddressArithmetic, emitBlockCopy})(P);
}

void emitConstantExpression(ProgramBuilder &P) {
  Type *Element = P.pickType();
  Type *Table = ArrayType::get(Element, 2);
  Constant *Contents = P.getConstant(Table);
  auto *Global =
      new GlobalVariable(P.M, Table, /*isConstant=*/P.Dice.oneIn(2),
                         GlobalValue::InternalLinkage, Contents, "g");
  Constant *Indices[] = {P.B.getInt32(0), P.B.getInt32(P.Dice.below(2))};
  Constant *Address =
      ConstantExpr::getInBoundsGetElementPtr(Table, Global, Indices);
  P.add(P.B.CreateLoad(Element, Address));

  IntegerType *T = P.pickInteger();
  Constant *Number = ConstantExpr::getAdd(ConstantExpr::getPtrToInt(Address, T),
                                          P.getConstant(T));
  if (P.Dice.oneIn(3))
    Number = ConstantVector::get({P.getConstant(T), Number});
  else if (T->getBitWidth() <= 16 && P.Dice.oneIn(2))
    Number = ConstantExpr::getBitCast(
        Number, FixedVectorType::get(P.B.getInt1Ty(), T->getBitWidth()));
  P.add(Number);
  P.add(P.B.CreateXor(P.get(Number->getType()), Number));
}

} // namespace IGC::check
