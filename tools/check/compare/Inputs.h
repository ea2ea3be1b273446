// Inputs.h - Chooses the arguments that a function is tried on.

#pragma once

#include "tools/check/execute/Execution.h"

namespace IGC::check {

/// Mixes edge cases, small values and random bits. Each pointer gets a buffer
/// of \p BufferBytes; now and then it is null, or shares another's buffer.
Input makeInput(const llvm::Function &F, uint64_t Seed, unsigned Index,
                size_t BufferBytes);

/// Gives the arguments that are not pointers their values in turn, and is
/// otherwise like makeInput. Each round meets a value with another flavor.
Input makeExhaustiveInput(const llvm::Function &F, uint64_t Seed,
                          unsigned Index, size_t BufferBytes);

/// The bits of all the arguments that are not pointers.
uint64_t countArgumentBits(const llvm::Function &F);

/// Prints `@f(0x1, 0x2)`.
std::string describeCall(const llvm::Function &F, const Input &In);

} // namespace IGC::check
