// DerivedConstants.h - Moves arithmetic on uniforms out of functions.

#pragma once

namespace llvm {
class DominatorTree;
class Function;
class Module;
} // namespace llvm

namespace IGC {

class PassEnvironment;

/// Adds the arithmetic to the program in the context, and has \p F read its
/// results. Returns whether \p F changed; its control flow never does.
bool moveDerivedConstants(llvm::Function &F, const PassEnvironment &Environment,
                          const llvm::DominatorTree &DT);

/// The same for any kind of shader. It may replace kernels by longer ones.
bool moveDerivedConstants(llvm::Module &M, const PassEnvironment &Environment);

} // namespace IGC
