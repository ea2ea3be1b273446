// FloatKernels.cpp - Operations on half, float and double, in either mode.

#include "Compiler/DerivedConstants/Runtime/FloatFormats.h"
#include "Compiler/DerivedConstants/Runtime/Kernels.h"

using namespace IGC::derived;

/// Calls \p Select with an object of the FloatType that stands for \p T.
template <typename Selector>
static Kernel withFloatType(ValueType T, FlushModes Flush, Selector Select) {
  switch (T) {
  case ValueType::F16:
    return Flush.Half ? Select(FloatType<Binary16, true>())
                      : Select(FloatType<Binary16, false>());
  case ValueType::F32:
    return Flush.Float ? Select(FloatType<Binary32, true>())
                       : Select(FloatType<Binary32, false>());
  case ValueType::F64:
    return Flush.Double ? Select(FloatType<Binary64, true>())
                        : Select(FloatType<Binary64, false>());
  default:
    return nullptr;
  }
}

// Conversions to integers saturate, and give zero for a NaN.

static uint64_t convertToUnsigned(double Value, uint64_t Max) {
  if (!(Value > 0))
    return 0;
  return Value >= double(Max) ? Max : uint64_t(Value);
}

static uint64_t convertToSigned(double Value, uint64_t Max) {
  return Value < 0 ? 0 - convertToUnsigned(-Value, Max + 1)
                   : convertToUnsigned(Value, Max);
}

enum class Extreme { Least, Greatest };
enum class NaNs { Ignored, Propagated };

/// -0 counts as less than +0.
template <typename F, Extreme Wanted, NaNs Policy>
static uint64_t pickExtreme(Arguments X) {
  typename F::Host A = F::a(X), B = F::b(X);
  if (std::isunordered(A, B)) {
    if (Policy == NaNs::Propagated || (std::isnan(A) && std::isnan(B)))
      return F::write(A + B);
    return F::write(std::isnan(A) ? B : A);
  }
  bool IsLess = A == B ? std::signbit(A) : A < B;
  return F::write(IsLess == (Wanted == Extreme::Least) ? A : B);
}

template <typename F> static uint64_t multiplyAdd(Arguments X) {
  using Fused = typename F::Fused;
  return F::write(std::fma(Fused(F::a(X)), Fused(F::b(X)), Fused(F::c(X))));
}

/// C libraries disagree on these cases when the other operand is a signaling
/// NaN.
template <typename Host> static Host power(Host Base, Host Exponent) {
  return Base == 1 || Exponent == 0 ? 1 : std::pow(Base, Exponent);
}

template <typename From, typename To> static uint64_t convert(Arguments X) {
  return To::write(From::a(X));
}

template <typename F> static Kernel selectFromInteger(Opcode Op) {
  using Host = typename F::Host;
  if (Op == Opcode::UToF)
    return [](Arguments X) { return F::write(Host(X.a())); };
  return [](Arguments X) { return F::write(Host(X.signedA())); };
}

template <typename F> static Kernel selectToInteger(Opcode Op) {
  switch (Op) {
  case Opcode::FToU:
    return [](Arguments X) { return convertToUnsigned(F::a(X), X.S.Mask); };
  case Opcode::FToS:
    return [](Arguments X) { return convertToSigned(F::a(X), X.S.Mask >> 1); };
  case Opcode::FEq:
    return [](Arguments X) { return uint64_t(F::a(X) == F::b(X)); };
  case Opcode::FNe:
    return [](Arguments X) {
      return uint64_t(std::islessgreater(F::a(X), F::b(X)));
    };
  case Opcode::FLt:
    return [](Arguments X) { return uint64_t(F::a(X) < F::b(X)); };
  case Opcode::FLe:
    return [](Arguments X) { return uint64_t(F::a(X) <= F::b(X)); };
  case Opcode::FOrd:
    return [](Arguments X) {
      return uint64_t(!std::isunordered(F::a(X), F::b(X)));
    };
  default:
    return nullptr;
  }
}

