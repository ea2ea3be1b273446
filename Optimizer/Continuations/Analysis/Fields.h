// Fields.h - The smallest form in which a value can wait in memory.

#pragma once

#include "common/IR/Aggregates.h"

#include "llvm/IR/IRBuilder.h"

namespace IGC::continuations {

/// One scalar or vector of a value. An aggregate has one for each leaf, so that
/// its padding is not stored.
struct Field {
  enum Encoding {
    Whole,
    ZeroExtended, ///< The bits that are not stored are known to be zero.
    SignExtended, ///< They are known to repeat the sign.
    LaneBits,     ///< A vector of i1, as the bits of one integer.
    LaneBytes,    ///< A longer vector of i1, as a vector of bytes.
  };

  Leaf Part;
  Encoding Form;
  /// A field of type i1 takes one bit, and all others whole bytes.
  llvm::Type *Stored;
  uint64_t Bits;
  llvm::Align Alignment;
  /// From the start of the frame, once that is laid out.
  uint64_t BitOffset = 0;

  bool isBit() const { return Bits == 1; }

  /// Takes the field out of \p V, as a value of type Stored.
  llvm::Value *encode(llvm::Value *V, llvm::IRBuilderBase &B) const;
  /// Puts \p Encoded back into \p Aggregate, or returns the whole value.
  llvm::Value *decode(llvm::Value *Encoded, llvm::Value *Aggregate,
                      llvm::IRBuilderBase &B) const;
};

using Fields = llvm::SmallVector<Field, 1>;

/// Whether a value of type \p T fits in a frame, and in the limits.
bool isStorable(llvm::Type *T);

/// The type of \p V must be storable.
Fields getFields(const llvm::Value &V, const llvm::DataLayout &DL);
uint64_t getStoredBits(const llvm::Value &V, const llvm::DataLayout &DL);

} // namespace IGC::continuations
