// Bytes.h - Values as memory holds them, and sets of places in memory.

#pragma once

#include "tools/check/execute/Lanes.h"

#include "llvm/ADT/DenseMap.h"

#include <optional>
#include <vector>

namespace llvm {
class LLVMContext;
} // namespace llvm

namespace IGC::check {

struct Byte {
  uint8_t Bits = 0;
  uint8_t Unknown = 0xff;
  Taint Kind = Taint::Undef;
  /// The bits of lanes that were stored without poison. They keep their values
  /// when another lane makes the byte poison.
  uint8_t Spared = 0;
  /// If it was stored as part of a float: the type's ID plus one, and which
  /// part it is.
  uint8_t FloatType = 0, FloatPart = 0;

  static Byte of(uint8_t Bits) { return {Bits, 0, Taint::None}; }

  uint8_t getPoisonBits() const { return Kind == Taint::Poison ? ~Spared : 0; }
  /// Shows poison bits as undef, so that they do not hide the others.
  Lane withoutPoison() const;
  bool holdsSameAs(const Byte &Other) const {
    return Bits == Other.Bits && Unknown == Other.Unknown &&
           Kind == Other.Kind && getPoisonBits() == Other.getPoisonBits();
  }
};

std::string toString(const Byte &B);

using ByteString = llvm::SmallVector<Byte, 16>;

ByteString toByteString(llvm::ArrayRef<uint8_t> Known);
/// Padding is undef, unless it shares a byte with poison.
ByteString encode(llvm::ArrayRef<Lane> Value, llvm::Type *T,
                  const llvm::DataLayout &DL);
Lanes decode(llvm::ArrayRef<Byte> Bytes, llvm::Type *T,
             const llvm::DataLayout &DL);

/// Returns the type of the float that the byte at \p At is part of, or null if
/// there is none, or if it has been cut in two.
llvm::Type *findFloat(llvm::ArrayRef<Byte> Bytes, size_t At,
                      llvm::LLVMContext &Context);

/// The unit in which memory is kept, and work on it is charged.
constexpr uint64_t LineBytes = 64;

/// Some of the bytes of an object.
class ByteSet {
public:
  bool empty() const { return Masks.empty(); }
  void add(uint64_t Offset, uint64_t Size);
  bool overlaps(uint64_t Offset, uint64_t Size) const;
  /// Returns the lowest byte that none of \p Others has.
  std::optional<uint64_t>
  findFirstNotIn(llvm::ArrayRef<const ByteSet *> Others) const;
  /// Returns a bit for each byte, by the offset of its line.
  const llvm::DenseMap<uint64_t, uint64_t> &getLines() const { return Masks; }

private:
  llvm::DenseMap<uint64_t, uint64_t> Masks;
};

/// Visits the parts of a range that each lie in one line.
template <typename Visitor>
void forEachLine(uint64_t Offset, uint64_t Size, Visitor Visit) {
  for (uint64_t Done = 0; Done < Size;) {
    uint64_t Skip = (Offset + Done) % LineBytes;
    uint64_t Count = std::min(LineBytes - Skip, Size - Done);
    Visit(Offset + Done - Skip, Skip, Count, Done);
    Done += Count;
  }
}

} // namespace IGC::check
