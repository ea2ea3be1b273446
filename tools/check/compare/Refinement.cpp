// Refinement.cpp - Decides whether one run may stand in for another.

#include "tools/check/compare/Refinement.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/GlobalStatus.h"

#include <set>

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
  if (StringRef(Trace[Index].Callee).take_front(6) == "fence ")
    return Trace[Index].Callee;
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

static bool refines(const Byte &Before, const Byte &After) {
  return refines(Before.toLane(), After.toLane(), nullptr);
}

static Difference comparePayloads(const TracedCall &Before,
                                  const TracedCall &After) {
  for (const auto &[Argument, Old] : Before.Payloads) {
    ArrayRef<Byte> New;
    for (const auto &[Other, Bytes] : After.Payloads)
      if (Other == Argument)
        New = Bytes;
    for (size_t At = 0; At < Old.size(); ++At)
      if (Byte Is = At < New.size() ? New[At] : Byte(); !refines(Old[At], Is))
        return contrast("byte " + Twine(At) + " behind its argument " +
                            Twine(Argument) + " differs",
                        toString(Old[At].toLane(), nullptr),
                        toString(Is.toLane(), nullptr));
  }
  return std::nullopt;
}

static std::string locateCall(ArrayRef<TracedCall> Trace, size_t Index) {
  return "at external call " + utostr(Index) + ", " + describe(Trace, Index) +
         ", ";
}

