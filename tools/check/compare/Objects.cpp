// Objects.cpp - Compares the contents of memory, and how it was accessed.

#include "tools/check/compare/Differences.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/GlobalStatus.h"

#include <set>

using namespace llvm;

namespace IGC::check {

static bool refines(const Byte &Before, const Byte &After) {
  return !(After.getPoisonBits() & ~Before.getPoisonBits()) &&
         refines(Before.withoutPoison(), After.withoutPoison(), nullptr);
}

std::optional<Mismatch> findMismatch(ArrayRef<Byte> Before,
                                     ArrayRef<Byte> After, const Module &M,
                                     double Ulps, size_t Begin, size_t End) {
  const DataLayout &DL = M.getDataLayout();
  for (size_t At = Begin; At < std::min(End, Before.size()); ++At) {
    const Byte &Old = Before[At], &New = After[At];
    if (Old.holdsSameAs(New))
      continue;
    // A byte of a float is judged as part of that float.
    if (Type *T = findFloat(Before, At, M.getContext())) {
      size_t Start = At - Old.FloatPart, Size = DL.getTypeStoreSize(T);
      Lane Was = decode(Before.slice(Start, Size), T, DL)[0];
      Lane Is = decode(After.slice(Start, Size), T, DL)[0];
      if (!refines(Was, Is, T, Ulps))
        return Mismatch{Start, toString(Was, T), toString(Is, T)};
      At = Start + Size - 1;
    } else if (!refines(Old, New)) {
      return Mismatch{At, toString(Old), toString(New)};
    }
  }
  return std::nullopt;
}

static std::string describeByte(const Object &O, uint64_t At) {
  return "byte " + itostr(At - O.Origin) + " of " + O.Name;
}

static std::string describePlace(const Object &O, uint64_t At) {
  return "memory at " + describeByte(O, At) + " ";
}

Difference compareLine(const Object &O, const Contents &Before,
                       const Contents &After, uint64_t Start, const Module &M,
                       double Ulps) {
  auto Old = Before.Lines.find(Start), New = After.Lines.find(Start);
  if (Old != Before.Lines.end() && New != After.Lines.end() &&
      std::equal(Old->second.begin(), Old->second.end(), New->second.begin(),
                 std::mem_fn(&Byte::holdsSameAs)))
    return std::nullopt;
  // A float may lie across the end of a line.
  constexpr uint64_t Margin = sizeof(double);
  uint64_t Lead = std::min(Start, Margin), Size = Lead + LineBytes + Margin;
  uint64_t Length = std::min(LineBytes, O.Size - std::min(O.Size, Start));
  auto Found = findMismatch(Before.read(Start - Lead, Size),
                            After.read(Start - Lead, Size), M, Ulps, Lead,
                            Lead + Length);
  if (!Found)
    return std::nullopt;
  return contrast(describePlace(O, Start - Lead + Found->Offset) + "differs",
                  Found->Before, Found->After);
}

static Difference compareContents(const Object &Before, const Object &After,
                                  const Module &M, double Ulps) {
  if (Before.IsPending || After.IsPending)
    return std::nullopt;
  std::set<uint64_t> Starts;
  for (const Object *O : {&Before, &After})
    for (uint64_t Start : make_first_range(O->Data.Lines))
      Starts.insert(Start);
  if (Before.Global && !(Before.Data.Background == After.Data.Background))
    for (uint64_t Start = 0; Start < Before.Size; Start += LineBytes)
      Starts.insert(Start);
  for (uint64_t Start : Starts)
    if (Difference Found =
            compareLine(Before, Before.Data, After.Data, Start, M, Ulps))
      return Found;
  return std::nullopt;
}

static Difference compareAccesses(const Object &Before, const Object &After,
                                  const Tolerance &Allowed) {
  if (auto At = After.Writes.findFirstNotIn(&Before.Writes))
    return describePlace(Before, *At) + "is written only after the passes";
  if (auto At = After.Reads.findFirstNotIn({&Before.Reads, &Before.Writes});
      At && !Allowed.AllowsNewReads)
    return describePlace(Before, *At) + "is read only after the passes";
  if (auto At = After.Volatiles.findFirstNotIn(&Before.Volatiles))
    return describePlace(Before, *At) + "gains a volatile access";
  if (auto At = Before.Volatiles.findFirstNotIn(&After.Volatiles))
    return describePlace(Before, *At) + "loses its volatile access";
  if (auto At = Before.Atomics.findFirstNotIn(&After.Atomics))
    return describePlace(Before, *At) + "loses its atomic access";
  return std::nullopt;
}

/// The volatile accesses of each byte. Going by bytes lets a pass split one.
using Histories = std::map<uint64_t, SmallVector<const VolatileAccess *, 2>>;

static Histories getHistories(const Object &O) {
  Histories Result;
  for (const VolatileAccess &Access : O.VolatileAccesses)
    for (uint64_t I = 0; I < Access.Size; ++I)
      Result[Access.Offset + I].push_back(&Access);
  return Result;
}

static std::string describeAccess(ArrayRef<const VolatileAccess *> History,
                                  size_t Turn) {
  if (Turn >= History.size())
    return "no access";
  if (!(History[Turn]->Accesses & Written))
    return "a read";
  return History[Turn]->Accesses & Read ? "an update" : "a write";
}

static std::string locateAccess(const Object &O, uint64_t At, size_t Turn) {
  return describePlace(O, At) + "differs in volatile access " + utostr(Turn);
}

/// \p New must have the same reads and writes of each byte as \p Before.
static Difference compareVolatileValues(const Object &Before,
                                        const Histories &New, const Module &M,
                                        double Ulps) {
  DenseMap<uint64_t, size_t> Turns;
  for (const VolatileAccess &Old : Before.VolatileAccesses) {
    ByteString Value;
    for (uint64_t At = Old.Offset; At < Old.Offset + Old.Size; ++At) {
      const VolatileAccess &Match = *New.at(At)[Turns[At]++];
      if (Match.Accesses & Written)
        Value.push_back(Match.Value[At - Match.Offset]);
    }
    if (auto Found = findMismatch(Old.Value, Value, M, Ulps)) {
      uint64_t At = Old.Offset + Found->Offset;
      return contrast(locateAccess(Before, At, Turns[At] - 1),
                      "a write of " + Found->Before,
                      "a write of " + Found->After);
    }
  }
  return std::nullopt;
}

/// The objects must have volatile accesses of the same bytes.
static Difference compareVolatileAccesses(const Object &Before,
                                          const Object &After, const Module &M,
                                          double Ulps) {
  Histories NewHistories = getHistories(After);
  for (const auto &[At, Old] : getHistories(Before)) {
    const auto &New = NewHistories.at(At);
    for (size_t I = 0; I < std::max(Old.size(), New.size()); ++I)
      if (I >= Old.size() || I >= New.size() ||
          Old[I]->Accesses != New[I]->Accesses)
        return contrast(locateAccess(Before, At, I), describeAccess(Old, I),
                        describeAccess(New, I));
  }
  return compareVolatileValues(Before, NewHistories, M, Ulps);
}

/// Each byte must have the same sequence of volatile accesses in both.
Difference compareVolatileOrder(const Memory &Before, const Memory &After) {
  // By the time of an old access: the times of the new ones that make it up.
  std::map<uint64_t, std::map<uint64_t, std::string>> Parts;
  auto New = After.getVisibleObjects();
  for (auto [Name, O] : Before.getVisibleObjects()) {
    if (O->VolatileAccesses.empty() || !New.count(Name))
      continue;
    Histories Matches = getHistories(*New[Name]);
    for (const auto &[At, History] : getHistories(*O))
      for (auto [Old, Match] : zip(History, Matches[At]))
        if (auto [Entry, IsNew] = Parts[Old->Time].try_emplace(Match->Time);
            IsNew)
          Entry->second = describePlace(*O, At);
  }
  uint64_t Latest = 0;
  for (const auto &Times : make_second_range(Parts)) {
    if (Times.begin()->first < Latest)
      return Times.begin()->second + "has a volatile access too early";
    Latest = Times.rbegin()->first;
  }
  return std::nullopt;
}

static Difference compareObjects(const Object &Before, const Object &After,
                                 const Module &M, const Tolerance &Allowed) {
  if (Before.Size != After.Size)
    return Before.Name + " changes its size";
  if (Difference Found = compareContents(Before, After, M, Allowed.Ulps))
    return Found;
  if (Difference Found = compareAccesses(Before, After, Allowed))
    return Found;
  return compareVolatileAccesses(Before, After, M, Allowed.Ulps);
}

/// Whether \p O is a global that nothing can read, and so may be removed.
static bool isNeverRead(const Object &O) {
  GlobalStatus Status;
  return O.Global && O.Global->hasLocalLinkage() &&
         !GlobalStatus::analyzeGlobal(O.Global, Status) && !Status.IsLoaded;
}

/// Describes the effects, if any, on an object that only one version has.
static Difference describeLoneObject(const Object &O, const std::string &When) {
  if (!O.Writes.empty())
    return O.Name + " is written only " + When + " the passes";
  if (!O.VolatileAccesses.empty())
    return O.Name + " has a volatile access only " + When + " the passes";
  return std::nullopt;
}

Difference compareMemory(const Memory &Before, const Memory &After,
                         const Module &M, const Tolerance &Allowed) {
  auto Old = Before.getVisibleObjects(), New = After.getVisibleObjects();
  for (const auto &[Name, O] : Old) {
    if (auto Match = New.find(Name); Match != New.end()) {
      if (Difference Found = compareObjects(*O, *Match->second, M, Allowed))
        return Found;
    } else if (Difference Found = describeLoneObject(*O, "before");
               Found && !isNeverRead(*O)) {
      return Found;
    }
  }
  // A pass may keep state in a global of its own, but not in a resource.
  for (const auto &[Name, O] : New)
    if (!Old.count(Name) && !O->Global)
      if (Difference Found = describeLoneObject(*O, "after"))
        return Found;
  return std::nullopt;
}

static std::string describe(const AtomicAccess &Access, const Module &M) {
  SmallVector<StringRef> Scopes;
  M.getContext().getSyncScopeNames(Scopes);
  std::string Text = toIRString(Access.Ordering);
  if (StringRef Scope = Scopes[Access.Scope]; !Scope.empty())
    Text += " in " + Scope.str();
  return (Access.IsWeak ? "weak " : "") + Text + ", of " + utostr(Access.Size) +
         " bytes";
}

Difference compareAtomics(const Run &Before, const Run &After,
                          const Module &M) {
  ArrayRef<AtomicAccess> Rest = After.Atomics;
  for (const AtomicAccess &Old : Before.Atomics) {
    const AtomicAccess *Match = find_if(
        Rest, [&](const AtomicAccess &New) { return New.canReplace(Old); });
    if (Match == Rest.end())
      return contrast(
          describePlace(*Before.State.getVisibleObjects()[Old.Object],
                        Old.Offset) +
              "loses its atomic access",
          describe(Old, M),
          Rest.empty() ? "no access" : describe(Rest.front(), M));
    Rest = {Match + 1, Rest.end()};
  }
  return std::nullopt;
}

Difference compareExtents(const Memory &Before, const Memory &After) {
  auto Old = Before.getVisibleObjects();
  for (auto [Name, New] : After.getVisibleObjects()) {
    if (!New->IsArgument)
      continue;
    bool IsAbove = New->High > std::max(Old[Name]->AlignedHigh, New->Origin);
    if (IsAbove || New->Low < std::min(Old[Name]->Low, New->Origin))
      return "the new code has undefined behavior: it needs " +
             describeByte(*New, IsAbove ? New->High - 1 : New->Low) +
             ", which need not exist";
  }
  return std::nullopt;
}

} // namespace IGC::check
