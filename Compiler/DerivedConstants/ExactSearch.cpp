// ExactSearch.cpp - Tries every choice among a few values.
//
// One sweep sums the graph up in tables with an entry for each set of options.
// The cost of trying a choice then does not depend on the size of the graph.

#include "Compiler/DerivedConstants/ExactSearch.h"

#include <utility>

using namespace llvm;
using namespace IGC;
using namespace IGC::derived;

/// Bit I stands for option I.
using OptionSet = uint32_t;

/// Stands for the users outside the graph, which the GPU always computes.
static constexpr OptionSet Outside = 1U << MaxExactOptions;

/// Adds to the entry of each set those of its subsets.
static void sumOverSubsets(std::vector<uint64_t> &Table) {
  for (OptionSet Bit = 1; Bit < Table.size(); Bit *= 2)
    for (OptionSet Set = Bit; Set < Table.size(); Set = (Set + 1) | Bit)
      Table[Set] += Table[Set ^ Bit];
}

namespace {

class Summary {
public:
  Summary(const WorkGraph &Graph, ArrayRef<unsigned> Options);

  struct Outcome {
    OptionSet Read = 0;
    uint64_t Work = 0;
    uint64_t Bits = 0;
  };

  /// The work leaves out what the GPU does under every choice.
  Outcome tryMoving(OptionSet Moved) const;

private:
  void sumWork(const WorkGraph &Graph, ArrayRef<unsigned> Options);
  void sumBits(const WorkGraph &Graph, ArrayRef<unsigned> Options);

  const OptionSet All;
  /// For each option, those that use it with no other option in between.
  SmallVector<OptionSet, MaxExactOptions> Users;
  /// The work that goes if the GPU computes no option of a set.
  std::vector<uint64_t> WorkSpared;
  /// The bits that stay empty if it reads no option of a set.
  std::vector<uint64_t> BitsSpared;
};

} // namespace

Summary::Summary(const WorkGraph &Graph, ArrayRef<unsigned> Options)
    : All((1U << Options.size()) - 1), WorkSpared(All + 1),
      BitsSpared(All + 1) {
  sumWork(Graph, Options);
  sumBits(Graph, Options);
}

void Summary::sumWork(const WorkGraph &Graph, ArrayRef<unsigned> Options) {
  std::vector<OptionSet> UsersOfNode(Graph.Nodes.size());
  for (unsigned N = Graph.Nodes.size(); N--;) {
    const WorkGraph::Node &Node = Graph.Nodes[N];
    // The GPU computes the node if it computes any of these.
    OptionSet Causes = UsersOfNode[N] | (Node.Escapes ? Outside : 0);
    if (unsigned Next = Users.size();
        Next < Options.size() && Options[Next] == N)
      Users.push_back(std::exchange(Causes, 1U << Next));
    if (!(Causes & Outside))
      WorkSpared[Causes] += Node.Work;
    for (unsigned Operand : Node.Operands)
      UsersOfNode[Operand] |= Causes;
  }
  sumOverSubsets(WorkSpared);
}

void Summary::sumBits(const WorkGraph &Graph, ArrayRef<unsigned> Options) {
  std::vector<OptionSet> Readers(Graph.SlotBits.size());
  for (unsigned I = 0; I < Options.size(); ++I)
    for (unsigned Slot : Graph.Nodes[Options[I]].Slots)
      Readers[Slot] |= 1U << I;
  for (unsigned Slot = 0; Slot < Readers.size(); ++Slot)
    BitsSpared[Readers[Slot]] += Graph.SlotBits[Slot];
  sumOverSubsets(BitsSpared);
}

Summary::Outcome Summary::tryMoving(OptionSet Moved) const {
  OptionSet Used = 0;
  for (unsigned I = 0; I < Users.size(); ++I)
    if (Users[I] & (Outside | (Used & ~Moved)))
      Used |= 1U << I;
  OptionSet Read = Used & Moved, Computed = Used & ~Moved;
  return {Read, WorkSpared[All] - WorkSpared[All & ~Computed],
          BitsSpared[All] - BitsSpared[All & ~Read]};
}

Tally derived::searchExactly(const WorkGraph &Graph, ArrayRef<unsigned> Options,
                             unsigned Budget) {
  assert(Options.size() <= MaxExactOptions);
  Summary Tables(Graph, Options);
  Summary::Outcome Best = Tables.tryMoving(0);
  for (OptionSet Moved = 1; Moved < 1U << Options.size(); ++Moved) {
    Summary::Outcome Trial = Tables.tryMoving(Moved);
    if (Trial.Bits <= Budget &&
        Graph.rank(Trial.Work, Trial.Bits) < Graph.rank(Best.Work, Best.Bits))
      Best = Trial;
  }

  Tally Choice(Graph);
  for (unsigned I = 0; I < Options.size(); ++I)
    if (Best.Read >> I & 1)
      Choice.toggle(Options[I]);
  return Choice;
}
