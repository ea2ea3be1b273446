// AllocaLiveness.h - Finds the allocas that must live in the frame, and when.

#pragma once

#include "Optimizer/Continuations/Analysis/AllocaUses.h"
#include "Optimizer/Continuations/Analysis/Crossing.h"

namespace IGC::continuations {

struct AllocaLife {
  AllocaUses Uses;
  /// Why it needs the frame. Empty if each piece can have its own.
  llvm::StringRef Reason = {};
  /// Whether its lifetime markers would be wrong in the pieces.
  bool OutlivesPiece = false;
  /// Whether a suspend point, and not only a join, puts it in the frame.
  bool CrossesSuspend = false;
  /// When its memory is in use: 2N stands for the cut before piece N, and 2N+1
  /// for the time that piece N runs.
  Ranges Moments = {};
  /// The same more exactly, as positions of instructions.
  Ranges Positions = {};

  bool isInFrame() const { return !Reason.empty(); }
};

/// Returns every alloca of the function.
std::vector<AllocaLife> findAllocaLives(const Partition &Parts,
                                        const Crossing &Live);

} // namespace IGC::continuations
