// Selection.h - Chooses the values whose move saves the most work.

#pragma once

#include "Compiler/DerivedConstants/Tally.h"

namespace IGC::derived {

/// The choice takes at most \p Budget dwords. It saves the most if everything
/// fits, or if at most 16 nodes are worth trying. Otherwise it is the best that
/// a search of linear length finds.
Tally selectMoves(const WorkGraph &Graph, unsigned Budget);

} // namespace IGC::derived
