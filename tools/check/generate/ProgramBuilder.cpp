// ProgramBuilder.cpp - The types, values and memory that the families draw on.

#include "tools/check/generate/ProgramBuilder.h"

#include "common/IR/Limits.h"
#include "common/LLVMCompat/IR.h"
#include "common/ResourceAddrSpace.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace IGC::check {

static constexpr unsigned DataBytes = 256;
static constexpr unsigned OutputParameter = 0, DataParameter = 1,
                          OtherParameter = 2;

unsigned countMembers(Type *Aggregate) {
  return Aggregate->isArrayTy() ? Aggregate->getArrayNumElements()
                                : Aggregate->getStructNumElements();
}

Type *getMemberType(Type *Aggregate, unsigned Index) {
  return ExtractValueInst::getIndexedType(Aggregate, Index);
}

ProgramBuilder::ProgramBuilder(Module &M, Random &Dice, const Recipe &Kind,
                               unsigned Depth)
    : M(M), DL(M.getDataLayout()), Dice(Dice), B(M.getContext()), Kind(Kind),
      Depth(Depth) {}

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

Value *ProgramBuilder::add(Value *V) {
  Pool.push_back(V);
  return V;
}

Value *ProgramBuilder::offsetBy(Value *Base, Value *Bytes, Type *T) {
  unsigned AddrSpace = Base->getType()->getPointerAddressSpace();
  Base = B.CreateBitCast(Base, compat::getPointerTo(B.getInt8Ty(), AddrSpace));
  return B.CreateBitCast(B.CreateInBoundsGEP(B.getInt8Ty(), Base, Bytes),
                         compat::getPointerTo(T, AddrSpace));
}

Value *ProgramBuilder::getOutputSlot(Type *T, Align Alignment) {
  uint64_t Offset = alignTo(OutputBytes, Alignment);
  // The spare byte shows a store that is too wide.
  OutputBytes = Offset + DL.getTypeStoreSize(T) + 1;
  return offsetBy(F->getArg(OutputParameter), B.getInt32(Offset), T);
}

Value *ProgramBuilder::getDataPointer(Type *T, Align Alignment) {
  constexpr unsigned Reach = 32;
  if (DL.getTypeStoreSize(T) + Reach > DataBytes)
    return nullptr;
  unsigned Step = Alignment.value(), Count = Reach / Step;
  Value *Offset = B.getInt32(Dice.below(Count) * Step);
  if (Dice.oneIn(3)) {
    Type *Index = B.getIntNTy(std::max(7u, pickInteger()->getBitWidth()));
    Offset = B.CreateAnd(get(Index), (Count - 1) * Step);
  }
  return offsetBy(F->getArg(DataParameter), Offset, T);
}

AllocaInst *ProgramBuilder::createAlloca(Type *T, unsigned Count) {
  IRBuilder<> Entry(&F->getEntryBlock(), F->getEntryBlock().begin());
  return Entry.CreateAlloca(T, Count == 1 ? nullptr : B.getInt32(Count));
}

FunctionCallee ProgramBuilder::declare(StringRef Stem, Type *Result,
                                       Type *Parameter) {
  std::string Name = Stem.str();
  raw_string_ostream(Name) << ' ' << *Result << ' ' << *Parameter;
  return M.getOrInsertFunction(Name, Result, Parameter);
}

void ProgramBuilder::observe(Value *V) {
  if (Kind.IsClosed) {
    B.CreateCall(declare("show", B.getVoidTy(), V->getType()), V);
    return;
  }
  Align Alignment(Dice.pick({1, 1, 4, 8}));
  B.CreateAlignedStore(V, getOutputSlot(V->getType(), Alignment), Alignment);
}

void ProgramBuilder::storeUnused(size_t First) {
  for (Value *V : drop_begin(Pool, First))
    if (isa<Instruction>(V) && (V->use_empty() || Dice.oneIn(3)))
      observe(V);
}

void ProgramBuilder::inScope(function_ref<void()> Body) {
  SaveAndRestore Start(ScopeStart, Pool.size());
  SaveAndRestore Nested(Depth, Depth + 1);
  Body();
  storeUnused(ScopeStart);
  Pool.resize(ScopeStart);
}

void ProgramBuilder::retireValue() {
  if (Pool.size() == ScopeStart)
    return;
  auto Chosen = Pool.begin() + Dice.between(ScopeStart, Pool.size() - 1);
  observe(*Chosen);
  Pool.erase(Chosen);
}

void ProgramBuilder::withFamilies(ArrayRef<Family> Others,
                                  function_ref<void()> Body) {
  SaveAndRestore Swap(Kind.Families, Others.vec());
  Body();
}

void ProgramBuilder::withValues(ArrayRef<Value *> Sources,
                                function_ref<void()> Body) {
  std::vector<Value *> Outer = std::exchange(Pool, Sources.vec());
  SaveAndRestore Start(ScopeStart, Pool.size());
  Body();
  Pool.insert(Pool.begin(), Outer.begin(), Outer.end());
}

