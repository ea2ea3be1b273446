// Arithmetic.h - The arithmetic that a device lacks, whatever its back end.
//
// Each function returns the rule that an instruction breaks, or "".

#pragma once

#include "Compiler/CISACodeGen/Platform.hpp"

#include "llvm/IR/Instruction.h"

namespace IGC::legality {

/// A device without doubles, or without i64, can still pass them on.
llvm::StringRef checkEmulatedTypes(const llvm::Instruction &I,
                                   const PlatformCapabilities &GPU);

/// For a device that only estimates a reciprocal and a root.
llvm::StringRef checkAccuracy(const llvm::Instruction &I);

} // namespace IGC::legality
