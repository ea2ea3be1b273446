// LowerBuiltins.cpp - Translates the library functions of OpenCL C and HLSL.
//
// The evaluator is at least as exact as either language asks.

#include "Compiler/DerivedConstants/Lowering.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::derived;

/// A half goes through float, so that it is rounded only once.
Term derived::lowerRsq(Term X) {
  ValueType Type = X.getType();
  Term Wide =
      X.convert(Opcode::FCast, Type == ValueType::F16 ? ValueType::F32 : Type);
  Term Root = Wide.apply(Opcode::Sqrt);
  return (Wide.number(1) / Root).convert(Opcode::FCast, Type);
}

static std::optional<Term> lowerOnFloats(StringRef Name, ArrayRef<Term> X) {
  // Outside its domain, only the exact powr has results that pow lacks.
  if (Name.consume_front("native_") || Name.consume_front("half_"))
    Name = Name == "powr" ? "pow" : Name;
  auto Is = [&](StringRef Names, size_t Arity) {
    return X.size() == Arity && isOneOf(Name, Names);
  };
  if (Is("fabs floor ceil trunc round rint sqrt sin cos exp exp2 log log2 "
         "log10",
         1))
    return X[0].apply(*getIntrinsicOpcode(Name));
  if (Is("copysign pow", 2))
    return X[0].apply(*getIntrinsicOpcode(Name), X[1]);
  if (Is("rsqrt", 1))
    return lowerRsq(X[0]);
  if (Is("frac", 1))
    return lowerFraction(X[0]);
  if (Is("saturate", 1))
    return lowerSaturate(X[0]);
  if (Is("recip", 1))
    return X[0].number(1) / X[0];
  if (Is("divide", 2))
    return X[0] / X[1];
  if (Is("fmod", 2))
    return X[0].apply(Opcode::FRem, X[1]);
  if (Is("min fmin", 2))
    return X[0].apply(Opcode::MinNum, X[1]);
  if (Is("max fmax", 2))
    return X[0].apply(Opcode::MaxNum, X[1]);
  if (Is("clamp", 3))
    return X[0].apply(Opcode::MaxNum, X[1]).apply(Opcode::MinNum, X[2]);
  if (Is("fma", 3))
    return X[0].apply(Opcode::Fma, X[1], X[2]);
  if (Is("mad", 3))
    return X[0] * X[1] + X[2];
  if (Is("mix", 3))
    return (X[1] - X[0]) * X[2] + X[0];
  return std::nullopt;
}

static std::optional<Term> lowerOnIntegers(StringRef Name, ArrayRef<Term> X,
                                           bool IsUnsigned) {
  Opcode Min = IsUnsigned ? Opcode::UMin : Opcode::SMin;
  Opcode Max = IsUnsigned ? Opcode::UMax : Opcode::SMax;
  if (X.size() == 1 && Name == "abs")
    return IsUnsigned ? X[0] : X[0].apply(Opcode::Abs);
  if (X.size() == 2 && (Name == "min" || Name == "max"))
    return X[0].apply(Name == "min" ? Min : Max, X[1]);
  if (X.size() == 3 && Name == "clamp")
    return X[0].apply(Max, X[1]).apply(Min, X[2]);
  if (X.size() == 2 && Name == "mul24")
    return X[0] * X[1];
  if (X.size() == 3 && Name == "mad24")
    return X[0] * X[1] + X[2];
  return std::nullopt;
}

/// Takes the plain conversions between integers and floats. \p Name is that of
/// the result's type.
static std::optional<Term> lowerConversion(StringRef Name, Term X, ValueType To,
                                           bool IsUnsigned) {
  if (Name.contains('_') || isFloat(X.getType()) == isFloat(To))
    return std::nullopt;
  if (isFloat(To))
    return X.convert(IsUnsigned ? Opcode::UToF : Opcode::SToF, To);
  return X.convert(Name.consume_front("u") ? Opcode::FToU : Opcode::FToS, To);
}

Lanes derived::lowerBuiltin(const CallInst &Call, StringRef Name,
                            bool IsUnsigned, ArrayRef<Lanes> Operands,
                            ProgramBuilder &B) {
  // A module can declare such a name with any type.
  std::optional<ValueType> To = getLaneType(Call.getType());
  Type *First = Call.getArgOperand(0)->getType();
  std::optional<ValueType> From = getLaneType(First);
  if (Name.empty() || !To || !From || any_of(Call.args(), [&](const Value *V) {
        return V->getType() != First && V->getType() != First->getScalarType();
      }))
    return {};

  if (Name == "dot" && Operands.size() == 2 && isFloat(*To) &&
      Call.getType() == First->getScalarType()) {
    Lanes Products = mapOpcode(Opcode::FMul, Operands, B);
    ValueId Sum = Products[0];
    for (ValueId Product : drop_begin(Products))
      Sum = B.add(Opcode::FAdd, {Product, Sum});
    return {Sum};
  }
  if (getLaneCount(First) != getLaneCount(Call.getType()))
    return {};

  bool IsKnown = true;
  bool Converts = Name.consume_front("convert_");
  Lanes Result = mapTerms(Operands, B, [&](ArrayRef<Term> X) {
    std::optional<Term> Lane;
    if (Converts && X.size() == 1)
      Lane = lowerConversion(Name, X[0], *To, IsUnsigned);
    else if (!Converts && From == To)
      Lane = isFloat(*To) ? lowerOnFloats(Name, X)
                          : lowerOnIntegers(Name, X, IsUnsigned);
    IsKnown &= Lane.has_value();
    return Lane.value_or(X[0]);
  });
  return IsKnown ? Result : Lanes();
}
