// Planner.h - Chooses the moves that a loop's registers can afford.

#pragma once

#include "Optimizer/Loops/Invariants/Candidates.h"

namespace IGC::licm {

/// Returns the indices of the chosen moves, each after those that it needs.
llvm::SmallVector<unsigned> planMoves(llvm::ArrayRef<Move> Moves,
                                      const LoopSite &Site);

} // namespace IGC::licm
