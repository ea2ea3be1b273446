// FloatModes.h - How denormals and rounding are set in a function.

#pragma once

#include "common/MDFrameWork.h"

#include "llvm/IR/Instruction.h"

namespace IGC::target {

class FloatModes {
public:
  FloatModes(const llvm::Function &F, const CompOptions &Options);

  /// Whether \p I keeps denormals that the options would have it flush.
  bool escapesFlushing(const llvm::Instruction &I) const;

  /// Whether \p I depends on a mode other than these: rounding as LLVM defines
  /// it, and denormals that are either kept or flushed with their sign.
  bool needsUnusualMode(const llvm::Instruction &I) const;

private:
  enum class Denormals { Kept, Flushed, Unusual };

  bool optionsFlush(const llvm::Type *T) const;
  Denormals getDenormals(const llvm::Instruction &I, llvm::Type *T) const;

  const llvm::Function &F;
  const CompOptions &Options;
  bool ObeysAttributes;
};

} // namespace IGC::target
