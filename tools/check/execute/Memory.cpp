// Memory.cpp - Objects whose every byte knows its taint and how it was used.

#include "tools/check/execute/Memory.h"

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

void Storage::assign(ArrayRef<uint8_t> Contents) {
  Bytes.resize(Contents.size());
  for (size_t I = 0; I < Contents.size(); ++I)
    Bytes[I] = {Contents[I], 0, Taint::None, 0};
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

Lanes Storage::load(uint64_t Offset, Type *T, const DataLayout &DL) const {
  Lanes Result;
  forEachLane(T, Offset * 8, DL, [&](Type *Scalar, uint64_t Bit) {
    Result.push_back(loadLane(Bytes, Bit, getLaneWidth(Scalar, DL), Scalar));
  });
  return Result;
}

/// The bytes must have been made undef.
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

void Storage::store(uint64_t Offset, Type *T, const DataLayout &DL,
                    ArrayRef<Lane> Value) {
  // Padding stays undef, unless it shares a byte with poison.
  overwrite(Offset, SmallVector<Byte, 16>(uint64_t(DL.getTypeStoreSize(T))));
  forEachLane(T, Offset * 8, DL, [&](Type *Scalar, uint64_t Bit) {
    storeLane(Bytes, Bit, Value.front());
    Value = Value.drop_front();
    if (Scalar->isFloatingPointTy())
      Floats[Bit / 8] = Scalar;
  });
}

static uint64_t getEnd(const FloatPlaces::value_type &Float) {
  return Float.first + Float.second->getScalarSizeInBits() / 8;
}

const FloatPlaces::value_type *Storage::findFloat(uint64_t Offset) const {
  auto Next = Floats.upper_bound(Offset);
  if (Next == Floats.begin() || getEnd(*std::prev(Next)) <= Offset)
    return nullptr;
  return &*std::prev(Next);
}

void Storage::overwrite(uint64_t Offset, ArrayRef<Byte> Source) {
  const auto *Cut = findFloat(Offset);
  Floats.erase(Floats.lower_bound(Cut ? Cut->first : Offset),
               Floats.lower_bound(Offset + Source.size()));
  for (Byte New : Source) {
    New.Accesses = Bytes[Offset].Accesses;
    Bytes[Offset++] = New;
  }
}

Storage Storage::slice(uint64_t Offset, uint64_t Size) const {
  Storage Part;
  Part.Bytes = ArrayRef<Byte>(Bytes).slice(Offset, Size);
  for (const auto &Float : make_range(Floats.lower_bound(Offset),
                                      Floats.lower_bound(Offset + Size)))
    if (getEnd(Float) <= Offset + Size)
      Part.Floats[Float.first - Offset] = Float.second;
  return Part;
}

void Storage::paste(uint64_t Offset, const Storage &Source) {
  overwrite(Offset, Source.Bytes);
  for (auto [Start, T] : Source.Floats)
    Floats[Offset + Start] = T;
}

SavedLine Object::saveLine(uint64_t Offset) const {
  uint64_t End = std::min<uint64_t>(Offset + LineBytes, Bytes.size());
  SavedLine Saved;
  Saved.Bytes.assign(Bytes.begin() + Offset, Bytes.begin() + End);
  Saved.Floats.insert(Floats.lower_bound(Offset), Floats.lower_bound(End));
  return Saved;
}

void Object::restoreLine(uint64_t Offset, const SavedLine &Saved) {
  copy(Saved.Bytes, Bytes.begin() + Offset);
  Floats.erase(Floats.lower_bound(Offset),
               Floats.lower_bound(Offset + LineBytes));
  Floats.insert(Saved.Floats.begin(), Saved.Floats.end());
}

namespace {
struct Extent {
  uint64_t Start, End;
  /// Unmapped bytes between objects, which catch an access that overshoots.
  uint64_t Gap;
};
} // namespace

// Narrow addresses fit 16 bits, and all others 31.
static constexpr Extent Extents[Memory::NumRegions] = {
    {0x100, 0x10000, 64},
    {Memory::FirstWideAddress, 0x20000000, 0x100000},
    {0x20000000, Memory::FirstStackAddress, 0x10000},
    {Memory::FirstStackAddress, 0x80000000, 0x400},
};

Object *Memory::allocate(Region Where, uint64_t Size, uint64_t Alignment) {
  const Extent &Range = Extents[Where];
  uint64_t Address = alignTo(Range.Start + Used[Where], 2 * Alignment);
  Address += Alignment;
  if (Size > MaxObjectBytes || Address + Size >= Range.End)
    return nullptr;
  Used[Where] = Address + Size + Range.Gap - Range.Start;
  Object &New = Objects[Address];
  New.Address = Address;
  New.Bytes.resize(Size);
  return &New;
}

Object *Memory::find(uint64_t Address) {
  auto After = Objects.upper_bound(Address);
  if (After == Objects.begin())
    return nullptr;
  Object &Found = std::prev(After)->second;
  return Address - Found.Address <= Found.Bytes.size() ? &Found : nullptr;
}

bool Memory::isOnStack(uint64_t Address) {
  return Address >= Extents[Stack].Start && Address < Extents[Stack].End;
}

std::map<std::string, const Object *> Memory::getVisibleObjects() const {
  std::map<std::string, const Object *> Visible;
  for (const auto &[Address, O] : Objects)
    if (!O.Name.empty())
      Visible[O.Name] = &O;
  for (const auto &[AddrSpace, O] : Resources)
    Visible[O.Name] = &O;
  return Visible;
}

} // namespace IGC::check
