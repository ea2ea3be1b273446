// Partition.h - Divides a function's blocks among its pieces.

#pragma once

#include "Compiler/Target/Uniformity.h"
#include "Optimizer/Continuations/Analysis/Dataflow.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Instructions.h"

namespace IGC::continuations {

/// Marks what stays in the piece of a suspend call: the alloca of a payload,
/// and the instructions that read it back.
constexpr llvm::StringLiteral BeforeCutKind = "igc.before.cut";

/// A piece is the code from its entry up to the entries of other pieces. Pieces
/// may overlap: each gets its own copy of a block that several reach.
struct Piece {
  enum Role { Start, Resume, Join };

  Role Kind;
  /// The K of its name. Suspend points come first, in the order of the text.
  unsigned Id;
  /// Has no phi. But for the start's, it has one predecessor, which has no
  /// other successor. The edge between them is the piece's cut.
  llvm::BasicBlock *Entry;
  /// The last act before the cut, if the piece resumes.
  llvm::CallInst *Suspend = nullptr;
  /// Stands in Entry for the value of Suspend, if it has one.
  llvm::Instruction *Result = nullptr;
  /// In reverse post-order.
  std::vector<llvm::BasicBlock *> Blocks = {};
  /// The positions of the pieces that can run next.
  llvm::SmallVector<unsigned, 2> Exits = {};
};

class Partition {
public:
  /// Makes a cut after each suspend call and before each join, and leaves \p F
  /// as rewritePHIs does. \p F must have no unreachable block.
  Partition(llvm::Function &F, const target::AddressSpaces &Spaces);

  const BlockOrder &order() const { return Order; }
  /// In reverse post-order of their entries, so the start is first.
  llvm::ArrayRef<Piece> pieces() const { return Pieces; }
  /// The positions of the pieces that resume.
  const Ranges &suspendCuts() const { return SuspendCuts; }
  /// Whether rewritePHIs made \p BB.
  bool isEdge(const llvm::BasicBlock *BB) const { return !NonEdges.count(BB); }

private:
  void cutAfterSuspends(llvm::Function &F);
  void cutBeforeJoins(const target::Uniformity &Lanes);
  void collectBlocks();

  BlockOrder Order;
  std::vector<Piece> Pieces;
  Ranges SuspendCuts;
  llvm::SmallPtrSet<const llvm::BasicBlock *, 16> NonEdges;
};

} // namespace IGC::continuations
