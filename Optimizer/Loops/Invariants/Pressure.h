// Pressure.h - Estimates the dwords that are live in a loop, as code moves.
//
// These are the dwords of a whole thread: a value that its lanes share counts
// once, and any other once for each lane.

#pragma once

#include "Compiler/Target/Registers.h"
#include "Optimizer/Loops/Invariants/LiveRanges.h"

#include <vector>

namespace IGC::licm {

/// What a loop must hold for the code around it. Motion in one loop does not
/// change that for another, so one estimate serves a whole round.
class FunctionPressure {
public:
  FunctionPressure(llvm::Function &F, const BlockOrder &Order,
                   const llvm::LoopInfo &LI,
                   llvm::DenseSet<const llvm::Value *> Shared);

  int64_t getDwordsInEveryLane(const llvm::Value &V) const {
    return IGC::getDwords(V, DL) * target::LanesPerThread;
  }
  /// A value that is new, or was forgotten, is charged to every lane.
  int64_t getDwords(const llvm::Value &V) const;
  /// The most dwords that were live anywhere when the round began.
  int64_t getPeak() const { return Peak; }

  /// The dwords that are live both before and after \p L.
  int64_t getPassing(const llvm::Loop &L) const { return Passing.lookup(&L); }

  enum class Fate { Passes, EndsWithLoop, Unknown };
  /// \p V is defined before \p L, and used in it.
  Fate getFate(const llvm::Value *V, const llvm::Loop &L) const;

  /// To be called when a use of \p V moves from \p L to an exit.
  void noteSunkUse(const llvm::Value &V, const llvm::Loop &L);
  /// To be called when \p V is erased, or gains a use after its last.
  void forget(const llvm::Value *V) {
    Ranges.Values.erase(V);
    Shared.erase(V);
  }

private:
  const llvm::DataLayout &DL;
  LiveRanges Ranges;
  llvm::DenseSet<const llvm::Value *> Shared;
  int64_t Peak;
  llvm::DenseMap<const llvm::Loop *, int64_t> Passing;
};

/// Adds to ranges of slots, and knows the largest sum: a segment tree.
class Profile {
public:
  explicit Profile(unsigned NumSlots);
  void add(Range Slots, int64_t Amount);
  int64_t getPeak() const { return Nodes[1].Peak; }

private:
  struct Node {
    /// What was added to all of its slots at once.
    int64_t Added = 0;
    int64_t Peak = 0;
  };
  void updateAncestors(size_t Index);

  size_t NumLeaves;
  std::vector<Node> Nodes;
};

/// The pressure in one loop. It models moves, and does not edit the IR.
class LoopPressure {
public:
  LoopPressure(const llvm::Loop &L, llvm::ArrayRef<llvm::BasicBlock *> Blocks,
               const llvm::LoopInfo &LI, const FunctionPressure &Around);

  /// The dwords that are live in the whole loop.
  int64_t getThrough() const { return Through; }
  int64_t getPeak() const { return Through + Local.getPeak(); }
  /// The dwords that are live at the end of the preheader.
  int64_t getEntry() const { return Through + HeaderPhis; }

  /// The share of \p V's dwords that is freed when one of its uses leaves.
  double getFreedByUse(const llvm::Value *V) const;

  /// Models a hoist of \p I, after those of its operands; a \p Sign of -1 takes
  /// it back.
  void hoist(llvm::Instruction &I, int Sign = 1);

  /// Models that a value of \p Dwords lives through the loop; or, if that is
  /// negative, no longer does.
  void reserve(int64_t Dwords) { Through += Dwords; }

  /// Models a sink of \p I, if the peak then is at most \p Limit.
  bool trySink(llvm::Instruction &I, int64_t Limit);

private:
  struct Tracked {
    int64_t Dwords = 0;
    /// Its uses by instructions that are still in the loop.
    unsigned Uses = 0;
    bool IsLiveAfter = false;
    /// Where it lives while it is in the loop.
    Range Slots;
  };

  void trackDefinition(llvm::Instruction &I, Range Slots);
  void trackUse(llvm::Use &U);
  int64_t getHeld(const Tracked &T) const {
    return T.Uses || T.IsLiveAfter ? T.Dwords : 0;
  }

  const llvm::Loop &L;
  const FunctionPressure &Around;
  llvm::DenseMap<const llvm::Value *, Tracked> Values;
  unsigned NumSlots = 0;
  Profile Local{0};
  int64_t Through;
  int64_t HeaderPhis = 0;
};

} // namespace IGC::licm
