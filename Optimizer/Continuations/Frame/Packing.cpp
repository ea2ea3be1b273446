// Packing.cpp - Places objects in memory, overlapping those that never coexist.

#include "Optimizer/Continuations/Frame/Packing.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <map>
#include <optional>

using namespace llvm;

namespace IGC::continuations {

/// A search gives up after this many cells, which keeps the time linear.
static constexpr unsigned MaxProbes = 96;

namespace {

/// Puts each object at the lowest offset where it fits.
class Memory {
public:
  uint64_t place(const PackedObject &Object);
  uint64_t size() const { return Cells.rbegin()->first; }

private:
  /// The claims on the bits from each key up to the next. The last cell is the
  /// free space at the end.
  using CellMap = std::map<uint64_t, Ranges>;

  std::optional<uint64_t> search(const PackedObject &Object, uint64_t From);
  CellMap::iterator splitAt(uint64_t Offset);

  CellMap Cells = {{0, {}}};
  uint64_t PreviousEnd = 0;
};

} // namespace

std::optional<uint64_t> Memory::search(const PackedObject &Object,
                                       uint64_t From) {
  uint64_t Offset = alignTo(From, Object.Alignment);
  auto Cell = std::prev(Cells.upper_bound(Offset));
  for (unsigned Probes = 0; Probes != MaxProbes; ++Probes, ++Cell) {
    auto Next = std::next(Cell);
    if (Next == Cells.end() || Cell->first >= Offset + Object.Size)
      return Offset;
    if (Next->first > Offset && Cell->second.overlaps(Object.Excludes))
      Offset = alignTo(Next->first, Object.Alignment);
  }
  return std::nullopt;
}

Memory::CellMap::iterator Memory::splitAt(uint64_t Offset) {
  auto Cell = std::prev(Cells.upper_bound(Offset));
  return Cells.try_emplace(Offset, Cell->second).first;
}

uint64_t Memory::place(const PackedObject &Object) {
  std::optional<uint64_t> Found = search(Object, 0);
  // In a crowded frame, the best hope is beside the last object of its kind.
  if (!Found)
    Found = search(Object, PreviousEnd);
  uint64_t Offset = Found.value_or(alignTo(size(), Object.Alignment));
  PreviousEnd = Offset + Object.Size;
  auto End = splitAt(PreviousEnd);
  for (auto Cell = splitAt(Offset); Cell != End; ++Cell)
    Cell->second.add(Object.Claims);
  return Offset;
}

uint64_t pack(ArrayRef<PackedObject> Objects) {
  // Large objects leave gaps for small ones. Among equals, the long-lived go to
  // the bottom, and leave the rest in one stretch.
  std::vector<std::pair<std::array<uint64_t, 3>, const PackedObject *>> Queue;
  for (const PackedObject &O : Objects)
    Queue.push_back({{O.Size, O.Alignment, O.Claims.count()}, &O});
  stable_sort(Queue, [](auto &A, auto &B) { return A.first > B.first; });

  Memory Frame;
  for (const PackedObject *Object : make_second_range(Queue))
    *Object->Offset = Frame.place(*Object);
  return Frame.size();
}

} // namespace IGC::continuations
