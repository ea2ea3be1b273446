// HardOperands.h - Draws the numbers on which float arithmetic goes wrong.

#pragma once

#include <array>
#include <cstdint>

namespace IGC {

/// Favors ties, cancellation, denormals and the ends of the range. The
/// interpreter's source of values is too slow for billions of them.
class HardOperands {
public:
  explicit HardOperands(uint64_t Seed) : State(Seed) {}

  /// Returns the bits of three floats or doubles that have to do with each
  /// other, or else of three integers.
  template <typename T> std::array<uint64_t, 3> draw();

private:
  uint64_t next();
  unsigned below(unsigned Limit) { return (next() >> 32) * Limit >> 32; }
  int around(int Reach) { return int(below(2 * Reach + 1)) - Reach; }
  uint64_t drawPattern(unsigned Bits);
  template <typename T> uint64_t drawFloat(int Exponent);
  template <typename T> int drawExponent();

  uint64_t State;
};

} // namespace IGC
