// FrameAccess.h - Turns a piece's spills and fills into accesses to its frame.

#pragma once

#include "Optimizer/Continuations/Frame/Frame.h"

#include "llvm/IR/ValueHandle.h"

namespace IGC::continuations {

struct PieceExit {
  /// The position of the next piece.
  unsigned Next;
  /// The suspend call, or the return to a join. Stores go before it.
  llvm::Instruction *LastAct;
};

/// A load or a store of a value in the frame.
struct SlotAccess {
  /// Null once it is erased.
  llvm::WeakVH Access;
  uint64_t Offset;
  /// For a load: whether the piece also uses its bytes for an alloca.
  bool MeetsAlloca = false;
};

/// \p Piece is the code of the piece at \p Position. Its entry block is for the
/// loads, and the slots of its spills and fills are indices of crossing values.
std::vector<SlotAccess> lowerFrameAccesses(llvm::Function &Piece,
                                           unsigned Position,
                                           llvm::ArrayRef<PieceExit> Exits,
                                           const Plan &P);

/// Returns the address of the byte at \p Offset in the frame of the piece that
/// \p B is in, as a pointer of type \p T.
llvm::Value *createFrameAddress(uint64_t Offset, llvm::Type *T,
                                llvm::IRBuilderBase &B);

} // namespace IGC::continuations
