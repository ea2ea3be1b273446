// Tally.h - What a choice of moved values costs, kept up as the choice changes.

#pragma once

#include "llvm/ADT/SmallVector.h"

#include <array>
#include <cstdint>
#include <vector>

namespace IGC::derived {

/// The instructions that depend only on constants, as a graph.
struct WorkGraph {
  struct Node {
    uint64_t Work = 0;
    /// Earlier nodes, once for each use.
    llvm::SmallVector<unsigned, 3> Operands;
    /// The slots that moving it fills, ascending. Nodes may share a slot.
    llvm::SmallVector<unsigned, 4> Slots;
    /// Whether something outside the graph uses it.
    bool Escapes = false;
    bool IsMovable = false;
  };

  std::vector<Node> Nodes;
  /// A boolean takes one bit, and anything else whole dwords.
  std::vector<uint8_t> SlotBits;
  /// The work that a dword must save.
  unsigned LeastGain = 1;

  /// The bits that moving only \p N takes.
  unsigned countBits(unsigned N) const;

  /// Of two choices, the better has the lower rank.
  std::array<uint64_t, 3> rank(uint64_t Work, uint64_t Bits) const {
    return {Work + LeastGain * ((Bits + 31) / 32), Work, Bits};
  }
};

/// A node is used if it escapes, or if a node that the GPU computes has it as
/// an operand. A used node is either computed or, if it is moved, read from its
/// slots. An unused one costs nothing.
class Tally {
public:
  /// Starts with nothing moved.
  explicit Tally(const WorkGraph &Graph);

  /// Moves \p N, or moves it back. Returns the number of nodes that it touched.
  unsigned toggle(unsigned N);

  const WorkGraph &getGraph() const { return *Graph; }
  bool isMoved(unsigned N) const { return Moved[N]; }
  bool isComputed(unsigned N) const { return Uses[N] && !Moved[N]; }
  bool isRead(unsigned N) const { return Uses[N] && Moved[N]; }

  /// The bits of the slots of \p N that no node fills yet.
  unsigned countMissingBits(unsigned N) const;

  /// The work that is left on the GPU.
  uint64_t getWork() const { return Work; }
  unsigned getBits() const { return Bits; }

private:
  void countReaders(unsigned N, int Change);
  unsigned countComputation(unsigned N, int Change);

  const WorkGraph *Graph;
  std::vector<uint8_t> Moved;
  std::vector<unsigned> Uses;
  std::vector<unsigned> SlotReaders;
  uint64_t Work = 0;
  unsigned Bits = 0;
};

} // namespace IGC::derived
