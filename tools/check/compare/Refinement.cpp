// Refinement.cpp - Decides whether one run may stand in for another.

#include "tools/check/compare/Refinement.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace IGC::check {

using Difference = std::optional<std::string>;

bool refines(const Lane &Before, const Lane &After, Type *T, double Ulps) {
  if (Before.Kind >= Taint::Undef && Before.Unknown.isAllOnes())
    return true;
  if (After.isPoison() ||
      (After.Kind == Taint::Undef && Before.Kind != Taint::Undef))
    return false;
  if (T && T->isFloatingPointTy()) {
    if (isNaN(Before, T))
      return isNaN(After, T);
    if (Ulps > 0 && Before.isKnown() && After.isKnown())
      return measureUlps(toDouble(After.Bits, T), toDouble(Before.Bits, T),
                         T) <= Ulps;
  }
  return ((Before.Bits ^ After.Bits) | After.Unknown)
      .isSubsetOf(Before.Unknown);
}

static bool refinesAll(ArrayRef<Lane> Before, ArrayRef<Lane> After, Type *T,
                       double Ulps) {
  for (auto [Old, New, Scalar] : zip(Before, After, getLaneTypes(T)))
    if (!refines(Old, New, Scalar, Ulps))
      return false;
  return true;
}

static std::string contrast(const Twine &What, const std::string &Before,
                            const std::string &After) {
  return (What + "\n  before: " + Before + "\n  after:  " + After).str();
}

static std::string describe(ArrayRef<TracedCall> Trace, size_t Index) {
  if (Index >= Trace.size())
    return "no call";
  SmallVector<std::string> Parts;
  for (auto [Value, T] : zip(Trace[Index].Arguments, Trace[Index].Types))
    Parts.push_back(toString(Value, T));
  return Trace[Index].Callee + "(" + join(Parts, ", ") + ")";
}

static bool refines(const TracedCall &Before, const TracedCall &After,
                    double Ulps) {
  if (Before.Callee != After.Callee || Before.Types != After.Types)
    return false;
  for (auto [Old, New, T] : zip(Before.Arguments, After.Arguments, After.Types))
    if (!refinesAll(Old, New, T, Ulps))
      return false;
  return true;
}

static Difference compareTraces(ArrayRef<TracedCall> Before,
                                ArrayRef<TracedCall> After, double Ulps) {
  for (size_t I = 0; I < std::max(Before.size(), After.size()); ++I)
    if (I >= Before.size() || I >= After.size() ||
        !refines(Before[I], After[I], Ulps))
      return contrast("external call " + Twine(I) + " differs",
                      describe(Before, I), describe(After, I));
  return std::nullopt;
}

static const char *compareAccesses(unsigned Before, unsigned After,
                                   const Tolerance &Allowed) {
  unsigned Added = After & ~Before, Lost = Before & ~After;
  if (Added & Written)
    return "is written only after the passes";
  if ((Added & Read) && !Allowed.AllowsNewReads && !(Before & Written))
    return "is read only after the passes";
  if (Lost & Volatile)
    return "loses its volatile access";
  return Lost & Atomic ? "loses its atomic access" : nullptr;
}

static Difference compareObjects(const Object &Before, const Object &After,
                                 const DataLayout &DL,
                                 const Tolerance &Allowed) {
  if (Before.Bytes.size() != After.Bytes.size())
    return Before.Name + " changes its size";
  auto Place = [&](size_t At) {
    return "memory at byte " + utostr(At) + " of " + Before.Name + " ";
  };
  size_t Compared = 0;
  for (size_t At = 0; At < Before.Bytes.size(); ++At) {
    const Byte &Old = Before.Bytes[At], &New = After.Bytes[At];
    if (At >= Compared && std::tie(Old.Bits, Old.Unknown, Old.Kind) !=
                              std::tie(New.Bits, New.Unknown, New.Kind)) {
      // A byte of a float is judged as part of that float.
      size_t Start = At;
      Type *T = nullptr;
      if (auto Next = Before.Floats.upper_bound(At);
          Next != Before.Floats.begin()) {
        auto [Offset, Float] = *std::prev(Next);
        if (Offset + Float->getScalarSizeInBits() / 8 > At)
          std::tie(Start, T) = *std::prev(Next);
      }
      Lane Was = T ? Before.load(Start, T, DL)[0] : Old.toLane();
      Lane Is = T ? After.load(Start, T, DL)[0] : New.toLane();
      if (!refines(Was, Is, T, Allowed.Ulps))
        return contrast(Place(Start) + "differs", toString(Was, T),
                        toString(Is, T));
      Compared = Start + Was.width() / 8;
    }
    if (const char *Fault =
            compareAccesses(Old.Accesses, New.Accesses, Allowed))
      return Place(At) + Fault;
  }
  return std::nullopt;
}

static bool wasWritten(const Object &O) {
  return any_of(O.Bytes, [](const Byte &B) { return B.Accesses & Written; });
}

static Difference compareMemory(const Memory &Before, const Memory &After,
                                const DataLayout &DL,
                                const Tolerance &Allowed) {
  auto Old = Before.getVisibleObjects(), New = After.getVisibleObjects();
  for (const auto &[Name, O] : Old) {
    if (auto Match = New.find(Name); Match != New.end()) {
      if (Difference Found = compareObjects(*O, *Match->second, DL, Allowed))
        return Found;
    } else if (wasWritten(*O)) {
      return Name + " is written only before the passes";
    }
  }
  // A pass may keep state in a global of its own, but not in a resource.
  for (const auto &[Name, O] : New)
    if (!Old.count(Name) && Name.front() != '@' && wasWritten(*O))
      return Name + " is written only after the passes";
  return std::nullopt;
}

Difference findDifference(const Run &Before, const Run &After,
                          const Function &F, const Tolerance &Allowed) {
  Type *T = F.getReturnType();
  if (After.End != Ending::Returned)
    return contrast(After.End == Ending::OutOfSteps
                        ? "the new code does not finish"
                        : "the new code has undefined behavior",
                    toString(Before.Result, T), After.explain());
  if (!refinesAll(Before.Result, After.Result, T, Allowed.Ulps))
    return contrast("the result differs", toString(Before.Result, T),
                    toString(After.Result, T));
  if (Difference Found = compareTraces(Before.Trace, After.Trace, Allowed.Ulps))
    return Found;
  return compareMemory(Before.State, After.State,
                       F.getParent()->getDataLayout(), Allowed);
}

bool dependsOnStack(const Function &F, const Input &In, Environment Machine,
                    const Run &Done) {
  for (uint64_t Offset : {0x1234567, 0x2edcba98}) {
    Machine.StackOffset = Offset;
    if (findDifference(Done, interpret(F, In, Machine), F, Tolerance()))
      return true;
  }
  return false;
}

} // namespace IGC::check
