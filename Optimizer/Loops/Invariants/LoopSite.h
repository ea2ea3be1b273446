// LoopSite.h - One loop, and what the steps that work on it share.

#pragma once

#include "Compiler/Target/AddressSpaces.h"
#include "Optimizer/Loops/Invariants/Pressure.h"
#include "Optimizer/Loops/Invariants/Remarks.h"

namespace llvm {
class AAResults;
class DominatorTree;
} // namespace llvm

namespace IGC::licm {

struct LoopSite {
  llvm::Loop &L;
  /// Its blocks, those of subloops included, in reverse post-order.
  llvm::ArrayRef<llvm::BasicBlock *> Blocks;
  /// The blocks of the subloops that have llvm.licm.disable.
  const llvm::DenseSet<const llvm::BasicBlock *> &Frozen;
  bool Suspends;
  int64_t Budget;

  const llvm::LoopInfo &LI;
  const llvm::DominatorTree &DT;
  llvm::AAResults &AA;
  const AddressSpaces &Spaces;
  FunctionPressure &Around;
  Remarks &Log;
};

/// Moves to the exits what only the code after the loop uses, and erases what
/// nothing uses. Returns whether anything changed.
bool sinkToExits(const LoopSite &Site);

/// Hoists invariants and promotes memory, as far as the budget allows. Returns
/// whether anything changed.
bool hoistAndPromote(const LoopSite &Site);

} // namespace IGC::licm
