// Tally.cpp - Counts references, so that shared work and slots count once.

#include "Compiler/DerivedConstants/Tally.h"

using namespace llvm;
using namespace IGC::derived;

/// Returns whether \p Count has left zero or come to it.
static bool crossesZero(unsigned &Count, int Change) {
  Count += Change;
  return Count == (Change > 0 ? 1 : 0);
}

unsigned WorkGraph::countBits(unsigned N) const {
  unsigned Bits = 0;
  for (unsigned Slot : Nodes[N].Slots)
    Bits += SlotBits[Slot];
  return Bits;
}

Tally::Tally(const WorkGraph &Graph)
    : Graph(&Graph), Moved(Graph.Nodes.size()), Uses(Graph.Nodes.size()),
      SlotReaders(Graph.SlotBits.size()) {
  for (unsigned N = 0; N < Graph.Nodes.size(); ++N)
    if (Graph.Nodes[N].Escapes && crossesZero(Uses[N], +1))
      countComputation(N, +1);
}

unsigned Tally::countMissingBits(unsigned N) const {
  unsigned Missing = 0;
  for (unsigned Slot : Graph->Nodes[N].Slots)
    if (!SlotReaders[Slot])
      Missing += Graph->SlotBits[Slot];
  return Missing;
}

void Tally::countReaders(unsigned N, int Change) {
  for (unsigned Slot : Graph->Nodes[N].Slots)
    if (crossesZero(SlotReaders[Slot], Change))
      Bits += Change * Graph->SlotBits[Slot];
}

unsigned Tally::countComputation(unsigned N, int Change) {
  unsigned Touched = 0;
  for (SmallVector<unsigned> Pending = {N}; !Pending.empty(); ++Touched) {
    const WorkGraph::Node &Node = Graph->Nodes[Pending.pop_back_val()];
    Work += Change * Node.Work;
    for (unsigned Operand : Node.Operands) {
      if (!crossesZero(Uses[Operand], Change))
        continue;
      if (Moved[Operand])
        countReaders(Operand, Change);
      else
        Pending.push_back(Operand);
    }
  }
  return Touched;
}

unsigned Tally::toggle(unsigned N) {
  Moved[N] = !Moved[N];
  if (!Uses[N])
    return 1;
  int Change = Moved[N] ? +1 : -1;
  countReaders(N, Change);
  return countComputation(N, -Change);
}
