// CodeMotion.cpp - Moves invariant code out of a loop, with LLVM's own LICM.

#include "Optimizer/Loops/CodeMotion.h"

#include "common/LLVMCompat/LoopUtils.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/AliasSetTracker.h"
#include "llvm/Analysis/MemorySSA.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using IGC::compat::MotionAnalyses;
using IGC::compat::PointerOrReference;

namespace {

/// Stands in for the analyses that LLVM needs and a caller of 2019 may lack.
class CompleteAnalyses : public MotionAnalyses {
public:
  explicit CompleteAnalyses(const MotionAnalyses &Given)
      : MotionAnalyses(Given) {
    Function &F = *L->getHeader()->getParent();
    if (!TTI)
      TTI = &OwnTTI.emplace(F.getParent()->getDataLayout());
    if (!ORE)
      ORE = &OwnORE.emplace(&F, /*BFI=*/nullptr);
    if (MSSAU)
      return;
    if (!AA)
      AA = &OwnAA.emplace(*TLI);
    MSSAU = &OwnUpdater.emplace(&OwnMSSA.emplace(F, AA, DT));
  }

private:
  std::optional<TargetTransformInfo> OwnTTI;
  std::optional<OptimizationRemarkEmitter> OwnORE;
  std::optional<AAResults> OwnAA;
  std::optional<MemorySSA> OwnMSSA;
  std::optional<MemorySSAUpdater> OwnUpdater;
};

/// LLVM's flags, filled from the caller's, which get the count of queries back.
class BorrowedFlags : public llvm::SinkAndHoistLICMFlags {
public:
  // A cap of 0 stops the base class from counting the loop's accesses.
  BorrowedFlags(IGC::SinkAndHoistLICMFlags &Flags, const MotionAnalyses &A)
      : SinkAndHoistLICMFlags(Flags.LicmMssaOptCap, 0, Flags.IsSink,
                              PointerOrReference{*A.L},
                              PointerOrReference{*A.MSSAU->getMemorySSA()}),
        Lender(Flags) {
    NoOfMemAccTooLarge = Flags.NoOfMemAccTooLarge;
    LicmMssaOptCounter = Flags.LicmMssaOptCounter;
    LicmMssaNoAccForPromotionCap = Flags.LicmMssaNoAccForPromotionCap;
  }

  ~BorrowedFlags() { Lender.LicmMssaOptCounter = LicmMssaOptCounter; }

private:
  IGC::SinkAndHoistLICMFlags &Lender;
};

} // namespace

/// From LLVM 17 on, a tracker does not notice that a value is erased.
static void refill(AliasSetTracker *Tracker, Loop &L) {
  if (!Tracker)
    return;
  Tracker->clear();
  for (BasicBlock *Block : L.blocks())
    Tracker->add(*Block);
}

bool IGC::sinkRegion(DomTreeNode *N, AAResults *AA, LoopInfo *LI,
                     DominatorTree *DT, TargetLibraryInfo *TLI,
                     TargetTransformInfo *TTI, Loop *CurLoop,
                     AliasSetTracker *CurAST, MemorySSAUpdater *MSSAU,
                     ICFLoopSafetyInfo *SafetyInfo,
                     SinkAndHoistLICMFlags &Flags,
                     OptimizationRemarkEmitter *ORE) {
  CompleteAnalyses A({AA, LI, DT, TLI, TTI, CurLoop, MSSAU, SafetyInfo, ORE});
  BorrowedFlags Borrowed(Flags, A);
  // The other direction's test would let a load sink below a store.
  Borrowed.setIsSink(true);
  if (!compat::sinkRegion(N, A, Borrowed))
    return false;
  refill(CurAST, *CurLoop);
  return true;
}

bool IGC::hoistRegion(DomTreeNode *N, AAResults *AA, LoopInfo *LI,
                      DominatorTree *DT, TargetLibraryInfo *TLI, Loop *CurLoop,
                      AliasSetTracker *CurAST, MemorySSAUpdater *MSSAU,
                      ICFLoopSafetyInfo *SafetyInfo,
                      SinkAndHoistLICMFlags &Flags,
                      OptimizationRemarkEmitter *ORE) {
  CompleteAnalyses A(
      {AA, LI, DT, TLI, /*TTI=*/nullptr, CurLoop, MSSAU, SafetyInfo, ORE});
  BorrowedFlags Borrowed(Flags, A);
  Borrowed.setIsSink(false);
  if (!compat::hoistRegion(N, A, Borrowed))
    return false;
  refill(CurAST, *CurLoop);
  return true;
}

bool IGC::promoteLoopAccessesToScalars(
    const SmallSetVector<Value *, 8> &PointerMustAliases,
    SmallVectorImpl<BasicBlock *> &ExitBlocks,
    SmallVectorImpl<Instruction *> &InsertPts,
    SmallVectorImpl<MemoryAccess *> &MSSAInsertPts, PredIteratorCache &PIC,
    LoopInfo *LI, DominatorTree *DT, const TargetLibraryInfo *TLI,
    Loop *CurLoop, AliasSetTracker *, MemorySSAUpdater *MSSAU,
    ICFLoopSafetyInfo *SafetyInfo, OptimizationRemarkEmitter *ORE) {
  CompleteAnalyses A({/*AA=*/nullptr, LI, DT,
                      const_cast<TargetLibraryInfo *>(TLI), /*TTI=*/nullptr,
                      CurLoop, MSSAU, SafetyInfo, ORE});
  SmallVector<MemoryAccess *> OwnPoints(ExitBlocks.size());
  return compat::promoteLoopAccessesToScalars(
      PointerMustAliases, ExitBlocks, InsertPts,
      MSSAU ? MSSAInsertPts : OwnPoints, PIC, A);
}

bool IGC::canSinkOrHoistInst(Instruction &I, AAResults *AA, DominatorTree *DT,
                             Loop *CurLoop, AliasSetTracker *,
                             MemorySSAUpdater *MSSAU,
                             bool TargetExecutesOncePerLoop,
                             SinkAndHoistLICMFlags *LICMFlags,
                             OptimizationRemarkEmitter *ORE) {
  CompleteAnalyses A({AA, /*LI=*/nullptr, DT, /*TLI=*/nullptr, /*TTI=*/nullptr,
                      CurLoop, MSSAU, /*Safety=*/nullptr, ORE});
  auto Allows = [&](SinkAndHoistLICMFlags &Flags) {
    BorrowedFlags Borrowed(Flags, A);
    return compat::canSinkOrHoistInst(I, A, TargetExecutesOncePerLoop,
                                      Borrowed);
  };
  if (LICMFlags)
    return Allows(*LICMFlags);
  // What no iteration writes is safe to read earlier or later, and that is what
  // the test for hoisting asks.
  SinkAndHoistLICMFlags Hoisting = {false, 0, UINT_MAX, UINT_MAX, false};
  SinkAndHoistLICMFlags Sinking = {false, 0, UINT_MAX, UINT_MAX, true};
  bool IsInvariant = CurLoop->hasLoopInvariantOperands(&I);
  return Allows(Hoisting) && (IsInvariant || Allows(Sinking));
}
