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

namespace {

/// Two allocas can take turns within a piece, and are compared by position. All
/// other pairs are compared by moment. Each of the three claims has its own
/// stretch of the time line.
struct Timeline {
  explicit Timeline(const Partition &Parts)
      : AllocaMoments(2 * Parts.pieces().size()),
        AllocaPositions(2 * AllocaMoments) {}

  PackedObject describe(Field &F, const Ranges &Moments) const {
    PackedObject Object{F.Bits, F.isBit() ? 1 : F.Alignment.value() * 8,
                        Moments, Moments, &F.BitOffset};
    Object.Excludes.add(Moments, AllocaMoments);
    return Object;
  }

  PackedObject describe(const AllocaLife &A, uint64_t &BitOffset) const {
    // Even an empty alloca has an address of its own.
    PackedObject Object{std::max<uint64_t>(*A.Uses.Size, 1) * 8,
                        A.Uses.Alloca->getAlign().value() * 8,
                        {},
                        A.Moments,
                        &BitOffset};
    Object.Claims.add(A.Moments, AllocaMoments);
    Object.Claims.add(A.Positions, AllocaPositions);
    Object.Excludes.add(A.Positions, AllocaPositions);
    return Object;
  }

  unsigned AllocaMoments;
  unsigned AllocaPositions;
};

} // namespace

Frame::Frame(const Partition &Parts, const Crossing &Live,
             ArrayRef<AllocaLife> Allocas) {
  const DataLayout &DL = Parts.pieces()[0].Entry->getModule()->getDataLayout();
  // First every offset gets its home, since the objects point at them.
  for (const CrossingValue &V : Live.Values)
    Values.push_back(getFields(*V.Def, DL));
  auto InFrame = make_filter_range(
      Allocas, [](const AllocaLife &A) { return A.isInFrame(); });
  for (const AllocaLife &A : InFrame)
    AllocaBitOffsets[A.Uses.Alloca] = 0;

  Timeline Time(Parts);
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

bool Frame::holdsBit(uint64_t BitOffset, unsigned Position) const {
  auto Found = BitCuts.find(BitOffset);
  return Found != BitCuts.end() && Found->second.contains(Position);
}

} // namespace IGC::continuations
