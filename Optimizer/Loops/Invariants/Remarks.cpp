// Remarks.cpp - Tells the user what moved, and what was held back.

#include "Optimizer/Loops/Invariants/Remarks.h"

#include "common/IR/Values.h"

using namespace llvm;
using namespace IGC::licm;

static constexpr const char *PassName = "igc-licm";

/// Indexed by Motion.
static constexpr struct {
  const char *Name, *Done;
} Motions[] = {
    {"Hoisted", "hoisted"},
    {"Sunk", "sunk"},
    {"Promoted", "promoted"},
};

/// Indexed by Obstacle.
static constexpr struct {
  const char *Name, *Reason;
} Obstacles[] = {
    {"OverBudget", "it would exceed the register budget"},
    {"AcrossSuspend", "it would grow the frame at a suspend point"},
    {"OnThread", "it depends on the thread, which a suspend point changes"},
    {"Convergent", "it is convergent"},
    {"Clobbered", "the loop, or another thread, may write its memory"},
    {"QueryLimit", "the loop has used up its alias queries"},
    {"MayFault", "it may fault, and does not always run"},
    {"Disabled", "it has llvm.licm.disable"},
    {"TooDeep", "it has too many levels of loops inside it"},
};

void Remarks::moved(Instruction &I, Motion How) {
  Emitter.emit([&] {
    const auto &[Name, Done] = Motions[unsigned(How)];
    return OptimizationRemark(PassName, Name, &I) << describe(I) << " " << Done;
  });
}

void Remarks::heldBack(Instruction &I, Motion How, Obstacle Why) {
  if (Emitter.allowExtraAnalysis(PassName))
    Pending.push_back({&I, How, Why});
}

void Remarks::flush(unsigned Budget) {
  for (const auto &[Where, How, Why] : Pending) {
    const auto *I = cast_or_null<Instruction>(Where);
    if (!I)
      continue;
    const auto &[Name, Reason] = Obstacles[unsigned(Why)];
    OptimizationRemarkMissed Remark(PassName, Name, I);
    if (Why == Obstacle::Disabled || Why == Obstacle::TooDeep)
      Remark << "loop %" << I->getParent()->getName() << " left alone";
    else
      Remark << describe(*I) << " not " << Motions[unsigned(How)].Done;
    Remark << ": " << Reason;
    if (Why == Obstacle::Budget)
      Remark << " of " << ore::NV("Budget", Budget) << " dwords";
    Emitter.emit(Remark);
  }
}
