// Objects.cpp - Creates the objects of a run, and finds them by address.

#include "Compiler/Target/ClangBuffers.h"
#include "common/ResourceAddrSpace.h"
#include "tools/check/execute/Interpreter.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace IGC::check {

static constexpr uint64_t ConstantBufferBytes = 4096;
/// Offsets into any other resource wrap around.
static constexpr uint64_t ResourceBytes = uint64_t(1) << 32;
/// Functions have small addresses, below every object's.
static constexpr uint64_t FirstFunctionAddress = 16;

bool isResource(unsigned AddrSpace) {
  return ResourceAddrSpace::decode(AddrSpace).has_value();
}

bool hasNarrowAddresses(unsigned AddrSpace, const DataLayout &DL) {
  return AddrSpace == ADDRESS_SPACE_LOCAL ||
         DL.getPointerSizeInBits(AddrSpace) < 32;
}

Filler Interpreter::makeFiller(StringRef Name, uint64_t Salt) const {
  return {Filler::Seeded, mix(mix(In.Seed, Salt), xxHash64(Name)), In.Sort};
}

void Interpreter::createObjects() {
  Memory &State = Outcome.State;
  State.Addresses = In.Addresses;
  State.Addresses.skip(AddressPool::Stack, Env.StackOffset);
  for (const Input::Buffer &Buffer : In.Buffers) {
    if (!Buffer.Address) {
      stop(Ending::Unsupported, "the arguments need too much memory");
      return;
    }
    Object &New = State.place(Buffer);
    New.Data.Background = Buffer.Fill;
    New.IsArgument = true;
    New.IsShared = !New.IsExclusive;
  }

  FunctionsByAddress.resize(FirstFunctionAddress);
  for (const auto &Versions : Symbols->Functions) {
    FunctionsByAddress.push_back(nullptr);
    for (const Function *F : Versions)
      if (F->getParent() == &M) {
        FunctionsByAddress.back() = F;
        Outcome.Constants[F] = {Lane::of(getLaneWidth(F->getType(), DL),
                                         FunctionsByAddress.size() - 1)};
      }
  }

  for (const SymbolTable::Variable &V : Symbols->Variables)
    createGlobal(V);
  for (const auto &Member : target::findBufferMembers(M))
    if (const Lanes *Address = Outcome.Constants.find(Member.first))
      if (Object *O = State.find(Address->front().Bits.getZExtValue()))
        O->IsReadOnly = true;
  // A module's tables are many, and a run reads few of them.
  for (auto [Name, O] : State.getVisibleObjects())
    if (!O->IsReadOnly || Env.RecordsExternalResults)
      initialize(*O);

  for (const Input::Patch &Patch : In.Patches) {
    Object *O = findOwner(Patch.Address, Patch.AddrSpace);
    Type *T = Type::getIntNTy(M.getContext(), Patch.Bits.getBitWidth());
    if (O && O->Data.Background.Kind == Filler::Seeded &&
        O->Data.Background.Given.empty())
      O->Data.write(Patch.Address - O->Address, encode({Patch.Bits}, T, DL));
  }
}

void Interpreter::createGlobal(const SymbolTable::Variable &V) {
  Object *New = nullptr;
  if (V.IsNarrow)
    New = Outcome.State.allocate(AddressPool::Narrow, V.Size, V.Alignment);
  if (!New)
    New = Outcome.State.allocate(AddressPool::Globals, V.Size, V.Alignment);
  // One that is too large stops only the functions that use it.
  if (!New)
    return;
  const auto *Own = find_if(
      V.Versions, [&](const GlobalValue *G) { return G->getParent() == &M; });
  if (Own == V.Versions.end())
    return Outcome.State.release(New->Address);

  const GlobalVariable *G = *Own;
  New->Name = V.Name;
  New->Global = G;
  New->AddrSpace = G->getAddressSpace();
  New->IsReadOnly = G->isConstant();
  New->IsShared = !G->hasLocalLinkage();
  New->IsPending = G->hasInitializer();
  if (!New->IsPending)
    New->Data.Background = makeFiller(V.Name);
  Lane Address = Lane::of(getLaneWidth(G->getType(), DL), New->Address);
  Address.Base = Provenance::NoParameter;
  Outcome.Constants[G] = {Address};
}

