// Accesses.cpp - Loads, stores, atomics and copies.

#include "tools/check/execute/Integers.h"
#include "tools/check/execute/Interpreter.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace IGC::check {

unsigned Interpreter::Ordering::getQualifiers() const {
  return (IsVolatile ? Volatile : 0) |
         (Kind != AtomicOrdering::NotAtomic ? Atomic : 0);
}

Interpreter::Location Interpreter::locate(Pointer P, uint64_t Size,
                                          uint64_t Alignment,
                                          unsigned Accesses) {
  if (!requireKnown(P.Address, "an address"))
    return {};
  Location At = find(P);
  Object *Owner = At.Owner;
  if (!Owner || SaturatingAdd(At.Offset, Size) > Owner->Size)
    stop(Ending::Undefined, "an access is out of bounds");
  else if (!Owner->HasModel)
    stop(Ending::Unsupported, "the value of " + Owner->Name + " has no model");
  else if (!Owner->IsAlive)
    stop(Ending::Undefined, "an access is outside its object's lifetime");
  else if (P.Address.Bits.getLimitedValue() % Alignment)
    stop(Ending::Undefined, "an access is misaligned");
  else if (Owner->IsReadOnly && (Accesses & Written))
    stop(Ending::Undefined, "it writes to constant memory");
  else if (Size / LineBytes > MaxSteps)
    stop(Ending::OutOfSteps,
         "it does not end within " + Twine(MaxSteps) + " steps");
  else if (Size > AddressPool::MaxObjectBytes)
    stop(Ending::OutOfSteps, "it accesses too much memory at once");
  if (isStopped())
    return {};
  charge(Size);
  Outcome.HasNarrowAtomics |= Accesses & Atomic && Size < 4;
  Owner->show(At.Offset, At.Offset + Size, std::min(Alignment, LineBytes));
  checkAccess(P, At, Size, Accesses);
  traceAccess(At, Size, Accesses);
  return At;
}

/// Ends an access that has been located and has read what it needs. A release
/// comes before its write, and an acquire after.
void Interpreter::commit(Location At, uint64_t Size, Ordering Order,
                         unsigned Does, unsigned Needs,
                         function_ref<void()> Write) {
  Ordering Kept = traceAtomic(At, Size, Order, Does, Needs);
  if (isReleaseOrStronger(Kept.Kind) && (Does & Written))
    traceFence("atomic", {AtomicOrdering::Release, Kept.Scope});
  if (Write)
    Write();
  if (isAcquireOrStronger(Kept.Kind) && (Does & Read))
    traceFence("atomic", {AtomicOrdering::Acquire, Kept.Scope});
}

Lanes Interpreter::load(Pointer P, Type *T, uint64_t Alignment,
                        Ordering Order) {
  if (auto Word = accessWidened(P, T, nullptr, {}, Order, Order.Kind))
    return *Word;
  uint64_t Size = DL.getTypeStoreSize(T);
  Location At = locate(P, Size, Alignment, Read | Order.getQualifiers());
  if (!At)
    return {};
  Lanes Result = decode(At.Owner->Data.read(At.Offset, Size), T, DL);
  commit(At, Size, Order, Read, Read);
  return Result;
}

void Interpreter::store(Pointer P, Type *T, const Lanes &Value,
                        uint64_t Alignment, Ordering Order) {
  uint64_t Size = DL.getTypeStoreSize(T);
  Location At = locate(P, Size, Alignment, Written | Order.getQualifiers());
  if (!At)
    return;
  if (!At.Owner->Name.empty())
    noteCapture(Value);
  commit(At, Size, Order, Written, Written,
         [&] { write(At, encode(Value, T, DL), Order.IsVolatile); });
}

/// Takes the names of atomicrmw, and returns the old value.
Lanes Interpreter::update(Pointer P, Type *T, StringRef Operation,
                          const Lanes &Operand, uint64_t Alignment,
                          Ordering Order) {
  uint64_t Size = DL.getTypeStoreSize(T);
  Location At =
      locate(P, Size, Alignment, Read | Written | Order.getQualifiers());
  if (!At)
    return {};
  if (Operation == "min" || Operation == "max")
    Operation = Operation == "min" ? "smin" : "smax";
  Lanes Old = decode(At.Owner->Data.read(At.Offset, Size), T, DL), New;
  FloatUnit Unit(T->getScalarType(), Env.Floats);
  // LLVM makes a load of an update that changes nothing, and a store of an
  // exchange whose result is not used.
  unsigned Needs = Operation == "xchg" && Current->use_empty() ? 0 : Read;
  for (auto [Before, Given] : zip(Old, Operand)) {
    std::optional<Lane> After = combineByName(Operation, Before, Given, Unit);
    if (!After)
      return stop(Ending::Unsupported, "the operation has no model");
    Needs |= After->Bits != Before.Bits ? Written : 0;
    New.push_back(*After);
  }
  settleChoices(New);
  commit(At, Size, Order, Read | Written, Needs,
         [&] { write(At, encode(New, T, DL), Order.IsVolatile); });
  return Old;
}

