// FirstIteration.h - Finds the code that runs whenever a loop is entered.

#pragma once

#include "llvm/ADT/DenseSet.h"
#include "llvm/Analysis/LoopInfo.h"

namespace IGC::licm {

/// Returns instructions that the first iteration of \p L is sure to reach.
/// \p Blocks are those of \p L, in reverse post-order.
llvm::DenseSet<const llvm::Instruction *>
findCertainInstructions(const llvm::Loop &L,
                        llvm::ArrayRef<llvm::BasicBlock *> Blocks,
                        const llvm::LoopInfo &LI);

} // namespace IGC::licm
