// Rules.h - Finds the rules of Rules.def that apply to an instruction.

#pragma once

#include "Compiler/Legalize/Rewriter.h"

namespace IGC {

namespace rule {
enum Trait : unsigned {
  None = 0,
  /// Legal IR does not demand it: it is for the back end's sake.
  Optional = 1,
  /// It splits its block.
  BuildsLoop = 2,
  /// It knows only the formats of GPUs, of up to 64 bits.
  TakesFloatsApart = 4,
  TakesPointersApart = 8,
  /// What this batch builds from usual values is legal.
  BuildsLegal = 16,
  /// It may apply to a form that QuickFilter.h accepts.
  Common = 32,
};
} // namespace rule

struct Rule {
  const char *Name;
  unsigned Traits;
  /// One of these two is null.
  llvm::Value *(*Rewrite)(llvm::Instruction &, Rewriter &);
  void (*RewriteAll)(llvm::ArrayRef<llvm::Instruction *>, Rewriter &);
};

struct Match {
  /// The first rule whose guard holds, or null.
  const Rule *First;
  /// Whether it has a value that may need work whatever the operation is: an
  /// odd width, an i1 inside a vector or an aggregate, or a constant
  /// expression.
  bool IsUnusual;
};

/// Looks only at the rules after \p Declined, if that is given.
Match matchRule(const llvm::Instruction &I, Rewriter &R,
                const Rule *Declined = nullptr);

/// Returns the rule that \p I gets once its constant operands are expanded.
const Rule *findOperationRule(const llvm::Instruction &I, Rewriter &R);

/// The instructions that may need work. Each list is in the function's order.
struct Findings {
  void add(llvm::Instruction &I, Match M);

  /// Those that have a rule for one instruction, or only an unusual value.
  llvm::SmallVector<llvm::Instruction *, 32> Candidates;
  llvm::SmallVector<
      std::pair<const Rule *, llvm::SmallVector<llvm::Instruction *, 32>>, 1>
      Batches;
  bool HasUnusualValues = false;
  unsigned Returns = 0;
  /// Debug intrinsics do not count.
  unsigned InstructionCount = 0;
};

/// Looks at each instruction once, and edits nothing.
Findings sweep(Rewriter &R);

} // namespace IGC
