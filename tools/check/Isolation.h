// Isolation.h - Runs code that may crash or hang in a process of its own.

#pragma once

#include "absl/status/statusor.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <string>

namespace IGC::check {

/// Returns what \p Work returns, or says how it died, in words that follow a
/// subject: "crashed (Segmentation fault)".
absl::StatusOr<std::string> runIsolated(llvm::function_ref<std::string()> Work);

/// Called by that work, ends it after \p Seconds from now. Zero lifts the
/// limit.
void limitTime(unsigned Seconds);

} // namespace IGC::check
