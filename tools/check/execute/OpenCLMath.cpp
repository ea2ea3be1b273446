// OpenCLMath.cpp - OpenCL's builtins that only compute.
//
// These are the ones that decide addresses and branches, or that compilers turn
// into plain instructions. A hash stands in well enough for the others.

#include "common/IR/Values.h"
#include "tools/check/execute/Integers.h"
#include "tools/check/execute/Interpreter.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Intrinsics.h"

#include <cmath>

using namespace llvm;

namespace IGC::check {

static std::optional<Lane> computeFloat(StringRef Name, ArrayRef<Lane> X,
                                        Type *T, const FloatModel &Model) {
  FloatUnit Unit(T, Model);
  if (!Name.consume_front("native_"))
    Name.consume_front("half_");
  Name = StringSwitch<StringRef>(Name)
             .Case("min", "minnum")
             .Case("fmin", "minnum")
             .Case("max", "maxnum")
             .Case("fmax", "maxnum")
             .Case("mad", "fmuladd")
             .Case("rsqrt", "rsq")
             .Case("powr", "pow")
             .Default(Name);
  static constexpr StringLiteral ByArity[] = {
      "fabs floor ceil trunc round rint sqrt rsq sin cos exp exp2 log log2 "
      "log10",
      "copysign minnum maxnum pow", "fma fmuladd"};
  if (isOneOf(Name, ByArity[X.size() - 1]))
    return Unit.call(Name, X);
  if (X.size() == 1 && Name == "recip")
    return Unit.compute(Instruction::FDiv, fromDouble(1, T), X[0]);
  if (X.size() == 2 && (Name == "divide" || Name == "fmod"))
    return Unit.compute(Name == "fmod" ? Instruction::FRem : Instruction::FDiv,
                        X[0], X[1]);
  if (X.size() == 3 && Name == "clamp")
    return Unit.call("minnum", {*Unit.call("maxnum", {X[0], X[1]}), X[2]});
  if (X.size() == 3 && Name == "mix")
    return Unit.call("fmuladd",
                     {Unit.compute(Instruction::FSub, X[1], X[0]), X[2], X[0]});
  return std::nullopt;
}

static std::optional<Lane> computeWhole(StringRef Name, ArrayRef<Lane> X,
                                        bool IsUnsigned) {
  auto Min = [&](const Lane &A, const Lane &B) {
    return *computeIntegerIntrinsic(
        IsUnsigned ? Intrinsic::umin : Intrinsic::smin, {A, B});
  };
  auto Max = [&](const Lane &A, const Lane &B) {
    return *computeIntegerIntrinsic(
        IsUnsigned ? Intrinsic::umax : Intrinsic::smax, {A, B});
  };
  if (X.size() == 1 && Name == "abs")
    return Max(X[0], IsUnsigned ? X[0]
                                : computeInteger(Instruction::Sub,
                                                 APInt(X[0].width(), 0), X[0]));
  if (X.size() == 2 && (Name == "min" || Name == "max"))
    return Name == "min" ? Min(X[0], X[1]) : Max(X[0], X[1]);
  if (X.size() == 2 && Name == "mul24")
    return computeInteger(Instruction::Mul, X[0], X[1]);
  if (X.size() == 3 && Name == "mad24")
    return computeInteger(Instruction::Add,
                          computeInteger(Instruction::Mul, X[0], X[1]), X[2]);
  if (X.size() == 3 && Name == "clamp")
    return Min(Max(X[0], X[1]), X[2]);
  return std::nullopt;
}

/// Converts a number that is known, and no NaN, to the float \p To.
static Lane convertToward(RoundingMode Mode, const Lane &X, Type *From,
                          Type *To, bool IsUnsigned) {
  APFloat Result(To->getFltSemantics());
  if (From->isIntegerTy()) {
    Result.convertFromAPInt(X.Bits, !IsUnsigned, Mode);
  } else {
    bool IsInexact = false;
    Result = APFloat(From->getFltSemantics(), X.Bits);
    Result.convert(To->getFltSemantics(), Mode, &IsInexact);
  }
  return Result.bitcastToAPInt();
}

/// \p Name is what follows `convert_`.
static std::optional<Lane> convert(StringRef Name, const Lane &X, Type *From,
                                   Type *To, bool IsUnsigned,
                                   const FloatModel &Model) {
  auto [Rounding, Mode] =
      StringSwitch<std::pair<StringRef, RoundingMode>>(Name.take_back(4))
          .Case("_rte", {"rint", RoundingMode::NearestTiesToEven})
          .Case("_rtz", {"trunc", RoundingMode::TowardZero})
          .Case("_rtp", {"ceil", RoundingMode::TowardPositive})
          .Case("_rtn", {"floor", RoundingMode::TowardNegative})
          .Default({"", RoundingMode::NearestTiesToEven});
  unsigned Width = To->getScalarSizeInBits();
  if (From->isIntegerTy() && To->isIntegerTy())
    return Name.contains("_sat") ? std::nullopt
                                 : std::optional(resize(X, Width, !IsUnsigned));
  if (To->isIntegerTy()) {
    FloatUnit Unit(From, Model);
    return Unit.toInteger(Rounding.empty() ? X : *Unit.call(Rounding, X), Width,
                          !Name.consume_front("u"), /*Saturates=*/true);
  }
  if (Mode != RoundingMode::NearestTiesToEven && X.isKnown() &&
      (From->isIntegerTy() || !isNaN(X, From)))
    return convertToward(Mode, X, From, To, IsUnsigned);
  return From->isIntegerTy() ? FloatUnit(To, Model).fromInteger(X, !IsUnsigned)
                             : FloatUnit(From, Model).convertTo(To, X);
}

static std::optional<Lane> test(StringRef Name, ArrayRef<Lane> X, Type *T,
                                const FloatModel &Model) {
  FloatUnit Unit(T, Model);
  // These are the predicates of fcmp from the first on, as far as OpenCL has
  // them.
  static constexpr StringLiteral Relations[] = {
      "isequal",     "isgreater",     "isgreaterequal", "isless",
      "islessequal", "islessgreater", "isordered",      "isunordered"};
  if (X.size() == 2 && Name == "isnotequal")
    return Unit.compare(CmpInst::FCMP_UNE, X[0], X[1]);
  if (X.size() == 2 && is_contained(Relations, Name))
    return Unit.compare(find(Relations, Name) - Relations + 1, X[0], X[1]);
  if (Name == "signbit")
    return compareIntegers(CmpInst::ICMP_SLT, X[0], APInt(X[0].width(), 0));

  Lane Size = *Unit.call("fabs", X[0]), Infinity = fromDouble(INFINITY, T);
  if (Name == "isnan" || Name == "isinf")
    return Unit.compare(Name == "isnan" ? CmpInst::FCMP_UNO : CmpInst::FCMP_OEQ,
                        Size, Infinity);
  Lane IsFinite = Unit.compare(CmpInst::FCMP_ONE, Size, Infinity);
  if (Name != "isnormal")
    return Name == "isfinite" ? std::optional(IsFinite) : std::nullopt;
  APFloat Least = APFloat::getSmallestNormalized(T->getFltSemantics());
  return computeInteger(
      Instruction::And, IsFinite,
      Unit.compare(CmpInst::FCMP_OGE, Size, Least.bitcastToAPInt()));
}

/// The builtins that make one lane of all.
static std::optional<Lanes> fold(StringRef Name, Type *From, Type *To,
                                 Operands Ops, const FloatModel &Model) {
  if (Name == "dot" && Ops.size() == 2 && From == To &&
      To->isFloatingPointTy() && Ops[0]->size() == Ops[1]->size()) {
    Lane Sum = fromDouble(-0.0, To);
    for (auto [A, B] : zip(*Ops[0], *Ops[1]))
      Sum = *FloatUnit(To, Model).call("fmuladd", {A, B, Sum});
    return Lanes{Sum};
  }
  if ((Name != "any" && Name != "all") || !From->isIntegerTy() ||
      !To->isIntegerTy())
    return std::nullopt;
  Lane Result = APInt(1, Name == "all");
  for (const Lane &L : *Ops[0])
    Result = computeInteger(
        Name == "all" ? Instruction::And : Instruction::Or, Result,
        compareIntegers(CmpInst::ICMP_SLT, L, APInt(L.width(), 0)));
  return Lanes{resize(Result, To->getIntegerBitWidth())};
}

std::optional<Lanes> computeBuiltin(const CallInst &Call, const Callee &Builtin,
                                    Operands Ops, const FloatModel &Model) {
  if (Ops.empty() || Ops.size() > 3 || !Call.onlyReadsMemory())
    return std::nullopt;
  Type *T = Call.getType(), *To = T->getScalarType();
  Type *From = Call.getOperand(0)->getType()->getScalarType();
  if (!isNumber(From) || !isNumber(To) ||
      any_of(Call.args(), [&](const Use &Operand) {
        return Operand->getType()->getScalarType() != From;
      }))
    return std::nullopt;
  StringRef Name = Builtin.Name;
  if (!T->isVectorTy())
    if (std::optional<Lanes> Result = fold(Name, From, To, Ops, Model))
      return Result;
  if (any_of(Ops, [&](const Lanes *Operand) {
        return Operand->size() != 1 && Operand->size() != countLanes(T);
      }))
    return std::nullopt;

  bool Converts = Name.consume_front("convert_"), HasModel = true;
  auto Compute = [&](ArrayRef<Lane> X) -> std::optional<Lane> {
    if (Converts)
      return convert(Name, X[0], From, To, Builtin.IsUnsigned, Model);
    if (From == To)
      return To->isIntegerTy() ? computeWhole(Name, X, Builtin.IsUnsigned)
                               : computeFloat(Name, X, To, Model);
    // Truth is 1 for a scalar, and -1 in a vector.
    if (From->isFloatingPointTy() && To->isIntegerTy())
      if (std::optional<Lane> Holds = test(Name, X, From, Model))
        return resize(*Holds, To->getIntegerBitWidth(), T->isVectorTy());
    return std::nullopt;
  };
  Lanes Result = mapLanes(T, Ops, [&](ArrayRef<Lane> X) {
    std::optional<Lane> L = Compute(X);
    HasModel &= L.has_value();
    return L.value_or(Lane::poison(To->getScalarSizeInBits()));
  });
  return HasModel ? std::optional(Result) : std::nullopt;
}

} // namespace IGC::check
