// Selection.cpp - Solves a knapsack problem whose items share work and space.
//
// A few candidates are searched exactly. With more, everything starts as moved,
// and what saves least for its size moves back. That finds the values that pay
// only together, such as the elements of a product of matrices, which a choice
// that grows from nothing does not.

#include "Compiler/DerivedConstants/Selection.h"

#include "Compiler/DerivedConstants/ExactSearch.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <optional>
#include <utility>

using namespace llvm;
using namespace IGC;
using namespace IGC::derived;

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
  std::vector<unsigned> Owners(Graph.SlotBits.size());
  for (const WorkGraph::Node &Node : Graph.Nodes)
    for (unsigned Slot : Node.Slots)
      Owners[Slot] += Node.IsMovable;
  return Owners;
}

/// Whether moving \p User in place of \p N takes no more bits, whatever else
/// has moved. A slot that has another owner may stay filled.
static bool canStandIn(const WorkGraph &Graph, unsigned User, unsigned N,
                       ArrayRef<unsigned> Owners) {
  if (!Graph.Nodes[User].IsMovable)
    return false;
  ArrayRef<unsigned> Slots = Graph.Nodes[N].Slots;
  unsigned Freed = 0, Taken = 0;
  for (unsigned Slot : Slots)
    if (Owners[Slot] == 1)
      Freed += Graph.SlotBits[Slot];
  for (unsigned Slot : Graph.Nodes[User].Slots)
    if (!std::binary_search(Slots.begin(), Slots.end(), Slot))
      Taken += Graph.SlotBits[Slot];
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
    if (Graph.countBits(N) <= Budget &&
        !(OnlyUser[N] && canStandIn(Graph, *OnlyUser[N], N, Owners)))
      Candidates.push_back(N);
    else
      for (unsigned Slot : Graph.Nodes[N].Slots)
        --Owners[Slot];
  }
  std::reverse(Candidates.begin(), Candidates.end());
  return Candidates;
}

static bool isWorthIt(const WorkGraph &Graph, uint64_t Gain, uint64_t Bits) {
  return 32 * Gain >= Graph.LeastGain * Bits;
}

/// The nodes that a search may touch, which keeps it linear.
static int64_t getEffort(const WorkGraph &Graph) {
  return 100'000 + 32 * int64_t(Graph.Nodes.size());
}

static auto getRank(const Tally &T) {
  return T.getGraph().rank(T.getWork(), T.getBits());
}

namespace {

/// What becomes of a moved value that nothing reads, because its users moved.
enum class Unread {
  /// So a user that moves back is charged for all that is below it.
  MovesBack,
  /// So a costly value is read in place of its many cheap users.
  Waits,
};

class Shrinker {
public:
  Shrinker(const Tally &All, ArrayRef<unsigned> Candidates, unsigned Budget,
           Unread Policy)
      : Graph(All.getGraph()), Candidates(Candidates), Budget(Budget),
        Policy(Policy), Choice(All), Effort(getEffort(Graph)) {}

  Tally run();

private:
  struct Rating {
    /// Work for each bit, in fixed point so that no float mode can change it.
    uint64_t Density;
    bool IsWorthIt;
  };

  Rating rate(unsigned N);
  bool fits() const { return Choice.getBits() <= Budget; }
  void toggle(unsigned N) { Effort -= Choice.toggle(N); }
  bool moveSomeBack();

  const WorkGraph &Graph;
  ArrayRef<unsigned> Candidates;
  const unsigned Budget;
  const Unread Policy;
  Tally Choice;
  /// When it runs out, the search goes by estimates.
  int64_t Effort;
};

} // namespace

Shrinker::Rating Shrinker::rate(unsigned N) {
  uint64_t Gain = Graph.Nodes[N].Work;
  int64_t Bits = Graph.countBits(N), Freed = 0;
  if (Effort > 0) {
    uint64_t Work = Choice.getWork();
    Freed = Choice.getBits();
    toggle(N);
    Gain = Choice.getWork() - Work;
    Freed -= Choice.getBits();
    toggle(N);
  }
  // A node with no work stands for those below it, which may be larger.
  uint64_t Charged = Graph.Nodes[N].Work ? Bits : std::max<int64_t>(Freed, 0);
  return {Bits ? Gain * 8192 / Bits : UINT64_MAX,
          Effort <= 0 || isWorthIt(Graph, Gain, Charged)};
}

bool Shrinker::moveSomeBack() {
  Effort -= Candidates.size();
  std::vector<std::pair<uint64_t, unsigned>> Ranked;
  for (unsigned N : Candidates)
    if (Choice.isMoved(N) && !Choice.isRead(N) &&
        (Policy == Unread::MovesBack || Effort <= 0))
      toggle(N);
  bool Changed = false;
  for (unsigned N : Candidates) {
    if (!Choice.isRead(N))
      continue;
    Rating Own = rate(N);
    if (Own.IsWorthIt)
      Ranked.emplace_back(Own.Density, N);
    else
      toggle(N);
    Changed |= !Own.IsWorthIt;
  }
  if (Changed || fits())
    return Changed;
  // Each step changes the ranks, but ranking after each would be quadratic.
  llvm::sort(Ranked);
  Ranked.resize(Ranked.size() / 8 + 1);
  for (auto [Density, N] : Ranked)
    if (!fits())
      toggle(N);
  return true;
}

Tally Shrinker::run() {
  while (moveSomeBack())
    ;
  return Choice;
}

static Tally search(const WorkGraph &Graph, unsigned Budget) {
  std::vector<unsigned> Candidates = findCandidates(Graph, Budget);
  Tally All(Graph);
  for (unsigned N : Candidates)
    All.toggle(N);
  if (All.getBits() <= Budget && all_of(Candidates, [&](unsigned N) {
        return !All.isRead(N) || isWorthIt(Graph, Graph.Nodes[N].Work,
                                           alignTo(Graph.countBits(N), 32));
      }))
    return All;
  if (Candidates.size() <= MaxExactOptions)
    return searchExactly(Graph, Candidates, Budget);
  Tally First = Shrinker(All, Candidates, Budget, Unread::MovesBack).run();
  Tally Second = Shrinker(All, Candidates, Budget, Unread::Waits).run();
  return getRank(Second) < getRank(First) ? Second : First;
}

Tally derived::selectMoves(const WorkGraph &Graph, unsigned Budget) {
  Tally Choice = search(Graph, Budget);
  // Leaves nothing that a second run of the pass would move.
  int64_t Effort = getEffort(Graph);
  for (bool Changed = true; std::exchange(Changed, false) && Effort > 0;) {
    Effort -= Graph.Nodes.size();
    for (unsigned N = Graph.Nodes.size(); N-- && Effort > 0;) {
      if (!Graph.Nodes[N].IsMovable || !Choice.isComputed(N) ||
          Choice.getBits() + Choice.countMissingBits(N) > Budget)
        continue;
      auto Before = getRank(Choice);
      Effort -= Choice.toggle(N);
      if (getRank(Choice) <= Before)
        Changed = true;
      else
        Choice.toggle(N);
    }
  }
  return Choice;
}
