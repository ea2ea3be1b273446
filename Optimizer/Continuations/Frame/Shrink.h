// Shrink.h - Moves computations across cuts, so that fewer bits cross them.

#pragma once

#include "Optimizer/Continuations/Frame/RematPlan.h"

namespace IGC::continuations {

/// Takes the small parts of a value before the cut if only they are used behind
/// it, and repeats behind a cut what is cheaper to compute than to keep. \p
/// Live must hold only storable values, and is kept up to date.
void shrinkCrossing(const Partition &Parts, Crossing &Live,
                    const RematRules &Rules);

} // namespace IGC::continuations
