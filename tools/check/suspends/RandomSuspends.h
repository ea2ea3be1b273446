// RandomSuspends.h - Random functions with suspend points in branches and
// loops.

#pragma once

#include <cstdint>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace IGC::check {

struct SuspendingShape {
  unsigned Statements = 60;
  /// One statement in this many is a suspend call.
  unsigned SuspendOdds = 8;
  bool HasAllocas = true;
  /// Adds unused poison, vectors of booleans, aggregates and irreducible loops.
  bool HasOddities = true;
  /// Keeps all suspend points but one inside branches and loops, so that many
  /// pieces reach the same code.
  bool NestsSuspends = false;
};

/// Adds `i64 @f(i64, i64, i32)` to \p M. It has at least one suspend point,
/// always returns, and is defined for all arguments. It calls only
/// "igc-suspend" functions and `@fetch`, which stands for a value that cannot
/// be recomputed.
llvm::Function *addSuspendingFunction(llvm::Module &M, uint64_t Seed,
                                      const SuspendingShape &Shape = {});

} // namespace IGC::check
