// Selection.h - Chooses the values whose move saves the most work.

#pragma once

#include "Compiler/DerivedConstants/Tally.h"

namespace IGC::derived {

/// The choice takes at most \p Budget bits. It ranks best if at most 16 nodes
/// are worth trying, and otherwise comes from a search of linear length.
Tally selectMoves(const WorkGraph &Graph, unsigned Budget);

} // namespace IGC::derived
