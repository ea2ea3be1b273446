// IntegerKernels.cpp - Operations on bits, with a value for every input.

#include "Compiler/DerivedConstants/Runtime/Kernels.h"

#include <algorithm>
#include <bitset>

using namespace IGC::derived;

static uint64_t divideSigned(Arguments X) {
  if (X.b() == 0)
    return UINT64_MAX;
  // The host traps on the least integer divided by -1.
  return X.signedB() == -1 ? 0 - X.a() : X.signedA() / X.signedB();
}

static uint64_t remainderSigned(Arguments X) {
  if (X.b() == 0)
    return X.a();
  return X.signedB() == -1 ? 0 : X.signedA() % X.signedB();
}

static uint64_t multiplyHighUnsigned(Arguments X) {
  if (X.bits() < 64)
    return X.a() * X.b() >> X.bits();
  uint64_t LowA = uint32_t(X.a()), HighA = X.a() >> 32;
  uint64_t LowB = uint32_t(X.b()), HighB = X.b() >> 32;
  uint64_t Middle = HighA * LowB + (LowA * LowB >> 32);
  uint64_t Carry = (LowA * HighB + uint32_t(Middle)) >> 32;
  return HighA * HighB + (Middle >> 32) + Carry;
}

static uint64_t multiplyHighSigned(Arguments X) {
  return multiplyHighUnsigned(X) - (X.signedA() < 0 ? X.b() : 0) -
         (X.signedB() < 0 ? X.a() : 0);
}

/// A signed sum or difference overflows in the direction of its first operand.
static uint64_t getSignedBound(Arguments X) {
  return X.signedA() < 0 ? X.signBit() : X.signBit() - 1;
}

static uint64_t addSaturatingSigned(Arguments X) {
  uint64_t Sum = X.a() + X.b();
  bool Overflows = (Sum ^ X.a()) & (Sum ^ X.b()) & X.signBit();
  return Overflows ? getSignedBound(X) : Sum;
}

static uint64_t subtractSaturatingSigned(Arguments X) {
  uint64_t Difference = X.a() - X.b();
  bool Overflows = (X.a() ^ X.b()) & (X.a() ^ Difference) & X.signBit();
  return Overflows ? getSignedBound(X) : Difference;
}

/// Reduces a shift's amount modulo the width, which is a power of two.
static unsigned wrap(uint64_t Amount, Arguments X) {
  return Amount & (X.bits() - 1);
}

static uint64_t funnelShiftLeft(Arguments X) {
  unsigned Amount = wrap(X.c(), X);
  return Amount ? X.a() << Amount | X.b() >> (X.bits() - Amount) : X.a();
}

static uint64_t funnelShiftRight(Arguments X) {
  unsigned Amount = wrap(X.c(), X);
  return Amount ? X.a() << (X.bits() - Amount) | X.b() >> Amount : X.b();
}

static uint64_t countOnes(uint64_t Bits) {
  return std::bitset<64>(Bits).count();
}

static uint64_t countLeadingZeros(Arguments X) {
  uint64_t Smeared = X.a();
  for (unsigned Shift = 1; Shift < 64; Shift *= 2)
    Smeared |= Smeared >> Shift;
  return X.bits() - countOnes(Smeared);
}

static uint64_t countTrailingZeros(Arguments X) {
  return countOnes(~X.a() & (X.a() - 1) & X.S.Mask);
}

template <unsigned GroupBits> static uint64_t reverseGroups(Arguments X) {
  uint64_t Reversed = 0;
  for (unsigned Shift = 0; Shift < X.bits(); Shift += GroupBits)
    Reversed = Reversed << GroupBits | (X.a() >> Shift & getMask(GroupBits));
  return Reversed;
}

