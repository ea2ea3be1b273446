// Loops.h - Runs a pass, and measures loops by exact liveness.

#pragma once

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Module.h"
#include "llvm/Pass.h"

namespace IGC::check {

struct LoopFigures {
  /// The instructions inside loops, but for phis and unconditional branches,
  /// which depend on the form that a pass gives a loop.
  unsigned Instructions = 0;
  /// For each loop's header, the most dwords that are live in the loop.
  llvm::MapVector<const llvm::BasicBlock *, unsigned> Peaks;

  unsigned getHighestPeak() const;
  /// Counts the loops that were within \p Budget and no longer are.
  unsigned countPushedOver(const LoopFigures &Before, unsigned Budget) const;
};

/// Shares no code with the pass's estimate, so that it can judge it.
LoopFigures measureLoops(llvm::Module &M);

/// Runs \p P, which it owns, and returns the thread's CPU time in seconds.
double runPass(llvm::Pass *P, llvm::Module &M, unsigned Budget);

} // namespace IGC::check
