// Objects.cpp - Compares the contents of memory, and how it was accessed.

#include "tools/check/compare/Differences.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/Transforms/Utils/GlobalStatus.h"

using namespace llvm;

namespace IGC::check {

static bool refines(const Byte &Before, const Byte &After) {
  return !(After.getPoisonBits() & ~Before.getPoisonBits()) &&
         refines(Before.withoutPoison(), After.withoutPoison(), nullptr);
}

std::optional<Mismatch> findMismatch(const Storage &Before,
                                     const Storage &After, const DataLayout &DL,
                                     double Ulps, uint64_t Begin,
                                     uint64_t End) {
  End = std::min<uint64_t>(End, Before.Bytes.size());
  for (uint64_t At = Begin; At < End; ++At) {
    const Byte &Old = Before.Bytes[At], &New = After.Bytes[At];
    if (Old.holdsSameAs(New))
      continue;
    // A byte of a float is judged as part of that float.
    if (const auto *Float = Before.findFloat(At)) {
      auto [Start, T] = *Float;
      Lane Was = Before.load(Start, T, DL)[0], Is = After.load(Start, T, DL)[0];
      if (!refines(Was, Is, T, Ulps))
        return Mismatch{Start, toString(Was, T), toString(Is, T)};
      At = Start + Was.width() / 8 - 1;
    } else if (!refines(Old, New)) {
      return Mismatch{At, toString(Old), toString(New)};
    }
  }
  return std::nullopt;
}

static std::string describePlace(const Object &O, uint64_t At) {
  return "memory at byte " + utostr(At) + " of " + O.Name + " ";
}

std::string describeMismatch(const Object &O, const Mismatch &Found) {
  return contrast(describePlace(O, Found.Offset) + "differs", Found.Before,
                  Found.After);
}

static const char *compareAccesses(unsigned Before, unsigned After,
                                   const Tolerance &Allowed) {
  unsigned Added = After & ~Before, Lost = Before & ~After;
  if (Added & Written)
    return "is written only after the passes";
  if ((Added & Read) && !Allowed.AllowsNewReads && !(Before & Written))
    return "is read only after the passes";
  if (Added & Volatile)
    return "gains a volatile access";
  if (Lost & Volatile)
    return "loses its volatile access";
  return Lost & Atomic ? "loses its atomic access" : nullptr;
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
                                        const Histories &New,
                                        const DataLayout &DL, double Ulps) {
  DenseMap<uint64_t, size_t> Turns;
  for (const VolatileAccess &Old : Before.VolatileAccesses) {
    Storage Value;
    for (uint64_t At = Old.Offset; At < Old.Offset + Old.Size; ++At) {
      const VolatileAccess &Match = *New.at(At)[Turns[At]++];
      if (Match.Accesses & Written)
        Value.Bytes.push_back(Match.Value.Bytes[At - Match.Offset]);
    }
    if (auto Found = findMismatch(Old.Value, Value, DL, Ulps)) {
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
                                          const Object &After,
                                          const DataLayout &DL, double Ulps) {
  Histories NewHistories = getHistories(After);
  for (const auto &[At, Old] : getHistories(Before)) {
    const auto &New = NewHistories.at(At);
    for (size_t I = 0; I < std::max(Old.size(), New.size()); ++I)
      if (I >= Old.size() || I >= New.size() ||
          Old[I]->Accesses != New[I]->Accesses)
        return contrast(locateAccess(Before, At, I), describeAccess(Old, I),
                        describeAccess(New, I));
  }
  return compareVolatileValues(Before, NewHistories, DL, Ulps);
}

static Difference compareObjects(const Object &Before, const Object &After,
                                 const DataLayout &DL,
                                 const Tolerance &Allowed) {
  size_t Size = Before.Bytes.size();
  if (Size != After.Bytes.size())
    return Before.Name + " changes its size";
  if (auto Found = findMismatch(Before, After, DL, Allowed.Ulps))
    return describeMismatch(Before, *Found);
  for (size_t At = 0; At < Size; ++At)
    if (const char *Fault = compareAccesses(Before.Bytes[At].Accesses,
                                            After.Bytes[At].Accesses, Allowed))
      return describePlace(Before, At) + Fault;
  return compareVolatileAccesses(Before, After, DL, Allowed.Ulps);
}

/// Whether \p O is a global that nothing can read, and so may be removed.
static bool isNeverRead(const Object &O) {
  GlobalStatus Status;
  return O.Global && O.Global->hasLocalLinkage() &&
         !GlobalStatus::analyzeGlobal(O.Global, Status) && !Status.IsLoaded;
}

/// Describes the effects, if any, on an object that only one version has.
static Difference describeLoneObject(const Object &O, const std::string &When) {
  if (any_of(O.Bytes, [](const Byte &B) { return B.Accesses & Written; }))
    return O.Name + " is written only " + When + " the passes";
  if (!O.VolatileAccesses.empty())
    return O.Name + " has a volatile access only " + When + " the passes";
  return std::nullopt;
}

Difference compareMemory(const Memory &Before, const Memory &After,
                         const DataLayout &DL, const Tolerance &Allowed) {
  auto Old = Before.getVisibleObjects(), New = After.getVisibleObjects();
  for (const auto &[Name, O] : Old) {
    if (auto Match = New.find(Name); Match != New.end()) {
      if (Difference Found = compareObjects(*O, *Match->second, DL, Allowed))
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

} // namespace IGC::check
