// ContextFlags.h - The flags that describe the platform and the shader.
//
// Linking this registers them, so only the tools and the plugin do.

#pragma once

#include "Compiler/ContextProvider.h"

namespace llvm::cl {
class OptionCategory;
} // namespace llvm::cl

namespace IGC {

/// The groups of `--help`. Their names tell them from a host's own.
llvm::cl::OptionCategory &getTargetFlags();
llvm::cl::OptionCategory &getPassFlags();

/// Returns \p Wanted, with `igc-` before it if the host has such a flag, as
/// Intel's library has -preserve-nan. LLVM aborts on two flags of one name.
llvm::StringRef nameFlag(const llvm::Twine &Wanted);

ContextSettings getSettingsFromFlags();

} // namespace IGC
