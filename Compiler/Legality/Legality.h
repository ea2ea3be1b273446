// Legality.h - Which forms of IR the back end accepts.
//
// This judges the legalizer, and so shares no code with it.

#pragma once

#include "Compiler/BackEnd.h"
#include "Compiler/CISACodeGen/Platform.hpp"

#include "llvm/ADT/StringRef.h"

#include <vector>

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace IGC {

struct IllegalInstruction {
  const llvm::Instruction *Inst;
  /// The rule that it breaks, such as "phi of i1".
  llvm::StringRef Rule;
};

/// Lists the instructions of \p F that docs/legal-ir.md does not allow. With
/// \p RoundsCorrectly, a division or a root must say that it may be inexact.
std::vector<IllegalInstruction>
findIllegalInstructions(const llvm::Function &F, const BackEnd &Back,
                        const PlatformCapabilities &GPU,
                        bool RoundsCorrectly = false);

} // namespace IGC
