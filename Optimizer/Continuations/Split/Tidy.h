// Tidy.h - Removes from a piece the scaffolding that splitting put up.

#pragma once

#include "llvm/ADT/SmallPtrSet.h"

namespace llvm {
class BasicBlock;
class Function;
} // namespace llvm

namespace IGC::continuations {

/// Removes dead code, phis of one input and those of \p EdgeBlocks that are
/// empty, and merges straight runs of blocks.
void tidy(llvm::Function &Piece,
          const llvm::SmallPtrSetImpl<llvm::BasicBlock *> &EdgeBlocks);

} // namespace IGC::continuations
