// Floats.cpp - Arithmetic on half, bfloat, float and double lanes.

#include "tools/check/execute/Floats.h"

#include "common/IR/Values.h"

#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Instructions.h"

#include "llvm/IR/Operator.h"
#include <cmath>

using namespace llvm;

namespace IGC::check {

static constexpr RoundingMode Nearest = RoundingMode::NearestTiesToEven;

bool FloatModel::flushes(Type *T) const {
  if (T->isDoubleTy())
    return FlushesDouble;
  return T->isHalfTy() ? FlushesHalf : FlushesFloat;
}

bool FloatModel::demandsExactness(const Instruction &I) const {
  return RoundsCorrectly && !I.hasApproxFunc() && !I.hasAllowReciprocal() &&
         cast<FPMathOperator>(I).getFPAccuracy() < 1;
}

double toDouble(const APInt &Bits, Type *T) {
  return APFloat(T->getFltSemantics(), Bits).convertToDouble();
}

APInt fromDouble(double Value, Type *T) {
  APFloat Result(Value);
  // In any shorter type this is zero, which LLVM 14 gets wrong for bfloat.
  if (Result.isDenormal() && !T->isDoubleTy())
    Result = APFloat(std::copysign(0.0, Value));
  bool IsInexact;
  Result.convert(T->getFltSemantics(), Nearest, &IsInexact);
  return Result.bitcastToAPInt();
}

bool isNaN(const Lane &Value, Type *T) {
  return Value.Kind <= Taint::AnyNaN &&
         APFloat(T->getFltSemantics(), Value.Bits).isNaN();
}

Lane makeAnyNaN(Type *T) {
  Lane Result = APFloat::getQNaN(T->getFltSemantics()).bitcastToAPInt();
  Result.Unknown = ~APFloat::getInf(T->getFltSemantics()).bitcastToAPInt();
  Result.Kind = Taint::AnyNaN;
  return Result;
}

double measureUlps(double Actual, double Exact, Type *T) {
  if (std::isnan(Actual) || std::isnan(Exact))
    return std::isnan(Actual) == std::isnan(Exact) ? 0 : INFINITY;
  const fltSemantics &Format = T->getFltSemantics();
  int MaxExponent = APFloat::semanticsMaxExponent(Format);
  int MinExponent = APFloat::semanticsMinExponent(Format);
  double Limit = std::ldexp(1.0, MaxExponent + 1);
  Actual = std::clamp(Actual, -Limit, Limit);
  Exact = std::clamp(Exact, -Limit, Limit);
  if (Actual == Exact)
    return 0;
  int Exponent = std::clamp(std::ilogb(Exact), MinExponent, MaxExponent);
  int Precision = APFloat::semanticsPrecision(Format);
  return std::ldexp(std::fabs(Actual - Exact), Precision - 1 - Exponent);
}

APFloat FloatUnit::read(const Lane &A) const {
  APFloat Value(T->getFltSemantics(), A.Bits);
  if (Model.flushes(T) && Value.isDenormal())
    return APFloat::getZero(T->getFltSemantics(), Value.isNegative());
  return Value;
}

double FloatUnit::readDouble(const Lane &A) const {
  return read(A).convertToDouble();
}

Lane FloatUnit::write(APFloat Value) const {
  if (Value.isNaN())
    return makeAnyNaN(T);
  if (Model.flushes(T) && Value.isDenormal())
    Value = APFloat::getZero(T->getFltSemantics(), Value.isNegative());
  return Value.bitcastToAPInt();
}

Lane FloatUnit::write(double Value) const {
  return write(APFloat(T->getFltSemantics(), fromDouble(Value, T)));
}

Lane FloatUnit::ifKnown(ArrayRef<Lane> Operands,
                        function_ref<Lane()> Compute) const {
  Taint Cause = getWorstTaint(Operands);
  if (Cause <= Taint::AnyNaN)
    return Compute();
  return Lane::unknown(T->getScalarSizeInBits(), Cause);
}

Lane FloatUnit::divide(APFloat A, const APFloat &B) const {
  RoundingMode Mode = Nearest;
  // Rounding toward zero would turn any overflow into the largest number.
  if (Model.Reciprocals != Reciprocal::Exact && !T->isDoubleTy() &&
      A.isExactlyValue(1.0) && (A / B).isFinite())
    Mode = Model.Reciprocals == Reciprocal::RoundedUp
               ? RoundingMode::TowardPositive
               : RoundingMode::TowardNegative;
  A.divide(B, Mode);
  return write(A);
}

Lane FloatUnit::emulate(double (*Compute)(double, double), const Lane &A,
                        const Lane &B) const {
  Lane Result = write(Compute(readDouble(A), readDouble(B)));
  double Unflushed = Compute(toDouble(A.Bits, T), toDouble(B.Bits, T));
  if (std::isnan(Unflushed) || fromDouble(Unflushed, T) == Result.Bits)
    return Result;
  return Lane::derive(Result.Bits, APInt::getAllOnes(A.width()), Taint::Chosen);
}

std::optional<FloatUnit> FloatUnit::getMathUnit() const {
  if (!T->isHalfTy() || !Model.FlushesHalf)
    return std::nullopt;
  FloatModel Retaining = Model;
  Retaining.FlushesHalf = false;
  return FloatUnit(T, Retaining);
}

Lane FloatUnit::compute(unsigned Opcode, const Lane &A, const Lane &B) const {
  if (Opcode == Instruction::FDiv || Opcode == Instruction::FRem)
    if (std::optional<FloatUnit> Math = getMathUnit())
      return Math->compute(Opcode, A, B);
  return ifKnown({A, B}, [&] {
    if (Opcode == Instruction::FRem)
      return emulate([](double X, double Y) { return std::fmod(X, Y); }, A, B);
    APFloat X = read(A), Y = read(B);
    if (Opcode == Instruction::FDiv)
      return divide(X, Y);
    if (Opcode == Instruction::FMul)
      return write(X * Y);
    return write(Opcode == Instruction::FAdd ? X + Y : X - Y);
  });
}

Lane FloatUnit::divideExactly(const Lane &A, const Lane &B) const {
  // A double has more than twice the bits of the others, so this rounds once.
  return ifKnown({A, B}, [&] {
    return emulate([](double X, double Y) { return X / Y; }, A, B);
  });
}

Lane FloatUnit::compare(unsigned Predicate, const Lane &A,
                        const Lane &B) const {
  Taint Cause = std::max(A.Kind, B.Kind);
  bool IsConstant =
      Predicate == CmpInst::FCMP_TRUE || Predicate == CmpInst::FCMP_FALSE;
  bool Holds =
      FCmpInst::compare(read(A), read(B), CmpInst::Predicate(Predicate));
  bool IsOpen = Cause > Taint::AnyNaN ||
                (Model.AssumesNoNaNs && (isNaN(A, T) || isNaN(B, T)));
  return Lane::derive(APInt(1, Holds), APInt(1, IsOpen && !IsConstant), Cause);
}

Lane FloatUnit::negate(const Lane &A) const {
  Lane Result = A;
  Result.Bits.flipBit(A.width() - 1);
  return Result;
}

Lane FloatUnit::copySign(const Lane &Magnitude, const Lane &Sign) const {
  if (Magnitude.Kind == Taint::AnyNaN && !Sign.isPoison())
    return Magnitude;
  APInt Mask = APInt::getSignMask(Sign.width());
  return Lane::derive((Magnitude.Bits & ~Mask) | (Sign.Bits & Mask),
                      (Magnitude.Unknown & ~Mask) | (Sign.Unknown & Mask),
                      std::max(Magnitude.Kind, Sign.Kind));
}

Lane FloatUnit::convertTo(Type *To, const Lane &A) const {
  // A GPU does not flush in a conversion.
  FloatUnit Target(To, FloatModel());
  return Target.ifKnown(A, [&] { return Target.write(toDouble(A.Bits, T)); });
}

Lane FloatUnit::fromInteger(const Lane &A, bool IsSigned) const {
  if (!A.isKnown())
    return Lane::unknown(T->getScalarSizeInBits(), A.Kind);
  APFloat Result(T->getFltSemantics());
  Result.convertFromAPInt(A.Bits, IsSigned, Nearest);
  return write(Result);
}

Lane FloatUnit::toInteger(const Lane &A, unsigned Width, bool IsSigned,
                          bool Saturates) const {
  if (A.Kind > Taint::AnyNaN)
    return Lane::unknown(Width, Saturates ? A.Kind : Taint::Poison);
  APSInt Result(Width, !IsSigned);
  bool IsExact;
  APFloat::opStatus Status =
      read(A).convertToInteger(Result, RoundingMode::TowardZero, &IsExact);
  if (!(Status & APFloat::opInvalidOp))
    return APInt(Result);
  if (!Saturates)
    return Lane::poison(Width);
  if (read(A).isNaN())
    return APInt(Width, 0);
  return APInt(read(A).isNegative() ? APSInt::getMinValue(Width, !IsSigned)
                                    : APSInt::getMaxValue(Width, !IsSigned));
}

unsigned FloatUnit::classify(const Lane &A) const {
  APFloat Value(T->getFltSemantics(), A.Bits);
  if (Value.isNaN())
    return Value.isSignaling() ? 1 : 2;
  // The classes are mirrored around the two zeros, which are bits 5 and 6.
  unsigned Rank = Value.isInfinity() ? 3
                  : Value.isNormal() ? 2
                                     : Value.isDenormal();
  return 1u << (Value.isNegative() ? 5 - Rank : 6 + Rank);
}

Lane FloatUnit::pickExtreme(StringRef Name, const Lane &A,
                            const Lane &B) const {
  APFloat X = read(A), Y = read(B);
  bool IsLoose = Name == "minnum" || Name == "maxnum";
  if (X.isNaN() || Y.isNaN()) {
    if (Name == "minimum" || Name == "maximum")
      return makeAnyNaN(T);
    Lane Other = write(X.isNaN() ? Y : X);
    if (IsLoose && (X.isSignaling() || Y.isSignaling()))
      return Lane::derive(Other.Bits, APInt::getAllOnes(A.width()),
                          Taint::Chosen);
    return Other;
  }
  Lane Result = write(Name.contains("min") ? minimum(X, Y) : maximum(X, Y));
  if (IsLoose && X.isZero() && Y.isZero())
    return Lane::derive(Result.Bits, X.bitcastToAPInt() ^ Y.bitcastToAPInt(),
                        Taint::Chosen);
  return Result;
}

Lane FloatUnit::multiplyAdd(ArrayRef<Lane> Operands, bool MayRoundTwice) const {
  // Rounding twice is one of the choices, and is the one that an expansion
  // into fmul and fadd makes.
  if (MayRoundTwice)
    return compute(Instruction::FAdd,
                   compute(Instruction::FMul, Operands[0], Operands[1]),
                   Operands[2]);
  APFloat Result = read(Operands[0]);
  Result.fusedMultiplyAdd(read(Operands[1]), read(Operands[2]), Nearest);
  return write(Result);
}

/// Computes in \p Real, so that the result is that of the C library.
template <typename Real>
static std::optional<double> callLibrary(StringRef Name, Real X, Real Y) {
  using Function = Real (*)(Real, Real);
  Function Found =
      StringSwitch<Function>(Name)
          .Case("sqrt", [](Real X, Real) { return std::sqrt(X); })
          .Case("rsq", [](Real X, Real) { return 1 / std::sqrt(X); })
          .Case("floor", [](Real X, Real) { return std::floor(X); })
          .Case("ceil", [](Real X, Real) { return std::ceil(X); })
          .Case("trunc", [](Real X, Real) { return std::trunc(X); })
          .Case("round", [](Real X, Real) { return std::round(X); })
          .Case("rint", [](Real X, Real) { return std::rint(X); })
          .Case("nearbyint", [](Real X, Real) { return std::rint(X); })
          .Case("roundeven", [](Real X, Real) { return std::rint(X); })
          .Case("frc", [](Real X, Real) { return X - std::floor(X); })
          .Case("fsat",
                [](Real X, Real) { return X > 0 ? std::min<Real>(X, 1) : 0; })
          .Case("canonicalize", [](Real X, Real) { return X; })
          .Case("sin", [](Real X, Real) { return std::sin(X); })
          .Case("cos", [](Real X, Real) { return std::cos(X); })
          .Case("exp", [](Real X, Real) { return std::exp(X); })
          .Case("exp2", [](Real X, Real) { return std::exp2(X); })
          .Case("exp10", [](Real X, Real) { return std::pow(Real(10), X); })
          .Case("log", [](Real X, Real) { return std::log(X); })
          .Case("log2", [](Real X, Real) { return std::log2(X); })
          .Case("log10", [](Real X, Real) { return std::log10(X); })
          .Case("pow", [](Real X, Real Y) { return std::pow(X, Y); })
          .Default(nullptr);
  return Found ? std::optional<double>(Found(X, Y)) : std::nullopt;
}

std::optional<Lane> FloatUnit::call(StringRef Name,
                                    ArrayRef<Lane> Operands) const {
  const Lane &A = Operands.front(), &B = Operands.back();
  if (Name == "fabs")
    return copySign(A, APInt(A.width(), 0));
  if (Name == "copysign")
    return copySign(A, B);
  if (Name == "fma" || Name == "fmuladd")
    return ifKnown(Operands,
                   [&] { return multiplyAdd(Operands, Name == "fmuladd"); });
  if (Name.take_front(3) == "min" || Name.take_front(3) == "max")
    return ifKnown(Operands, [&] { return pickExtreme(Name, A, B); });
  if (Name == "ldexp")
    return ifKnown(Operands, [&] {
      double Exponent = std::clamp(B.Bits.signedRoundToDouble(), -1e4, 1e4);
      return write(scalbn(read(A), static_cast<int>(Exponent), Nearest));
    });
  if (A.width() != B.width())
    return std::nullopt;
  if (isOneOf(Name, "sqrt rsq sin cos exp exp2 log log2 log10 pow"))
    if (std::optional<FloatUnit> Math = getMathUnit())
      return Math->call(Name, Operands);

  // The target may take a signaling NaN for a quiet one, and return 1.
  if (Name == "pow" && getWorstTaint(Operands) <= Taint::AnyNaN &&
      (read(A).isSignaling() || read(B).isSignaling()))
    return Lane::derive(
        fromDouble(read(A).isExactlyValue(1) || read(B).isZero() ? 1 : NAN, T),
        APInt::getAllOnes(A.width()), Taint::Chosen);

  if (Name == "sqrt" && Model.RoundsCorrectly)
    return ifKnown(A, [&] {
      return emulate([](double X, double) { return std::sqrt(X); }, A, A);
    });
  if ((T->isDoubleTy() || T->isHalfTy()) &&
      (Name == "floor" || Name == "ceil")) {
    auto Down = [](double X, double) { return std::floor(X); };
    auto Up = [](double X, double) { return std::ceil(X); };
    return ifKnown(A,
                   [&] { return emulate(Name == "ceil" ? +Up : +Down, A, A); });
  }

  double X = readDouble(A), Y = readDouble(B);
  std::optional<double> Result = T->isDoubleTy()
                                     ? callLibrary<double>(Name, X, Y)
                                     : callLibrary<float>(Name, X, Y);
  if (!Result)
    return std::nullopt;
  return ifKnown(Operands, [&] { return write(*Result); });
}

} // namespace IGC::check
