// Split.h - Takes the uniform part out of work that varies between lanes.

#pragma once

#include "Compiler/CISACodeGen/Platform.hpp"
#include "Compiler/DerivedConstants/ProgramBuilder.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/IRBuilder.h"

#include <functional>

namespace IGC::derived {

/// A cheaper form of an instruction, which needs values from the CPU.
struct Split {
  /// The uniforms that those come from, once for each use.
  llvm::SmallVector<llvm::Value *, 2> Uniforms;
  /// Whether the cheaper form uses them too.
  bool KeepsUniforms = false;

  /// The lanes of each value in turn. All have one type.
  Lanes Parts;
  llvm::Type *PartType = nullptr;
  uint64_t Gain = 0;

  /// The values are read before this instruction.
  llvm::Instruction *Where = nullptr;
  /// Writes the cheaper form, and erases what it replaces.
  std::function<void(llvm::IRBuilderBase &, llvm::ArrayRef<llvm::Value *>)>
      Rewrite;
};

struct SplitOptions {
  PlatformCapabilities GPU;
  /// Whether a division is exact unless its own marks allow less.
  bool RoundsCorrectly = true;
  bool IsRelaxed = false;
  bool IsOpenCL = false;
  bool MayFreeze = true;
};

/// What the program computes for an operand, if anything.
struct Uniform {
  Lanes Scalars;
  /// Otherwise it is made of literals, which are a constant folder's job.
  bool HasRoot = false;
  /// Otherwise the GPU has the same bits for free.
  bool HasWork = false;
  /// It is not computed there, and must keep its bits.
  bool IsProtected = false;
};
using UniformFinder = llvm::function_ref<Uniform(llvm::Value *)>;

/// x / u --> x * (1 / u), or its like for a careful division and for integers.
std::optional<Split> splitDivision(llvm::BinaryOperator &I, UniformFinder Find,
                                   ProgramBuilder &B,
                                   const SplitOptions &Options);

/// Whether \p I may be regrouped with others of its kind.
bool isAssociative(const llvm::Instruction &I);

/// (x * u) * v --> x * (u * v), for the whole expression that ends in \p I.
std::optional<Split> regroup(llvm::BinaryOperator &I, UniformFinder Find,
                             ProgramBuilder &B, const SplitOptions &Options);

/// Gives the name and the uses of \p I to \p New, and erases it.
inline void replaceInstruction(llvm::Instruction &I, llvm::Value *New) {
  if (llvm::isa<llvm::Instruction>(New))
    New->takeName(&I);
  I.replaceAllUsesWith(New);
  I.eraseFromParent();
}

} // namespace IGC::derived
