// ContextFlags.h - The flags that describe the platform and the shader.
//
// Linking this registers them, so only the tools and the plugin do.

#pragma once

#include "Compiler/ContextProvider.h"

namespace llvm::cl {
class OptionCategory;
} // namespace llvm::cl

namespace IGC {

/// The category that `--help` shows.
llvm::cl::OptionCategory &getFlagCategory();

ContextSettings getSettingsFromFlags();

} // namespace IGC
