// Traits.h - The terms in which an operation is described.

#pragma once

namespace IGC::target {

using TraitSet = unsigned;

enum Trait : TraitSet {
  /// Its result is a function of its operands, in any lane at any time.
  Pure = 0,
  /// No rounding mode changes its result.
  Exact = 1 << 0,
  Reads = 1 << 1,
  Writes = 1 << 2,
  /// Other threads or shaders may see or change memory there.
  Synchronizes = 1 << 3,
  /// Equal operands may give each lane another result.
  PerLane = 1 << 4,
  /// Its result may change when the shader resumes in another hardware thread.
  OnThread = 1 << 5,
  /// It takes values from the other three lanes of its quad.
  OnQuad = 1 << 6,
  /// It depends on which lanes run it together.
  Convergent = 1 << 7,
  NoDuplicate = 1 << 8,
  /// It has a meaning only in the function that it stands in.
  TiedToFunction = 1 << 9,
  /// Only its attributes are known, and they do not rule out a derivative.
  Opaque = 1 << 10,

  Derivative = PerLane | OnThread | OnQuad,
  Unknown = Reads | Writes | Synchronizes | Derivative | Convergent,
};

/// What does the work. OperationCosts prices each.
enum class Unit { Free, Simple, Math, Sequence, Memory, Sampler };

} // namespace IGC::target
