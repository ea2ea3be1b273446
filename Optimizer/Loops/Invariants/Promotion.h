// Promotion.h - Keeps a location in a register while a loop runs.

#pragma once

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"

namespace IGC::licm {

struct Promotion {
  /// A store to the location.
  llvm::StoreInst *Store;
  /// The name of the location outside the loop.
  llvm::Value *Pointer;
  /// All of the loop's writes to the location, and the loads that they feed.
  llvm::SmallVector<llvm::Instruction *> Accesses;
  llvm::Align Alignment;
  llvm::AAMDNodes Tags;
  /// Whether one store in each exit replaces the loop's. If not, they stay, and
  /// only the loads go.
  bool SinksStores = false;
};

/// The pointer must be available in the preheader by now. \p Exits are those
/// of \p L.
void promote(const Promotion &P, llvm::Loop &L,
             llvm::ArrayRef<llvm::BasicBlock *> Exits);

} // namespace IGC::licm
