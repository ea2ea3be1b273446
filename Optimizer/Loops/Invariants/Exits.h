// Exits.h - Gives many loops exits of their own at once.

#pragma once

#include "llvm/Analysis/LoopInfo.h"

namespace IGC::licm {

/// Splits each exit that one of \p Loops shares with other code. Each loop must
/// come before its parent. Updates no analysis, and returns whether it split.
bool separateExits(llvm::ArrayRef<llvm::Loop *> Loops);

} // namespace IGC::licm
