// LoopUtils.h - One spelling for LLVM's own loop utilities.

#pragma once

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/IVDescriptors.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/MemorySSAUpdater.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

#include <optional>

#if LLVM_VERSION_MAJOR >= 16
#include "llvm/IR/ProfDataUtils.h"
#endif

namespace IGC::compat {

/// Accepts llvm::Optional as well as std::optional.
template <typename OptionalT> auto toStdOptional(OptionalT Value) {
  // NOLINTNEXTLINE(bugprone-optional-value-conversion): the types may differ.
  return Value ? std::optional(*Value) : std::nullopt;
}

inline bool getBranchWeights(const llvm::Instruction &Branch, uint64_t &IfTrue,
                             uint64_t &IfFalse) {
#if LLVM_VERSION_MAJOR >= 16
  return llvm::extractBranchWeights(Branch, IfTrue, IfFalse);
#else
  return Branch.extractProfMetadata(IfTrue, IfFalse);
#endif
}

inline bool
formLCSSAForInstructions(llvm::SmallVectorImpl<llvm::Instruction *> &Worklist,
                         llvm::DominatorTree &DT, llvm::LoopInfo &LI) {
#if LLVM_VERSION_MAJOR >= 17
  return llvm::formLCSSAForInstructions(Worklist, DT, LI, nullptr);
#else
  llvm::IRBuilder<> Builder(DT.getRoot()->getContext());
  return llvm::formLCSSAForInstructions(Worklist, DT, LI, nullptr, Builder);
#endif
}

inline llvm::Value *getShuffleReduction(llvm::IRBuilderBase &B,
                                        llvm::Value *Src, unsigned Op,
                                        llvm::RecurKind Kind) {
#if LLVM_VERSION_MAJOR >= 19
  return llvm::getShuffleReduction(
      B, Src, Op, llvm::TargetTransformInfo::ReductionShuffle::SplitHalf, Kind);
#else
  return llvm::getShuffleReduction(B, Src, Op, Kind);
#endif
}

/// Calls the llvm.vector.reduce intrinsic for \p Kind.
inline llvm::Value *createReductionIntrinsic(llvm::IRBuilderBase &B,
                                             llvm::Value *Src,
                                             llvm::RecurKind Kind) {
#if LLVM_VERSION_MAJOR >= 20
  return llvm::createSimpleReduction(B, Src, Kind);
#elif LLVM_VERSION_MAJOR >= 18
  return llvm::createSimpleTargetReduction(B, Src, Kind);
#else
  return llvm::createSimpleTargetReduction(B, nullptr, Src, Kind);
#endif
}

/// Converts to whichever of a pointer and a reference a release asks for.
template <typename T> struct PointerOrReference {
  T &Object;
  operator T *() const { return &Object; }
  operator T &() const { return Object; }
};
template <typename T> PointerOrReference(T &) -> PointerOrReference<T>;

/// What LLVM's code motion works with. Each function reads what it needs.
struct MotionAnalyses {
  llvm::AAResults *AA;
  llvm::LoopInfo *LI;
  llvm::DominatorTree *DT;
  llvm::TargetLibraryInfo *TLI;
  llvm::TargetTransformInfo *TTI;
  llvm::Loop *L;
  llvm::MemorySSAUpdater *MSSAU;
  llvm::ICFLoopSafetyInfo *Safety;
  llvm::OptimizationRemarkEmitter *ORE;
};

inline bool sinkRegion(llvm::DomTreeNode *N, const MotionAnalyses &A,
                       llvm::SinkAndHoistLICMFlags &Flags) {
#if LLVM_VERSION_MAJOR >= 16
  return llvm::sinkRegion(N, A.AA, A.LI, A.DT, A.TLI, A.TTI, A.L, *A.MSSAU,
                          A.Safety, Flags, A.ORE);
#else
  return llvm::sinkRegion(N, A.AA, A.LI, A.DT, /*BFI=*/nullptr, A.TLI, A.TTI,
                          A.L, PointerOrReference{*A.MSSAU}, A.Safety, Flags,
                          A.ORE);
#endif
}

inline bool hoistRegion(llvm::DomTreeNode *N, const MotionAnalyses &A,
                        llvm::SinkAndHoistLICMFlags &Flags) {
  // The fifth parameter, a BlockFrequencyInfo or an AssumptionCache, is
  // optional, as is ScalarEvolution.
  return llvm::hoistRegion(N, A.AA, A.LI, A.DT, nullptr, A.TLI, A.L,
                           PointerOrReference{*A.MSSAU}, nullptr, A.Safety,
                           Flags, A.ORE, /*LoopNestMode=*/false,
                           /*AllowSpeculation=*/true);
}

inline bool canSinkOrHoistInst(llvm::Instruction &I, const MotionAnalyses &A,
                               bool TargetExecutesOncePerLoop,
                               llvm::SinkAndHoistLICMFlags &Flags) {
#if LLVM_VERSION_MAJOR >= 15
  return llvm::canSinkOrHoistInst(I, A.AA, A.DT, A.L, *A.MSSAU,
                                  TargetExecutesOncePerLoop, Flags, A.ORE);
#else
  return llvm::canSinkOrHoistInst(I, A.AA, A.DT, A.L, nullptr, A.MSSAU,
                                  TargetExecutesOncePerLoop, &Flags, A.ORE);
#endif
}

inline bool promoteLoopAccessesToScalars(
    const llvm::SmallSetVector<llvm::Value *, 8> &Pointers,
    llvm::SmallVectorImpl<llvm::BasicBlock *> &Exits,
    llvm::SmallVectorImpl<llvm::Instruction *> &InsertPts,
    llvm::SmallVectorImpl<llvm::MemoryAccess *> &MSSAInsertPts,
    llvm::PredIteratorCache &PIC, const MotionAnalyses &A) {
#if LLVM_VERSION_MAJOR >= 18
  llvm::SmallVector<llvm::BasicBlock::iterator> Points;
  for (llvm::Instruction *I : InsertPts)
    Points.push_back(I->getIterator());
#else
  auto &Points = InsertPts;
#endif
#if LLVM_VERSION_MAJOR >= 16
  return llvm::promoteLoopAccessesToScalars(
      Pointers, Exits, Points, MSSAInsertPts, PIC, A.LI, A.DT, /*AC=*/nullptr,
      A.TLI, A.TTI, A.L, *A.MSSAU, A.Safety, A.ORE, /*AllowSpeculation=*/true,
      /*HasReadsOutsideSet=*/false);
#else
  return llvm::promoteLoopAccessesToScalars(
      Pointers, Exits, Points, MSSAInsertPts, PIC, A.LI, A.DT, A.TLI, A.L,
      PointerOrReference{*A.MSSAU}, A.Safety, A.ORE, /*AllowSpeculation=*/true);
#endif
}

} // namespace IGC::compat
