// Operations.h - What an instruction does, and where else it may run.

#pragma once

#include "Compiler/Target/Traits.h"

#include "llvm/IR/Instructions.h"

#include <optional>

namespace IGC::target {

class AddressSpaces;

/// Draws on the table for a GenISA intrinsic, and on the attributes of a call.
TraitSet getTraits(const llvm::Instruction &I);

inline bool hasTrait(const llvm::Instruction &I, TraitSet AnyOf) {
  return getTraits(I) & AnyOf;
}

/// Whether \p V calls a suspend intrinsic or an "igc-suspend" function.
bool isSuspendCall(const llvm::Value &V);

/// Whether \p F is an intrinsic of the target that its module's triple names.
bool isOwnIntrinsic(const llvm::Function &F);

/// Whether the instruction after \p I always runs.
bool alwaysContinues(const llvm::Instruction &I);

/// Returns nothing unless \p I reaches memory only through these pointers.
std::optional<llvm::SmallVector<llvm::Value *, 2>>
getAccessedPointers(const llvm::Instruction &I);

/// Whether \p I may run earlier in its thread, given its operands, the memory
/// that it reads, and that it does not fault.
bool mayHoist(const llvm::Instruction &I);

/// Whether it may also run after a loop, which its neighbours may have left in
/// other iterations.
bool maySink(const llvm::Instruction &I);

/// Whether \p I gives the same result again in any later thread of its
/// invocation. \p AreTexturesFixed says that nothing writes to bound textures.
bool mayRepeat(const llvm::Instruction &I, const AddressSpaces &Spaces,
               bool AreTexturesFixed = false);

} // namespace IGC::target
