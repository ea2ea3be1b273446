// Calls.cpp - Compares the calls and fences of two runs, and what they see.
//
// Equal fences that follow each other are one event, because passes merge them
// once the accesses between them are gone. Each of the old fences must still
// have a new one that sees the same memory.

#include "tools/check/compare/Differences.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace llvm;

namespace IGC::check {

/// A call, or a row of equal fences.
using Event = ArrayRef<TracedCall>;

static std::vector<Event> getEvents(ArrayRef<TracedCall> Trace) {
  std::vector<Event> Events;
  while (!Trace.empty()) {
    Event Fences = Trace.take_while([&](const TracedCall &Next) {
      return Next.IsFence && Next.Callee == Trace.front().Callee;
    });
    Events.push_back(Fences.empty() ? Trace.take_front() : Fences);
    Trace = Trace.drop_front(Events.back().size());
  }
  return Events;
}

static std::string describe(ArrayRef<Event> Events, size_t Index) {
  if (Index >= Events.size())
    return "no call";
  const TracedCall &Call = Events[Index].front();
  if (size_t Count = Events[Index].size(); Count > 1)
    return Call.Callee + " (" + utostr(Count) + " times)";
  if (Call.IsFence)
    return Call.Callee;
  SmallVector<std::string> Parts;
  for (auto [Value, T] : zip(Call.Arguments, Call.Types))
    Parts.push_back(toString(Value, T));
  std::string Text = Call.Callee + "(" + join(Parts, ", ") + ")";
  return Call.Peers > 1 ? Text + " by lanes 0x" + utohexstr(Call.Peers, true)
                        : Text;
}

static std::string locate(ArrayRef<Event> Events, size_t Index) {
  return "at external call " + utostr(Index) + ", " + describe(Events, Index) +
         ", ";
}

static bool refines(const TracedCall &Before, const TracedCall &After,
                    double Ulps) {
  if (Before.IsFence != After.IsFence || Before.Callee != After.Callee ||
      Before.Peers != After.Peers ||
      !std::equal(Before.Types.begin(), Before.Types.end(), After.Types.begin(),
                  After.Types.end(), haveSameShape))
    return false;
  for (auto [Old, New, T] : zip(Before.Arguments, After.Arguments, After.Types))
    if (!refinesAll(Old, New, T, Ulps))
      return false;
  return true;
}

/// Counts what is left of \p Row if the fences that no access parts are merged.
static size_t countNeeded(Event Row) {
  return 1 + count_if(Row.drop_front(), [](const TracedCall &Fence) {
           return Fence.FollowsAccess;
         });
}

static Difference comparePayloads(const TracedCall &Before,
                                  const TracedCall &After, const Module &M,
                                  double Ulps) {
  for (const auto &[Argument, Old] : Before.Payloads) {
    auto Match = After.Payloads.find(Argument);
    ByteString New =
        Match == After.Payloads.end() ? ByteString() : Match->second;
    // Missing bytes count as undef.
    New.resize(Old.size());
    if (auto Found = findMismatch(Old, New, M, Ulps))
      return contrast("byte " + Twine(Found->Offset) + " behind its argument " +
                          Twine(Argument) + " differs",
                      Found->Before, Found->After);
  }
  return std::nullopt;
}

Difference compareTraces(const Run &Before, const Run &After, const Module &M,
                         double Ulps) {
  std::vector<Event> Old = getEvents(Before.Trace);
  std::vector<Event> New = getEvents(After.Trace);
  bool RemovesAccesses = After.BytesAccessed < Before.BytesAccessed;
  for (size_t I = 0; I < std::max(Old.size(), New.size()); ++I) {
    if (I >= Old.size() || I >= New.size() ||
        !refines(Old[I].front(), New[I].front(), Ulps) ||
        (!RemovesAccesses && New[I].size() < countNeeded(Old[I])))
      return contrast("external call " + Twine(I) + " differs",
                      describe(Old, I), describe(New, I));
    if (Difference Found =
            comparePayloads(Old[I].front(), New[I].front(), M, Ulps))
      return locate(Old, I) + *Found;
  }
  return std::nullopt;
}

namespace {

/// Goes back from the ends of two runs, undoing their writes.
class Rewinder {
public:
  Rewinder(const Run &Before, const Run &After, const Module &M, double Ulps)
      : OldObjects(Before.State.getVisibleObjects()),
        NewObjects(After.State.getVisibleObjects()), M(M), Ulps(Ulps) {}

  /// Goes back to the start of an event, and compares memory on the way.
  Difference rewind(Event Old, Event New) {
    undo(New.back(), &PastObject::New);
    for (const TracedCall &Call : reverse(Old)) {
      undo(Call, &PastObject::Old);
      while (Difference Found = compareAt(Call)) {
        New = New.drop_back();
        if (New.empty())
          return Found;
        undo(New.back(), &PastObject::New);
      }
    }
    for (const TracedCall &Spare : reverse(New.drop_back()))
      undo(Spare, &PastObject::New);
    return std::nullopt;
  }

private:
  /// Both versions of an object, as they were at some call.
  struct PastObject {
    Contents Old, New;
    /// The lines that have changed since the two last agreed.
    std::set<uint64_t> Unchecked;
  };

  /// Returns null unless both runs have the object.
  PastObject *find(const std::string &Name) {
    if (!OldObjects.count(Name) || !NewObjects.count(Name))
      return nullptr;
    auto [Entry, IsNew] = Past.try_emplace(Name);
    if (IsNew)
      Entry->second = {OldObjects[Name]->Data, NewObjects[Name]->Data, {}};
    return &Entry->second;
  }

  void undo(const TracedCall &Call, Contents PastObject::*Version) {
    for (const auto &[Place, Saved] : Call.Overwritten)
      if (PastObject *O = find(Place.first)) {
        (O->*Version).Lines[Place.second] = Saved;
        O->Unchecked.insert(Place.second);
      }
    for (const auto &[Name, Saved] : Call.Replaced)
      if (PastObject *O = find(Name)) {
        O->*Version = Saved;
        for (uint64_t Start : make_first_range(Saved.Lines))
          O->Unchecked.insert(Start);
      }
  }

  Difference compareAt(const TracedCall &Call) {
    for (auto &[Name, O] : Past) {
      // Within a row of fences, the world may have written only one version.
      if (!Call.Reads.covers(*OldObjects[Name]) ||
          O.Old.Background.Seed != O.New.Background.Seed)
        continue;
      for (uint64_t Start : make_early_inc_range(O.Unchecked)) {
        if (Difference Found =
                compareLine(*OldObjects[Name], O.Old, O.New, Start, M, Ulps))
          return Found;
        O.Unchecked.erase(Start);
      }
    }
    return std::nullopt;
  }

  std::map<StringRef, const Object *> OldObjects, NewObjects;
  std::map<std::string, PastObject> Past;
  const Module &M;
  double Ulps;
};

} // namespace

Difference compareMemoryAtCalls(const Run &Before, const Run &After,
                                const Module &M, double Ulps) {
  std::vector<Event> Old = getEvents(Before.Trace);
  std::vector<Event> New = getEvents(After.Trace);
  Rewinder Past(Before, After, M, Ulps);
  for (size_t I = Old.size(); I--;)
    if (Difference Found = Past.rewind(Old[I], New[I]))
      return locate(Old, I) + *Found;
  return std::nullopt;
}

} // namespace IGC::check
