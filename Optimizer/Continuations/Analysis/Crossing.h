// Crossing.h - Finds the values that are live across each cut.

#pragma once

#include "Optimizer/Continuations/Analysis/Partition.h"
#include "common/IR/Values.h"

namespace IGC::continuations {

struct CrossingValue {
  llvm::Value *Def;
  /// The positions of the pieces at whose entry it is live.
  Ranges Cuts;
  /// The users that some path from the definition reaches through a cut. Those
  /// of one block are adjacent.
  llvm::SmallVector<llvm::Instruction *, 2> Users;
};

struct Crossing {
  /// Each comes after the values that dominate it. Static allocas are left out:
  /// every piece can produce their address.
  std::vector<CrossingValue> Values;
  /// For each piece, the Values that are live at its entry.
  std::vector<IndexSet> LiveInto;
};

Crossing findCrossing(const Partition &Parts);

} // namespace IGC::continuations
