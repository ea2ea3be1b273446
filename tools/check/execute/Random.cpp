// Random.cpp - Seeded integers, floats and memory, rich in edge cases.

#include "tools/check/execute/Random.h"

#include "tools/check/execute/Floats.h"

#include "llvm/IR/Type.h"
#include "llvm/Support/Endian.h"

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

std::vector<uint8_t> Random::bytes(size_t Size, Flavor Sort) {
  std::vector<uint8_t> Bytes(alignTo(Size, 4));
  bool HoldsFloats = oneIn(2);
  for (size_t At = 0; At < Size; At += 4) {
    if (Sort != Flavor::Small)
      HoldsFloats = oneIn(2);
    APInt Dword = !HoldsFloats ? integer(32, Sort)
                  : Sort == Flavor::Edges
                      ? edgeFloat(32, 23)
                      : APInt::floatToBits(static_cast<float>(ordinaryFloat()));
    support::endian::write32le(&Bytes[At], Dword.getZExtValue());
  }
  Bytes.resize(Size);
  return Bytes;
}

} // namespace IGC::check
