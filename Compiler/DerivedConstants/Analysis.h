// Analysis.h - Finds the instructions of a function that the CPU could run.

#pragma once

#include "Compiler/DerivedConstants/Protection.h"
#include "Compiler/DerivedConstants/Roots.h"
#include "Compiler/DerivedConstants/Split.h"
#include "Compiler/DerivedConstants/Tally.h"
#include "Compiler/Target/FloatModes.h"

#include "llvm/Analysis/LoopInfo.h"

namespace IGC::derived {

struct DerivedValue {
  /// Null for a parameter.
  llvm::Instruction *I;
  Lanes Scalars;
  /// If set, the value is only the uniform part of the instruction.
  std::shared_ptr<const Split> Rest = nullptr;

  std::string describe() const {
    return (Rest ? "the uniform part of " : "") + IGC::describe(*I);
  }
};

/// An instruction that depends only on constants, and still cannot move.
struct Refusal {
  llvm::Instruction *I;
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
  RootScope Uniforms;
  SplitOptions Target;
  target::FloatModes Modes;
  InstructionSet Protected;
  /// These freezes stay on the GPU, and so does whatever depends on them.
  InstructionSet PinnedFreezes = {};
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
