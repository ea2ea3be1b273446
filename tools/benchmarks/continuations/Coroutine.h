// Coroutine.h - Measures the frame that LLVM's coroutine splitter would make.

#pragma once

#include "absl/status/statusor.h"

#include <cstdint>

namespace llvm {
class Function;
} // namespace llvm

namespace IGC {

/// Turns \p F into a coroutine with the same suspend points, and splits it.
/// Returns the bytes of its frame, less the two pointers at the start.
absl::StatusOr<uint64_t> measureCoroutineFrame(llvm::Function &F);

} // namespace IGC
