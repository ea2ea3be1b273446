// Remarks.h - Tells the user what moved, and what was held back.

#pragma once

#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/ValueHandle.h"

namespace IGC::licm {

enum class Motion { Hoist, Sink, Promote };

enum class Obstacle {
  Budget,
  Suspend,
  Thread,
  Convergent,
  Memory,
  QueryLimit,
  MayFault,
  Disabled,
  TooDeep,
};

class Remarks {
public:
  explicit Remarks(llvm::Function &F) : Emitter(&F) {}

  void moved(llvm::Instruction &I, Motion How);

  /// Waits for flush(), since a later round may yet move \p I.
  void heldBack(llvm::Instruction &I, Motion How, Obstacle Why);
  void startRound() { Pending.clear(); }
  /// \p Budget is in dwords for each lane.
  void flush(unsigned Budget);

private:
  struct Refusal {
    llvm::WeakVH Where;
    Motion How;
    Obstacle Why;
  };

  llvm::OptimizationRemarkEmitter Emitter;
  std::vector<Refusal> Pending;
};

} // namespace IGC::licm
