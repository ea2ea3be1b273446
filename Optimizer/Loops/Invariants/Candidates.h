// Candidates.h - The moves that keep a loop's meaning, and the choice of them.

#pragma once

#include "Optimizer/Loops/Invariants/LoopSite.h"
#include "Optimizer/Loops/Invariants/Promotion.h"

#include <optional>

namespace IGC::licm {

/// A hoist, or a promotion.
struct Move {
  /// What is hoisted, or the promotion's store.
  llvm::Instruction *I;
  std::optional<Promotion> Promotes;
  /// The hoists that must come first, as indices of earlier moves.
  llvm::SmallVector<unsigned, 2> Needs;
  /// The work that it saves in each iteration.
  double Saves = 0;
  /// Whether it would then run in cases where it did not.
  bool IsSpeculative = false;
};

struct Candidates {
  std::vector<Move> Moves;
  llvm::SmallVector<llvm::BasicBlock *> Exits;
  bool DeclaresScopes = false;
};

Candidates findCandidates(const LoopSite &Site);

/// Returns the indices of the chosen moves, each after those that it needs.
llvm::SmallVector<unsigned> planMoves(llvm::ArrayRef<Move> Moves,
                                      const LoopSite &Site);

} // namespace IGC::licm
