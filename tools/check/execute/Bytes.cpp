// Bytes.cpp - Values as memory holds them, and sets of places in memory.

#include "tools/check/execute/Bytes.h"

#include "tools/check/execute/Floats.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/DerivedTypes.h"

using namespace llvm;

namespace IGC::check {

Lane Byte::withoutPoison() const {
  return Lane::derive(APInt(8, Bits), APInt(8, Unknown),
                      std::min(Kind, Taint::Undef));
}

std::string toString(const Byte &B) {
  uint8_t Poison = B.getPoisonBits();
  if (!Poison)
    return toString(B.withoutPoison(), nullptr);
  if (Poison == 0xff)
    return "poison";
  return "0x" + utohexstr(B.Bits & ~B.Unknown, /*LowerCase=*/true) +
         " with poison in bits 0x" + utohexstr(Poison, /*LowerCase=*/true);
}

ByteString toByteString(ArrayRef<uint8_t> Known) {
  return to_vector<16>(map_range(Known, Byte::of));
}

/// Visits the scalars of \p T with their offsets in bits. Vectors are packed.
static void forEachLane(Type *T, uint64_t Bit, const DataLayout &DL,
                        function_ref<void(Type *, uint64_t)> Visit) {
  if (auto *Struct = dyn_cast<StructType>(T)) {
    const StructLayout *Layout = DL.getStructLayout(Struct);
    for (unsigned I = 0; I < Struct->getNumElements(); ++I)
      forEachLane(Struct->getElementType(I),
                  Bit + uint64_t(Layout->getElementOffsetInBits(I)), DL, Visit);
  } else if (T->isArrayTy()) {
    uint64_t Stride = DL.getTypeAllocSizeInBits(T->getArrayElementType());
    for (uint64_t I = 0; I < T->getArrayNumElements(); ++I)
      forEachLane(T->getArrayElementType(), Bit + I * Stride, DL, Visit);
  } else {
    for (uint64_t I = 0, Count = countLanes(T); I < Count; ++I)
      Visit(T->getScalarType(), Bit + I * getLaneWidth(T, DL));
  }
}

/// Visits the parts of a lane that each lie in one byte.
template <typename Visitor>
static void forEachPiece(uint64_t Bit, unsigned Width, Visitor Visit) {
  for (unsigned Done = 0; Done < Width;) {
    unsigned Shift = (Bit + Done) % 8;
    unsigned Count = std::min(8 - Shift, Width - Done);
    Visit((Bit + Done) / 8, Shift, Count, Done);
    Done += Count;
  }
}

static Lane loadLane(ArrayRef<Byte> Bytes, uint64_t Bit, unsigned Width,
                     Type *T) {
  APInt Bits(Width, 0), Unknown(Width, 0);
  Taint Cause = Taint::None;
  forEachPiece(Bit, Width,
               [&](uint64_t At, unsigned Shift, unsigned Count, unsigned Low) {
                 const Byte &B = Bytes[At];
                 Bits.insertBits(B.Bits >> Shift, Low, Count);
                 Unknown.insertBits(B.Unknown >> Shift, Low, Count);
                 unsigned Mask = maskTrailingOnes<unsigned>(Count) << Shift;
                 Taint Worst =
                     B.getPoisonBits() & Mask ? Taint::Poison : Taint::Undef;
                 Cause = std::max(Cause, std::min(B.Kind, Worst));
               });
  if (Cause == Taint::AnyNaN && T->isFloatingPointTy() &&
      Unknown == makeAnyNaN(T).Unknown && isNaN(Bits, T))
    return makeAnyNaN(T);
  return Lane::derive(std::move(Bits), std::move(Unknown), Cause);
}

Lanes decode(ArrayRef<Byte> Bytes, Type *T, const DataLayout &DL) {
  Lanes Result;
  forEachLane(T, 0, DL, [&](Type *Scalar, uint64_t Bit) {
    Result.push_back(loadLane(Bytes, Bit, getLaneWidth(Scalar, DL), Scalar));
  });
  return Result;
}

/// The bytes must be undef.
static void storeLane(MutableArrayRef<Byte> Bytes, uint64_t Bit,
                      const Lane &Value) {
  forEachPiece(Bit, Value.width(),
               [&](uint64_t At, unsigned Shift, unsigned Count, unsigned Low) {
                 Byte &B = Bytes[At];
                 B.Bits |= Value.Bits.extractBitsAsZExtValue(Count, Low)
                           << Shift;
                 unsigned Mask = maskTrailingOnes<unsigned>(Count) << Shift;
                 B.Unknown &= ~Mask;
                 B.Unknown |= Value.Unknown.extractBitsAsZExtValue(Count, Low)
                              << Shift;
                 if (Value.isPoison())
                   B.Kind = Taint::Poison;
                 else
                   B.Spared |= Mask;
                 if (B.Kind == Taint::Poison)
                   return;
                 if (!B.Unknown)
                   B.Kind = Taint::None;
                 else if (Count == 8)
                   B.Kind = Value.Kind;
               });
}

ByteString encode(ArrayRef<Lane> Value, Type *T, const DataLayout &DL) {
  ByteString Bytes(uint64_t(DL.getTypeStoreSize(T)));
  forEachLane(T, 0, DL, [&](Type *Scalar, uint64_t Bit) {
    storeLane(Bytes, Bit, Value.front());
    if (Scalar->isFloatingPointTy())
      for (unsigned Part = 0; Part < Value.front().width() / 8; ++Part) {
        Bytes[Bit / 8 + Part].FloatType = Scalar->getTypeID() + 1;
        Bytes[Bit / 8 + Part].FloatPart = Part;
      }
    Value = Value.drop_front();
  });
  return Bytes;
}

Type *findFloat(ArrayRef<Byte> Bytes, size_t At, LLVMContext &Context) {
  const Byte &Own = Bytes[At];
  if (!Own.FloatType || At < Own.FloatPart)
    return nullptr;
  Type *T = Type::getPrimitiveType(Context, Type::TypeID(Own.FloatType - 1));
  Bytes = Bytes.drop_front(At - Own.FloatPart);
  for (unsigned Part = 0; Part < T->getScalarSizeInBits() / 8; ++Part)
    if (Part == Bytes.size() || Bytes[Part].FloatType != Own.FloatType ||
        Bytes[Part].FloatPart != Part)
      return nullptr;
  return T;
}

static uint64_t makeMask(uint64_t Skip, uint64_t Count) {
  return maskTrailingOnes<uint64_t>(Count) << Skip;
}

void ByteSet::add(uint64_t Offset, uint64_t Size) {
  forEachLine(Offset, Size, [&](auto Line, auto Skip, auto Count, auto) {
    Masks[Line] |= makeMask(Skip, Count);
  });
}

bool ByteSet::overlaps(uint64_t Offset, uint64_t Size) const {
  uint64_t Common = 0;
  forEachLine(Offset, Size, [&](auto Line, auto Skip, auto Count, auto) {
    Common |= Masks.lookup(Line) & makeMask(Skip, Count);
  });
  return Common;
}

std::optional<uint64_t>
ByteSet::findFirstNotIn(ArrayRef<const ByteSet *> Others) const {
  std::optional<uint64_t> First;
  for (auto [Line, Mask] : Masks) {
    for (const ByteSet *Other : Others)
      Mask &= ~Other->Masks.lookup(Line);
    if (Mask && (!First || Line < *First))
      First = Line + APInt(64, Mask).countTrailingZeros();
  }
  return First;
}

} // namespace IGC::check
