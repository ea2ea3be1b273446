// CodeMotion.h - Moves invariant code out of a loop, with LLVM's own LICM.
//
// The loop needs a preheader, dedicated exits and LCSSA form. DominatorTree,
// LoopInfo, LCSSA and MemorySSA are kept.
//
// LLVM now works from MemorySSA alone. A call with no MemorySSAUpdater builds a
// MemorySSA for itself, in time linear in the function. The AliasSetTracker,
// the TargetTransformInfo and the remark emitter may be null.

#pragma once

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Dominators.h"

namespace llvm {
class AAResults;
class AliasSetTracker;
class ICFLoopSafetyInfo;
class Loop;
class LoopInfo;
class MemoryAccess;
class MemorySSAUpdater;
class OptimizationRemarkEmitter;
class PredIteratorCache;
class TargetLibraryInfo;
class TargetTransformInfo;
} // namespace llvm

namespace IGC {

/// The budget of MemorySSA queries, and the direction of the move.
struct SinkAndHoistLICMFlags {
  bool NoOfMemAccTooLarge;
  unsigned LicmMssaOptCounter;
  unsigned LicmMssaOptCap;
  unsigned LicmMssaNoAccForPromotionCap;
  bool IsSink;
};

/// Moves to the exits what \p N dominates in the loop and is used only outside
/// it. After a change, \p CurAST is refilled from the loop.
bool sinkRegion(llvm::DomTreeNode *N, llvm::AAResults *AA, llvm::LoopInfo *LI,
                llvm::DominatorTree *DT, llvm::TargetLibraryInfo *TLI,
                llvm::TargetTransformInfo *TTI, llvm::Loop *CurLoop,
                llvm::AliasSetTracker *CurAST, llvm::MemorySSAUpdater *MSSAU,
                llvm::ICFLoopSafetyInfo *SafetyInfo,
                SinkAndHoistLICMFlags &Flags,
                llvm::OptimizationRemarkEmitter *ORE);

/// Moves to the preheader the invariants that \p N dominates in the loop. After
/// a change, \p CurAST is refilled from the loop.
bool hoistRegion(llvm::DomTreeNode *N, llvm::AAResults *AA, llvm::LoopInfo *LI,
                 llvm::DominatorTree *DT, llvm::TargetLibraryInfo *TLI,
                 llvm::Loop *CurLoop, llvm::AliasSetTracker *CurAST,
                 llvm::MemorySSAUpdater *MSSAU,
                 llvm::ICFLoopSafetyInfo *SafetyInfo,
                 SinkAndHoistLICMFlags &Flags,
                 llvm::OptimizationRemarkEmitter *ORE);

/// Keeps one invariant location in a register. The loop must reach it through
/// \p PointerMustAliases alone. \p CurAST is left as it is, so the caller may
/// be iterating over it.
bool promoteLoopAccessesToScalars(
    const llvm::SmallSetVector<llvm::Value *, 8> &PointerMustAliases,
    llvm::SmallVectorImpl<llvm::BasicBlock *> &ExitBlocks,
    llvm::SmallVectorImpl<llvm::Instruction *> &InsertPts,
    llvm::SmallVectorImpl<llvm::MemoryAccess *> &MSSAInsertPts,
    llvm::PredIteratorCache &PIC, llvm::LoopInfo *LI, llvm::DominatorTree *DT,
    const llvm::TargetLibraryInfo *TLI, llvm::Loop *CurLoop,
    llvm::AliasSetTracker *CurAST, llvm::MemorySSAUpdater *MSSAU,
    llvm::ICFLoopSafetyInfo *SafetyInfo, llvm::OptimizationRemarkEmitter *ORE);

/// Whether memory lets \p I leave the loop; whether it may fault is the
/// caller's concern. With no \p LICMFlags, the answer holds in both directions.
bool canSinkOrHoistInst(llvm::Instruction &I, llvm::AAResults *AA,
                        llvm::DominatorTree *DT, llvm::Loop *CurLoop,
                        llvm::AliasSetTracker *CurAST,
                        llvm::MemorySSAUpdater *MSSAU,
                        bool TargetExecutesOncePerLoop,
                        SinkAndHoistLICMFlags *LICMFlags = nullptr,
                        llvm::OptimizationRemarkEmitter *ORE = nullptr);

} // namespace IGC
