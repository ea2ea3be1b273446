// LoopEvolution.h - What scalar evolution proves about a loop's values.

#pragma once

#include "llvm/Transforms/Utils/LoopUtils.h"

namespace IGC {

using llvm::cannotBeMaxInLoop;
using llvm::cannotBeMinInLoop;
using llvm::hasIterationCountInvariantInParent;
using llvm::isKnownNegativeInLoop;
using llvm::isKnownNonNegativeInLoop;

} // namespace IGC
