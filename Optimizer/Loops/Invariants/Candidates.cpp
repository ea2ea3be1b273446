// Candidates.cpp - Finds the hoists and promotions that keep a loop's meaning.

#include "Optimizer/Loops/Invariants/Candidates.h"

#include "Optimizer/Loops/Invariants/LoopMemory.h"
#include "Optimizer/Loops/Invariants/LoopSite.h"

#include "llvm/Analysis/Loads.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::licm;

/// Each promotion takes time linear in the loop.
constexpr unsigned MaxPromotions = 256;

namespace {

class CandidateFinder {
public:
  explicit CandidateFinder(const LoopSite &Site);
  Candidates take() { return std::move(Result); }

private:
  bool isInvariant(Value *V) const {
    return Site.L.isLoopInvariant(V) || Hoists.count(V);
  }
  bool isCandidateAccess(Instruction &I) const;
  double getSaving(Instruction &I) const;
  void add(Move M, ArrayRef<Value *> Operands);
  Obstacle getMemoryObstacle() const;

  std::optional<Obstacle> findObstacle(Instruction &I);
  void considerHoist(Instruction &I);

  bool placeInitialLoad(Promotion &P) const;
  bool canSinkStores(const Promotion &P) const;
  void considerPromotion(StoreInst &Store);

  const LoopSite &Site;
  LoopMemory Memory;
  DenseSet<const Instruction *> Certain;
  bool MayStopInside = false;
  bool CanStoreInExits;

  Candidates Result;
  DenseMap<const Value *, unsigned> Hoists;
  /// What depends on a load or call that loses its metadata if it is hoisted,
  /// so that nothing may be concluded from that metadata.
  DenseSet<const Value *> Unproven;
  DenseSet<const Instruction *> Claimed;
  unsigned NumPromotions = 0;
};

} // namespace

bool CandidateFinder::isCandidateAccess(Instruction &I) const {
  return !Site.Frozen.contains(I.getParent()) && !Claimed.contains(&I) &&
         !Hoists.count(&I) && isInvariant(getLoadStorePointerOperand(&I));
}

/// Takes a branch to go each way by turns.
double CandidateFinder::getSaving(Instruction &I) const {
  constexpr double MaxFrequency = 1e6;
  double Frequency = Certain.contains(&I) ? 1 : 0.5;
  for (const Loop *L = Site.LI.getLoopFor(I.getParent());
       L != &Site.L && Frequency < MaxFrequency; L = L->getParentLoop())
    Frequency *= target::TripsPerLoop;
  return Frequency * target::getCost(I, Site.GPU);
}

void CandidateFinder::add(Move M, ArrayRef<Value *> Operands) {
  for (Value *Operand : Operands)
    if (auto Entry = Hoists.find(Operand); Entry != Hoists.end())
      M.Needs.push_back(Entry->second);
  Result.Moves.push_back(std::move(M));
}

Obstacle CandidateFinder::getMemoryObstacle() const {
  return Memory.isExhausted() ? Obstacle::QueryLimit : Obstacle::Memory;
}

std::optional<Obstacle> CandidateFinder::findObstacle(Instruction &I) {
  if (Site.isBoundToThread(I))
    return Obstacle::Thread;
  if (!Memory.isUnchanged(I))
    return getMemoryObstacle();
  if (Certain.contains(&I))
    return std::nullopt;
  if (!isSafeToSpeculativelyExecute(&I) ||
      (isa<LoadInst>(I) && Unproven.contains(I.getOperand(0))))
    return Obstacle::MayFault;
  return std::nullopt;
}

void CandidateFinder::considerHoist(Instruction &I) {
  if (!all_of(I.operands(), [&](Value *V) { return isInvariant(V); }))
    return;
  if (!target::mayHoist(I)) {
    if (auto *Call = dyn_cast<CallInst>(&I))
      if (Call->isConvergent() && Call->onlyReadsMemory())
        Site.Log.heldBack(I, Motion::Hoist, Obstacle::Convergent);
    return;
  }
  if (std::optional<Obstacle> Why = findObstacle(I)) {
    Site.Log.heldBack(I, Motion::Hoist, *Why);
    return;
  }
  bool IsSpeculative = !Certain.contains(&I);
  if ((IsSpeculative && isa<LoadInst, CallInst>(I)) ||
      any_of(I.operands(), [&](Value *V) { return Unproven.contains(V); }))
    Unproven.insert(&I);
  Hoists[&I] = Result.Moves.size();
  add({&I, std::nullopt, {}, getSaving(I), IsSpeculative},
      SmallVector<Value *>(I.operand_values()));
}