static Difference compareTraces(ArrayRef<TracedCall> Before,
                                ArrayRef<TracedCall> After, double Ulps) {
  for (size_t I = 0; I < std::max(Before.size(), After.size()); ++I) {
    if (I >= Before.size() || I >= After.size() ||
        !refines(Before[I], After[I], Ulps))
      return contrast("external call " + Twine(I) + " differs",
                      describe(Before, I), describe(After, I));
    // Bytes cannot be held to a tolerance.
    if (Ulps == 0)
      if (Difference Found = comparePayloads(Before[I], After[I]))
        return locateCall(Before, I) + *Found;
  }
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

static std::string describePlace(const Object &O, size_t At) {
  return "memory at byte " + utostr(At) + " of " + O.Name + " ";
}

/// Compares the bytes from \p Begin up to \p End.
static Difference compareContents(const Object &Before, const Object &After,
                                  size_t Begin, size_t End,
                                  const DataLayout &DL, double Ulps) {
  for (size_t At = Begin; At < std::min(End, Before.Bytes.size()); ++At) {
    const Byte &Old = Before.Bytes[At], &New = After.Bytes[At];
    if (std::tie(Old.Bits, Old.Unknown, Old.Kind) ==
        std::tie(New.Bits, New.Unknown, New.Kind))
      continue;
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
    if (!refines(Was, Is, T, Ulps))
      return contrast(describePlace(Before, Start) + "differs",
                      toString(Was, T), toString(Is, T));
    At = Start + Was.width() / 8 - 1;
  }
  return std::nullopt;
}

static std::string describeAccess(ArrayRef<Byte> Accesses, size_t Index) {
  if (Index >= Accesses.size())
    return "no access";
  const Byte &Access = Accesses[Index];
  if (!(Access.Accesses & Written))
    return "a read";
  if (Access.Unknown == 0xff)
    return "a write";
  return "a write of " + toString(Access.toLane(), nullptr);
}

/// The new object must have volatile accesses wherever the old one has.
static Difference compareVolatileAccesses(const Object &Before,
                                          const Object &After, double Ulps) {
  for (const auto &[At, Old] : Before.VolatileAccesses) {
    const std::vector<Byte> &New = After.VolatileAccesses.at(At);
    for (size_t I = 0; I < std::max(Old.size(), New.size()); ++I)
      if (I >= Old.size() || I >= New.size() ||
          Old[I].Accesses != New[I].Accesses ||
          (Ulps == 0 && !refines(Old[I], New[I])))
        return contrast(describePlace(Before, At) +
                            "differs in volatile access " + Twine(I),
                        describeAccess(Old, I), describeAccess(New, I));
  }
  return std::nullopt;
}

static Difference compareObjects(const Object &Before, const Object &After,
                                 const DataLayout &DL,
                                 const Tolerance &Allowed) {
  size_t Size = Before.Bytes.size();
  if (Size != After.Bytes.size())
    return Before.Name + " changes its size";
  if (Difference Found =
          compareContents(Before, After, 0, Size, DL, Allowed.Ulps))
    return Found;
  for (size_t At = 0; At < Size; ++At)
    if (const char *Fault = compareAccesses(Before.Bytes[At].Accesses,
                                            After.Bytes[At].Accesses, Allowed))
      return describePlace(Before, At) + Fault;
  return compareVolatileAccesses(Before, After, Allowed.Ulps);
}

static bool wasWritten(const Object &O) {
  return any_of(O.Bytes, [](const Byte &B) { return B.Accesses & Written; });
}

/// Whether \p Name is a global that nothing can read, and so may be removed.
static bool isNeverRead(StringRef Name, const Module &M) {
  const GlobalVariable *G =
      Name.consume_front("@") ? M.getNamedGlobal(Name) : nullptr;
  GlobalStatus Status;
  return G && G->hasLocalLinkage() && !GlobalStatus::analyzeGlobal(G, Status) &&
         !Status.IsLoaded;
}

static Difference compareMemory(const Memory &Before, const Memory &After,
                                const Module &M, const Tolerance &Allowed) {
  const DataLayout &DL = M.getDataLayout();
  auto Old = Before.getVisibleObjects(), New = After.getVisibleObjects();
  for (const auto &[Name, O] : Old) {
    if (auto Match = New.find(Name); Match != New.end()) {
      if (Difference Found = compareObjects(*O, *Match->second, DL, Allowed))
        return Found;
    } else if (wasWritten(*O) && !isNeverRead(Name, M)) {
      return Name + " is written only before the passes";
    }
  }
  // A pass may keep state in a global of its own, but not in a resource.
  for (const auto &[Name, O] : New)
    if (!Old.count(Name) && Name.front() != '@' && wasWritten(*O))
      return Name + " is written only after the passes";
  return std::nullopt;
}

namespace {

/// Both versions of an object, as they were at some call.
struct PastObject {
  Object Old, New;
  /// The lines that have changed since the two were last compared.
  std::set<uint64_t> Unchecked;
};

} // namespace

static bool sees(const TracedCall &Call, const Object &O) {
  return Call.Sees == Sight::All ||
         (Call.Sees == Sight::Shared && !O.IsExclusive) ||
         is_contained(Call.PassedObjects, O.Name);
}

/// Goes back from the ends of two runs, which agree, undoing their writes.
static Difference compareMemoryAtCalls(const Run &Before, const Run &After,
                                       const DataLayout &DL, double Ulps) {
  auto OldObjects = Before.State.getVisibleObjects();
  auto NewObjects = After.State.getVisibleObjects();
  std::map<std::string, PastObject> Past;
  auto Undo = [&](const TracedCall &Call, Object PastObject::*Version) {
    for (const auto &[Place, Saved] : Call.Overwritten) {
      const auto &[Name, Line] = Place;
      if (!OldObjects.count(Name) || !NewObjects.count(Name))
        continue;
      if (!Past.count(Name))
        Past[Name] = {*OldObjects[Name], *NewObjects[Name], {}};
      (Past[Name].*Version).restoreLine(Line, Saved);
      Past[Name].Unchecked.insert(Line);
    }
  };

  for (size_t I = Before.Trace.size(); I--;) {
    Undo(Before.Trace[I], &PastObject::Old);
    Undo(After.Trace[I], &PastObject::New);
    for (auto &[Name, O] : Past)
      if (sees(Before.Trace[I], O.Old))
        for (uint64_t Line : std::exchange(O.Unchecked, {}))
          if (Difference Found = compareContents(O.Old, O.New, Line,
                                                 Line + LineBytes, DL, Ulps))
            return locateCall(Before.Trace, I) + *Found;
  }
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
  const Module &M = *F.getParent();
  if (Difference Found = compareMemory(Before.State, After.State, M, Allowed))
    return Found;
  return compareMemoryAtCalls(Before, After, M.getDataLayout(), Allowed.Ulps);
}

bool hasOnlyUndefinedOutputs(const Run &Done) {
  auto IsUndefined = [](const Lane &L) {
    return L.Kind >= Taint::Undef && L.Unknown.isAllOnes();
  };
  if (!Done.Trace.empty() || !all_of(Done.Result, IsUndefined))
    return false;
  bool HasOutput = !Done.Result.empty();
  for (const auto &[Name, O] : Done.State.getVisibleObjects())
    for (const Byte &B : O->Bytes) {
      if (!(B.Accesses & Written))
        continue;
      if (!IsUndefined(B.toLane()))
        return false;
      HasOutput = true;
    }
  return HasOutput;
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
