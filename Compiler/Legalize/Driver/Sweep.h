// Sweep.h - Picks out the few instructions that may need work. It edits
// nothing.

#pragma once

#include "Compiler/Legalize/Options.h"
#include "Compiler/Legalize/TypeInfo.h"

#include "llvm/IR/Instructions.h"

namespace IGC {

/// Whether \p I has a value that may need work whatever the operation is: an
/// odd width, an i1 inside a vector or an aggregate, or a constant expression.
bool hasUnusualValue(const llvm::Instruction &I, TypeInfo &Types,
                     const LegalizeOptions &Options);

/// Each list is in the order of the function.
struct Findings {
  /// Those that have a rule, or an unusual value.
  llvm::SmallVector<llvm::Instruction *, 32> Candidates;
  /// Empty if the target can divide.
  llvm::SmallVector<llvm::Instruction *, 32> Divisions;
  llvm::SmallVector<llvm::ReturnInst *, 2> Returns;
  /// Debug intrinsics do not count.
  unsigned InstructionCount = 0;
  bool HasUnusualValues = false;
};

Findings sweep(llvm::Function &F, TypeInfo &Types,
               const LegalizeOptions &Options);
Findings sweep(llvm::Instruction &I, TypeInfo &Types,
               const LegalizeOptions &Options);

} // namespace IGC
