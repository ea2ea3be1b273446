// PieceDebugInfo.h - Gives the pieces of a function their debug information.

#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/Instructions.h"

namespace IGC::continuations {

/// Each piece is an artificial subprogram into which the function is inlined.
/// So all share its scopes and variables, which need not be cloned for each.
class PieceDebugInfo {
public:
  /// Takes the declarations of static allocas out of \p Draft, to repeat them
  /// in each piece that uses the alloca.
  explicit PieceDebugInfo(llvm::Function &Draft);

  /// For the instructions that stand for nothing in the source.
  llvm::DebugLoc getDefaultLocation() const;

  /// Says, at the end of \p BB, that \p Alloca's variables are at \p Address.
  void declare(const llvm::AllocaInst *Alloca, llvm::Value *Address,
               llvm::BasicBlock *BB);

  /// Points the variables of \p Piece at the copies of their values. One whose
  /// value has no copy there becomes unavailable.
  void remapVariables(
      llvm::Function &Piece,
      const llvm::DenseMap<llvm::Value *, llvm::Value *> &Copies) const;

  /// Moves the locations of the finished \p Piece into a subprogram of its own.
  void adopt(llvm::Function &Piece);

private:
  struct Declaration {
    llvm::DILocalVariable *Variable;
    llvm::DIExpression *Expression;
    llvm::DebugLoc Location;
  };

  /// Null if the function has no debug information.
  llvm::DISubprogram *Source;
  llvm::DIBuilder Builder;
  llvm::DenseMap<const llvm::Value *, llvm::SmallVector<Declaration, 1>>
      Declarations;
};

} // namespace IGC::continuations