/// Returns false if a load in the preheader might fault.
bool CandidateFinder::placeInitialLoad(Promotion &P) const {
  P.Alignment = P.Store->getAlign();
  P.Tags = P.Store->getAAMetadata();
  for (Instruction *I : P.Accesses) {
    P.Alignment = std::min(P.Alignment, getLoadStoreAlignment(I));
    P.Tags = P.Tags.merge(I->getAAMetadata());
  }
  if (Memory.declaresScopes())
    P.Tags.Scope = P.Tags.NoAlias = nullptr;
  // The pointer of an access that does not run may be poison.
  auto *Sure =
      find_if(P.Accesses, [&](Instruction *I) { return Certain.contains(I); });
  if (Sure != P.Accesses.end())
    P.Pointer = getLoadStorePointerOperand(*Sure);
  if (Unproven.contains(P.Pointer))
    return false;
  if (Sure != P.Accesses.end())
    return true;
  P.Tags = AAMDNodes();
  return isDereferenceableAndAlignedPointer(
      P.Pointer, getLoadStoreType(P.Store), P.Alignment,
      P.Store->getModule()->getDataLayout());
}

/// Whether storing what was just loaded leaves every bit as it was.
static bool hasNoPadding(StoreInst &Store) {
  Type *T = getLoadStoreType(&Store);
  return !T->isAggregateType() &&
         Store.getModule()->getDataLayout().typeSizeEqualsStoreSize(T);
}

/// A store on a path that had none could undo another thread's, and one that is
/// put off is lost if the loop is left by other means than an exit.
bool CandidateFinder::canSinkStores(const Promotion &P) const {
  bool AlwaysStores = any_of(P.Accesses, [&](Instruction *I) {
    return isa<StoreInst>(I) && Certain.contains(I);
  });
  if (!CanStoreInExits)
    return false;
  if (AlwaysStores)
    return !MayStopInside || isPrivateToThread(P.Pointer);
  return hasNoPadding(*P.Store) &&
         isPrivateToThread(P.Store->getPointerOperand());
}

void CandidateFinder::considerPromotion(StoreInst &Store) {
  if (!Store.isSimple() || !isCandidateAccess(Store) ||
      NumPromotions == MaxPromotions)
    return;
  // Tags say nothing of a store that does not run, and private memory may get
  // a store in the exits all the same.
  bool TrustsTags = Certain.contains(&Store) || !Store.getAAMetadata() ||
                    !isPrivateToThread(Store.getPointerOperand());
  auto Found = Memory.findAccesses(
      Store, TrustsTags, [&](Instruction &I) { return isCandidateAccess(I); });
  if (!Found || !is_contained(Found->Exact, &Store)) {
    Site.Log.heldBack(Store, Motion::Promote, getMemoryObstacle());
    return;
  }
  Claimed.insert(Found->Exact.begin(), Found->Exact.end());
  Promotion P = {&Store, Store.getPointerOperand(), std::move(Found->Exact),
                 Align(), AAMDNodes()};
  if (!placeInitialLoad(P)) {
    Site.Log.heldBack(Store, Motion::Promote, Obstacle::MayFault);
    return;
  }
  P.SinksStores = !Found->HasOtherReaders && canSinkStores(P);
  double Saves = 0;
  for (Instruction *I : P.Accesses)
    if (P.SinksStores || isa<LoadInst>(I))
      Saves += getSaving(*I);
  if (Saves == 0)
    return;
  ++NumPromotions;
  Value *Pointer = P.Pointer;
  add({&Store, std::move(P), {}, Saves}, Pointer);
}

CandidateFinder::CandidateFinder(const LoopSite &Site)
    : Site(Site), Memory(Site.Blocks, Site.AA, Site.Spaces),
      Certain(findCertainInstructions(Site.L, Site.Blocks, Site.LI)) {
  Site.L.getUniqueExitBlocks(Result.Exits);
  Result.DeclaresScopes = Memory.declaresScopes();
  CanStoreInExits =
      !Result.Exits.empty() && Site.L.hasDedicatedExits() &&
      none_of(Result.Exits, [](BasicBlock *Exit) { return Exit->isEHPad(); });
  SmallVector<StoreInst *> Stores;
  for (BasicBlock *Block : Site.Blocks) {
    bool IsFrozen = Site.Frozen.contains(Block);
    for (Instruction &I : *Block) {
      MayStopInside |= !target::alwaysContinues(I);
      if (auto *Store = dyn_cast<StoreInst>(&I))
        Stores.push_back(Store);
      else if (!IsFrozen)
        considerHoist(I);
    }
  }
  for (StoreInst *Store : Stores)
    considerPromotion(*Store);
}

Candidates IGC::licm::findCandidates(const LoopSite &Site) {
  return CandidateFinder(Site).take();
}
