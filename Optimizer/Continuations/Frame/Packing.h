// Packing.h - Places objects in memory, overlapping those that never coexist.

#pragma once

#include "Optimizer/Continuations/Analysis/Ranges.h"

namespace IGC::continuations {

/// Sizes, alignments and offsets are in bits.
struct PackedObject {
  uint64_t Size;
  uint64_t Alignment;
  /// The times at which it claims its memory, and the times at which no other
  /// object may claim it. The relation must be symmetric.
  Ranges Claims;
  Ranges Excludes;
  /// Receives the result.
  uint64_t *Offset;
};

/// Returns the size of the whole. LLVM's OptimizedStructLayout avoids padding
/// too, but knows nothing of lifetimes.
uint64_t pack(llvm::ArrayRef<PackedObject> Objects);

} // namespace IGC::continuations
