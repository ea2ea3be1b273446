// Trace.cpp - Records what the world outside the module sees of a run.

#include "Compiler/GenISA/GenISA.h"
#include "tools/check/execute/Interpreter.h"

using namespace llvm;

namespace IGC::check {

/// Records a call in a form that no pass may change.
TracedCall Interpreter::describe(const CallInst &Call, const Function &Callee,
                                 Operands Ops) {
  GenISA Kind = getGenISA(Callee);
  TracedCall Traced;
  Traced.Callee =
      Kind == GenISA::None ? Callee.getName() : getGenISABaseName(Callee);
  // A pass may move an alloca, so a pointer to one is only given a number.
  SmallDenseMap<uint64_t, unsigned> Numbers;
  // The splitter fills in the continuation.
  for (unsigned I = isSuspendIntrinsic(Kind) ? 2 : 0; I < Ops.size(); ++I) {
    Type *T = Call.getArgOperand(I)->getType();
    Lanes Value = *Ops[I];
    if (T->isPointerTy())
      if (uint64_t Address = Value[0].Bits.getLimitedValue();
          Memory::isOnStack(Address))
        Value[0].Bits =
            Numbers.try_emplace(Address, Numbers.size() + 1).first->second;
    // A pass may widen a sampler's coordinates.
    if (T->isHalfTy() && (Kind == GenISA::Sample || Kind == GenISA::Gather)) {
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
  if (isSuspendCall(Call))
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

void Interpreter::traceCall(TracedCall Traced, const CallInst &Call,
                            Operands Ops) {
  Traced.Sees = getSight(Call);
  for (unsigned I = 0; I < Ops.size(); ++I) {
    if (!mayReadThrough(Call, I) || !Ops[I]->front().isKnown() ||
        isResource(Call.getArgOperand(I)->getType()->getPointerAddressSpace()))
      continue;
    uint64_t Address = Ops[I]->front().Bits.getLimitedValue();
    const Object *Owner = Outcome.State.find(Address);
    if (!Owner)
      continue;
    if (!Owner->Name.empty()) {
      Traced.PassedObjects.push_back(Owner->Name);
      continue;
    }
    ArrayRef<Byte> Rest =
        ArrayRef<Byte>(Owner->Bytes).drop_front(Address - Owner->Address);
    if (Call.isByValArgument(I))
      Rest = Rest.take_front(DL.getTypeAllocSize(Call.getParamByValType(I)));
    charge(Rest.size());
    Traced.Payloads.emplace_back(I, Rest.vec());
  }
  Outcome.Trace.push_back(std::move(Traced));
}

void Interpreter::traceFence(const FenceInst &Fence) {
  SmallVector<StringRef> Scopes;
  M.getContext().getSyncScopeNames(Scopes);
  TracedCall Traced;
  Traced.Callee = std::string("fence ") + toIRString(Fence.getOrdering());
  if (StringRef Scope = Scopes[Fence.getSyncScopeID()]; !Scope.empty())
    Traced.Callee += " in " + Scope.str();
  Traced.Sees = Sight::All;
  // LLVM merges a fence with an equal one that comes right before it.
  const Instruction *Previous = Fence.getPrevNode();
  if (!Previous || !Previous->isIdenticalTo(&Fence))
    Outcome.Trace.push_back(std::move(Traced));
}

void Interpreter::traceAccess(Location At, uint64_t Size, unsigned Accesses) {
  Object &O = *At.Owner;
  uint64_t End = At.Offset + Size;
  if ((Accesses & Written) && !O.Name.empty() && !Outcome.Trace.empty())
    for (uint64_t Line = alignDown(At.Offset, LineBytes); Line < End;
         Line += LineBytes) {
      auto [Entry, IsFirst] =
          Outcome.Trace.back().Overwritten.try_emplace({O.Name, Line});
      if (IsFirst)
        Entry->second = O.saveLine(Line);
    }
  for (uint64_t I = At.Offset; I < End; ++I)
    O.Bytes[I].Accesses |= Accesses;
  if (!(Accesses & Volatile))
    return;
  // Each byte gets a record, which is as much work as a step.
  Outcome.Steps += Size;
  for (uint64_t I = At.Offset; I < End; ++I)
    O.VolatileAccesses[I].emplace_back().Accesses = Accesses & (Read | Written);
}

} // namespace IGC::check
