// FloatFormats.h - Converts between the bits of a float and the host's numbers.

#pragma once

#include "Compiler/DerivedConstants/Runtime/Kernels.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace IGC::derived {

template <typename To, typename From> To bitCast(From Value) {
  static_assert(sizeof(To) == sizeof(From));
  To Result;
  std::memcpy(&Result, &Value, sizeof(To));
  return Result;
}

template <typename HostType, typename BitsType, BitsType Exponent>
struct NativeFormat {
  using Host = HostType;
  /// A type in which a fused multiply-add rounds as it does in this format.
  using Fused = HostType;
  using Bits = BitsType;
  static constexpr Bits ExponentMask = Exponent;

  static Host toHost(Bits Value) { return bitCast<Host>(Value); }
  template <typename T> static Bits round(T Value) {
    return bitCast<Bits>(static_cast<Host>(Value));
  }
};

using Binary32 = NativeFormat<float, uint32_t, 0x7f800000>;
using Binary64 = NativeFormat<double, uint64_t, 0x7ff0000000000000>;

/// A float has over twice the digits of a half, so a sum, product, quotient or
/// root that is rounded to one and then the other is still rounded correctly.
struct Binary16 {
  using Host = float;
  using Fused = double;
  using Bits = uint16_t;
  static constexpr Bits ExponentMask = 0x7c00;

  static float toHost(Bits Value) {
    uint32_t Sign = uint32_t(Value & 0x8000) << 16;
    uint32_t Magnitude = uint32_t(Value & 0x7fff) << 13;
    if ((Value & ExponentMask) == ExponentMask)
      return bitCast<float>(Sign | Binary32::ExponentMask | Magnitude);
    // The factor is the difference between the biases of the exponents.
    return bitCast<float>(Sign | Magnitude) * 0x1p112F;
  }

  static Bits round(double Value) {
    Bits Sign = std::signbit(Value) ? 0x8000 : 0;
    double Magnitude = std::fabs(Value);
    if (std::isnan(Value))
      return Sign | 0x7e00 | (bitCast<uint64_t>(Value) >> 42 & 0x3ff);
    if (Magnitude >= 0x1p16)
      return Sign | ExponentMask;
    // A significand that rounds up to 2048 carries into the exponent.
    int Exponent = std::ilogb(std::max(Magnitude, 0x1p-14));
    int Significand = int(std::rint(std::ldexp(Magnitude, 10 - Exponent)));
    return Sign | (((Exponent + 14) << 10) + Significand);
  }
};

/// A format in one denormal mode. Flushing is done here, and not by the host,
/// which has no separate mode for each type.
template <typename Format, bool Flushes> struct FloatType {
  using Host = typename Format::Host;
  using Fused = typename Format::Fused;
  using Bits = typename Format::Bits;

  static Host a(Arguments X) { return Format::toHost(flush(X.a())); }
  static Host b(Arguments X) { return Format::toHost(flush(X.b())); }
  static Host c(Arguments X) { return Format::toHost(flush(X.c())); }

  template <typename T> static uint64_t write(T Value) {
    return flush(Format::round(Value));
  }

private:
  static Bits flush(Bits Value) {
    constexpr Bits SignMask = Bits(1) << (8 * sizeof(Bits) - 1);
    // A predicted branch adds no latency, as a conditional move would.
    if (__builtin_expect(Flushes && !(Value & Format::ExponentMask), false))
      return Value & SignMask;
    return Value;
  }
};

} // namespace IGC::derived
