// ExactOperations.cpp - Each emulated operation, in IR and in the host's C++.

#include "tools/check/measure/Exactness.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cfenv>
#include <cmath>
#include <cstring>

using namespace llvm;
using namespace IGC;

namespace {

/// The bits of a half or a bfloat, for which the host has no arithmetic.
template <bool IsBFloat> struct Short {
  static const fltSemantics &getFormat() {
    return IsBFloat ? APFloat::BFloat() : APFloat::IEEEhalf();
  }
  static Short round(double X) {
    // LLVM 14 gets a denormal double wrong, and any format rounds it to zero.
    APFloat Number(std::isnormal(X) || !std::isfinite(X) ? X : X * 0);
    bool IsInexact = false;
    Number.convert(getFormat(), RoundingMode::NearestTiesToEven, &IsInexact);
    return {uint16_t(Number.bitcastToAPInt().getZExtValue())};
  }
  operator double() const {
    return APFloat(getFormat(), APInt(16, Bits)).convertToDouble();
  }

  uint16_t Bits;
};
using Half = Short<false>;
using BFloat = Short<true>;

/// A reference returns an empty optional where the operation is not defined.
template <typename T> struct Unwrap {
  using Type = T;
};
template <typename T> struct Unwrap<std::optional<T>> : Unwrap<T> {};

} // namespace

template <typename T> static std::string getBitsName() {
  return std::is_same_v<T, bool> ? "i1" : "i" + std::to_string(8 * sizeof(T));
}

template <typename T> static std::string getIRName() {
  return std::is_same_v<T, double>   ? "double"
         : std::is_same_v<T, float>  ? "float"
         : std::is_same_v<T, Half>   ? "half"
         : std::is_same_v<T, BFloat> ? "bfloat"
                                     : getBitsName<T>();
}

template <typename T> static T fromBits(uint64_t Bits) {
  T Number;
  std::memcpy(&Number, &Bits, sizeof(T));
  return Number;
}

template <typename T> static bool isSame(T Expected, uint64_t Bits) {
  uint64_t Own = 0;
  std::memcpy(&Own, &Expected, sizeof(T));
  if constexpr (std::is_integral_v<T>)
    return Own == Bits;
  else
    return Own == Bits || (std::isnan(double(Expected)) &&
                           std::isnan(double(fromBits<T>(Bits))));
}

/// \p Code is an opcode, with its predicate, or a callee after an `@`.
template <typename T, typename R>
static std::string writeFunction(StringRef Code, unsigned Arity) {
  std::string In = getIRName<T>(), Out = getIRName<R>(), Body;
  SmallVector<std::string> Operands, Types(Arity, In);
  for (unsigned Index = 0; Index != Arity; ++Index) {
    Body += formatv("%b{0} = {1} i64 %a{0} to {2}\n"
                    "%x{0} = bitcast {2} %b{0} to {3}\n",
                    Index, sizeof(T) == 8 ? "bitcast" : "trunc",
                    getBitsName<T>(), In);
    Operands.push_back(formatv("{0} %x{1}", In, Index));
  }
  std::string Declaration, Head = Code.str() + " " + In + " %x0";
  std::string Operation = Arity == 2             ? Head + ", %x1"
                          : std::is_same_v<T, R> ? Head
                                                 : Head + " to " + Out;
  if (Code.front() == '@') {
    Operation = formatv("call {0} {1}({2})", Out, Code, join(Operands, ", "));
    Declaration = formatv("declare {0} {1}({2})", Out, Code, join(Types, ", "));
  }
  return formatv("define i64 @f(i64 %a0, i64 %a1, i64 %a2, i32 %nudge) {{\n"
                 "{0} %r = {1}\n %bits = bitcast {2} %r to {3}\n"
                 "%word = {4} {3} %bits to i64\n ret i64 %word\n}\n{5}",
                 Body, Operation, Out, getBitsName<R>(),
                 sizeof(R) == 8 ? "bitcast" : "zext", Declaration);
}

template <typename Returned, typename T, typename... Others>
static ExactOperation describe(StringRef Code,
                               Returned (*Reference)(T, Others...)) {
  using R = typename Unwrap<Returned>::Type;
  constexpr unsigned Arity = 1 + sizeof...(Others);
  auto IsRight = [Reference](const ExactOperation::Operands &In,
                             uint64_t Result) {
    std::array<T, Arity> Numbers;
    for (unsigned Index = 0; Index != Arity; ++Index)
      Numbers[Index] = fromBits<T>(In[Index]);
    std::optional<R> Expected = std::apply(Reference, Numbers);
    return !Expected || isSame(*Expected, Result);
  };
  using Drawn = std::conditional_t<sizeof(T) == 2, uint32_t, T>;
  std::string Name = (Code.ltrim('@') + " " + getIRName<T>()).str();
  if (Arity == 1 && !std::is_same_v<T, R>)
    Name += " to " + getIRName<R>();
  return {Name,
          writeFunction<T, R>(Code, Arity),
          IsRight,
          &HardOperands::draw<Drawn>,
          Arity == 1 && sizeof(T) == 4,
          !std::is_same_v<T, double> && !std::is_same_v<R, double> &&
              (std::is_integral_v<T> || std::is_integral_v<R>)};
}

template <typename To, typename From> static To convert(From X) {
  return static_cast<To>(X);
}

template <int Mode, typename To, typename From>
static To convertToward(From X) {
  volatile From In = X;
  std::fesetround(Mode);
  volatile To Out = static_cast<To>(In);
  std::fesetround(FE_TONEAREST);
  return Out;
}

