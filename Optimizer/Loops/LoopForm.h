// LoopForm.h - Gives a loop its canonical form, walks it, or deletes it.

#pragma once

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

namespace IGC {

using llvm::findDefsUsedOutsideOfLoop;
using llvm::formDedicatedExitBlocks;
using llvm::InsertPreheaderForLoop;

/// Routes the uses that are outside each instruction's loop through phis in the
/// loop's exits. Empties \p Worklist.
bool formLCSSAForInstructions(
    llvm::SmallVectorImpl<llvm::Instruction *> &Worklist,
    llvm::DominatorTree &DT, llvm::LoopInfo &LI);

/// Puts \p L in LCSSA form, which its subloops must have. \p SE may be null.
bool formLCSSA(llvm::Loop &L, llvm::DominatorTree &DT, llvm::LoopInfo *LI,
               llvm::ScalarEvolution *SE);

/// Puts \p L and its subloops in LCSSA form. \p SE may be null.
bool formLCSSARecursively(llvm::Loop &L, llvm::DominatorTree &DT,
                          llvm::LoopInfo *LI, llvm::ScalarEvolution *SE);

/// Erases a dead loop that has LCSSA form, a preheader and one dedicated exit.
/// Updates the analyses that are not null.
void deleteDeadLoop(llvm::Loop *L, llvm::DominatorTree *DT,
                    llvm::ScalarEvolution *SE, llvm::LoopInfo *LI);

/// Lists \p N and its descendants that are in \p CurLoop, breadth first.
llvm::SmallVector<llvm::DomTreeNode *, 16>
collectChildrenInLoop(llvm::DomTreeNode *N, const llvm::Loop *CurLoop);

/// Adds what every legacy loop pass requires and preserves, and registers those
/// passes.
void getLoopAnalysisUsage(llvm::AnalysisUsage &AU);

} // namespace IGC