void ProgramBuilder::emitForms(unsigned Count) {
  SmallVector<void (*)(ProgramBuilder &)> Deck;
  for (const Family &Each : Kind.Families)
    Deck.append(Each.Weight, Each.Emit);
  while (Count--)
    Dice.pick(Deck)(*this);
}

BasicBlock *ProgramBuilder::createBlock(const Twine &Name) {
  return BasicBlock::Create(M.getContext(), Name, F);
}

void ProgramBuilder::emitReturn() {
  Type *T = F->getReturnType();
  Value *Result = T->isVoidTy() ? nullptr : get(T);
  ReturnInst::Create(M.getContext(), Result, B.GetInsertBlock());
}

void ProgramBuilder::addBuffers() {
  Type *Word = B.getInt32Ty();
  Value *Start = B.getInt32(0);
  Value *Data = offsetBy(F->getArg(DataParameter), Start, Word);
  Buffers = {{Data, Word},
             {offsetBy(F->getArg(OtherParameter), Start, Word), Word}};
  auto *Array = ArrayType::get(Word, 4);
  for (unsigned Space : {ADDRESS_SPACE_GLOBAL, ADDRESS_SPACE_CONSTANT}) {
    auto *Global = new GlobalVariable(M, Array, Space == ADDRESS_SPACE_CONSTANT,
                                      GlobalValue::ExternalLinkage,
                                      getConstant(Array), "table", nullptr,
                                      GlobalValue::NotThreadLocal, Space);
    Buffers.push_back({B.CreateConstGEP2_32(Array, Global, 0, 0), Word});
  }
  if (DL.getPointerSize(ADDRESS_SPACE_GENERIC) >=
      DL.getPointerTypeSize(Data->getType()))
    Buffers.push_back(
        {B.CreateAddrSpaceCast(
             Data, compat::getPointerTo(Word, ADDRESS_SPACE_GENERIC)),
         Word});
}

Function *ProgramBuilder::build(const Twine &Name, unsigned OutputSpace,
                                unsigned DataSpace) {
  Type *Result = B.getInt64Ty();
  SmallVector<Type *> Parameters = {Result, Result, B.getInt32Ty()};
  if (!Kind.IsClosed) {
    Type *Data = compat::getPointerTo(B.getInt8Ty(), DataSpace);
    Parameters = {compat::getPointerTo(B.getInt8Ty(), OutputSpace), Data, Data,
                  B.getInt64Ty()};
    for (unsigned Count = Dice.between(1, 4); Count; --Count)
      Parameters.push_back(pickType());
    Result = Dice.oneIn(8) ? B.getVoidTy() : pickType();
  }
  F = Function::Create(FunctionType::get(Result, Parameters, false),
                       Function::ExternalLinkage, Name, M);
  for (Argument &Parameter : F->args())
    if (!Parameter.getType()->isPointerTy())
      add(&Parameter);
  ScopeStart = Pool.size();

  B.SetInsertPoint(createBlock("entry"));
  if (!Kind.IsClosed)
    addBuffers();
  unsigned Forms = Kind.Forms ? Kind.Forms : Dice.between(2, Depth ? 4 : 12);
  emitForms(Forms / 2);
  if (Kind.Middle)
    Kind.Middle(*this);
  emitForms(Forms - Forms / 2);
  storeUnused(0);
  emitReturn();
  if (Kind.IsClosed)
    return F;

  F->getArg(OutputParameter)->setName("out");
  F->getArg(DataParameter)->setName("data");
  F->getArg(OtherParameter)->setName("other");
  F->addParamAttr(OutputParameter, Attribute::NoAlias);
  F->addDereferenceableParamAttr(OutputParameter, OutputBytes + 1);
  F->addDereferenceableParamAttr(DataParameter, DataBytes);
  // Unlike dereferenceable, this lets no pass speculate a load.
  F->addParamAttr(OtherParameter, Attribute::NonNull);
  return F;
}

Value *ProgramBuilder::callNewFunction() {
  Recipe Helper = {Kind.Families};
  Helper.IsPlain = Dice.oneIn(4);
  ProgramBuilder Inner(M, Dice, Helper, Depth + 1);
  unsigned Space =
      F->getArg(OutputParameter)->getType()->getPointerAddressSpace();
  Function *Callee = Inner.build("helper", Space, Space);
  Callee->setLinkage(Function::InternalLinkage);
  Callee->removeParamAttr(OutputParameter, Attribute::NoAlias);

  // Its buffers are parts of this function's output.
  auto Reserve = [&](uint64_t Size) {
    Value *Slot = getOutputSlot(ArrayType::get(B.getInt8Ty(), Size), Align(32));
    return B.CreateBitCast(Slot, Callee->getArg(OutputParameter)->getType());
  };
  SmallVector<Value *> Arguments = {Reserve(Inner.OutputBytes + 1),
                                    Reserve(DataBytes)};
  Arguments.push_back(Arguments.back());
  for (Argument &Parameter : drop_begin(Callee->args(), Arguments.size()))
    Arguments.push_back(get(Parameter.getType()));
  return B.CreateCall(Callee, Arguments);
}

} // namespace IGC::check
