// Output.h - Writes files so that a failure leaves the old ones.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace IGC {

struct Output {
  /// `-` is standard output.
  std::string Path;
  std::function<void(llvm::raw_ostream &)> Write;
};

/// Replaces no file until all are written. A link is followed, and what is not
/// a plain file, such as a pipe, is written in place.
llvm::Error writeOutputs(llvm::ArrayRef<Output> Outputs);

/// Whether what goes to one of the paths would overwrite or garble the other.
bool isSameOutput(llvm::StringRef A, llvm::StringRef B);

} // namespace IGC
