// CostModel.h - Estimates the work that an instruction costs the GPU.

#pragma once

#include <cstdint>

namespace llvm {
class Instruction;
} // namespace llvm

namespace IGC::derived {

/// The unit is one 32-bit addition outside any loop. Reading a constant buffer
/// is free, like reading a moved value: both arrive in registers.
uint64_t estimateWork(const llvm::Instruction &I, unsigned LoopDepth);

} // namespace IGC::derived
