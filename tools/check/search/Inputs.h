// Inputs.h - Draws the inputs that a function can be called with.

#pragma once

#include "tools/check/execute/Execution.h"
#include "tools/check/search/Given.h"

namespace IGC::check {

/// Returns \p F and all the definitions that it can call.
std::vector<const llvm::Function *> findCallees(const llvm::Function &F);

class InputSpace {
public:
  /// The given arguments must fit \p F. \p Twin is another version of it, which
  /// runs on the same inputs.
  InputSpace(const llvm::Function &F, const Given &Fixed,
             const llvm::Function *Twin = nullptr);

  /// Mixes edge cases, small values and random bits. Each pointer gets a
  /// buffer; now and then it is null, or shares another's. A kernel gets
  /// ordinary values, because others mostly make its loops endless.
  Input draw(uint64_t Seed, unsigned Index) const;
  /// Gives the arguments that are not pointers their values in turn, and is
  /// otherwise like draw. Each round meets a value with another flavor.
  Input enumerate(uint64_t Seed, unsigned Index) const;
  /// The bits of all the arguments that are not pointers.
  uint64_t countArgumentBits() const;

  /// Whether neither the user nor the runtime decides \p Parameter.
  bool isFree(const llvm::Argument &Parameter) const;
  const Given &getGiven() const { return Fixed; }
  /// Undoes any change to \p In that the user or the kernel rules out.
  void restrict(Input &In) const;

  const llvm::Function &F;

private:
  void drawLaunch(Input &In, unsigned Index) const;

  const Given &Fixed;
  std::vector<ImplicitLane> Implicit;
  std::optional<Dimensions> LocalSize;
  bool Gathers = false, Suspends = false;
};

/// Prints `@f(0x1, 0x2)`, and what else sets \p In apart.
std::string describeCall(const llvm::Function &F, const Input &In);

} // namespace IGC::check
