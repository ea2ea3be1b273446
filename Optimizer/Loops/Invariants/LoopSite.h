// LoopSite.h - One loop, and what the steps that work on it share.

#pragma once

#include "Compiler/Target/AddressSpaces.h"
#include "Compiler/Target/Cost.h"
#include "Compiler/Target/Operations.h"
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
  target::Room Budget;
  const PlatformCapabilities &GPU;

  const llvm::LoopInfo &LI;
  const llvm::DominatorTree &DT;
  llvm::AAResults &AA;
  const target::AddressSpaces &Spaces;
  FunctionPressure &Around;
  Remarks &Log;

  /// After a suspend point, the shader may be in another thread and lane.
  bool isBoundToThread(const llvm::Instruction &I) const {
    return Suspends && target::hasTrait(I, target::OnThread);
  }
};

/// Moves to the exits what only the code after the loop uses, and erases what
/// nothing uses. Returns whether anything changed.
bool sinkToExits(const LoopSite &Site);

/// Hoists invariants and promotes memory, as far as the budget allows. Returns
/// whether anything changed.
bool hoistAndPromote(const LoopSite &Site);

/// Returns instructions that the first iteration of \p L is sure to reach.
/// \p Blocks are those of \p L, in reverse post-order.
llvm::DenseSet<const llvm::Instruction *>
findCertainInstructions(const llvm::Loop &L,
                        llvm::ArrayRef<llvm::BasicBlock *> Blocks,
                        const llvm::LoopInfo &LI);

} // namespace IGC::licm
