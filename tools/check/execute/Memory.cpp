// Memory.cpp - Objects of any size, which know how each byte was used.

#include "tools/check/execute/Memory.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace IGC::check {

void Filler::fill(uint64_t Offset, MutableArrayRef<Byte> Bytes) const {
  uint32_t Dword = 0;
  for (uint64_t At = Offset; At < Offset + Bytes.size(); ++At) {
    if (Kind == Seeded && (At == Offset || At % 4 == 0))
      Dword = Random(Seed).dword(At / 4, Sort);
    Byte &B = Bytes[At - Offset];
    if (At - GivenOffset < Given.size())
      B = Byte::of(Given[At - GivenOffset]);
    else
      B = Kind == Undef ? Byte() : Byte::of(Dword >> At % 4 * 8);
  }
}

ByteString Contents::read(uint64_t Offset, uint64_t Size) const {
  ByteString Bytes(Size);
  forEachLine(Offset, Size, [&](auto Start, auto Skip, auto Count, auto Done) {
    if (auto Found = Lines.find(Start); Found != Lines.end())
      std::copy_n(&Found->second[Skip], Count, &Bytes[Done]);
    else
      Background.fill(Start + Skip, {&Bytes[Done], Count});
  });
  return Bytes;
}

Line &Contents::getLine(uint64_t Offset) {
  auto [Entry, IsNew] = Lines.try_emplace(Offset);
  if (IsNew)
    Background.fill(Offset, Entry->second);
  return Entry->second;
}

void Contents::write(uint64_t Offset, ArrayRef<Byte> Bytes) {
  forEachLine(Offset, Bytes.size(),
              [&](auto Start, auto Skip, auto Count, auto Done) {
                std::copy_n(&Bytes[Done], Count, &getLine(Start)[Skip]);
              });
}

namespace {
struct Extent {
  uint64_t Start, End;
  /// Unmapped bytes between objects, which catch an access that overshoots.
  uint64_t Gap;
};
} // namespace

// Narrow addresses fit 16 bits, far ones 47, and all others 31.
static constexpr Extent Extents[AddressPool::NumRegions] = {
    {0x100, 0x10000, 64},
    {AddressPool::FirstWideAddress, 0x20000000, 0x100000},
    {0x20000000, AddressPool::FirstStackAddress, 0x10000},
    {AddressPool::FirstStackAddress, 0x80000000, 0x400},
    {AddressPool::FirstFarAddress, 0x500000000000, 0x100000},
};

uint64_t AddressPool::take(Region Where, uint64_t Size, uint64_t Alignment) {
  const Extent &Range = Extents[Where];
  uint64_t Address = alignTo(Range.Start + Used[Where], 2 * Alignment);
  Address += Alignment;
  if ((Where != Far && Size > MaxObjectBytes) ||
      SaturatingAdd(Address, Size) >= Range.End)
    return 0;
  Used[Where] = Address + Size + Range.Gap - Range.Start;
  return Address;
}

bool AddressPool::isOnStack(uint64_t Address) {
  return Address >= Extents[Stack].Start && Address < Extents[Stack].End;
}

Object &Memory::place(const Placement &Where) {
  Object &New = Objects[Where.Address];
  static_cast<Placement &>(New) = Where;
  return New;
}

Object *Memory::allocate(AddressPool::Region Where, uint64_t Size,
                         uint64_t Alignment) {
  uint64_t Address = Addresses.take(Where, Size, Alignment);
  return Address ? &place({"", Address, Size}) : nullptr;
}

Object *Memory::find(uint64_t Address) {
  auto After = Objects.upper_bound(Address);
  if (After == Objects.begin())
    return nullptr;
  Object &Found = std::prev(After)->second;
  return Address - Found.Address <= Found.Size ? &Found : nullptr;
}

std::map<StringRef, Object *> Memory::getVisibleObjects() {
  std::map<StringRef, Object *> Visible;
  for (auto &[Address, O] : Objects)
    if (!O.Name.empty())
      Visible[O.Name] = &O;
  for (auto &[AddrSpace, O] : Resources)
    Visible[O.Name] = &O;
  return Visible;
}

std::map<StringRef, const Object *> Memory::getVisibleObjects() const {
  auto Visible = const_cast<Memory *>(this)->getVisibleObjects();
  return {Visible.begin(), Visible.end()};
}

} // namespace IGC::check
