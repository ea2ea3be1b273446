// World.cpp - What the world outside the module sees of a run, and does to it.
//
// At a call, a fence or an ordered atomic, the world reads what it may, and the
// trace keeps enough to tell what that was. On some inputs it then refills what
// it may write with other values.

#include "Compiler/Target/Operations.h"
#include "common/ResourceAddrSpace.h"
#include "tools/check/execute/Interpreter.h"

using namespace llvm;

namespace IGC::check {

bool Reach::covers(const Object &O) const {
  return Kind == All || (Kind == Shared && !O.IsExclusive) ||
         is_contained(Objects, O.Name);
}

bool AtomicAccess::canReplace(const AtomicAccess &Old) const {
  bool IsItsWord = Size == 4 && Old.Size < 4 && Old.Offset - Offset < 4;
  return Object == Old.Object &&
         (IsItsWord || (Offset == Old.Offset && Size == Old.Size)) &&
         !(Old.Needs & ~Does) && IsWeak <= Old.IsWeak &&
         isAtLeastOrStrongerThan(Ordering, Old.Ordering) &&
         (Scope == Old.Scope || Scope == SyncScope::System);
}

void Interpreter::countRecords(uint64_t Count) {
  Outcome.NumRecords += Count;
  if (Outcome.NumRecords > Env.MaxRecords)
    stop(Ending::OutOfSteps,
         Env.Original ? "it makes far more calls or accesses than the original"
                      : "it makes too many calls or accesses");
}

/// \p Kind is Read or Written.
Reach Interpreter::findReach(const CallInst &Call, Operands Ops, Access Kind) {
  Reach Found;
  bool Suspends = target::isSuspendCall(Call);
  if (!Suspends &&
      (!(Kind == Read ? Call.mayReadFromMemory() : Call.mayWriteToMemory()) ||
       Call.onlyAccessesInaccessibleMemory()))
    return Found;
  if (Suspends || !(Call.onlyAccessesArgMemory() ||
                    Call.onlyAccessesInaccessibleMemOrArgMem()))
    Found.Kind = Suspends || Call.isConvergent() ? Reach::All : Reach::Shared;

  for (unsigned I = 0; I < Ops.size(); ++I) {
    if (!Call.getOperand(I)->getType()->isPointerTy() ||
        Call.isByValArgument(I) || Call.paramHasAttr(I, Attribute::ReadNone) ||
        Call.paramHasAttr(I, Kind == Read ? Attribute::WriteOnly
                                          : Attribute::ReadOnly))
      continue;
    Location At = find({Call, Ops, I});
    if (At && !At.Owner->Name.empty())
      Found.Objects.push_back(At.Owner->Name);
    else if (At && !At.Owner->IsArgument)
      Found.Extents[I] = At.Owner->Size - At.Offset;
  }
  return Found;
}

void Interpreter::appendToTrace(TracedCall Traced) {
  Traced.FollowsAccess = std::exchange(HasAccessSinceTrace, false);
  countRecords(1);
  for (const auto &[Operand, Passed] : Traced.Payloads)
    countRecords(divideCeil(Passed.size(), LineBytes));
  Outcome.Trace.push_back(std::move(Traced));
}

/// Some events write nothing, so that a loop which waits for that can end.
bool Interpreter::doesWorldWrite() const {
  return In.WorldWrites && mix(In.Seed, NumEvents) % 4;
}

void Interpreter::refill(const Reach &Writes) {
  if (Writes.Kind != Reach::Passed)
    LastRefill = NumEvents;
  for (auto [Name, O] : Outcome.State.getVisibleObjects()) {
    bool IsLocal = IsSPIR && O->AddrSpace == ADDRESS_SPACE_LOCAL;
    // The rest of the work-group runs this module, and so knows its variables.
    bool IsShared =
        IsLocal && O->Global ? Writes.Kind == Reach::All : O->IsShared;
    if (O->IsReadOnly || (IsSPIR && O->AddrSpace == ADDRESS_SPACE_CONSTANT) ||
        !(is_contained(Writes.Objects, Name) ||
          (Writes.Kind != Reach::Passed && IsShared &&
           !(IsLocal && In.IsWholeGroup))))
      continue;
    if (!O->Invariants.empty())
      breakPromise("invariant", "invariant memory changes", true);
    O->WasRefilled = Outcome.HasExternalWrites = true;
    countRecords(1);
    Outcome.Trace.back().Replaced[O->Name] =
        std::exchange(O->Data, {makeFiller(Name, NumEvents)});
  }
}

void Interpreter::traceCall(TracedCall Traced, const CallInst &Call,
                            const Callee &Target, Operands Ops) {
  Traced.Reads = findReach(Call, Ops, Read);
  // A whole work-group does its own writing, and an image is not memory.
  if (!(Target.isBarrier() && In.IsWholeGroup) && !Target.writesImage())
    Traced.Writes = findReach(Call, Ops, Written);
  // Other builtins write only their results.
  if (Target.IsOpenCL && !Target.isBarrier() &&
      !Target.Name.contains("fence") && !Target.Name.contains("atom"))
    Traced.Writes.Kind = Reach::Passed;
  checkExternalCall(Call, Traced, !Target.Name.empty());

  if (Env.Original) {
    ArrayRef<TracedCall> Old = Env.Original->Trace;
    while (OriginalCall < Old.size() && Old[OriginalCall].IsFence)
      ++OriginalCall;
    if (OriginalCall < Old.size() &&
        Old[OriginalCall].Callee == Traced.Callee) {
      Traced.Reads.Extents = Old[OriginalCall].Reads.Extents;
      Traced.Writes = Old[OriginalCall].Writes;
    }
    ++OriginalCall;
  }
  // Calls Visit for the private memory that the call reaches.
  auto ForEachExtent = [&](const Reach &Passed, auto Visit) {
    for (auto [I, Size] : Passed.Extents)
      if (I < Ops.size() && Call.getOperand(I)->getType()->isPointerTy())
        if (Location At = find({Call, Ops, I})) {
          Size = std::min(Size, At.Owner->Size - At.Offset);
          charge(Size);
          Visit(I, *At.Owner, At.Offset, Size);
        }
  };
  ForEachExtent(Traced.Reads, [&](auto I, Object &O, auto Offset, auto Size) {
    Traced.Payloads[I] = O.Data.read(Offset, Size);
  });
  for (unsigned I = 0; I < Ops.size(); ++I)
    if (Call.isByValArgument(I))
      Traced.Payloads[I] = readByValue(
          {Call, Ops, I}, Call.getParamByValType(I), Call.getParamAlign(I));
  Reach Writes = Traced.Writes;
  appendToTrace(std::move(Traced));
  ++NumEvents;

  if (doesWorldWrite())
    refill(Writes);
  if (doesWorldWrite() || Target.IsOpenCL)
    ForEachExtent(Writes, [&](auto I, Object &O, auto Offset, auto Size) {
      Contents New{makeFiller("", mix(NumEvents, I))};
      O.Data.write(Offset, New.read(0, Size));
      Outcome.HasExternalWrites = true;
    });
}

void Interpreter::traceFence(StringRef Noun, Ordering Order) {
  SmallVector<StringRef> Scopes;
  M.getContext().getSyncScopeNames(Scopes);
  TracedCall Traced;
  Traced.Callee = (Noun + " " + toIRString(Order.Kind)).str();
  if (StringRef Scope = Scopes[Order.Scope]; !Scope.empty())
    Traced.Callee += " in " + Scope.str();
  Traced.IsFence = true;
  if (Noun == "fence" || isReleaseOrStronger(Order.Kind))
    Traced.Reads.Kind = Reach::All;
  if (Order.Scope != SyncScope::SingleThread)
    noteEffects(Synchronizes);
  bool Repeats =
      !Outcome.Trace.empty() && Outcome.Trace.back().Callee == Traced.Callee;
  appendToTrace(std::move(Traced));
  if (Repeats)
    return;
  ++NumEvents;
  if (isAcquireOrStronger(Order.Kind) && doesWorldWrite())
    refill({Reach::All});
}

/// Returns the ordering that the world acts on. It is the original's, because
/// a stronger one is no fault.
Interpreter::Ordering Interpreter::traceAtomic(Location At, uint64_t Size,
                                               Ordering Order, unsigned Does,
                                               unsigned Needs) {
  if (!isStrongerThanUnordered(Order.Kind) || At.Owner->Name.empty())
    return {};
  countRecords(1);
  const auto *Exchange = dyn_cast<AtomicCmpXchgInst>(Current);
  Outcome.Atomics.push_back({At.Owner->Name, At.Offset, Size, Order.Kind,
                             Order.Scope, Does, Needs,
                             Exchange && Exchange->isWeak()});
  if (!Env.Original)
    return Order;
  ArrayRef<AtomicAccess> Old = Env.Original->Atomics;
  if (OriginalAtomic == Old.size() ||
      !Outcome.Atomics.back().canReplace(Old[OriginalAtomic]))
    return {};
  const AtomicAccess &Match = Old[OriginalAtomic++];
  // A swap in place of a store acquires nothing that matters.
  bool OnlyReleases =
      Match.Does == Written && isReleaseOrStronger(Match.Ordering);
  return {OnlyReleases ? AtomicOrdering::Release : Match.Ordering, Match.Scope};
}

void Interpreter::traceAccess(Location At, uint64_t Size, unsigned Accesses) {
  Object &O = *At.Owner;
  if (O.Name.empty())
    return;
  for (auto [Kind, Bytes] :
       {std::pair(Read, &O.Reads), std::pair(Written, &O.Writes),
        std::pair(Volatile, &O.Volatiles), std::pair(Atomic, &O.Atomics)})
    if (Accesses & Kind)
      Bytes->add(At.Offset, Size);
  if (!O.IsReadOnly) {
    Outcome.BytesAccessed += Size;
    HasAccessSinceTrace = true;
  }
  if (!(Accesses & Volatile))
    return;
  // Each byte is compared on its own, which is as much work as a step.
  Outcome.Steps += Size;
  countRecords(Size);
  O.VolatileAccesses.push_back(
      {At.Offset, Size, Accesses & (Read | Written), Outcome.Steps, {}});
}

/// \p At must have been located for writing.
void Interpreter::write(Location At, ArrayRef<Byte> Bytes, bool IsVolatile) {
  Object &O = *At.Owner;
  Outcome.HasExternalWrites |=
      isa<CallInst>(Current) && !cast<CallInst>(Current)->getIntrinsicID();
  // Keeps what the last call saw.
  if (!O.Name.empty() && !Outcome.Trace.empty())
    forEachLine(At.Offset, Bytes.size(), [&](uint64_t Start, auto...) {
      countRecords(
          Outcome.Trace.back()
              .Overwritten.try_emplace({O.Name, Start}, O.Data.getLine(Start))
              .second);
    });
  size_t NumLines = O.Data.Lines.size();
  O.Data.write(At.Offset, Bytes);
  if (!O.Name.empty())
    countRecords(O.Data.Lines.size() - NumLines);
  if (IsVolatile && !O.Name.empty())
    O.VolatileAccesses.back().Value.assign(Bytes.begin(), Bytes.end());
}

} // namespace IGC::check
