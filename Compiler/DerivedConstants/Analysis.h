// Analysis.h - Finds the instructions of a function that the CPU could run.

#pragma once

#include "Compiler/DerivedConstants/ProgramBuilder.h"
#include "Compiler/DerivedConstants/Tally.h"
#include "Compiler/Target/Cost.h"
#include "Compiler/Target/FloatModes.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Analysis/LoopInfo.h"

namespace IGC::derived {

struct DerivedValue {
  llvm::Instruction *I;
  Lanes Scalars;
};

/// An instruction that depends only on constants, and still cannot move.
struct Refusal {
  const llvm::Instruction *I;
  const char *Reason;
};

struct Analysis {
  /// Has an operation for each scalar of each value.
  ProgramBuilder Builder;
  /// Operands come before their users.
  std::vector<DerivedValue> Values;
  /// Node N stands for value N, and each slot for one scalar.
  WorkGraph Graph;
  std::vector<Refusal> Refusals;
};

struct AnalysisOptions {
  unsigned InlineSlot;
  PlatformCapabilities GPU;
  target::FloatModes Modes;
  /// These freezes stay on the GPU, and so does whatever depends on them.
  llvm::SmallPtrSet<const llvm::Instruction *, 4> PinnedFreezes = {};
  bool PinsEveryFreeze = false;
};

/// Changes no IR. \p Program is what earlier functions and runs have moved,
/// and must outlive the result.
Analysis analyze(llvm::Function &F, const llvm::LoopInfo &Loops,
                 const IndexedProgram &Program, const AnalysisOptions &Options);

/// Returns the freezes of possible poison that \p Choice has both processors
/// run. They could pick different values, where all users must agree on one.
llvm::SmallVector<const llvm::Instruction *>
findDuplicatedFreezes(const Analysis &A, const Tally &Choice);

} // namespace IGC::derived
