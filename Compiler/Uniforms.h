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
  /// The spellings of a uniform that the passes know. A uniform is a scalar or
  /// a vector at a constant offset below 2 GiB, and is neither volatile, atomic
  /// nor i1.
  enum Spelling : unsigned {
    /// Loads from IGC's direct constant buffers but the inline one, and resinfo
    /// of a direct texture or UAV at a constant LOD.
    Buffers = 1,
    /// RuntimeValue.
    PushConstants = 2,
    /// ldraw from a bindless constant buffer. Its handle is a constant below
    /// 2^22, or a 32-bit RuntimeValue plus such a constant.
    Bindless = 4,
    /// Loads of the members of clang's cbuffers. One with register(bN) in space
    /// 0 is constant buffer N.
    HLSL = 8,
    /// What a kernel takes by value, for the module pass. That includes loads
    /// from a readonly nocapture struct that it takes so.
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
  /// `!igc.invariant` says the same of an instruction. The function's branch
  /// conditions stay too. Its callees are not protected.
  std::function<bool(const llvm::Instruction &)> IsProtected;
};

} // namespace IGC
