// Accesses.cpp - Creates objects, and checks and performs accesses to them.

#include "common/ResourceAddrSpace.h"
#include "tools/check/execute/Integers.h"
#include "tools/check/execute/Interpreter.h"

#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace IGC::check {

static constexpr size_t ResourceBytes = 4096, LocalBytes = 65536;

bool isResource(unsigned AddrSpace) {
  return ResourceAddrSpace::decode(AddrSpace).has_value();
}

bool hasNarrowAddresses(unsigned AddrSpace, const DataLayout &DL) {
  return AddrSpace == ADDRESS_SPACE_LOCAL ||
         DL.getPointerSizeInBits(AddrSpace) < 32;
}

void Interpreter::createArgumentBuffers() {
  for (const Input::Buffer &Buffer : In.Buffers) {
    Object *New = Buffer.allocateIn(Outcome.State);
    if (!New) {
      stop(Ending::Unsupported, "the arguments need too much memory");
      return;
    }
    New->Name = Buffer.Name;
    New->IsExclusive = Buffer.IsExclusive;
    New->assign(Buffer.Contents);
  }
}

void Interpreter::createGlobals() {
  SmallVector<std::pair<const GlobalVariable *, Object *>> Created;
  for (const SymbolTable::Variable &V : Symbols->Variables) {
    Object *New = nullptr;
    if (V.IsNarrow)
      New = Outcome.State.allocate(Memory::Narrow, V.Size, V.Alignment);
    if (!New)
      New = Outcome.State.allocate(Memory::Globals, V.Size, V.Alignment);
    // One that is too large stops only the functions that use it.
    if (!New)
      continue;
    const auto *Own = find_if(
        V.Versions, [&](const GlobalValue *G) { return G->getParent() == &M; });
    if (Own == V.Versions.end()) {
      Outcome.State.release(New->Address);
      continue;
    }
    const GlobalVariable *G = *Own;
    New->Name = V.Name;
    New->Global = G;
    New->IsReadOnly = G->isConstant();
    Constants[G] = {Lane::of(getLaneWidth(G->getType(), DL), New->Address)};
    Created.emplace_back(G, New);
  }
  for (auto [G, O] : Created) {
    if (G->hasInitializer())
      initialize(*O, 0, *G->getInitializer());
    else
      O->assign(Random(mix(In.Seed, xxHash64(O->Name)))
                    .bytes(O->Bytes.size(), In.Sort));
    // An initializer that cannot be computed stops only the global's users.
    O->HasModel = !isStopped();
    Outcome.End = Ending::Returned;
  }
}

void Interpreter::initialize(Object &O, uint64_t Offset,
                             const Constant &Value) {
  Type *T = Value.getType();
  if (isa<UndefValue>(Value))
    return;
  if (Value.isNullValue()) {
    std::fill_n(O.Bytes.begin() + Offset, uint64_t(DL.getTypeAllocSize(T)),
                Byte{0, 0, Taint::None, 0});
  } else if (const auto *Data = dyn_cast<ConstantDataArray>(&Value);
             Data && DL.getTypeAllocSize(Data->getElementType()) ==
                         Data->getElementByteSize()) {
    for (uint8_t Bits : Data->getRawDataValues())
      O.Bytes[Offset++] = {Bits, 0, Taint::None, 0};
  } else if (const Lanes &Parts = get(&Value); !isStopped()) {
    O.store(Offset, T, DL, Parts);
  }
}

std::vector<uint8_t>
Interpreter::getResourceContents(unsigned AddrSpace) const {
  ResourceAddrSpace Resource = *ResourceAddrSpace::decode(AddrSpace);
  if (Resource.Type == CONSTANT_BUFFER && !Resource.IsIndirect &&
      Resource.Id < NumConstantBuffers && !Env.Constants[Resource.Id].empty())
    return Env.Constants[Resource.Id];
  return Random(mix(In.Seed, Resource.encode())).bytes(ResourceBytes, In.Sort);
}

Object *Interpreter::findOwner(uint64_t Address, unsigned AddrSpace) {
  std::optional<ResourceAddrSpace> Resource =
      ResourceAddrSpace::decode(AddrSpace);
  if (!Resource) {
    Object *Found = Outcome.State.find(Address);
    // Late in a pipeline, kernels address local memory by plain offsets.
    if (AddrSpace != ADDRESS_SPACE_LOCAL ||
        (Found && Address < Found->Address + Found->Bytes.size()))
      return Found;
  }
  unsigned Key = Resource ? Resource->encode() : AddrSpace;
  Object &Bound = Outcome.State.getResource(Key);
  if (Bound.Name.empty()) {
    Bound.Name = "addrspace(" + std::to_string(Key) + ")";
    Bound.IsReadOnly = Resource && Resource->isReadOnly();
    Bound.assign(Resource ? getResourceContents(Key)
                          : std::vector<uint8_t>(LocalBytes));
  }
  return &Bound;
}