/// The functions that are as accurate as the host's C library makes them.
template <typename F> static Kernel selectTranscendental(Opcode Op) {
  switch (Op) {
  case Opcode::Pow:
    return [](Arguments X) { return F::write(power(F::a(X), F::b(X))); };
  case Opcode::Powi:
    return [](Arguments X) {
      return F::write(power(double(F::a(X)), double(int32_t(X.b()))));
    };
  case Opcode::Exp:
    return [](Arguments X) { return F::write(std::exp(F::a(X))); };
  case Opcode::Exp2:
    return [](Arguments X) { return F::write(std::exp2(F::a(X))); };
  case Opcode::Log:
    return [](Arguments X) { return F::write(std::log(F::a(X))); };
  case Opcode::Log2:
    return [](Arguments X) { return F::write(std::log2(F::a(X))); };
  case Opcode::Log10:
    return [](Arguments X) { return F::write(std::log10(F::a(X))); };
  case Opcode::Sin:
    return [](Arguments X) { return F::write(std::sin(F::a(X))); };
  case Opcode::Cos:
    return [](Arguments X) { return F::write(std::cos(F::a(X))); };
  case Opcode::Tan:
    return [](Arguments X) { return F::write(std::tan(F::a(X))); };
  case Opcode::Asin:
    return [](Arguments X) { return F::write(std::asin(F::a(X))); };
  case Opcode::Acos:
    return [](Arguments X) { return F::write(std::acos(F::a(X))); };
  case Opcode::Atan:
    return [](Arguments X) { return F::write(std::atan(F::a(X))); };
  case Opcode::Atan2:
    return [](Arguments X) { return F::write(std::atan2(F::a(X), F::b(X))); };
  case Opcode::Sinh:
    return [](Arguments X) { return F::write(std::sinh(F::a(X))); };
  case Opcode::Cosh:
    return [](Arguments X) { return F::write(std::cosh(F::a(X))); };
  case Opcode::Tanh:
    return [](Arguments X) { return F::write(std::tanh(F::a(X))); };
  default:
    return nullptr;
  }
}

template <typename F> static Kernel selectArithmetic(Opcode Op) {
  switch (Op) {
  case Opcode::FAdd:
    return [](Arguments X) { return F::write(F::a(X) + F::b(X)); };
  case Opcode::FSub:
    return [](Arguments X) { return F::write(F::a(X) - F::b(X)); };
  case Opcode::FMul:
    return [](Arguments X) { return F::write(F::a(X) * F::b(X)); };
  case Opcode::FDiv:
    return [](Arguments X) { return F::write(F::a(X) / F::b(X)); };
  case Opcode::FRem:
    return [](Arguments X) { return F::write(std::fmod(F::a(X), F::b(X))); };
  case Opcode::Fma:
    return multiplyAdd<F>;
  case Opcode::Sqrt:
    return [](Arguments X) { return F::write(std::sqrt(F::a(X))); };
  case Opcode::Ldexp:
    return [](Arguments X) {
      return F::write(std::ldexp(F::a(X), int32_t(X.b())));
    };
  case Opcode::MinNum:
    return pickExtreme<F, Extreme::Least, NaNs::Ignored>;
  case Opcode::MaxNum:
    return pickExtreme<F, Extreme::Greatest, NaNs::Ignored>;
  case Opcode::Minimum:
    return pickExtreme<F, Extreme::Least, NaNs::Propagated>;
  case Opcode::Maximum:
    return pickExtreme<F, Extreme::Greatest, NaNs::Propagated>;
  case Opcode::Floor:
    return [](Arguments X) { return F::write(std::floor(F::a(X))); };
  case Opcode::Ceil:
    return [](Arguments X) { return F::write(std::ceil(F::a(X))); };
  case Opcode::Trunc:
    return [](Arguments X) { return F::write(std::trunc(F::a(X))); };
  case Opcode::Round:
    return [](Arguments X) { return F::write(std::round(F::a(X))); };
  case Opcode::RoundEven:
    return [](Arguments X) { return F::write(std::rint(F::a(X))); };
  default:
    return selectTranscendental<F>(Op);
  }
}

Kernel IGC::derived::selectFloatKernel(Opcode Op, ValueType Result,
                                       ValueType FirstOperand,
                                       FlushModes Flush) {
  if (Op == Opcode::UToF || Op == Opcode::SToF)
    return withFloatType(Result, Flush, [&](auto To) {
      return selectFromInteger<decltype(To)>(Op);
    });
  return withFloatType(FirstOperand, Flush, [&](auto Operand) {
    using From = decltype(Operand);
    if (Op == Opcode::FCast)
      return withFloatType(Result, Flush, [](auto To) -> Kernel {
        return convert<From, decltype(To)>;
      });
    return isFloat(Result) ? selectArithmetic<From>(Op)
                           : selectToInteger<From>(Op);
  });
}
