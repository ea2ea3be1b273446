// Quotients.cpp - Lets a pass divide inexactly, within the promised bounds.

#include "tools/check/compare/Quotients.h"

#include "Compiler/GenISA/GenISA.h"
#include "tools/check/compare/Refinement.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

#include <cmath>

using namespace llvm;

namespace IGC::check {

static bool isDivision(const Instruction &I) {
  if (getCalledGenISA(I) != GenISA::FPBinaryOperator)
    return I.getOpcode() == Instruction::FDiv ||
           I.getOpcode() == Instruction::FRem;
  const auto *Code = I.getNumOperands() == 4
                         ? dyn_cast<ConstantInt>(I.getOperand(2))
                         : nullptr;
  return Code && Code->equalsInt(8);
}

Replacements trackDivisions(const Module &Original, Module &Copy) {
  Replacements Divisions;
  for (auto [Old, New] : zip(Original, Copy))
    for (auto [I, Twin] : zip(instructions(Old), instructions(New)))
      if (isDivision(I))
        Divisions.emplace_back(&I, &Twin);
  return Divisions;
}

QuotientLog::QuotientLog(const Replacements &Divisions, bool IsRelaxed)
    : IsRelaxed(IsRelaxed) {
  for (const auto &[Division, Replacement] : Divisions) {
    ReplacementOf[Division] = Replacement;
    if (Replacement)
      Values[Replacement].clear();
    if (const auto *Folded = dyn_cast_or_null<ConstantFP>(Replacement))
      Values[Folded] = {Lanes(countLanes(Folded->getType()),
                              Folded->getValueAPF().bitcastToAPInt())};
  }
}

void QuotientLog::record(Environment &Env) {
  Env.OnFloatResult = [this](const Instruction &I, auto, Lanes &Result) {
    if (auto Log = Values.find(&I); Log != Values.end())
      Log->second.push_back(Result);
  };
}

void QuotientLog::replay(Environment &Env, bool OpensUnmatched) {
  Replayed.clear();
  Env.OnFloatResult = [this, OpensUnmatched, Model = Env.Floats](
                          const Instruction &I, auto Operands, Lanes &Result) {
    if (ReplacementOf.count(&I))
      adopt(I, Operands, Result, Model, OpensUnmatched);
  };
}

/// Whether \p Quotient is `X * (1 / Y)`, computed in \p T or in float.
static bool isPlainQuotient(const Lane &X, const Lane &Y, const Lane &Quotient,
                            Type *T, FloatModel Model) {
  // A constant's reciprocal is folded, and so exact.
  for (Reciprocal Kind : {Model.Reciprocals, Reciprocal::Exact}) {
    Model.Reciprocals = Kind;
    for (Type *Wide : {T, Type::getFloatTy(T->getContext())}) {
      FloatUnit Source(T, Model), Unit(Wide, Model);
      Lane Inverse = Unit.compute(Instruction::FDiv, fromDouble(1, Wide),
                                  Source.convertTo(Wide, Y));
      Lane Product =
          Unit.compute(Instruction::FMul, Source.convertTo(Wide, X), Inverse);
      if (refines(Unit.convertTo(T, Product), Quotient, T))
        return true;
    }
  }
  return false;
}

bool QuotientLog::isAllowed(const Instruction &Division, const Lane &X,
                            const Lane &Y, const Lane &Quotient,
                            const FloatModel &Model) const {
  Type *T = Division.getType()->getScalarType();
  if (!Quotient.isKnown())
    return false;
  bool IsLoose = IsRelaxed || Division.hasApproxFunc();
  if (Division.getOpcode() == Instruction::FRem)
    return IsLoose;
  if ((IsLoose || Division.hasAllowReciprocal()) &&
      isPlainQuotient(X, Y, Quotient, T, Model))
    return true;
  if (T->isDoubleTy())
    return false;

  double A = toDouble(X.Bits, T), B = toDouble(Y.Bits, T), Exact = A / B;
  double Actual = toDouble(Quotient.Bits, T);
  auto IsNormal = [&](double Value) {
    return APFloat(T->getFltSemantics(), fromDouble(Value, T)).isNormal();
  };
  if (Model.flushes(T) && !(IsNormal(A) && IsNormal(B) && IsNormal(Exact)))
    return true;
  if (std::isnan(Exact))
    return std::isnan(Actual);
  if (std::signbit(Actual) != std::signbit(Exact) &&
      !Division.hasNoSignedZeros())
    return false;
  if (Exact == 0 || std::isinf(Exact))
    return Actual == Exact;
  return measureUlps(Actual, Exact, T) <= (T->isFloatTy() ? 2.5 : 1);
}

void QuotientLog::adopt(const Instruction &Division,
                        ArrayRef<const Lanes *> Operands, Lanes &Result,
                        const FloatModel &Model, bool OpensUnmatched) {
  Type *T = Division.getType()->getScalarType();
  auto Found = Values.find(ReplacementOf[&Division]);
  ArrayRef<Lanes> Log;
  if (Found != Values.end())
    Log = Found->second;
  size_t Turn = Replayed[&Division]++;

  for (size_t I = 0; I < Result.size(); ++I) {
    const Lane &X = (*Operands[0])[I], &Y = (*Operands[1])[I];
    if (std::max(X.Kind, Y.Kind) > Taint::AnyNaN || Result[I].isPoison())
      continue;
    if (Log.empty()) {
      SawUnmatched = true;
      if (OpensUnmatched)
        Result[I] = Lane::unknown(X.width(), Taint::Chosen);
      continue;
    }
    // A division that was moved out of a loop runs less often.
    auto Fits = [&](const Lanes &Value) {
      return isAllowed(Division, X, Y, Value[I], Model) ||
             refines(Result[I], Value[I], T);
    };
    const Lanes *Own = &Log[std::min(Turn, Log.size() - 1)];
    const Lanes *Match = Fits(*Own) ? Own : find_if(Log, Fits);
    if (Match == Log.end()) {
      if (Complaint.empty())
        Complaint = std::string(Division.getOpcodeName()) + " of " +
                    toString(X, T) + " by " + toString(Y, T) + " gave " +
                    toString((*Own)[I], T) + ", which is out of bounds";
    } else if (const Lane &Quotient = (*Match)[I]; Quotient.isKnown()) {
      Result[I] = isNaN(Quotient, T) ? makeAnyNaN(T) : Quotient;
    }
  }
}

} // namespace IGC::check
