// Selection.h - Chooses the values whose move saves the most work.

#pragma once

#include "Compiler/DerivedConstants/Tally.h"

namespace IGC::derived {

/// The choice takes at most \p Budget dwords, and leaves no work that would
/// still fit. It saves the most if everything fits or the graph is small.
/// Otherwise it is the best that a search of linear length finds.
Tally selectMoves(const WorkGraph &Graph, unsigned Budget);

} // namespace IGC::derived