void Interpreter::initialize(Object &O) {
  if (!std::exchange(O.IsPending, false))
    return;
  const Constant &Value = *O.Global->getInitializer();
  const auto *Data = dyn_cast<ConstantDataArray>(&Value);
  if (Value.isNullValue()) {
    O.Data.Background.Kind = Filler::Zeros;
  } else if (Data && DL.getTypeAllocSize(Data->getElementType()) ==
                         Data->getElementByteSize()) {
    O.Data.Background.Given = arrayRefFromStringRef(Data->getRawDataValues());
  } else if (!isa<UndefValue>(Value) && !isStopped()) {
    if (const Lanes &Parts = get(&Value); !isStopped())
      O.Data.write(0, encode(Parts, Value.getType(), DL));
    // An initializer that cannot be computed stops only the global's users.
    O.HasModel = !isStopped();
    Outcome.End = Ending::Returned;
  }
}

Object &Interpreter::getResource(unsigned AddrSpace) {
  std::optional<ResourceAddrSpace> Resource =
      ResourceAddrSpace::decode(AddrSpace);
  // It is the handle that names such a buffer, and here it is an offset.
  if (Resource && Resource->Type == BINDLESS_CONSTANT_BUFFER)
    Resource = {BINDLESS_CONSTANT_BUFFER, 0, false};
  unsigned Key = Resource ? Resource->encode() : AddrSpace;
  Object &Bound = Outcome.State.getResource(Key);
  if (!Bound.Name.empty())
    return Bound;
  Bound.Name = "addrspace(" + std::to_string(Key) + ")";
  Bound.AddrSpace = AddrSpace;
  Bound.Size = ResourceBytes;
  Bound.IsReadOnly = Resource && Resource->isReadOnly();
  Bound.IsShared = !Bound.IsReadOnly && (Resource || !In.IsWholeGroup);
  Bound.WasRefilled = Bound.IsShared && LastRefill;
  Bound.Data.Background =
      makeFiller(Bound.Name, Bound.WasRefilled ? LastRefill : 0);
  if (Resource && Resource->Type == CONSTANT_BUFFER) {
    Bound.Size = ConstantBufferBytes;
    if (Resource->IsIndirect || Resource->Id >= NumConstantBuffers)
      return Bound;
    Bound.Data.Background = makeFiller("", Resource->Id);
    if (const auto &Given = Env.Constants[Resource->Id]; !Given.empty()) {
      Bound.Data.Background.Given = Given;
      Bound.Size = Given.size();
    }
  }
  return Bound;
}

Object *Interpreter::findOwner(uint64_t Address, unsigned AddrSpace) {
  if (isResource(AddrSpace))
    return &getResource(AddrSpace);
  Object *Found = Outcome.State.find(Address);
  // Late in a pipeline, kernels address local memory by plain offsets.
  if (AddrSpace == ADDRESS_SPACE_LOCAL &&
      (!Found || Address == Found->Address + Found->Size))
    return &getResource(AddrSpace);
  return Found;
}

/// Returns the place that \p P points to, without accessing it.
Interpreter::Location Interpreter::find(Pointer P) {
  uint64_t Address = P.Address.Bits.getLimitedValue();
  Object *Owner =
      P.Address.isKnown() ? findOwner(Address, P.AddrSpace) : nullptr;
  if (!Owner)
    return {};
  initialize(*Owner);
  uint64_t Offset = Address - Owner->Address;
  return {Owner,
          Owner->Size == ResourceBytes ? Offset % ResourceBytes : Offset};
}

Object *Interpreter::createOnStack(uint64_t Size, uint64_t Alignment,
                                   unsigned AddrSpace) {
  bool IsNarrow = DL.getPointerSizeInBits(AddrSpace) < 32;
  Object *New = Outcome.State.allocate(
      IsNarrow ? AddressPool::Narrow : AddressPool::Stack, Size, Alignment);
  if (!New) {
    stop(Ending::OutOfSteps, "it needs too much stack");
    return nullptr;
  }
  New->AddrSpace = AddrSpace;
  frame().Allocas.push_back(New->Address);
  return New;
}

} // namespace IGC::check