Interpreter::Location Interpreter::locate(const Lane &Pointer,
                                          Type *PointerType, uint64_t Size,
                                          uint64_t Alignment,
                                          unsigned Accesses) {
  if (!requireKnown(Pointer, "an address"))
    return {};
  uint64_t Address = Pointer.Bits.getLimitedValue();
  Object *Owner = findOwner(Address, PointerType->getPointerAddressSpace());

  uint64_t Offset = Owner ? Address - Owner->Address : 0;
  if (!Owner || SaturatingAdd(Offset, Size) > Owner->Bytes.size())
    stop(Ending::Undefined, "an access is out of bounds");
  else if (!Owner->HasModel)
    stop(Ending::Unsupported, "the value of " + Owner->Name + " has no model");
  else if (!Owner->IsAlive)
    stop(Ending::Undefined, "an access is outside its object's lifetime");
  else if (Address % Alignment)
    stop(Ending::Undefined, "an access is misaligned");
  else if (Owner->IsReadOnly && (Accesses & Written))
    stop(Ending::Undefined, "it writes to constant memory");
  if (isStopped())
    return {};
  charge(Size);
  traceAccess({Owner, Offset}, Size, Accesses);
  return {Owner, Offset};
}

Object *Interpreter::createOnStack(uint64_t Size, uint64_t Alignment,
                                   unsigned AddrSpace) {
  bool IsNarrow = DL.getPointerSizeInBits(AddrSpace) < 32;
  Object *New = Outcome.State.allocate(
      IsNarrow ? Memory::Narrow : Memory::Stack, Size, Alignment);
  if (!New) {
    stop(Ending::OutOfSteps, "it needs too much stack");
    return nullptr;
  }
  charge(Size);
  Frames.back().Allocas.push_back(New->Address);
  return New;
}

Lanes Interpreter::executeAlloca(const AllocaInst &Alloca, const Lane &Count) {
  if (!requireKnown(Count, "an alloca's size"))
    return {};
  uint64_t Size = SaturatingMultiply<uint64_t>(
      DL.getTypeAllocSize(Alloca.getAllocatedType()),
      Count.Bits.getLimitedValue());
  Object *New = createOnStack(Size, Alloca.getAlign().value(),
                              Alloca.getType()->getAddressSpace());
  if (!New)
    return {};
  return {Lane::of(getLaneWidth(Alloca.getType(), DL), New->Address)};
}

Storage Interpreter::readByValue(const Lane &Pointer, Type *PointerType,
                                 Type *T) {
  uint64_t Size = DL.getTypeAllocSize(T);
  Location At = locate(Pointer, PointerType, Size, 1, Read);
  return At ? At.Owner->slice(At.Offset, Size) : Storage();
}

Lanes Interpreter::copyByValue(const Argument &Parameter, const Lane &Pointer) {
  Type *T = Parameter.getParamByValType();
  Align Alignment = DL.getValueOrABITypeAlignment(Parameter.getParamAlign(), T);
  Storage Value = readByValue(Pointer, Parameter.getType(), T);
  Object *Copy = createOnStack(Value.Bytes.size(), Alignment.value(),
                               Parameter.getType()->getPointerAddressSpace());
  if (isStopped())
    return {};
  Copy->paste(0, Value);
  return {Lane::of(Pointer.width(), Copy->Address)};
}

template <typename Inst> static unsigned getQualifiers(const Inst &I) {
  return (I.isVolatile() ? Volatile : 0) | (I.isAtomic() ? Atomic : 0);
}

Lanes Interpreter::executeLoad(const LoadInst &Load, const Lane &Pointer) {
  Type *T = Load.getType();
  Location At =
      locate(Pointer, Load.getPointerOperandType(), DL.getTypeStoreSize(T),
             Load.getAlign().value(), Read | getQualifiers(Load));
  if (!At)
    return {};
  Lanes Result = At.Owner->load(At.Offset, T, DL);
  const MDNode *Range = Load.getMetadata(LLVMContext::MD_range);
  bool IsNonNull = Load.hasMetadata(LLVMContext::MD_nonnull);
  for (Lane &L : Result)
    if ((Range && !getConstantRangeFromMetadata(*Range).contains(L.Bits)) ||
        (IsNonNull && L.min().isZero()))
      L = Lane::poison(L.width());
  if (Load.hasMetadata(LLVMContext::MD_noundef))
    requireDefined(Result);
  return Result;
}

