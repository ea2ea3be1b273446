// GivenFlags.h - The flags that fix arguments, buffers and the launch size.

#pragma once

#include "tools/check/search/Given.h"

namespace llvm {
class Module;
} // namespace llvm

namespace IGC::check {

llvm::Expected<Given> getGivenFromFlags();

/// Checks that \p Fixed fits the functions of \p M, or the one named \p Only.
llvm::Error checkGiven(const Given &Fixed, const llvm::Module &M,
                       llvm::StringRef Only);

} // namespace IGC::check
