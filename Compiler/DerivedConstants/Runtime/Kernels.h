// Kernels.h - The functions that carry out single operations.
//
// Each is called through a pointer, and passes on bits. So no compiler can fuse
// two operations, keep excess precision between them, or move one across the
// switch of the floating-point modes.

#pragma once

#include "Compiler/DerivedConstants/Runtime/Listing.h"

namespace IGC::derived {

struct Arguments;

/// Defined for every input. The bits above the result's width are ignored.
using Kernel = uint64_t (*)(Arguments);

struct Step {
  Kernel Run;
  /// The bits of the result's type.
  uint64_t Mask;
  ValueId Id;
  std::array<ValueId, 3> Operands;
  uint8_t FirstOperandBits;
};

/// A step's operands, zero-extended or sign-extended.
struct Arguments {
  const Step &S;
  const uint64_t *Values;

  uint64_t a() const { return Values[S.Operands[0]]; }
  uint64_t b() const { return Values[S.Operands[1]]; }
  uint64_t c() const { return Values[S.Operands[2]]; }
  int64_t signedA() const { return signExtend(a()); }
  int64_t signedB() const { return signExtend(b()); }

  unsigned bits() const { return S.FirstOperandBits; }
  uint64_t signBit() const { return uint64_t(1) << (bits() - 1); }
  int64_t signExtend(uint64_t Bits) const {
    return int64_t((Bits ^ signBit()) - signBit());
  }
};

/// Returns null unless \p Op works on bits alone.
Kernel selectIntegerKernel(Opcode Op);

/// Returns null unless \p Op reads or makes a floating-point number.
Kernel selectFloatKernel(Opcode Op, ValueType Result, ValueType FirstOperand,
                         FlushModes Flush);

} // namespace IGC::derived
