// FrameMap.h - Describes a frame in optimization remarks.

#pragma once

#include "Optimizer/Continuations/Frame/Frame.h"
#include "Optimizer/Continuations/Frame/RematPlan.h"

namespace IGC::continuations {

/// Returns, for each piece, the bytes of the values that are live at its entry,
/// each at the full size of its type.
std::vector<uint64_t> countLiveBytes(const Crossing &Live,
                                     const llvm::DataLayout &DL);

/// Emits one remark on \p F for the frame, and one for each slot. \p LiveBytes
/// were counted before anything was recomputed.
void remarkOnFrame(llvm::Function &F, const Plan &P, const RematRules &Rules,
                   llvm::ArrayRef<uint64_t> LiveBytes);

} // namespace IGC::continuations
