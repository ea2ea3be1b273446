// Legality.h - Which forms of IR the back end accepts.
//
// This judges the legalizer, and so shares no code with it.

#pragma once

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

/// Lists, in order, the instructions of \p F that docs/legal-ir.md forbids.
std::vector<IllegalInstruction>
findIllegalInstructions(const llvm::Function &F, const CPlatform &Platform);

} // namespace IGC
