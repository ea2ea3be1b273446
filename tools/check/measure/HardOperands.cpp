// HardOperands.cpp - Draws the numbers on which float arithmetic goes wrong.

#include "tools/check/measure/HardOperands.h"

#include "llvm/ADT/bit.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <limits>

using namespace llvm;
using namespace IGC;

template <typename T>
constexpr int FractionBits = std::numeric_limits<T>::digits - 1;
template <typename T>
constexpr int Bias = std::numeric_limits<T>::max_exponent - 1;

/// Knuth's linear congruence, with its good half folded onto the other.
uint64_t HardOperands::next() {
  State = State * 6364136223846793005 + 1442695040888963407;
  return State ^ State >> 32;
}

/// Long runs of equal bits make exact results, ties and long carries.
uint64_t HardOperands::drawPattern(unsigned Bits) {
  uint64_t Low = maskTrailingOnes<uint64_t>(below(Bits + 1));
  uint64_t Bit = uint64_t(1) << below(Bits), Noise = next();
  const uint64_t Patterns[] = {
      Noise,         Noise,      Noise & ~Low,         Noise | Low, Low,  ~Low,
      Bit | Low / 2, ~Low ^ Bit, (Noise & ~Low) | Bit, Bit,         ~Bit, 0};
  return Patterns[below(std::size(Patterns))] &
         maskTrailingOnes<uint64_t>(Bits);
}

template <typename T> int HardOperands::drawExponent() {
  // The ends of each format, and of the integers.
  static constexpr int Edges[] = {-Bias<T>, Bias<T>, 0,   0,  -149, -133, -126,
                                  127,      -24,     -14, 15, 31,   52,   63};
  switch (below(4)) {
  case 0:
    return around(Bias<T> + 1);
  case 1:
    return around(70);
  default:
    int Edge = Edges[below(std::size(Edges))];
    return Edge + around(2);
  }
}

template <typename T> uint64_t HardOperands::drawFloat(int Exponent) {
  uint64_t Field = std::clamp(Exponent + Bias<T>, 0, 2 * Bias<T> + 1);
  uint64_t Sign = uint64_t(below(2)) << (8 * sizeof(T) - 1);
  return Sign | Field << FractionBits<T> | drawPattern(FractionBits<T>);
}

template <typename T> std::array<uint64_t, 3> HardOperands::draw() {
  std::array<uint64_t, 3> Operands = {};
  auto &[X, Y, Z] = Operands;
  if constexpr (std::is_integral_v<T>) {
    for (uint64_t &Each : Operands) {
      Each = drawPattern(1 + below(8 * sizeof(T)));
      Each = below(4) ? Each : -Each;
    }
    Y = below(8) ? Y : X + around(2);
  } else {
    using Bits = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;
    auto NearProduct = [&](uint64_t A, uint64_t B, T Sign) {
      T Product = Sign * bit_cast<T>(Bits(A)) * bit_cast<T>(Bits(B));
      return Bits(bit_cast<Bits>(Product) + around(2));
    };
    // The second is unrelated, or close, or puts a product or a quotient at an
    // exponent of interest.
    int First = drawExponent<T>(), Other = drawExponent<T>();
    const int Seconds[] = {Other, First + around(2),
                           First + around(FractionBits<T> + 4), Other - First,
                           First - Other};
    int Second = Seconds[below(std::size(Seconds))];
    X = drawFloat<T>(First);
    Y = drawFloat<T>(Second);
    Z = drawFloat<T>(below(4) ? First + Second + around(2 * FractionBits<T> + 8)
                              : drawExponent<T>());
    switch (below(10)) {
    case 0: // A sum or a difference cancels.
      Y = Bits(X + around(3));
      Y ^= Z >> (8 * sizeof(T) - 1) << (8 * sizeof(T) - 1);
      break;
    case 1: // A fused one does.
      Z = NearProduct(X, Y, -1);
      break;
    case 2: // A quotient is nearly exact.
      X = NearProduct(X, Y, 1);
      break;
    case 3: // A root is.
      X = NearProduct(Y, Y, 1);
      break;
    default:
      break;
    }
  }
  return Operands;
}

template std::array<uint64_t, 3> HardOperands::draw<float>();
template std::array<uint64_t, 3> HardOperands::draw<double>();
template std::array<uint64_t, 3> HardOperands::draw<int32_t>();
template std::array<uint64_t, 3> HardOperands::draw<uint32_t>();
template std::array<uint64_t, 3> HardOperands::draw<int64_t>();
template std::array<uint64_t, 3> HardOperands::draw<uint64_t>();
