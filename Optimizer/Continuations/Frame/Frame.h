// Frame.h - The place of everything that outlives a piece.

#pragma once

#include "Optimizer/Continuations/Analysis/AllocaLiveness.h"
#include "Optimizer/Continuations/Analysis/Fields.h"

#include <map>

namespace IGC::continuations {

/// A piece can load its values when it starts and store them when it ends. So a
/// value needs its slot only at the cuts that it crosses, and during the pieces
/// that it passes through.
class Frame {
public:
  /// Each alloca that is in the frame must have a size.
  Frame(const Partition &Parts, const Crossing &Live,
        llvm::ArrayRef<AllocaLife> Allocas, bool HasTaggedCallees);

  /// In bytes, and not rounded up to the alignment.
  uint64_t size() const { return Size; }
  llvm::Align alignment() const { return Alignment; }

  /// \p Index is that of one of the crossing values.
  const Fields &fieldsOf(unsigned Index) const { return Values[Index]; }
  /// In bytes, or nothing if the alloca is not in the frame.
  std::optional<uint64_t> offsetOf(const llvm::AllocaInst *Alloca) const;

  /// Whether a bit holds a boolean at the entry of the piece at \p Position.
  bool holdsBit(uint64_t BitOffset, unsigned Position) const;
  /// Whether the piece at \p Position uses any alloca in the frame.
  bool hasAllocasDuring(unsigned Position) const {
    return AllocaMoments.contains(2 * Position + 1);
  }
  /// Whether one of those has any of the \p Bits from the byte at \p Offset.
  bool meetsAlloca(uint64_t Offset, uint64_t Bits, unsigned Position) const;
  /// Whether two allocas may have bytes in common.
  bool mayOverlapAllocas() const { return AllocaBitOffsets.size() > 1; }

private:
  uint64_t Size = 0;
  llvm::Align Alignment;
  std::vector<Fields> Values;
  llvm::DenseMap<const llvm::AllocaInst *, uint64_t> AllocaBitOffsets;
  llvm::DenseMap<uint64_t, Ranges> BitCuts;
  Ranges AllocaMoments;
  /// The moments at which allocas use the bytes from each key up to the next.
  std::map<uint64_t, Ranges> AllocaBytes = {{0, {}}};
};

/// All that is decided about a function before its pieces are built.
struct Plan {
  const Partition &Parts;
  const Crossing &Live;
  llvm::ArrayRef<AllocaLife> Allocas;
  const Frame &Layout;
  /// The instructions that compute a value again.
  const llvm::SmallPtrSetImpl<const llvm::Instruction *> &Repeated;
};

} // namespace IGC::continuations