Lanes Interpreter::executeStore(const StoreInst &Store, Operands Ops) {
  Type *T = Store.getValueOperand()->getType();
  uint64_t Size = DL.getTypeStoreSize(T);
  auto [Owner, Offset] =
      locate(Ops[1]->front(), Store.getPointerOperandType(), Size,
             Store.getAlign().value(), Written | getQualifiers(Store));
  if (!Owner)
    return {};
  Owner->store(Offset, T, DL, *Ops[0]);
  if (Store.isVolatile())
    traceVolatileValue(*Owner);
  return {};
}

static std::optional<Lane> combine(StringRef Operation, const Lane &Old,
                                   const Lane &New, const FloatUnit &Unit) {
  if (Operation == "xchg")
    return New;
  if (Operation == "nand")
    return computeInteger(Instruction::Xor,
                          computeInteger(Instruction::And, Old, New),
                          APInt::getAllOnes(Old.width()));
  return combineByName(Operation == "min"   ? "smin"
                       : Operation == "max" ? "smax"
                                            : Operation,
                       Old, New, Unit);
}

Lanes Interpreter::executeAtomic(const AtomicRMWInst &Update, Operands Ops) {
  Type *T = Update.getType();
  Location At = locate(Ops[0]->front(), Update.getPointerOperand()->getType(),
                       DL.getTypeStoreSize(T), Update.getAlign().value(),
                       Read | Written | getQualifiers(Update));
  if (!At)
    return {};
  Lanes Old = At.Owner->load(At.Offset, T, DL);
  StringRef Operation = AtomicRMWInst::getOperationName(Update.getOperation());
  FloatUnit Unit(T->getScalarType(), Env.Floats);
  Lanes New;
  for (auto [Before, Operand] : zip(Old, *Ops[1])) {
    std::optional<Lane> After = combine(Operation, Before, Operand, Unit);
    if (!After)
      return stop(Ending::Unsupported, "the operation has no model");
    New.push_back(*After);
  }
  settleChoices(New);
  At.Owner->store(At.Offset, T, DL, New);
  if (Update.isVolatile())
    traceVolatileValue(*At.Owner);
  return Old;
}

Lanes Interpreter::executeExchange(const AtomicCmpXchgInst &Exchange,
                                   Operands Ops) {
  Type *T = Exchange.getNewValOperand()->getType();
  Location At = locate(Ops[0]->front(), Exchange.getPointerOperand()->getType(),
                       DL.getTypeStoreSize(T), Exchange.getAlign().value(),
                       Read | Written | getQualifiers(Exchange));
  if (!At)
    return {};
  Lane Old = At.Owner->load(At.Offset, T, DL)[0];
  Lane IsEqual = compareIntegers(CmpInst::ICMP_EQ, Old, Ops[1]->front());
  if (!requireKnown(IsEqual, "what cmpxchg compares"))
    return {};
  if (IsEqual.Bits.isOne())
    At.Owner->store(At.Offset, T, DL, *Ops[2]);
  if (Exchange.isVolatile())
    traceVolatileValue(*At.Owner);
  return {Old, IsEqual};
}

static std::vector<Byte> repeat(const Lane &Fill, uint64_t Size) {
  Byte Value{uint8_t(Fill.Bits.getZExtValue()),
             uint8_t(Fill.Unknown.getZExtValue()), Fill.Kind};
  return std::vector<Byte>(Size, Value);
}

Lanes Interpreter::executeBlockAccess(const CallInst &Call, Operands Ops) {
  const auto &Block = cast<MemIntrinsic>(Call);
  if (!requireKnown(Ops[2]->front(), "a length"))
    return {};
  uint64_t Size = Ops[2]->front().Bits.getLimitedValue();
  if (!Size)
    return {};
  auto Locate = [&](unsigned Operand, unsigned Accesses) {
    return locate(Ops[Operand]->front(), Call.getArgOperand(Operand)->getType(),
                  Size, Call.getParamAlign(Operand).valueOrOne().value(),
                  Accesses | (Block.isVolatile() ? Volatile : 0));
  };
  Location From = isa<MemTransferInst>(Call) ? Locate(1, Read) : Location();
  Location To = Locate(0, Written);
  if (!To)
    return {};
  uint64_t Distance =
      std::max(From.Offset, To.Offset) - std::min(From.Offset, To.Offset);
  if (isa<MemCpyInst>(Call) && From.Owner == To.Owner && Distance &&
      Distance < Size)
    return stop(Ending::Undefined, "the operands of memcpy overlap");
  if (From)
    To.Owner->paste(To.Offset, From.Owner->slice(From.Offset, Size));
  else
    To.Owner->overwrite(To.Offset, repeat(Ops[1]->front(), Size));
  if (Block.isVolatile())
    traceVolatileValue(*To.Owner);
  return {};
}

} // namespace IGC::check
