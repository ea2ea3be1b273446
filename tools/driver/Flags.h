// Flags.h - How every tool reads its command line.

#pragma once

#include "llvm/ADT/Twine.h"

namespace IGC {

/// Exits on a flag that is bad or unknown. From here on, relative paths mean
/// the caller's directory, even under `bazel run`.
void parseFlags(int Argc, char **Argv, const char *Overview);

/// Prints `tool: error: Message`, and returns the exit status for it.
int reportFailure(const llvm::Twine &Message);

} // namespace IGC