/// Returns the old value, and whether it was \p Expected.
Lanes Interpreter::exchange(Pointer P, Type *T, const Lane &Expected,
                            const Lanes &New, uint64_t Alignment,
                            Ordering Order, AtomicOrdering OnFailure) {
  if (auto Word = accessWidened(P, T, &Expected, New, Order, OnFailure))
    return *Word;
  uint64_t Size = DL.getTypeStoreSize(T);
  Location At =
      locate(P, Size, Alignment, Read | Written | Order.getQualifiers());
  if (!At)
    return {};
  ByteString Bytes = At.Owner->Data.read(At.Offset, Size);
  Lane Old = decode(Bytes, T, DL)[0];
  Lane IsEqual = compareIntegers(CmpInst::ICMP_EQ, Old, Expected);
  if (!requireKnown(IsEqual, "what cmpxchg compares"))
    return {};
  if (IsEqual.Bits.isOne()) {
    commit(At, Size, Order, Read | Written, Read | Written,
           [&] { write(At, encode(New, T, DL), Order.IsVolatile); });
  } else {
    write(At, Bytes, Order.IsVolatile);
    commit(At, Size, {OnFailure, Order.Scope}, Read, Read);
  }
  return {Old, IsEqual};
}

Lanes Interpreter::executeAccess(const Instruction &I, Operands Ops) {
  auto GetOrder = [](const auto *Access, AtomicOrdering Kind) {
    return Ordering{Kind, Access->getSyncScopeID(), Access->isVolatile()};
  };
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return load({I, Ops, 0}, I.getType(), Load->getAlign().value(),
                GetOrder(Load, Load->getOrdering()));
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return update({I, Ops, 0}, I.getType(),
                  AtomicRMWInst::getOperationName(Update->getOperation()),
                  *Ops[1], Update->getAlign().value(),
                  GetOrder(Update, Update->getOrdering()));
  if (const auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I))
    return exchange({I, Ops, 0}, I.getOperand(1)->getType(), Ops[1]->front(),
                    *Ops[2], Exchange->getAlign().value(),
                    GetOrder(Exchange, Exchange->getSuccessOrdering()),
                    Exchange->getFailureOrdering());
  if (const auto *Store = dyn_cast<StoreInst>(&I))
    store({I, Ops, 1}, I.getOperand(0)->getType(), *Ops[0],
          Store->getAlign().value(), GetOrder(Store, Store->getOrdering()));
  else if (const auto *Fence = dyn_cast<FenceInst>(&I))
    traceFence("fence", {Fence->getOrdering(), Fence->getSyncScopeID()});
  return {};
}

static Lanes pointTo(const Object &O, unsigned Width) {
  Lane Address = Lane::of(Width, O.Address);
  Address.Base = Provenance::NoParameter;
  return {Address};
}

Lanes Interpreter::executeAlloca(const AllocaInst &Alloca, const Lane &Count) {
  if (!requireKnown(Count, "an alloca's size"))
    return {};
  uint64_t Size = SaturatingMultiply<uint64_t>(
      DL.getTypeAllocSize(Alloca.getAllocatedType()),
      Count.Bits.getLimitedValue());
  Object *New = createOnStack(Size, Alloca.getAlign().value(),
                              Alloca.getType()->getAddressSpace());
  return New ? pointTo(*New, getLaneWidth(Alloca.getType(), DL)) : Lanes();
}

ByteString Interpreter::readByValue(Pointer P, Type *T, MaybeAlign Stated) {
  uint64_t Size = DL.getTypeAllocSize(T);
  Location At =
      locate(P, Size, DL.getValueOrABITypeAlignment(Stated, T).value(), Read);
  return At ? At.Owner->Data.read(At.Offset, Size) : ByteString();
}

Lanes Interpreter::copyByValue(const Argument &Parameter, const Lane &Address) {
  Type *T = Parameter.getParamByValType();
  Align Alignment = DL.getValueOrABITypeAlignment(Parameter.getParamAlign(), T);
  Pointer From(Address, Parameter.getType());
  ByteString Value = readByValue(From, T, Alignment);
  Object *Copy = createOnStack(Value.size(), Alignment.value(), From.AddrSpace);
  if (isStopped())
    return {};
  Copy->Data.write(0, Value);
  return pointTo(*Copy, Address.width());
}

Lanes Interpreter::executeBlockAccess(const CallInst &Call, Operands Ops) {
  const auto &Block = cast<MemIntrinsic>(Call);
  if (!requireKnown(Ops[2]->front(), "a length"))
    return {};
  uint64_t Size = Ops[2]->front().Bits.getLimitedValue();
  if (!Size)
    return {};
  auto Locate = [&](unsigned Operand, unsigned Accesses) {
    return locate({Call, Ops, Operand}, Size,
                  Call.getParamAlign(Operand).valueOrOne().value(),
                  Accesses | (Block.isVolatile() ? Volatile : 0));
  };
  Location From = isa<MemTransferInst>(Call) ? Locate(1, Read) : Location();
  Location To = Locate(0, Written);
  if (!To)
    return {};
  // The reads and the writes of one block may come in any order.
  if (Block.isVolatile() && From && !From.Owner->Name.empty()) {
    auto &Reads = From.Owner->VolatileAccesses;
    Reads[Reads.size() - 1 - (From.Owner == To.Owner)].Time = Outcome.Steps;
  }
  uint64_t Distance =
      std::max(From.Offset, To.Offset) - std::min(From.Offset, To.Offset);
  if (isa<MemCpyInst>(Call) && From.Owner == To.Owner && Distance &&
      Distance < Size)
    return stop(Ending::Undefined, "the operands of memcpy overlap");
  write(To,
        From ? From.Owner->Data.read(From.Offset, Size)
             : ByteString(
                   Size, encode(*Ops[1], Call.getOperand(1)->getType(), DL)[0]),
        Block.isVolatile());
  return {};
}

} // namespace IGC::check
