// Editing.h - Where new code may go, and which old code is dead.

#pragma once

#include "llvm/IR/Instructions.h"

namespace IGC {

/// Whether \p I defines a convergence token that must head its block.
bool isLeadingToken(const llvm::Instruction &I);

/// Returns the first instruction of \p Block that code may go before. Unlike
/// getFirstInsertionPt, it passes over a leading token.
llvm::Instruction &getFirstPoint(llvm::BasicBlock &Block);

/// Returns the first such point of \p F at which \p V is known. The result of
/// an invoke exists only on its normal edge, which may get a block for that.
llvm::Instruction &getPointAfter(llvm::Value &V, llvm::Function &F);

/// Replaces all entries of \p Phi, in time linear in their number.
void setIncoming(
    llvm::PHINode &Phi,
    llvm::ArrayRef<std::pair<llvm::Value *, llvm::BasicBlock *>> Entries);

/// Returns those of \p Pure that nothing but others of them keeps alive, cycles
/// included. They must have no side effects.
llvm::SmallVector<llvm::Instruction *>
findDeadAmong(llvm::ArrayRef<llvm::Instruction *> Pure);

/// Returns whether there were any. LLVM's own utility removes one edge at a
/// time, which is quadratic for a phi with thousands of them.
bool deleteUnreachableBlocks(llvm::Function &F);

} // namespace IGC
