// Quotients.h - Lets a pass divide inexactly, within the promised bounds.
//
// A tolerance on results cannot do this: a quotient may go on to decide an
// index or a branch. So each division is followed to the value that replaced
// it. If that value is within bounds, the original runs again with it as its
// quotient, and from there on the two must agree exactly. Between two files
// there is nothing to follow, and a quotient is looked for among all the floats
// that the new code computed. An exponential or a logarithm counts as a
// division, and has the same bounds.
//
// Between two files, a division may be inexact only if its flags or !fpmath
// allow it, if the module has !igc.functions, or with --inexact-division.

#pragma once

#include "tools/check/execute/Execution.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/ValueHandle.h"

namespace llvm {
class Module;
} // namespace llvm

namespace IGC::check {

struct Replacements {
  /// What each division of the original module has become, if it is followed.
  std::vector<std::pair<const llvm::Instruction *, llvm::WeakTrackingVH>> Each;
  bool AreFollowed = true;
};

/// \p Copy must still be identical to \p Original.
Replacements trackDivisions(const llvm::Module &Original, llvm::Module &Copy);
/// Lists all divisions, or those that say that they may be inexact.
Replacements listDivisions(const llvm::Module &Original, bool TakesAll);

/// The quotients of one run of the transformed module.
class QuotientLog {
public:
  QuotientLog(const Replacements &Divisions, bool IsRelaxed);

  /// Makes a run of the transformed module fill the log.
  void record(Environment &Env);
  /// Makes such a run note all its floats, in case a division has been copied.
  void recordEveryFloat(Environment &Env);
  /// Makes a run of the original use each logged quotient that is in bounds.
  /// One that has no logged value stays exact, unless \p OpensUnmatched. Then
  /// it is unknown if the new code may have computed it elsewhere, and is
  /// otherwise what folding its expansion would give.
  void replay(Environment &Env, bool OpensUnmatched);
  /// Comes before each further run on such a machine.
  void restart() { Replayed.clear(); }

  bool sawUnmatched() const { return SawUnmatched; }
  /// Describes the first quotient that was out of bounds, if any was.
  const std::string &getComplaint() const { return Complaint; }

private:
  bool isFollowed(const llvm::Value &Division) const;
  void noteFloats(const llvm::Instruction &I, llvm::ArrayRef<const Lanes *> Ops,
                  const Lanes &Result);
  bool isAllowed(const llvm::Instruction &Division, const Lane &X,
                 const Lane &Y, const Lane &Quotient,
                 const FloatModel &Model) const;
  bool mayBeElsewhere(const llvm::Instruction &Division,
                      llvm::function_ref<bool(const Lane &)> Fits);
  Lanes findByValue(const llvm::Instruction &Division, const Lane &X,
                    const Lane &Y, const Lane &Exact, const FloatModel &Model);
  void adopt(const llvm::Instruction &Division,
             llvm::ArrayRef<const Lanes *> Operands, Lanes &Result,
             const FloatModel &Model, bool OpensUnmatched);

  bool IsRelaxed, AreFollowed;
  llvm::DenseMap<const llvm::Value *, const llvm::Value *> ReplacementOf;
  llvm::DenseMap<const llvm::Value *, std::vector<Lanes>> Values;
  llvm::DenseMap<const llvm::Value *, size_t> Replayed;
  llvm::DenseSet<std::pair<llvm::Type *, llvm::APInt>> EveryFloat;
  /// The operands of the divisions that the new code makes.
  llvm::DenseSet<std::pair<llvm::APInt, llvm::APInt>> StillDivided;
  llvm::DenseSet<const llvm::Value *> Copied;
  bool SawUnmatched = false;
  std::string Complaint;
};

} // namespace IGC::check
