// Selection.cpp - Solves a knapsack problem whose items share work and space.
//
// Growing a choice from nothing finds a costly value that many cheap ones use.
// Shrinking one from everything finds values that pay only when moved together.
// The better of the two is then improved by exchanges.

#include "Compiler/DerivedConstants/Selection.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

#include <optional>
#include <queue>

using namespace llvm;
using namespace IGC;
using namespace IGC::derived;

/// Each phase counts the nodes that it touches, and stops at this many.
static constexpr int64_t BaseEffort = 100'000;
static constexpr int64_t EffortPerNode = 32;
static constexpr unsigned MaxExhaustiveOptions = 16;

/// Work for each dword, in fixed point so that no float mode can change it.
static uint64_t getDensity(uint64_t Work, int Dwords) {
  return Dwords > 0 ? Work * 256 / Dwords : UINT64_MAX;
}

static bool isBetter(const Tally &A, const Tally &B) {
  return std::pair(A.getWork(), A.getDwords()) <
         std::pair(B.getWork(), B.getDwords());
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

  void dropUseless(Tally &T);
  void shrink(Tally &T, std::optional<unsigned> Kept = std::nullopt);
  void grow(Tally &T, std::optional<unsigned> Banned = std::nullopt);
  void exchange(Tally &Best);
  void enumerate(Tally &T, ArrayRef<unsigned> Undecided, Tally &Best);
  void ration(Tally &Best);

  const WorkGraph &Graph;
  const unsigned Budget;
  int64_t Effort = 0;
  /// The nodes worth trying, users before their operands.
  std::vector<unsigned> Options;
};

} // namespace

Search::Search(const WorkGraph &Graph, unsigned Budget)
    : Graph(Graph), Budget(Budget) {
  // A node is not worth trying if its only user can move in no more space.
  std::vector<unsigned> Users(Graph.Nodes.size());
  std::vector<bool> UserIsBetter(Graph.Nodes.size());
  for (unsigned N = Graph.Nodes.size(); N--;) {
    const WorkGraph::Node &Node = Graph.Nodes[N];
    if (Node.IsMovable && (Node.Escapes || Users[N] != 1 || !UserIsBetter[N]))
      Options.push_back(N);
    for (unsigned Operand : Node.Operands) {
      ++Users[Operand];
      UserIsBetter[Operand] =
          Node.IsMovable && Graph.countDwords(N) <= Graph.countDwords(Operand);
    }
  }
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
  if (!hasEffort() || !T.isComputed(N))
    return std::nullopt;
  Effect Change = probe(T, N);
  if (!Change.Work || T.getDwords() + Change.Dwords > Budget)
    return std::nullopt;
  return getDensity(Change.Work, Change.Dwords);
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
      uint64_t Work = hasEffort() ? probe(T, N).Work : Graph.Nodes[N].Work;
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
  uint64_t WorkBefore;
  do {
    WorkBefore = T.getWork();
    std::priority_queue<std::pair<uint64_t, unsigned>> Queue;
    for (unsigned N : Options)
      if (auto Density = N == Banned ? std::nullopt : rateMove(T, N))
        Queue.emplace(*Density, N);
    while (!Queue.empty()) {
      auto [OldDensity, N] = Queue.top();
      Queue.pop();
      // With no effort left, the old ratings still beat an empty payload.
      bool IsPlausible = !hasEffort() && T.isComputed(N) &&
                         T.getDwords() + Graph.countDwords(N) <= Budget;
      std::optional<uint64_t> Density = rateMove(T, N);
      if (IsPlausible || Density >= OldDensity)
        toggle(T, N);
      else if (Density)
        Queue.emplace(*Density, N);
    }
    dropUseless(T);
  } while (T.getWork() < WorkBefore);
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

/// Tries every choice. Users are decided first, so the dwords only grow.
void Search::enumerate(Tally &T, ArrayRef<unsigned> Undecided, Tally &Best) {
  if (isBetter(T, Best))
    Best = T;
  while (!Undecided.empty() && hasEffort()) {
    unsigned N = Undecided.front();
    Undecided = Undecided.drop_front();
    if (!T.isComputed(N))
      continue;
    toggle(T, N);
    if (fits(T))
      enumerate(T, Undecided, Best);
    toggle(T, N);
  }
}

/// Turns \p Best, which is too large, into the best choice that fits.
void Search::ration(Tally &Best) {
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
  if (Options.size() <= MaxExhaustiveOptions) {
    beginPhase();
    Tally Nothing(Graph);
    enumerate(Nothing, Options, Best);
  }
}

Tally Search::run() {
  beginPhase();
  Tally Best(Graph);
  for (unsigned N : Options)
    if (Best.isComputed(N))
      toggle(Best, N);
  dropUseless(Best);
  if (!fits(Best))
    ration(Best);

  // A lane of a moved vector is better read than extracted.
  for (unsigned N : Options)
    if (Best.isComputed(N) && Best.isPaidFor(N))
      toggle(Best, N);
  return Best;
}

Tally derived::selectMoves(const WorkGraph &Graph, unsigned Budget) {
  return Search(Graph, Budget).run();
}
