// Refinement.h - Decides whether one run may stand in for another.

#pragma once

#include "tools/check/execute/Execution.h"

#include <optional>

namespace IGC::check {

struct Tolerance {
  /// For floats that are returned, stored or passed out of the module.
  double Ulps = 0;
  /// Whether the new code may read bytes that the old code did not.
  bool AllowsNewReads = true;
};

/// Whether \p After is one of the values that \p Before, a \p T, stands for.
bool refines(const Lane &Before, const Lane &After, llvm::Type *T,
             double Ulps = 0);

/// Describes the first way in which \p After does what \p Before, a run that
/// returned, does not allow: in result, trace, memory or accesses.
std::optional<std::string> findDifference(const Run &Before, const Run &After,
                                          const llvm::Function &F,
                                          const Tolerance &Allowed);

/// Whether two runs that returned differ in their results or final memory.
bool endsDifferently(const Run &First, const Run &Second,
                     const llvm::Function &F);

/// Whether \p Done returned or stored something, but nothing that is defined.
bool hasOnlyUndefinedOutputs(const Run &Done);

/// Whether \p F does something other than \p Done when its allocas move.
bool dependsOnStack(const llvm::Function &F, const Input &In,
                    Environment Machine, const Run &Done);

} // namespace IGC::check
