// Joins.h - Chooses the shared code that becomes a piece instead of being
// copied.

#pragma once

#include "Compiler/Target/Uniformity.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <vector>

namespace IGC::continuations {

struct JoinPoint {
  llvm::BasicBlock *Head;
  /// The block at the start of each edge that enters the join from outside.
  llvm::SmallVector<llvm::BasicBlock *, 2> Sources;
};

/// Returns the joins that keep the copies from more than doubling the function.
/// \p Entries are those of its other pieces, the start's first.
std::vector<JoinPoint> chooseJoins(llvm::ArrayRef<llvm::BasicBlock *> Entries,
                                   const target::Uniformity &Lanes);

} // namespace IGC::continuations
