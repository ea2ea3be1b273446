// Analysis.h - Finds the instructions of a function that the CPU could run.

#pragma once

#include "Compiler/DerivedConstants/ProgramBuilder.h"
#include "Compiler/DerivedConstants/Tally.h"

namespace llvm {
class Function;
class Instruction;
class LoopInfo;
} // namespace llvm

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
  /// Node N stands for value N, and slot S for the builder's operation S.
  WorkGraph Graph;
  std::vector<Refusal> Refusals;
};

struct AnalysisOptions {
  unsigned InlineSlot;
  bool MovesFreezes = true;
};

/// Changes no IR. \p Program is what earlier functions and runs have moved.
Analysis analyze(llvm::Function &F, const llvm::LoopInfo &Loops,
                 const Listing &Program, AnalysisOptions Options);

/// Whether \p Choice has both processors run a freeze of a computed value. They
/// could pick different values for one poison, which all users must agree on.
bool duplicatesFreeze(const Analysis &A, const Tally &Choice);

} // namespace IGC::derived