Kernel IGC::derived::selectIntegerKernel(Opcode Op) {
  switch (Op) {
  case Opcode::Select:
    return [](Arguments X) { return X.a() ? X.b() : X.c(); };
  case Opcode::Bitcast:
  case Opcode::UCast:
    return [](Arguments X) { return X.a(); };
  case Opcode::SCast:
    return [](Arguments X) { return uint64_t(X.signedA()); };

  case Opcode::Add:
    return [](Arguments X) { return X.a() + X.b(); };
  case Opcode::Sub:
    return [](Arguments X) { return X.a() - X.b(); };
  case Opcode::Mul:
    return [](Arguments X) { return X.a() * X.b(); };
  case Opcode::UDiv:
    return [](Arguments X) { return X.b() ? X.a() / X.b() : UINT64_MAX; };
  case Opcode::SDiv:
    return divideSigned;
  case Opcode::URem:
    return [](Arguments X) { return X.b() ? X.a() % X.b() : X.a(); };
  case Opcode::SRem:
    return remainderSigned;
  case Opcode::UMulH:
    return multiplyHighUnsigned;
  case Opcode::SMulH:
    return multiplyHighSigned;
  case Opcode::UAddSat:
    return
        [](Arguments X) { return X.a() + std::min(X.b(), X.S.Mask - X.a()); };
  case Opcode::SAddSat:
    return addSaturatingSigned;
  case Opcode::USubSat:
    return [](Arguments X) { return X.a() - std::min(X.a(), X.b()); };
  case Opcode::SSubSat:
    return subtractSaturatingSigned;
  case Opcode::UMin:
    return [](Arguments X) { return std::min(X.a(), X.b()); };
  case Opcode::UMax:
    return [](Arguments X) { return std::max(X.a(), X.b()); };
  case Opcode::SMin:
    return
        [](Arguments X) { return X.signedA() < X.signedB() ? X.a() : X.b(); };
  case Opcode::SMax:
    return
        [](Arguments X) { return X.signedA() > X.signedB() ? X.a() : X.b(); };
  case Opcode::Abs:
    return [](Arguments X) { return X.signedA() < 0 ? 0 - X.a() : X.a(); };

  case Opcode::And:
    return [](Arguments X) { return X.a() & X.b(); };
  case Opcode::Or:
    return [](Arguments X) { return X.a() | X.b(); };
  case Opcode::Xor:
    return [](Arguments X) { return X.a() ^ X.b(); };
  case Opcode::Shl:
    return [](Arguments X) { return X.a() << wrap(X.b(), X); };
  case Opcode::LShr:
    return [](Arguments X) { return X.a() >> wrap(X.b(), X); };
  case Opcode::AShr:
    return [](Arguments X) { return uint64_t(X.signedA() >> wrap(X.b(), X)); };
  case Opcode::FunnelShl:
    return funnelShiftLeft;
  case Opcode::FunnelShr:
    return funnelShiftRight;
  case Opcode::CtPop:
    return [](Arguments X) { return countOnes(X.a()); };
  case Opcode::Ctlz:
    return countLeadingZeros;
  case Opcode::Cttz:
    return countTrailingZeros;
  case Opcode::BitReverse:
    return reverseGroups<1>;
  case Opcode::ByteSwap:
    return reverseGroups<8>;

  case Opcode::Eq:
    return [](Arguments X) { return uint64_t(X.a() == X.b()); };
  case Opcode::ULt:
    return [](Arguments X) { return uint64_t(X.a() < X.b()); };
  case Opcode::SLt:
    return [](Arguments X) { return uint64_t(X.signedA() < X.signedB()); };

  // These change only the sign, so they keep denormals and NaNs as they are.
  case Opcode::FNeg:
    return [](Arguments X) { return X.a() ^ X.signBit(); };
  case Opcode::FAbs:
    return [](Arguments X) { return X.a() & ~X.signBit(); };
  case Opcode::CopySign:
    return [](Arguments X) { return X.a() ^ ((X.a() ^ X.b()) & X.signBit()); };
  default:
    return nullptr;
  }
}
