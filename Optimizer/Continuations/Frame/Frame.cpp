// Frame.cpp - The place of everything that outlives a piece.

#include "Optimizer/Continuations/Frame/Frame.h"

#include "Optimizer/Continuations/Frame/Packing.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace IGC::continuations {

/// Returns when each value is in its slot, in the moments of AllocaLife.
static std::vector<Ranges> findValueMoments(const Partition &Parts,
                                            const Crossing &Live) {
  std::vector<IndexSet> Moments;
  for (unsigned I = 0; I != Parts.pieces().size(); ++I) {
    IndexSet Leaving;
    for (unsigned Exit : Parts.pieces()[I].Exits)
      Leaving |= Live.LiveInto[Exit];
    Moments.push_back(Live.LiveInto[I]);
    Moments.push_back(Live.LiveInto[I] & Leaving);
  }
  return transpose(Moments, Live.Values.size());
}

static bool isByOthers(const Access &A) {
  const auto *Call = dyn_cast<CallBase>(A.At);
  return A.Kind == Access::Escape || (Call && !Call->getIntrinsicID());
}

namespace {

/// Two objects interfere if one claims a point that the other excludes. The
/// line of points has four stretches:
///
///   [moments of values] [moments of allocas] [callees] [instructions]
///
/// A value is compared with anything by moment. Two allocas can take turns
/// within a piece, and so are compared by instruction. But a callee's type tags
/// would let its accesses to one pass those to the other, once it is inlined,
/// so the allocas that such callees may see all claim the one point between.
struct Timeline {
  Timeline(const Partition &Parts, bool HasTaggedCallees)
      : AllocaMoments(2 * Parts.pieces().size()), Callees(2 * AllocaMoments),
        AllocaPositions(Callees + 1), HasTaggedCallees(HasTaggedCallees) {}

  PackedObject describe(Field &F, const Ranges &Moments) const {
    PackedObject Object{F.Bits, F.isBit() ? 1 : F.Alignment.value() * 8,
                        Moments, Moments, &F.BitOffset};
    Object.Excludes.add(Moments, AllocaMoments);
    return Object;
  }

  PackedObject describe(const AllocaLife &A, uint64_t &BitOffset) const {
    assert(A.Uses.Size && "a dynamic alloca must have been refused");
    // Even an empty alloca has an address of its own.
    PackedObject Object{std::max<uint64_t>(*A.Uses.Size, 1) * 8,
                        A.Uses.Alloca->getAlign().value() * 8,
                        {},
                        A.Moments,
                        &BitOffset};
    Object.Claims.add(A.Moments, AllocaMoments);
    Object.Claims.add(A.Positions, AllocaPositions);
    Object.Excludes.add(A.Positions, AllocaPositions);
    if (HasTaggedCallees && any_of(A.Uses.Accesses, isByOthers))
      for (Ranges *Points : {&Object.Claims, &Object.Excludes})
        Points->add(Callees, Callees + 1);
    return Object;
  }

  unsigned AllocaMoments;
  unsigned Callees;
  unsigned AllocaPositions;
  bool HasTaggedCallees;
};

} // namespace

Frame::Frame(const Partition &Parts, const Crossing &Live,
             ArrayRef<AllocaLife> Allocas, bool HasTaggedCallees) {
  const DataLayout &DL = Parts.pieces()[0].Entry->getModule()->getDataLayout();
  // First every offset gets its home, since the objects point at them.
  for (const CrossingValue &V : Live.Values)
    Values.push_back(getFields(*V.Def, DL));
  auto InFrame = make_filter_range(
      Allocas, [](const AllocaLife &A) { return A.isInFrame(); });
  for (const AllocaLife &A : InFrame)
    AllocaBitOffsets[A.Uses.Alloca] = 0;

  Timeline Time(Parts, HasTaggedCallees);
  std::vector<PackedObject> Objects;
  for (const AllocaLife &A : InFrame) {
    Objects.push_back(Time.describe(A, AllocaBitOffsets[A.Uses.Alloca]));
    Alignment = std::max(Alignment, A.Uses.Alloca->getAlign());
    AllocaMoments.add(A.Moments);
  }
  std::vector<Ranges> Moments = findValueMoments(Parts, Live);
  for (unsigned I = 0; I != Values.size(); ++I) {
    for (Field &F : Values[I]) {
      Objects.push_back(Time.describe(F, Moments[I]));
      Alignment = std::max(Alignment, F.Alignment);
    }
  }
  Size = divideCeil(pack(Objects), 8);

  auto SplitAt = [&](uint64_t Offset) {
    auto Cell = std::prev(AllocaBytes.upper_bound(Offset));
    return AllocaBytes.try_emplace(Offset, Cell->second).first;
  };
  for (const AllocaLife &A : InFrame) {
    uint64_t Offset = *offsetOf(A.Uses.Alloca);
    auto End = SplitAt(Offset + *A.Uses.Size);
    for (auto Cell = SplitAt(Offset); Cell != End; ++Cell)
      Cell->second.add(A.Moments);
  }

  for (unsigned I = 0; I != Values.size(); ++I)
    for (const Field &F : Values[I])
      if (F.isBit())
        BitCuts[F.BitOffset].add(Live.Values[I].Cuts);
}

std::optional<uint64_t> Frame::offsetOf(const AllocaInst *Alloca) const {
  auto Found = AllocaBitOffsets.find(Alloca);
  if (Found == AllocaBitOffsets.end())
    return std::nullopt;
  return Found->second / 8;
}

bool Frame::meetsAlloca(uint64_t Offset, uint64_t Bits,
                        unsigned Position) const {
  return std::any_of(
      std::prev(AllocaBytes.upper_bound(Offset)),
      AllocaBytes.lower_bound(Offset + divideCeil(Bits, 8)),
      [&](const auto &Cell) { return Cell.second.contains(2 * Position + 1); });
}

bool Frame::holdsBit(uint64_t BitOffset, unsigned Position) const {
  auto Found = BitCuts.find(BitOffset);
  return Found != BitCuts.end() && Found->second.contains(Position);
}

} // namespace IGC::continuations
