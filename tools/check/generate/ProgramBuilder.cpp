// ProgramBuilder.cpp - Lays out a random function, its scopes and its memory.

#include "tools/check/generate/ProgramBuilder.h"

#include "common/LLVMCompat/IR.h"
#include "common/ResourceAddrSpace.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace IGC::check {

static constexpr unsigned DataBytes = 256;
static constexpr unsigned OutputParameter = 0, DataParameter = 1,
                          OtherParameter = 2;

ProgramBuilder::ProgramBuilder(Module &M, Random &Dice, const Recipe &Kind,
                               unsigned Depth)
    : M(M), DL(M.getDataLayout()), Dice(Dice), B(M.getContext()), Kind(Kind),
      Depth(Depth) {}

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
