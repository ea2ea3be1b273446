// Selection.cpp - Solves a knapsack problem whose items share work and space.
//
// A few options are searched exactly. Among more, growing a choice from nothing
// finds a costly value that many cheap ones use, and shrinking one from
// everything finds values that pay only when moved together. The better of the
// two is then improved by exchanges. A phase that runs out of effort ends on
// estimates, so it loses precision but leaves nothing out.

#include "Compiler/DerivedConstants/Selection.h"

#include "Compiler/DerivedConstants/ExactSearch.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/STLExtras.h"

#include <optional>
#include <queue>
#include <utility>

using namespace llvm;
using namespace IGC;
using namespace IGC::derived;

/// Each phase counts the nodes that it touches, and stops at this many.
static constexpr int64_t BaseEffort = 100'000;
static constexpr int64_t EffortPerNode = 32;

/// Work for each dword, in fixed point so that no float mode can change it.
static uint64_t getDensity(uint64_t Work, int Dwords) {
  return Dwords > 0 ? Work * 256 / Dwords : UINT64_MAX;
}

static std::pair<uint64_t, unsigned> getCost(const Tally &T) {
  return {T.getWork(), T.getDwords()};
}

static bool isBetter(const Tally &A, const Tally &B) {
  return getCost(A) < getCost(B);
}

/// Returns the user of each node that has just one, and does not escape.
static std::vector<std::optional<unsigned>>
findOnlyUsers(const WorkGraph &Graph) {
  std::vector<std::optional<unsigned>> OnlyUser(Graph.Nodes.size());
  std::vector<bool> HasUser(Graph.Nodes.size());
  for (unsigned N = 0; N < Graph.Nodes.size(); ++N) {
    for (unsigned Operand : Graph.Nodes[N].Operands) {
      if (!HasUser[Operand] && !Graph.Nodes[Operand].Escapes)
        OnlyUser[Operand] = N;
      else if (OnlyUser[Operand] != N)
        OnlyUser[Operand].reset();
      HasUser[Operand] = true;
    }
  }
  return OnlyUser;
}

/// Returns the number of movable nodes that each slot belongs to.
static std::vector<unsigned> countOwners(const WorkGraph &Graph) {
  std::vector<unsigned> Owners(Graph.SlotDwords.size());
  for (const WorkGraph::Node &Node : Graph.Nodes)
    for (unsigned Slot : Node.Slots)
      Owners[Slot] += Node.IsMovable;
  return Owners;
}

/// Whether moving \p User in place of \p N takes no more dwords, whatever else
/// has moved. A slot that has another owner may stay filled.
static bool canStandIn(const WorkGraph &Graph, unsigned User, unsigned N,
                       ArrayRef<unsigned> Owners) {
  if (!Graph.Nodes[User].IsMovable)
    return false;
  ArrayRef<unsigned> Slots = Graph.Nodes[N].Slots;
  unsigned Freed = 0, Taken = 0;
  for (unsigned Slot : Slots)
    if (Owners[Slot] == 1)
      Freed += Graph.SlotDwords[Slot];
  for (unsigned Slot : Graph.Nodes[User].Slots)
    if (!std::binary_search(Slots.begin(), Slots.end(), Slot))
      Taken += Graph.SlotDwords[Slot];
  return Taken <= Freed;
}

/// Returns nodes among which a best choice lies, users before their operands.
static std::vector<unsigned> findCandidates(const WorkGraph &Graph,
                                            unsigned Budget) {
  std::vector<std::optional<unsigned>> OnlyUser = findOnlyUsers(Graph);
  std::vector<unsigned> Owners = countOwners(Graph);
  std::vector<unsigned> Candidates;
  for (unsigned N = 0; N < Graph.Nodes.size(); ++N) {
    if (!Graph.Nodes[N].IsMovable)
      continue;
    if (Graph.countDwords(N) <= Budget &&
        !(OnlyUser[N] && canStandIn(Graph, *OnlyUser[N], N, Owners)))
      Candidates.push_back(N);
    else
      for (unsigned Slot : Graph.Nodes[N].Slots)
        --Owners[Slot];
  }
  std::reverse(Candidates.begin(), Candidates.end());
  return Candidates;
}

