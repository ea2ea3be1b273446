// FrameSpace.h - Gives the allocas in a frame the address space of the frame.

#pragma once

#include "Optimizer/Continuations/Analysis/AllocaLiveness.h"

namespace IGC::continuations {

/// The pointers that come from them follow. That leaves the draft invalid, and
/// \p Allocas stale. Returns whether some user still needs its old type, and so
/// gets a cast.
bool moveToAddressSpace(llvm::ArrayRef<AllocaLife> Allocas, unsigned Space);

/// Whether a pointer in the space of allocas is known to reach nothing else.
bool hasSeparateStack(const llvm::Module &M);

} // namespace IGC::continuations
