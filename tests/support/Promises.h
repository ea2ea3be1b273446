// Promises.h - Lets LLVM's optimizer rely on what a module claims.

#pragma once

#include "tools/check/compare/Equivalence.h"

namespace IGC {

/// The interpreter ignores most metadata, and -O2 does not. Returns how a copy
/// of \p Output behaves differently once it is optimized. A function that does
/// so in \p Input too is passed over, since the passes are not to blame.
std::optional<std::string> findFalsePromise(const llvm::Module &Input,
                                            const llvm::Module &Output,
                                            check::CheckOptions Options);

} // namespace IGC
