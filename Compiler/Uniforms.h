// Uniforms.h - What a driver tells the passes that derive constants.

#pragma once

#include "Compiler/DerivedConstants/Runtime/Program.h"

#include <cstdint>
#include <functional>
#include <optional>

namespace llvm {
class Instruction;
class IRBuilderBase;
class Type;
class Value;
} // namespace llvm

namespace IGC {

/// Where the bytes of a uniform are. A vector's lanes follow each other.
struct UniformAddress {
  UniformBlock Block;
  uint32_t Offset = 0;
};

struct DerivedConstantsOptions {
  /// The spellings of a uniform that the passes know.
  enum Spelling : unsigned {
    /// Loads from IGC's direct constant buffers, and resinfo.
    Buffers = 1,
    /// RuntimeValue.
    PushConstants = 2,
    /// ldraw from a bindless constant buffer.
    Bindless = 4,
    /// Loads of the members of clang's cbuffers.
    HLSL = 8,
    /// What a kernel takes by value, for the module pass.
    Arguments = 16,
  };
  unsigned Uniforms = Buffers;

  /// Adds spellings. It is asked first, of each parameter and instruction. A
  /// value that it places must be a copy of those bytes, and is erased once it
  /// is unused.
  std::function<std::optional<UniformAddress>(const llvm::Value &)> Locate;

  /// Replaces RuntimeValue: returns the scalar of type T that starts at a dword
  /// of the payload. T is never i1. It may add instructions, but no blocks.
  std::function<llvm::Value *(llvm::IRBuilderBase &, llvm::Type *T,
                              unsigned Dword)>
      ReadResult;

  /// The size of the payload, or the most parameters that a kernel gains. More
  /// than MaxDerivedDwords are never used.
  unsigned PayloadDwords = MaxDerivedDwords;

  /// What a dword must save the GPU, in 32-bit additions.
  unsigned LeastGain = 1;

  /// Whether a program may read a block. Without it, all may be read.
  std::function<bool(const UniformBlock &)> MayRead;

  /// Whether a result must match that of another shader, bit for bit. All that
  /// it depends on in its function then stays as it is. The metadata
  /// `!igc.invariant` says the same of an instruction.
  std::function<bool(const llvm::Instruction &)> IsProtected;
};

} // namespace IGC
