// PieceBuilder.h - Copies each piece's blocks into a function of its own.

#pragma once

#include "Optimizer/Continuations/Frame/Frame.h"
#include "Optimizer/Continuations/Split/Protocol.h"

namespace IGC::continuations {

/// Gives a body to each piece that \p Calls has declared. In \p Draft, spills
/// and fills must carry every crossing value, with its index as the slot.
void buildPieces(llvm::Function &Draft, const Plan &P, const Protocol &Calls);

} // namespace IGC::continuations
