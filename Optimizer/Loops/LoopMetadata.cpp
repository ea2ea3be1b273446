// LoopMetadata.cpp - Reads and writes a loop's attributes and profile.

#include "Optimizer/Loops/LoopMetadata.h"

#include "common/LLVMCompat/LoopUtils.h"

using namespace llvm;

TransformationMode IGC::hasUnrollTransformation(Loop *L) {
  return llvm::hasUnrollTransformation(L);
}

TransformationMode IGC::hasUnrollAndJamTransformation(Loop *L) {
  return llvm::hasUnrollAndJamTransformation(L);
}

TransformationMode IGC::hasVectorizeTransformation(Loop *L) {
  return llvm::hasVectorizeTransformation(L);
}

TransformationMode IGC::hasDistributeTransformation(Loop *L) {
  return llvm::hasDistributeTransformation(L);
}

TransformationMode IGC::hasLICMVersioningTransformation(Loop *L) {
  return llvm::hasLICMVersioningTransformation(L);
}

std::optional<const MDOperand *>
IGC::findStringMetadataForLoop(const Loop *TheLoop, StringRef Name) {
  return compat::toStdOptional(llvm::findStringMetadataForLoop(TheLoop, Name));
}

std::optional<int> IGC::getOptionalIntLoopAttribute(Loop *TheLoop,
                                                    StringRef Name) {
  return compat::toStdOptional(
      llvm::getOptionalIntLoopAttribute(TheLoop, Name));
}

std::optional<MDNode *>
IGC::makeFollowupLoopID(MDNode *OrigLoopID, ArrayRef<StringRef> FollowupAttrs,
                        const char *InheritOptionsAttrsPrefix, bool AlwaysNew) {
  // Given a null prefix, LLVM's own inherits nothing, against its contract. No
  // attribute starts with this one.
  if (!InheritOptionsAttrsPrefix)
    InheritOptionsAttrsPrefix = "\x01\x02";
  return compat::toStdOptional(llvm::makeFollowupLoopID(
      OrigLoopID, FollowupAttrs, InheritOptionsAttrsPrefix, AlwaysNew));
}

std::optional<unsigned> IGC::getLoopEstimatedTripCount(Loop *L) {
  BasicBlock *Latch = L->getLoopLatch();
  if (!Latch || !L->isLoopExiting(Latch))
    return std::nullopt;
  auto *Branch = dyn_cast<BranchInst>(Latch->getTerminator());
  uint64_t BackWeight, ExitWeight;
  if (!Branch || !compat::getBranchWeights(*Branch, BackWeight, ExitWeight))
    return std::nullopt;
  if (Branch->getSuccessor(0) != L->getHeader())
    std::swap(BackWeight, ExitWeight);
  return ExitWeight ? divideNearest(BackWeight, ExitWeight) : 0;
}
