// Hoisting.cpp - Carries out the plan for one loop.

#include "Optimizer/Loops/Invariants/Candidates.h"
#include "Optimizer/Loops/Invariants/LoopMemory.h"
#include "common/LLVMCompat/IR.h"
#include "common/LLVMCompat/Motion.h"

#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::licm;

static void hoist(const Move &M, const Candidates &Found,
                  const LoopSite &Site) {
  Site.Log.moved(*M.I, Motion::Hoist);
  keepOnly(*M.I, M.IsSpeculative ? promise::None
                                 : getLastingPromises(Found.DeclaresScopes));
  if (M.IsSpeculative)
    compat::dropGuardedAttributes(*M.I);
  M.I->moveBefore(compat::before(Site.L.getLoopPreheader()->getTerminator()));
}

/// Adds to \p Operands the values that may have lost their last use.
static void applyPromotion(const Promotion &P, const Candidates &Found,
                           const LoopSite &Site,
                           SmallVectorImpl<WeakTrackingVH> &Operands) {
  Site.Log.moved(*P.Store, Motion::Promote);
  for (Instruction *Access : P.Accesses) {
    Site.Around.forget(Access);
    for (Value *Operand : Access->operands()) {
      Site.Around.forget(Operand);
      if (isa<Instruction>(Operand))
        Operands.emplace_back(Operand);
    }
  }
  promote(P, Site.L, Found.Exits);
}

bool licm::hoistAndPromote(const LoopSite &Site) {
  if (!Site.L.getLoopPreheader())
    return false;
  Candidates Found = findCandidates(Site);
  if (Found.Moves.empty())
    return false;
  SmallVector<unsigned> Plan = planMoves(Found.Moves, Site);
  SmallVector<WeakTrackingVH> Leftovers;
  for (unsigned Index : Plan) {
    const Move &M = Found.Moves[Index];
    if (M.Promotes)
      applyPromotion(*M.Promotes, Found, Site, Leftovers);
    else
      hoist(M, Found, Site);
  }
  erase_if(Leftovers,
           [](Value *V) { return !isa_and_nonnull<Instruction>(V); });
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(
      Leftovers, nullptr, nullptr, [&](Value *V) { Site.Around.forget(V); });
  return !Plan.empty();
}