/// Groups the \p Options that cost no work by the values that they rearrange.
/// In each group, those that are farthest from any work come first.
static std::vector<SmallVector<unsigned>>
groupFreeOptions(const WorkGraph &Graph, ArrayRef<unsigned> Options) {
  IntEqClasses Classes(Graph.Nodes.size());
  std::vector<unsigned> Distance(Graph.Nodes.size());
  for (unsigned N = 0; N < Graph.Nodes.size(); ++N) {
    if (Graph.Nodes[N].Work)
      continue;
    for (unsigned Operand : Graph.Nodes[N].Operands) {
      if (!Graph.Nodes[Operand].Work && !Distance[Operand])
        continue;
      Classes.join(N, Operand);
      Distance[N] = std::max(Distance[N], Distance[Operand] + 1);
    }
  }
  Classes.compress();

  std::vector<SmallVector<unsigned>> Groups(Classes.getNumClasses());
  for (unsigned N : Options)
    if (Distance[N])
      Groups[Classes[N]].push_back(N);
  for (SmallVector<unsigned> &Group : Groups)
    llvm::sort(Group, [&](unsigned A, unsigned B) {
      return std::pair(Distance[A], A) > std::pair(Distance[B], B);
    });
  return Groups;
}

namespace {

class Search {
public:
  Search(const WorkGraph &Graph, unsigned Budget);
  Tally run();

private:
  /// The work and the dwords that hang on whether one node moves.
  struct Effect {
    uint64_t Work;
    int Dwords;
  };

  void beginPhase() {
    Effort = BaseEffort + EffortPerNode * Graph.Nodes.size();
  }
  bool hasEffort() const { return Effort > 0; }
  bool fits(const Tally &T) const { return T.getDwords() <= Budget; }
  void toggle(Tally &T, unsigned N) { Effort -= T.toggle(N); }
  Effect probe(Tally &T, unsigned N);
  std::optional<uint64_t> rateMove(Tally &T, unsigned N);

  void narrow(Tally &T, ArrayRef<unsigned> Group);
  void dropUseless(Tally &T);
  void shrink(Tally &T, std::optional<unsigned> Kept = std::nullopt);
  void grow(Tally &T, std::optional<unsigned> Banned = std::nullopt);
  void exchange(Tally &Best);
  void ration(Tally &Best);
  void fill(Tally &T);

  const WorkGraph &Graph;
  const unsigned Budget;
  int64_t Effort = 0;
  /// The nodes worth trying, users before their operands.
  std::vector<unsigned> Options;
  /// What moving each node saves at least, whichever options have moved.
  std::vector<uint64_t> SureWork;
};

} // namespace

Search::Search(const WorkGraph &Graph, unsigned Budget)
    : Graph(Graph), Budget(Budget), SureWork(Graph.Nodes.size()) {
  std::vector<std::optional<unsigned>> OnlyUser = findOnlyUsers(Graph);
  for (unsigned N = 0; N < Graph.Nodes.size(); ++N) {
    SureWork[N] += Graph.Nodes[N].Work;
    // Unlike findCandidates, this overlooks shared slots: trying each link of a
    // repeated chain would use up the effort.
    std::optional<unsigned> User = OnlyUser[N];
    unsigned Dwords = Graph.countDwords(N);
    bool UserIsBetter = User && Graph.Nodes[*User].IsMovable &&
                        Graph.countDwords(*User) <= Dwords;
    if (Graph.Nodes[N].IsMovable && Dwords <= Budget && !UserIsBetter)
      Options.push_back(N);
    else if (User)
      SureWork[*User] += SureWork[N];
  }
  std::reverse(Options.begin(), Options.end());
}

Search::Effect Search::probe(Tally &T, unsigned N) {
  uint64_t Work = T.getWork();
  int Dwords = T.getDwords();
  toggle(T, N);
  Effect Change = T.isMoved(N)
                      ? Effect{Work - T.getWork(), int(T.getDwords()) - Dwords}
                      : Effect{T.getWork() - Work, Dwords - int(T.getDwords())};
  toggle(T, N);
  return Change;
}

/// Returns nothing unless moving \p N fits and saves work.
std::optional<uint64_t> Search::rateMove(Tally &T, unsigned N) {
  if (!T.isComputed(N))
    return std::nullopt;
  Effect Change = hasEffort()
                      ? probe(T, N)
                      : Effect{SureWork[N], int(T.countMissingDwords(N))};
  if (!Change.Work || T.getDwords() + Change.Dwords > Budget)
    return std::nullopt;
  return getDensity(Change.Work, Change.Dwords);
}

/// Free nodes may run on either processor. Moves back as many of \p Group as
/// leaves the fewest dwords, given that every option below them has moved.
void Search::narrow(Tally &T, ArrayRef<unsigned> Group) {
  const uint64_t Work = T.getWork();
  unsigned Least = T.getDwords();
  SmallVector<unsigned> SinceLeast;
  for (unsigned N : Group) {
    if (!hasEffort())
      break;
    toggle(T, N);
    if (T.getWork() > Work) {
      toggle(T, N);
    } else if (T.getDwords() < Least) {
      Least = T.getDwords();
      SinceLeast.clear();
    } else {
      SinceLeast.push_back(N);
    }
  }
  for (unsigned N : SinceLeast)
    toggle(T, N);
}

