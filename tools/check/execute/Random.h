// Random.h - A seeded source of numbers that is the same on every host.

#pragma once

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/ArrayRef.h"

#include <initializer_list>
#include <iterator>

namespace llvm {
class Type;
} // namespace llvm

namespace IGC::check {

/// Hashes two numbers into one.
inline uint64_t mix(uint64_t A, uint64_t B) {
  uint64_t X = A * 0x9e3779b97f4a7c15 + B + 0x632be59bd9b4e019;
  X = (X ^ X >> 30) * 0xbf58476d1ce4e5b9;
  X = (X ^ X >> 27) * 0x94d049bb133111eb;
  return X ^ X >> 31;
}

/// What sort of values an input is made of.
enum class Flavor {
  Small, ///< Small counts and ordinary floats, which keep indices in bounds.
  Edges, ///< Zeros, extremes, powers of two, denormals, infinities and NaNs.
  Mixed, ///< Either of those, or any bits.
};

class Random {
public:
  explicit Random(uint64_t Seed) : Seed(Seed) {}

  uint64_t next() { return mix(Seed, ++Count); }
  unsigned below(unsigned Limit) { return next() % Limit; }
  unsigned between(unsigned Low, unsigned High) {
    return Low + below(High - Low + 1);
  }
  bool oneIn(unsigned Odds) { return below(Odds) == 0; }

  template <typename Range> auto pick(const Range &Choices) {
    return std::begin(Choices)[below(std::size(Choices))];
  }
  template <typename T> T pick(std::initializer_list<T> Choices) {
    return Choices.begin()[below(Choices.size())];
  }

  llvm::APInt bits(unsigned Width);
  llvm::APInt integer(unsigned Width, Flavor Sort);
  /// Returns the bits of an integer or a float.
  llvm::APInt scalar(llvm::Type *T, Flavor Sort);
  /// Returns the dword at \p Index of endless memory that holds integers,
  /// floats or both. It depends on the seed alone.
  uint32_t dword(uint64_t Index, Flavor Sort) const;

private:
  llvm::APInt edgeInteger(unsigned Width);
  llvm::APInt edgeFloat(unsigned Width, unsigned FractionBits);
  double ordinaryFloat();

  uint64_t Seed;
  uint64_t Count = 0;
};

} // namespace IGC::check
