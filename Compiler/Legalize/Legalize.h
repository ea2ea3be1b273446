// Legalize.h - The three legalizing transforms, as plain functions of the IR.

#pragma once

#include "Compiler/Legalize/Options.h"

#include <string>
#include <vector>

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace IGC {

/// An instruction that cannot be lowered, and why.
struct Obstruction {
  const llvm::Instruction *Inst;
  std::string Reason;
};

struct LegalizeResult {
  bool Changed = false;
  /// The instructions of the legalized function, less the debug intrinsics.
  unsigned InstructionCount = 0;
  /// If set, the function is as it was, and Reason says what stood in the way.
  const llvm::Instruction *Refused = nullptr;
  std::string Reason;
  /// What is still illegal in a function that was not refused.
  std::vector<Obstruction> Left = {};
};

/// Makes \p F legal, as docs/legal-ir.md defines it. Accesses keep their
/// layout, alignment, volatility and atomicity, and operations the fast-math
/// flags that still apply. The debug variable of a value that is split loses
/// its location. If \p F has constant expressions, or values to take apart, its
/// unreachable blocks are deleted.
///
/// It leaves no dead code of its own, with three exceptions: a cycle of i1 phis
/// that fed only an llvm.assume, the temporary of an unused volatile load of an
/// aggregate, and the loops for unused lanes of a vector frem or division.
LegalizeResult legalize(llvm::Function &F, const LegalizeOptions &Options);

/// Returns what legalize() would leave in \p F, and edits nothing.
std::vector<Obstruction> findWhatStays(llvm::Function &F,
                                       const LegalizeOptions &Options);

/// Rewrites \p I, and what it becomes. It leaves odd widths, which are lowered
/// for a whole function or not at all.
LegalizeResult legalize(llvm::Instruction &I, const LegalizeOptions &Options);

struct SharingResult {
  bool Changed = false;
  std::vector<llvm::Function *> Routines;
};

/// Moves each costly emulated operation that \p Functions repeat into a new
/// internal function, and calls that.
SharingResult shareRoutines(llvm::ArrayRef<llvm::Function *> Functions,
                            const LegalizeOptions &Options);

/// Expands the divisions of \p F, whether or not the target can divide.
LegalizeResult emulateDivisions(llvm::Function &F,
                                const LegalizeOptions &Options);

} // namespace IGC
