// RandomLoops.h - Writes random programs of loops, memory and aggregate phis.

#pragma once

#include <cstdint>
#include <string>

namespace llvm {
class Module;
} // namespace llvm

namespace IGC::check {

/// Adds @f, which ends on every input. Its pointers may alias, and each needs
/// 64 bytes.
void addLoopFunction(llvm::Module &M, uint64_t Seed);

/// Returns the text of a module that has only that function.
std::string writeLoopProgram(uint64_t Seed);

} // namespace IGC::check
