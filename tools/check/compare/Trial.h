// Trial.h - Compares two versions of a function on one input.

#pragma once

#include "tools/check/compare/Equivalence.h"

namespace IGC::check {

class Trial {
public:
  /// \p MaxSteps limits the original alone.
  Trial(const llvm::Function &Before, const llvm::Function &After,
        const Input &In, const Replacements &Divisions,
        const CheckOptions &Options, uint64_t MaxSteps);

  Verdict run();

  /// The machine that the original runs on.
  static Environment getOldMachine(const CheckOptions &Options);

  /// The runs that the verdict is about.
  Run Expected, Actual;
  /// How the run ended that made it skip the input, if one did.
  Ending Skipped = Ending::Returned;

private:
  Verdict skip(const Run &Stopped);
  Environment getNewMachine() const;
  std::optional<std::string> compare(const Run &Old) const;
  bool agreesWithOtherChoice();
  bool dependsOnGrouping();
  const char *findExcuse();

  const llvm::Function &Before, &After;
  const Input &In;
  const CheckOptions &Options;
  Environment Old;
  QuotientLog Quotients;
};

} // namespace IGC::check