/// Moves back the nodes that are unused, and then those that save nothing.
void Search::dropUseless(Tally &T) {
  Effort -= Options.size();
  for (unsigned N : Options)
    if (T.isMoved(N) && !T.isRead(N))
      toggle(T, N);
  for (unsigned N : Options)
    if (T.isMoved(N) && !Graph.Nodes[N].Work && hasEffort() &&
        !probe(T, N).Work)
      toggle(T, N);
}

/// Moves back the nodes that save least, until the rest fit. Only \p Kept can
/// stop it from getting there.
void Search::shrink(Tally &T, std::optional<unsigned> Kept) {
  for (dropUseless(T); !fits(T); dropUseless(T)) {
    std::vector<std::pair<uint64_t, unsigned>> Ranked;
    for (unsigned N : Options) {
      if (!T.isMoved(N) || N == Kept)
        continue;
      uint64_t Work = hasEffort() ? probe(T, N).Work : SureWork[N];
      Ranked.emplace_back(getDensity(Work, Graph.countDwords(N)), N);
    }
    if (Ranked.empty())
      return;
    // Each step changes the ranks, but ranking after each would be quadratic.
    llvm::sort(Ranked);
    Ranked.resize(Ranked.size() / 8 + 1);
    for (auto [Density, N] : Ranked)
      if (!fits(T))
        toggle(T, N);
  }
}

/// Moves the nodes that save most, while any fits.
void Search::grow(Tally &T, std::optional<unsigned> Banned) {
  for (bool MayRepeat = true; MayRepeat;) {
    // The first round that begins with no effort is the last.
    bool HadEffort = hasEffort();
    std::pair<uint64_t, unsigned> Before = getCost(T);
    std::priority_queue<std::pair<uint64_t, unsigned>> Queue;
    for (unsigned N : Options)
      if (auto Density = N == Banned ? std::nullopt : rateMove(T, N))
        Queue.emplace(*Density, N);
    while (!Queue.empty()) {
      auto [OldDensity, N] = Queue.top();
      Queue.pop();
      std::optional<uint64_t> Density = rateMove(T, N);
      if (!Density)
        continue;
      // With no effort left, an old rating says more than a new estimate.
      if (*Density >= OldDensity || !hasEffort())
        toggle(T, N);
      else
        Queue.emplace(*Density, N);
    }
    dropUseless(T);
    MayRepeat = HadEffort && getCost(T) < Before;
  }
}

/// Reverses one decision at a time, and rebuilds the choice around it.
void Search::exchange(Tally &Best) {
  unsigned SinceImprovement = 0;
  for (size_t I = 0; SinceImprovement++ < Options.size() && hasEffort(); ++I) {
    unsigned N = Options[I % Options.size()];
    Tally Trial = Best;
    Effort -= Graph.Nodes.size();
    toggle(Trial, N);
    shrink(Trial, N);
    if (!fits(Trial))
      continue;
    grow(Trial, N);
    if (isBetter(Trial, Best)) {
      Best = std::move(Trial);
      SinceImprovement = 0;
    }
  }
}

/// Turns \p Best, which is too large, into the best choice that fits.
void Search::ration(Tally &Best) {
  std::vector<unsigned> Candidates = findCandidates(Graph, Budget);
  if (Candidates.size() > MaxExactOptions)
    Candidates = Options;
  if (Candidates.size() <= MaxExactOptions) {
    Best = searchExactly(Graph, Candidates, Budget);
    return;
  }

  shrink(Best);
  beginPhase();
  grow(Best);

  beginPhase();
  Tally Grown(Graph);
  grow(Grown);
  if (isBetter(Grown, Best))
    Best = std::move(Grown);

  beginPhase();
  exchange(Best);
}

/// Moves whatever has work and still fits, and whatever takes no more dwords: a
/// lane of a moved vector is better read than extracted.
void Search::fill(Tally &T) {
  for (bool Changed = true; std::exchange(Changed, false) && hasEffort();) {
    Effort -= Graph.Nodes.size();
    for (unsigned N = Graph.Nodes.size(); N--;) {
      if (!Graph.Nodes[N].IsMovable || !T.isComputed(N))
        continue;
      unsigned Missing = T.countMissingDwords(N);
      if (!Missing || (SureWork[N] && T.getDwords() + Missing <= Budget)) {
        toggle(T, N);
        Changed = true;
      }
    }
  }
}

Tally Search::run() {
  beginPhase();
  Tally Best(Graph);
  for (unsigned N : Options)
    toggle(Best, N);
  for (ArrayRef<unsigned> Group : groupFreeOptions(Graph, Options))
    narrow(Best, Group);

  beginPhase();
  dropUseless(Best);
  if (!fits(Best))
    ration(Best);

  beginPhase();
  fill(Best);
  return Best;
}

Tally derived::selectMoves(const WorkGraph &Graph, unsigned Budget) {
  return Search(Graph, Budget).run();
}
