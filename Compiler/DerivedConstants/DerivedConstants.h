// DerivedConstants.h - Moves constant-buffer arithmetic out of a function.

#pragma once

namespace llvm {
class DominatorTree;
class Function;
} // namespace llvm

namespace IGC {

class CodeGenContext;

/// Adds the arithmetic to the program in \p Context, and has \p F read its
/// results. Returns whether \p F changed; its control flow never does.
bool moveDerivedConstants(llvm::Function &F, CodeGenContext &Context,
                          const llvm::DominatorTree &DT);

} // namespace IGC