template <typename To, typename From>
static std::optional<To> truncate(From X) {
  double Whole = std::trunc(double(X));
  bool Fits = Whole >= double(std::numeric_limits<To>::min()) &&
              Whole < std::ldexp(1, std::numeric_limits<To>::digits);
  return Fits ? std::optional(To(Whole)) : std::nullopt;
}

template <typename To> static To saturate(double X) {
  using Limits = std::numeric_limits<To>;
  return truncate<To>(X).value_or(X < 0   ? Limits::min()
                                  : X > 0 ? Limits::max()
                                          : 0);
}

/// C leaves the sign of a zero open, and LLVM what a signaling NaN gives.
template <bool IsMin> static std::optional<double> pick(double X, double Y) {
  if ((X == 0 && Y == 0) || APFloat(X).isSignaling() ||
      APFloat(Y).isSignaling())
    return std::nullopt;
  return IsMin ? std::fmin(X, Y) : std::fmax(X, Y);
}

template <typename T, bool IsQuotient>
static std::optional<T> divideWhole(T X, T Y) {
  if (Y == 0 || (std::is_signed_v<T> && Y == T(-1)))
    return std::nullopt;
  return IsQuotient ? X / Y : X % Y;
}

template <typename T> static std::optional<T> ifBelow64(T Amount, T Result) {
  return uint64_t(Amount) < 64 ? std::optional(Result) : std::nullopt;
}

#define ONE(Code, T, Result) describe(Code, +[](T X) { return Result; })
#define TWO(Code, T, Result) describe(Code, +[](T X, T Y) { return Result; })

std::vector<ExactOperation> IGC::getExactOperations() {
  return {
      TWO("fadd", double, X + Y),
      TWO("fsub", double, X - Y),
      TWO("fmul", double, X *Y),
      TWO("fdiv", double, X / Y),
      ONE("@llvm.sqrt.f64", double, std::sqrt(X)),
      describe(
          "@llvm.fma.f64",
          +[](double X, double Y, double Z) { return std::fma(X, Y, Z); }),
      TWO("frem", double, std::fmod(X, Y)),
      ONE("fneg", double, -X),
      ONE("@llvm.fabs.f64", double, std::fabs(X)),
      TWO("@llvm.copysign.f64", double, std::copysign(X, Y)),

      TWO("fcmp oeq", double, X == Y),
      TWO("fcmp une", double, X != Y),
      TWO("fcmp olt", double, X < Y),
      TWO("fcmp oge", double, X >= Y),
      TWO("fcmp ugt", double, !(X <= Y)),
      TWO("fcmp one", double, std::islessgreater(X, Y)),
      TWO("fcmp uno", double, std::isunordered(X, Y)),
      describe("@llvm.minnum.f64", pick<true>),
      describe("@llvm.maxnum.f64", pick<false>),

      ONE("@llvm.floor.f64", double, std::floor(X)),
      ONE("@llvm.ceil.f64", double, std::ceil(X)),
      ONE("@llvm.trunc.f64", double, std::trunc(X)),
      ONE("@llvm.rint.f64", double, std::rint(X)),
      ONE("@llvm.round.f64", double, std::round(X)),

      describe("fpext", convert<double, float>),
      describe("fpext", convert<double, Half>),
      describe("fpext", convert<double, BFloat>),
      describe("fptrunc", convert<float, double>),
      describe("fptrunc", Half::round),
      describe("fptrunc", BFloat::round),
      describe("sitofp", convert<double, int32_t>),
      describe("uitofp", convert<double, uint32_t>),
      describe("sitofp", convert<double, int64_t>),
      describe("uitofp", convert<double, uint64_t>),
      describe("fptosi", truncate<int32_t, double>),
      describe("fptoui", truncate<uint32_t, double>),
      describe("fptosi", truncate<int64_t, double>),
      describe("fptoui", truncate<uint64_t, double>),
      describe("@llvm.fptosi.sat.i16.f64", saturate<int16_t>),
      describe("@llvm.fptoui.sat.i64.f64", saturate<uint64_t>),
      ONE("@_Z15convert_int_rted", double, saturate<int32_t>(std::rint(X))),
      describe("@_Z17convert_float_rtzd",
               convertToward<FE_TOWARDZERO, float, double>),
      describe("@_Z17convert_float_rtpd",
               convertToward<FE_UPWARD, float, double>),
      describe("@_Z18convert_double_rtnl",
               convertToward<FE_DOWNWARD, double, int64_t>),

      TWO("fdiv", float, X / Y),
      ONE("@llvm.sqrt.f32", float, std::sqrt(X)),
      // A double has more than twice their bits, so these round once.
      TWO("fdiv", Half, Half::round(X / Y)),
      TWO("fdiv", BFloat, BFloat::round(X / Y)),
      ONE("@llvm.sqrt.f16", Half, Half::round(std::sqrt(X))),
      ONE("@llvm.sqrt.bf16", BFloat, BFloat::round(std::sqrt(X))),

      TWO("add", uint64_t, X + Y),
      TWO("sub", uint64_t, X - Y),
      TWO("mul", uint64_t, X *Y),
      TWO("shl", uint64_t, ifBelow64(Y, X << (Y & 63))),
      TWO("lshr", uint64_t, ifBelow64(Y, X >> (Y & 63))),
      TWO("ashr", int64_t, ifBelow64(Y, X >> (Y & 63))),
      TWO("icmp slt", int64_t, X < Y),
      TWO("icmp uge", uint64_t, X >= Y),
      describe("udiv", divideWhole<uint64_t, true>),
      describe("srem", divideWhole<int64_t, false>),
      describe("sitofp", convert<float, int64_t>),
      describe("uitofp", convert<float, uint64_t>),
      describe("fptosi", truncate<int64_t, float>),
      describe("fptoui", truncate<uint64_t, float>),
  };
}
