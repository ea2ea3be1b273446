// Aggregates.h - Flattens structs and arrays into their leaves.

#pragma once

#include "llvm/ADT/SmallVector.h"

namespace llvm {
class Type;
} // namespace llvm

namespace IGC {

/// A scalar or vector inside a struct or array.
struct Leaf {
  llvm::Type *Ty;
  /// The indices that extractvalue takes to reach it.
  llvm::SmallVector<unsigned, 4> Path;
};

/// Lists the leaves of \p T in memory order. A scalar or vector is its own
/// leaf, with an empty path. \p T must be within the limits of Limits.h.
llvm::SmallVector<Leaf, 4> getLeaves(llvm::Type *T);

} // namespace IGC
