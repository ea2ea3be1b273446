// Legalize.h - The three legalizing transforms, as plain functions of the IR.

#pragma once

#include "Compiler/Legalize/Options.h"

#include <string>

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace IGC {

struct LegalizeResult {
  bool Changed = false;
  /// The instructions of the legalized function, less the debug intrinsics.
  unsigned InstructionCount = 0;
  /// If set, the function is as it was, and Reason says what stood in the way.
  const llvm::Instruction *Refused = nullptr;
  std::string Reason;
};

/// Makes \p F legal, as docs/legal-ir.md defines it.
LegalizeResult legalize(llvm::Function &F, const LegalizeOptions &Options);

/// Rewrites \p I, and what it becomes. It leaves odd widths, which are lowered
/// for a whole function or not at all.
LegalizeResult legalize(llvm::Instruction &I, const LegalizeOptions &Options);

/// Expands the divisions of \p F, whether or not the target can divide.
LegalizeResult emulateDivisions(llvm::Function &F,
                                const LegalizeOptions &Options);

} // namespace IGC
