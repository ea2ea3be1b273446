// PhiSplitter.h - Replaces the phis of structs and arrays by phis of leaves.

#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace IGC {

class CodeGenContext;

/// Returns whether \p F changed. The only change to its control flow is a new
/// block after an invoke. After an error, \p F is as it was.
bool splitAggregatePhis(llvm::Function &F, CodeGenContext &Context);

} // namespace IGC
