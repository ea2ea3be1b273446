// Cost.h - What an instruction costs the GPU, in 32-bit additions.

#pragma once

#include "Compiler/CISACodeGen/Platform.hpp"
#include "Compiler/Target/Traits.h"

#include "llvm/IR/Instruction.h"

namespace IGC::target {

/// How often a loop is taken to run.
constexpr unsigned TripsPerLoop = 8;

Unit getUnit(const llvm::Instruction &I);

/// A rough figure, which has only to rank instructions against each other.
uint64_t getCost(const llvm::Instruction &I, const PlatformCapabilities &GPU);

} // namespace IGC::target
