// ClangBuffers.h - Where the members of clang's HLSL cbuffers are.

#pragma once

#include "Compiler/Uniforms.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Module.h"

namespace IGC::target {

/// Lists the globals that stand for members. One has no address if its layout
/// is unknown, or its buffer has no register of its own in space 0. With \p
/// Wanted, it lists only the buffer which has that.
llvm::DenseMap<const llvm::Value *, std::optional<UniformAddress>>
findBufferMembers(const llvm::Module &M, llvm::Value *Wanted = nullptr);

} // namespace IGC::target
