// UnreachableBlocks.h - Deletes the blocks that no path from the entry reaches.

#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace IGC {

/// Returns whether there were any. LLVM's own utility removes one edge at a
/// time, which is quadratic for a phi with thousands of them.
bool deleteUnreachableBlocks(llvm::Function &F);

} // namespace IGC
