// Protocol.h - How a scheduler and the pieces of a function call each other.

#pragma once

#include "Optimizer/Continuations/Analysis/Obstacles.h"
#include "Optimizer/Continuations/Frame/Frame.h"

namespace IGC::continuations {

constexpr llvm::StringLiteral PieceAttribute = "igc-piece";
constexpr llvm::StringLiteral FrameSizeAttribute = "igc-frame-size";
constexpr llvm::StringLiteral FrameAlignAttribute = "igc-frame-align";
/// Marks a suspend function that only stands for a callee's suspend points.
constexpr llvm::StringLiteral RelayAttribute = "igc-relay";
constexpr llvm::StringLiteral FrameGetter = "__igc_get_frame";

/// Every piece returns one type of struct, its outcome: the id of the next
/// piece, then one field for each type of result that any piece passes on.
class Protocol {
public:
  /// The id that means that the function has returned.
  static constexpr int Finished = -1;

  /// Changes nothing yet. \p F is the function that is being split.
  Protocol(llvm::Function &F, const Partition &Parts,
           std::optional<unsigned> FrameSpace);

  /// Looks for a global that already has the name of a piece.
  std::optional<Obstacle> findNameClash() const;

  /// Creates the pieces after the function, with no bodies.
  void declarePieces(const Frame &Layout);
  llvm::ArrayRef<llvm::Function *> functions() const { return Functions; }

  /// \p Result may be null.
  llvm::Value *createOutcome(int Next, llvm::Value *Result,
                             llvm::IRBuilderBase &B) const;

  /// Replaces the function's body with a loop that calls the pieces.
  void buildScheduler() const;

  /// Replaces a call of the function by such a loop, on a frame that is an
  /// alloca of the caller. The loop suspends wherever the function does.
  void expandCall(llvm::CallInst &Call) const;

private:
  /// What the protocol needs of a Piece, which ends with the draft.
  struct Signature {
    Piece::Role Kind;
    unsigned Id;
    llvm::Type *Result;
  };

  std::string getName(const Signature &P) const;
  llvm::FunctionType *getType(const Signature &P) const;
  llvm::AttributeList getAttributes(const Signature &P) const;
  llvm::FunctionType *getGetterType() const;
  llvm::Value *takeResult(llvm::Value *Outcome, llvm::Type *T,
                          llvm::IRBuilderBase &B) const;
  llvm::AllocaInst *createFrame(llvm::IRBuilderBase &B) const;
  llvm::Value *callPieces(llvm::ArrayRef<llvm::Value *> Arguments,
                          bool Suspends, llvm::BasicBlock *Done,
                          llvm::IRBuilderBase &B) const;

  llvm::Function &F;
  std::vector<Signature> Pieces;
  bool HasGetter;
  llvm::PointerType *FrameType;
  uint64_t FrameSize = 0;
  llvm::Align FrameAlignment;
  llvm::StructType *OutcomeType;
  llvm::DenseMap<llvm::Type *, unsigned> ResultFields;
  std::vector<llvm::Function *> Functions;
};

} // namespace IGC::continuations
