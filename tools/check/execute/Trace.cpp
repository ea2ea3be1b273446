// Trace.cpp - Records what the world outside the module sees of a run.

#include "Compiler/Target/GenISA.h"
#include "Compiler/Target/Operations.h"
#include "tools/check/execute/Interpreter.h"

using namespace llvm;

namespace IGC::check {

/// Records a call in a form that no pass may change.
TracedCall Interpreter::describe(const CallInst &Call, const Function &Callee,
                                 Operands Ops) {
  GenISA Kind = getGenISA(Callee);
  TracedCall Traced;
  if (Kind == GenISA::None)
    Traced.Callee = StringRef(Symbols->getName(Callee)).drop_front();
  else
    Traced.Callee = getGenISABaseName(Callee);
  // A pass may move an alloca, so a pointer to one is only given a number.
  SmallDenseMap<uint64_t, unsigned> Numbers;
  // The splitter fills in the continuation.
  for (unsigned I = Kind == GenISA::Suspend ? 2 : 0; I < Ops.size(); ++I) {
    Type *T = Call.getArgOperand(I)->getType();
    Lanes Value = *Ops[I];
    if (Call.isByValArgument(I)) {
      // The callee gets a copy, and never learns where it came from.
      Value[0] = Lane::of(Value[0].width(), 0);
    } else if (T->isPointerTy()) {
      if (uint64_t Address = Value[0].Bits.getLimitedValue();
          Memory::isOnStack(Address))
        Value[0].Bits =
            Numbers.try_emplace(Address, Numbers.size() + 1).first->second;
    }
    // A pass may widen a sampler's coordinates.
    if (T->isHalfTy() && findOperand(Call, 't')) {
      Type *Float = Type::getFloatTy(T->getContext());
      Value[0] = FloatUnit(T, FloatModel()).convertTo(Float, Value[0]);
      T = Float;
    }
    Traced.Types.push_back(T);
    Traced.Arguments.push_back(std::move(Value));
  }
  return Traced;
}

static Sight getSight(const CallInst &Call) {
  if (target::isSuspendCall(Call))
    return Sight::All;
  if (!Call.mayReadFromMemory() || Call.onlyAccessesArgMemory() ||
      Call.onlyAccessesInaccessibleMemory() ||
      Call.onlyAccessesInaccessibleMemOrArgMem())
    return Sight::None;
  return Call.isConvergent() ? Sight::All : Sight::Shared;
}

static bool mayReadThrough(const CallInst &Call, unsigned Operand) {
  return Call.getArgOperand(Operand)->getType()->isPointerTy() &&
         Call.mayReadFromMemory() && !Call.onlyAccessesInaccessibleMemory() &&
         !Call.paramHasAttr(Operand, Attribute::ReadNone) &&
         !Call.paramHasAttr(Operand, Attribute::WriteOnly);
}

void Interpreter::countRecords(uint64_t Count) {
  Outcome.NumRecords += Count;
  if (Outcome.NumRecords > Env.MaxRecords)
    stop(Ending::OutOfSteps,
         "it makes far more calls or volatile accesses than the original");
}

void Interpreter::appendToTrace(TracedCall Traced) {
  Traced.FollowsAccess = std::exchange(HasAccessSinceTrace, false);
  countRecords(1);
  for (const auto &[Operand, Passed] : Traced.Payloads)
    countRecords(divideCeil(Passed.Bytes.size(), LineBytes));
  Outcome.Trace.push_back(std::move(Traced));
}

void Interpreter::tracePointee(TracedCall &Traced, const CallInst &Call,
                               unsigned Operand, const Lane &Pointer) {
  Type *T = Call.getArgOperand(Operand)->getType();
  if (Call.isByValArgument(Operand)) {
    Traced.Payloads[Operand] =
        readByValue(Pointer, T, Call.getParamByValType(Operand));
    return;
  }
  if (!Pointer.isKnown() || isResource(T->getPointerAddressSpace()))
    return;
  uint64_t Address = Pointer.Bits.getLimitedValue();
  const Object *Owner = Outcome.State.find(Address);
  if (!Owner)
    return;
  if (!Owner->Name.empty()) {
    Traced.PassedObjects.push_back(Owner->Name);
    return;
  }
  uint64_t Offset = Address - Owner->Address;
  uint64_t Size = Owner->Bytes.size() - Offset;
  charge(Size);
  Traced.Payloads[Operand] = Owner->slice(Offset, Size);
}

void Interpreter::traceCall(TracedCall Traced, const CallInst &Call,
                            Operands Ops) {
  Traced.Sees = getSight(Call);
  for (unsigned I = 0; I < Ops.size(); ++I)
    if (mayReadThrough(Call, I))
      tracePointee(Traced, Call, I, Ops[I]->front());
  appendToTrace(std::move(Traced));
}

void Interpreter::traceFence(const FenceInst &Fence) {
  SmallVector<StringRef> Scopes;
  M.getContext().getSyncScopeNames(Scopes);
  TracedCall Traced;
  Traced.Callee = std::string("fence ") + toIRString(Fence.getOrdering());
  if (StringRef Scope = Scopes[Fence.getSyncScopeID()]; !Scope.empty())
    Traced.Callee += " in " + Scope.str();
  Traced.Sees = Sight::All;
  Traced.IsFence = true;
  appendToTrace(std::move(Traced));
}

/// Keeps what the last call saw of the lines that are about to be written.
void Interpreter::saveLines(Location At, uint64_t Size) {
  for (uint64_t Line = alignDown(At.Offset, LineBytes); Line < At.Offset + Size;
       Line += LineBytes) {
    auto [Entry, IsFirst] =
        Outcome.Trace.back().Overwritten.try_emplace({At.Owner->Name, Line});
    if (IsFirst) {
      Entry->second = At.Owner->saveLine(Line);
      countRecords(1);
    }
  }
}

void Interpreter::traceAccess(Location At, uint64_t Size, unsigned Accesses) {
  Object &O = *At.Owner;
  if (O.Name.empty())
    return;
  if ((Accesses & Written) && !Outcome.Trace.empty())
    saveLines(At, Size);
  for (uint64_t I = At.Offset; I < At.Offset + Size; ++I)
    O.Bytes[I].Accesses |= Accesses;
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
      {At.Offset, Size, Accesses & (Read | Written), {}});
}

/// Completes the record of the volatile write that has just been made.
void Interpreter::traceVolatileValue(Object &Target) {
  if (Target.Name.empty())
    return;
  VolatileAccess &Write = Target.VolatileAccesses.back();
  Write.Value = Target.slice(Write.Offset, Write.Size);
}

} // namespace IGC::check
