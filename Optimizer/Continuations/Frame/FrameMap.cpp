// FrameMap.cpp - Describes a frame in optimization remarks.

#include "Optimizer/Continuations/Frame/FrameMap.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DiagnosticInfo.h"

#include <map>
#include <numeric>

using namespace llvm;

namespace IGC::continuations {

static constexpr const char *PassName = "igc-split-async";
using Named = DiagnosticInfoOptimizationBase::Argument;

namespace {

/// Sums the sizes of overlapping lifetimes. Only each one's ends are visited.
class Totals {
public:
  explicit Totals(size_t Length) : Steps(Length + 1) {}

  void add(const Ranges &When, uint64_t Bytes) {
    for (Ranges::Run R : When.runs()) {
      Steps[R.Begin] += Bytes;
      Steps[R.End] -= Bytes;
    }
  }

  std::vector<uint64_t> sum() const {
    std::vector<uint64_t> Sums(Steps.size() - 1);
    std::partial_sum(Steps.begin(), Steps.end() - 1, Sums.begin());
    return Sums;
  }

private:
  std::vector<uint64_t> Steps;
};

} // namespace

std::vector<uint64_t> countLiveBytes(const Crossing &Live,
                                     const DataLayout &DL) {
  Totals Bytes(Live.LiveInto.size());
  for (const CrossingValue &V : Live.Values)
    Bytes.add(V.Cuts, DL.getTypeStoreSize(V.Def->getType()));
  return Bytes.sum();
}

static uint64_t findPeak(const Plan &P, ArrayRef<uint64_t> LiveBytes) {
  Totals Allocas(2 * LiveBytes.size());
  for (const AllocaLife &A : P.Allocas)
    if (A.isInFrame())
      Allocas.add(A.Moments, *A.Uses.Size);
  std::vector<uint64_t> AllocaBytes = Allocas.sum();
  uint64_t Peak = 0;
  for (size_t I = 0; I != LiveBytes.size(); ++I)
    if (P.Parts.pieces()[I].Kind == Piece::Resume)
      Peak = std::max(Peak, LiveBytes[I] + AllocaBytes[2 * I]);
  return Peak;
}

static std::string getLabel(const Value &V) {
  if (V.hasName())
    return ("%" + V.getName()).str();
  if (const auto *A = dyn_cast<Argument>(&V))
    return "argument " + std::to_string(A->getArgNo());
  return std::string("an unnamed ") + cast<Instruction>(V).getOpcodeName();
}

static StringRef explainStore(const Value &V, const RematRules &Rules,
                              const SmallPtrSetImpl<Value *> &Results) {
  if (isa<Argument>(V))
    return "an argument";
  if (Results.count(&V))
    return "the result of a suspend call";
  if (isa<PHINode>(V))
    return "depends on the path taken";
  if (!Rules.isRepeatable(&V))
    return "cannot be repeated";
  return "no chain within the depth limit starts from fewer bits";
}

/// What each slot holds, by its offset and size in bits.
using SlotMap =
    std::map<std::pair<uint64_t, uint64_t>, SmallVector<std::string, 1>>;

static SlotMap describeSlots(const Plan &P, const RematRules &Rules) {
  SlotMap Slots;
  for (const AllocaLife &A : P.Allocas)
    if (A.isInFrame())
      Slots[{*P.Layout.offsetOf(A.Uses.Alloca) * 8, *A.Uses.Size * 8}]
          .push_back(
              (getLabel(*A.Uses.Alloca) + " (an alloca: " + A.Reason + ")")
                  .str());

  SmallPtrSet<Value *, 16> Results;
  for (const Piece &Part : P.Parts.pieces())
    Results.insert(Part.Result);
  for (unsigned I = 0; I != P.Live.Values.size(); ++I) {
    const Value &V = *P.Live.Values[I].Def;
    for (const Field &F : P.Layout.fieldsOf(I)) {
      std::string Label = getLabel(V);
      for (unsigned Index : F.Part.Path)
        Label += "[" + std::to_string(Index) + "]";
      Slots[{F.BitOffset, F.Bits}].push_back(
          (Label + " (" + explainStore(V, Rules, Results) + ")").str());
    }
  }
  return Slots;
}

void remarkOnFrame(Function &F, const Plan &P, const RematRules &Rules,
                   ArrayRef<uint64_t> LiveBytes) {
  LLVMContext &C = F.getContext();
  OptimizationRemark Summary(PassName, "Frame", &F);
  if (!Summary.isEnabled() && !C.getLLVMRemarkStreamer())
    return;
  Summary << Named("Function", F.getName()) << ": frame of "
          << Named("FrameBytes", P.Layout.size()) << " bytes, aligned to "
          << Named("Alignment", P.Layout.alignment().value()) << "; at most "
          << Named("PeakLiveBytes", findPeak(P, LiveBytes))
          << " bytes were live at a suspend point";
  C.diagnose(Summary);

  for (const auto &[Place, Contents] : describeSlots(P, Rules)) {
    auto [BitOffset, Bits] = Place;
    OptimizationRemark Slot(PassName, "Slot", &F);
    Slot << Named("Function", F.getName()) << ": offset "
         << Named("Offset", BitOffset / 8);
    if (Bits == 1)
      Slot << ", bit " << Named("Bit", BitOffset % 8);
    else
      Slot << ", size " << Named("Size", Bits / 8);
    Slot << ": " << Named("Values", join(Contents, ", "));
    C.diagnose(Slot);
  }
}

} // namespace IGC::continuations
