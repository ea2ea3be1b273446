// Exactness.h - Runs emulated operations natively, against the host's own.

#pragma once

#include "Compiler/ContextProvider.h"
#include "tools/check/measure/HardOperands.h"

#include <functional>

namespace IGC {

struct ExactOperation {
  using Operands = std::array<uint64_t, 3>;

  std::string Name;
  /// Defines `i64 @f(i64, i64, i64, i32)`, on the bits of up to three operands.
  /// The last parameter is unused.
  std::string IR;
  /// Says whether a result is the host's, or a NaN where that is one. It takes
  /// any result where the operation is not defined.
  std::function<bool(const Operands &, uint64_t Result)> IsRight;
  Operands (HardOperands::*Draw)();
  /// Whether it has one operand of 32 bits, so that all can be tried.
  bool IsSmall;
  /// Whether it is emulated only on a device without i64.
  bool NeedsOnlyInt64;
};

std::vector<ExactOperation> getExactOperations();

struct Exactness {
  uint64_t Wrong = 0;
  /// The first wrong result, or why there is none at all.
  std::string First;
};

/// Legalizes \p Operation for the host, and tries it on \p Count operands: hard
/// ones, or with \p InOrder the numbers from 0. Each reciprocal and root that
/// is marked as inexact is moved by up to 2 ULP, one way and then the other.
Exactness measureExactness(const ExactOperation &Operation,
                           const ContextSettings &Settings, uint64_t Count,
                           bool InOrder = false);

} // namespace IGC
