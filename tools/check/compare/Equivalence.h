// Equivalence.h - Runs a function before and after passes, and compares.

#pragma once

#include "tools/check/compare/Quotients.h"
#include "tools/check/compare/Refinement.h"
#include "tools/check/search/Coverage.h"
#include "tools/check/search/Given.h"

#include "llvm/ADT/MapVector.h"

#include <memory>

namespace IGC::check {

struct CheckOptions {
  Environment Machine;
  Tolerance Allowed;
  /// Whether fdiv and frem may be as inexact as legal IR lets them be.
  bool AllowsInexactDivision = false;
  /// Whether sums and products may be grouped otherwise, where flags allow it.
  bool AllowsRegrouping = false;
  /// Whether the module has fast-relaxed-math.
  bool IsRelaxed = false;

  /// Whether the original, too, reads the results of derived constants.
  bool SharesPayload = false;
  /// May adjust the machine for each input.
  std::function<void(const Input &, Environment &)> Prepare;

  uint64_t Seed = 1;
  unsigned NumInputs = 64;
  /// A function with no more argument bits than this is tried on every value.
  unsigned ExhaustiveBits = 8;
  /// The search that follows makes this many runs for each input.
  unsigned ProbesPerInput = 1;
  Given Fixed;

  /// Sees inputs on which the versions agree, and may still object to one.
  std::function<std::optional<std::string>(
      const llvm::Function &Before, const llvm::Function &After,
      llvm::ArrayRef<Input> Inputs, const Environment &)>
      SecondOpinion;
};

struct Verdict {
  enum Kind { Agrees, Differs, NotRun } Result = NotRun;
  /// The call and both results, or why the function was not run. If the
  /// versions agree, it tells of the inputs that were skipped, if any were.
  std::string Detail;
  /// The inputs on which the original is defined, and the versions agree.
  unsigned NumCompared = 0;
  unsigned NumTried = 0;
  Shares Seen = {};
};

/// Two versions of a module, in one context.
class Comparison {
public:
  /// Call this before the passes change \p M.
  explicit Comparison(llvm::Module &M);
  /// Otherwise only the divisions that say so may be inexact.
  Comparison(const llvm::Module &Before, llvm::Module &After,
             bool AllDivisionsAreInexact);
  ~Comparison();

  const llvm::Module &getOriginal() const { return *Original; }

  /// \p Before is a definition in the original.
  Verdict check(const llvm::Function &Before,
                const CheckOptions &Options) const;

private:
  Origins findOrigins() const;

  const llvm::Module &Transformed;
  std::unique_ptr<llvm::Module> Copy;
  const llvm::Module *Original;
  Replacements Divisions;
  /// What each unnamed global or function of the original has become.
  llvm::MapVector<const llvm::GlobalValue *, llvm::WeakTrackingVH> Unnamed;
};

} // namespace IGC::check
