// Obstacles.h - Finds the reasons why a function cannot be split.

#pragma once

#include "Optimizer/Continuations/Analysis/AllocaLiveness.h"

#include <string>

namespace IGC::continuations {

struct Obstacle {
  std::string Cause;
  const llvm::Value *Where;
};

/// Looks at what needs no analysis.
std::optional<Obstacle> findObstacle(const llvm::Function &F);
/// Looks for a value that no frame can hold.
std::optional<Obstacle> findObstacle(const Partition &Parts,
                                     const Crossing &Live);
/// Looks for an alloca that no frame can hold.
std::optional<Obstacle> findObstacle(llvm::ArrayRef<AllocaLife> Allocas);

} // namespace IGC::continuations
