// Placement.h - Puts a piece's loads beside their uses, and joins neighbours.

#pragma once

#include "Optimizer/Continuations/Split/FrameAccess.h"

namespace IGC::continuations {

/// Moves each of \p Floating, which has operands first, as late as it can go
/// without entering a loop. A load stays above whatever reuses its slot.
void sinkToUses(llvm::Function &Piece, llvm::ArrayRef<llvm::WeakVH> Floating,
                llvm::ArrayRef<SlotAccess> Slots);

/// Makes one access of a vector from those of one block to adjacent scalars,
/// where that takes no more instructions. \p Slots are those of every piece. It
/// also freezes what is stored where poison would spread.
void widenAccesses(llvm::ArrayRef<SlotAccess> Slots);

} // namespace IGC::continuations
