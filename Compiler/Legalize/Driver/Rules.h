// Rules.h - Finds the rules of Rules.def that apply to an instruction.

#pragma once

#include "Compiler/Legalize/Rewriter.h"

#include "llvm/ADT/MapVector.h"

namespace IGC {

namespace rule {
enum Trait : unsigned {
  None = 0,
  /// Legal IR does not demand it: it is for the sake of Intel's back end.
  Optional = 1,
  /// It splits its block.
  BuildsLoop = 2,
  /// It knows only the formats of GPUs, of up to 64 bits.
  TakesFloatsApart = 4,
  TakesPointersApart = 8,
  /// What it builds from usual values is legal.
  BuildsLegal = 16,
  /// It may apply to a form that QuickFilter.h accepts.
  Common = 32,
  /// If it cannot be applied, that is an error only for a named back end.
  MayStay = 64,
  /// It is a lack that gets a warning, and is never an error.
  Stays = 128,
  /// Where it emulates, it builds enough code to be worth a routine.
  Shared = 256,
  /// It builds operations that may be, so it runs before they are looked for.
  Unfolds = 512,
  RoundsExactly = 1024,
};
} // namespace rule

struct Rule {
  const char *Name;
  unsigned Traits;
  /// If both are null, the form has no rewrite, and Name says what it is.
  llvm::Value *(*Rewrite)(llvm::Instruction &, Rewriter &);
  void (*RewriteAll)(llvm::ArrayRef<llvm::Instruction *>, Rewriter &);

  bool isLack() const { return !Rewrite && !RewriteAll; }
};

struct Match {
  /// The first rule whose guard holds, or null.
  const Rule *First;
  /// Whether it has a value that may need work whatever the operation is: an
  /// irregular one other than i1, a split aggregate, or a constant expression.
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
  /// Candidates that cannot be lowered and may stay, with the reason.
  llvm::MapVector<const llvm::Instruction *, std::string> Staying;
  bool HasUnusualValues = false;
  unsigned Returns = 0;
  /// Debug intrinsics do not count.
  unsigned InstructionCount = 0;
};

/// Looks at each instruction once, and edits nothing.
Findings sweep(Rewriter &R);

} // namespace IGC
