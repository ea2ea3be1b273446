// Protocol.h - How a scheduler and the pieces of a function call each other.

#pragma once

#include "Optimizer/Continuations/Analysis/Obstacles.h"
#include "Optimizer/Continuations/Frame/Frame.h"

namespace IGC::continuations {

constexpr llvm::StringLiteral PieceAttribute = "igc-piece";
constexpr llvm::StringLiteral FrameSizeAttribute = "igc-frame-size";
constexpr llvm::StringLiteral FrameAlignAttribute = "igc-frame-align";

/// Every piece returns one type of struct, its outcome: the id of the next
/// piece, then one field for each type of result that any piece passes on.
class Protocol {
public:
  /// The id that means that the function has returned.
  static constexpr int Finished = -1;

  /// Changes nothing yet. \p F is the function that is being split.
  Protocol(llvm::Function &F, const Partition &Parts);

  /// Looks for a global that already has the name of a piece.
  std::optional<Obstacle> findNameClash() const;

  /// Creates the pieces after the function, with no bodies.
  void declarePieces(llvm::Align FrameAlignment);
  llvm::ArrayRef<llvm::Function *> functions() const { return Functions; }

  /// \p Result may be null.
  llvm::Value *createOutcome(int Next, llvm::Value *Result,
                             llvm::IRBuilderBase &B) const;

  /// Replaces the function's body with a loop that calls the pieces.
  void buildScheduler(const Frame &Layout) const;

private:
  std::string getName(const Piece &P) const;
  llvm::FunctionType *getType(const Piece &P) const;
  llvm::AttributeList getAttributes(const Piece &P,
                                    llvm::Align FrameAlignment) const;
  llvm::Value *takeResult(llvm::Value *Outcome, llvm::Type *T,
                          llvm::IRBuilderBase &B) const;

  llvm::Function &F;
  llvm::ArrayRef<Piece> Pieces;
  llvm::PointerType *FrameType;
  llvm::StructType *OutcomeType;
  llvm::DenseMap<llvm::Type *, unsigned> ResultFields;
  std::vector<llvm::Function *> Functions;
};

} // namespace IGC::continuations
