// Checker.h - Transforms a module out of harm's way, and judges the result.

#pragma once

#include "Compiler/ContextProvider.h"
#include "tools/check/compare/Equivalence.h"

namespace IGC::check {

using Passes = std::function<void(llvm::Module &, CodeGenContext &)>;

struct Plan {
  ContextSettings Settings;
  CheckOptions Options;

  Passes Apply;
  /// Whether the output of Apply must be legal.
  bool Legalizes = false;
  /// Runs after legality has been checked. It may be null.
  Passes ApplyLast;

  /// Whether both versions also run natively, where the host can compile them.
  bool UsesOrc = true;
  /// For the passes, and for each native run.
  unsigned Seconds = 60;
  /// Checks this function alone, unless it is empty.
  std::string Only;
  /// Whether standard error names the function that is being checked.
  bool ShowsProgress = false;
};

struct Tally {
  unsigned Passed = 0;
  unsigned Failed = 0;
  unsigned NotRun = 0;
  /// Those of the passed functions that ORC confirmed.
  unsigned Native = 0;
  /// The inputs of the passed functions.
  uint64_t InputsCompared = 0;
  uint64_t InputsTried = 0;
  /// Of the functions that did not fail.
  Shares Seen;

  Tally &operator+=(const Tally &Other);
};

llvm::raw_ostream &operator<<(llvm::raw_ostream &OS, const Tally &Counts);

struct Findings {
  Tally Counts;
  /// Names each function that failed or was not run, and says why.
  std::string Log;
  /// Says what was left unchecked, such as the inputs that were skipped.
  std::string Notes;
};

/// Works in a child process, so \p M stays as it is. A crash, a hang, an error
/// and invalid or illegal output each count as one failure.
Findings checkModule(llvm::Module &M, const Plan &Steps);

/// Compares two modules of one context, and runs no passes. If the plan allows
/// inexact division, that holds for each division of \p Before.
Findings compareModules(llvm::Module &Before, llvm::Module &After,
                        const Plan &Steps);

} // namespace IGC::check
