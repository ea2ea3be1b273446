// LoopMetadata.h - Reads and writes a loop's attributes and profile.

#pragma once

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

#include <optional>

namespace IGC {

using llvm::addStringMetadataToLoop;
using llvm::hasDisableAllTransformsHint;
using llvm::hasDisableLICMTransformsHint;

using llvm::TM_Disable;
using llvm::TM_Enable;
using llvm::TM_Force;
using llvm::TM_ForcedByUser;
using llvm::TM_SuppressedByUser;
using llvm::TM_Unspecified;
using llvm::TransformationMode;

/// What the loop's attributes ask of one transformation.
/// @{
TransformationMode hasUnrollTransformation(llvm::Loop *L);
TransformationMode hasUnrollAndJamTransformation(llvm::Loop *L);
TransformationMode hasVectorizeTransformation(llvm::Loop *L);
TransformationMode hasDistributeTransformation(llvm::Loop *L);
TransformationMode hasLICMVersioningTransformation(llvm::Loop *L);
/// @}

/// Returns an attribute's value, null if it has none, or nothing if the loop
/// lacks the attribute.
std::optional<const llvm::MDOperand *>
findStringMetadataForLoop(const llvm::Loop *TheLoop, llvm::StringRef Name);

std::optional<int> getOptionalIntLoopAttribute(llvm::Loop *TheLoop,
                                               llvm::StringRef Name);

/// Builds the id of a transformed loop from the follow-up attributes of the
/// original. A null prefix inherits every other attribute, an empty one none,
/// and any other those that do not start with it. Returns nothing if there is
/// no follow-up, unless \p AlwaysNew, and null for an id with no attributes.
std::optional<llvm::MDNode *> makeFollowupLoopID(
    llvm::MDNode *OrigLoopID, llvm::ArrayRef<llvm::StringRef> FollowupAttrs,
    const char *InheritOptionsAttrsPrefix = "", bool AlwaysNew = false);

/// Returns the weight of the latch's back edge over that of its exit, to the
/// nearest integer, or 0 if either is 0. LLVM's own now returns one more.
std::optional<unsigned> getLoopEstimatedTripCount(llvm::Loop *L);

} // namespace IGC
