// Registers.h - How much of a hardware thread's registers a value takes.
//
// A thread runs several lanes on a fixed file of registers. A value that may
// differ between them needs room in each lane, and one that they share needs it
// once. A function that needs less room can have more lanes, or more threads.

#pragma once

#include "Compiler/CISACodeGen/Platform.hpp"

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Dominators.h"

namespace llvm {
class LoopInfo;
} // namespace llvm

namespace IGC::target {

/// The width at which PlatformCapabilities::RegisterBudget holds. Room is
/// counted in the dwords of such a thread.
constexpr int64_t LanesPerThread = 16;

/// Returns the values that a back end can keep once for all lanes. Unlike
/// Uniformity, this is an estimate, on which no result may depend.
/// \p Blocks are in reverse post-order.
llvm::DenseSet<const llvm::Value *>
findSharedValues(llvm::ArrayRef<llvm::BasicBlock *> Blocks,
                 const llvm::DominatorTree &DT, const llvm::LoopInfo &LI);

struct Room {
  /// What a function may fill, and keep its width.
  int64_t AtSameWidth;
  /// What it may fill for a gain that is worth more than the widest mode.
  int64_t AtUsualWidth;

  static Room exactly(unsigned DwordsPerLane) {
    return {DwordsPerLane * LanesPerThread, DwordsPerLane * LanesPerThread};
  }
};

/// \p Peak is the room that \p F needs already. \p GPU has several widths.
Room getRoom(const llvm::Function &F, int64_t Peak,
             const PlatformCapabilities &GPU);

} // namespace IGC::target
