// RandomLoops.h - Writes random programs of loops, memory and aggregate phis.

#pragma once

#include <cstdint>
#include <string>

namespace IGC::check {

/// Returns a module with one function, @f, which ends on every input. Its
/// pointers may alias, and each needs 64 bytes.
std::string writeLoopProgram(uint64_t Seed);

} // namespace IGC::check
