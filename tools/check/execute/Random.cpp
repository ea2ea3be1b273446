// Random.cpp - Seeded integers, floats and memory, rich in edge cases.

#include "tools/check/execute/Random.h"

#include "tools/check/execute/Floats.h"

#include "llvm/ADT/bit.h"
#include "llvm/IR/Type.h"

using namespace llvm;

namespace IGC::check {

APInt Random::bits(unsigned Width) {
  SmallVector<uint64_t, 2> Words(divideCeil(Width, 64));
  for (uint64_t &Word : Words)
    Word = next();
  return APInt(Width, Words);
}

APInt Random::edgeInteger(unsigned Width) {
  APInt Value(Width, 0);
  switch (below(6)) {
  case 0:
  case 1:
    break;
  case 2:
    Value.setSignBit();
    break;
  case 3:
    Value.setBit(below(Width));
    break;
  case 4:
    // Where a carry crosses between the parts of a split value.
    Value.setBit(alignDown(below(Width), 8));
    break;
  default:
    Value += Width;
  }
  Value += below(3);
  --Value;
  return oneIn(4) ? -Value : Value;
}

APInt Random::integer(unsigned Width, Flavor Sort) {
  if (Sort == Flavor::Small)
    return Lane::of(Width, below(oneIn(2) ? 4 : 12)).Bits;
  if (Sort == Flavor::Edges)
    return edgeInteger(Width);
  switch (below(6)) {
  case 0:
    return integer(Width, Flavor::Small);
  case 1:
    return edgeInteger(Width);
  case 2:
    return bits(Width).ashr(below(Width));
  default:
    return bits(Width);
  }
}

APInt Random::edgeFloat(unsigned Width, unsigned FractionBits) {
  uint64_t Top = maskTrailingOnes<uint64_t>(Width - 1 - FractionBits);
  uint64_t Full = maskTrailingOnes<uint64_t>(FractionBits);
  uint64_t One = Top / 2;
  uint64_t Exponent = pick<uint64_t>(
      {0, 0, 1, One - 1, One, One + 1, One + FractionBits,
       One + below(std::min<uint64_t>(One, 66)), Top - 2, Top - 1, Top, Top});
  uint64_t Fraction =
      pick<uint64_t>({0, 0, 0, 1, Full, Full / 2 + 1, next() & Full});
  // Only a small denormal has a reciprocal that overflows.
  if (Exponent == 0 && oneIn(2))
    Fraction = (next() & Full) >> below(FractionBits);
  APInt Value(Width, Exponent << FractionBits | Fraction);
  Value.setBitVal(Width - 1, oneIn(2));
  return Value;
}

double Random::ordinaryFloat() {
  if (oneIn(2))
    return (static_cast<int>(below(41)) - 8) / 4.0;
  return below(1 << 30) / double(1 << 28);
}

APInt Random::scalar(Type *T, Flavor Sort) {
  unsigned Width = T->getScalarSizeInBits();
  if (!T->isFloatingPointTy())
    return integer(Width, Sort);
  if (Sort == Flavor::Mixed)
    Sort = pick({Flavor::Small, Flavor::Edges, Flavor::Mixed});
  if (Sort == Flavor::Small)
    return fromDouble(ordinaryFloat(), T);
  if (Sort == Flavor::Mixed)
    return bits(Width);
  return edgeFloat(Width,
                   APFloat::semanticsPrecision(T->getFltSemantics()) - 1);
}

uint32_t Random::dword(uint64_t Index, Flavor Sort) const {
  Random Own(mix(Seed, Index));
  // Ordinary memory is mostly an array of one type.
  bool IsArray = Sort == Flavor::Small && Seed % 8 >= 2;
  if (IsArray ? Seed % 2 : Own.oneIn(2))
    return Own.integer(32, Sort).getZExtValue();
  if (Sort == Flavor::Edges)
    return Own.edgeFloat(32, 23).getZExtValue();
  return bit_cast<uint32_t>(static_cast<float>(Own.ordinaryFloat()));
}

} // namespace IGC::check
