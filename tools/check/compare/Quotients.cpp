// Quotients.cpp - Lets a pass divide inexactly, within the promised bounds.

#include "tools/check/compare/Quotients.h"

#include "Compiler/Target/GenISA.h"
#include "common/IR/Values.h"
#include "tools/check/compare/Refinement.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

#include <cmath>

using namespace llvm;

namespace IGC::check {

/// Returns the function that \p I computes, if it is built from exp2 or log2.
static std::optional<double> computeLibrary(const Instruction &I, double X) {
  StringRef Name = getIntrinsicName(I);
  if (Name == "exp" || Name == "exp10")
    return Name == "exp" ? std::exp(X) : std::pow(10, X);
  if (Name == "log" || Name == "log10")
    return Name == "log" ? std::log(X) : std::log10(X);
  return std::nullopt;
}

static bool isLibraryCall(const Instruction &I) {
  return I.getType()->getScalarSizeInBits() <= 32 && computeLibrary(I, 1);
}

static bool isDivision(const Instruction &I) {
  if (isLibraryCall(I))
    return true;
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
        Divisions.Each.emplace_back(&I, &Twin);
  return Divisions;
}

Replacements listDivisions(const Module &Original, bool TakesAll) {
  Replacements Divisions{{}, /*AreFollowed=*/false};
  for (const Function &F : Original)
    for (const Instruction &I : instructions(F))
      if (isDivision(I) &&
          (TakesAll || I.hasAllowReciprocal() || I.hasApproxFunc() ||
           cast<FPMathOperator>(I).getFPAccuracy() >= 2.5f))
        Divisions.Each.emplace_back(&I, nullptr);
  return Divisions;
}

QuotientLog::QuotientLog(const Replacements &Divisions, bool IsRelaxed)
    : IsRelaxed(IsRelaxed), AreFollowed(Divisions.AreFollowed) {
  for (const auto &[Division, Replacement] : Divisions.Each) {
    ReplacementOf[Division] = Replacement;
    if (Replacement)
      Values[Replacement].clear();
    if (const auto *Folded = dyn_cast_or_null<ConstantFP>(Replacement))
      Values[Folded] = {Lanes(countLanes(Folded->getType()),
                              Folded->getValueAPF().bitcastToAPInt())};
  }
}

void QuotientLog::record(Environment &Env) {
  bool NeedsAll = any_of(ReplacementOf, [&](const auto &Entry) {
    return !isFollowed(*Entry.first);
  });
  Env.OnFloatResult = [this, NeedsAll](const Instruction &I, auto Ops,
                                       Lanes &Result) {
    if (auto Log = Values.find(&I); Log != Values.end())
      Log->second.push_back(Result);
    if (NeedsAll)
      noteFloats(I, Ops, Result);
  };
}

/// A vector leaves no one value behind if its lanes go their own ways.
bool QuotientLog::isFollowed(const Value &Division) const {
  return AreFollowed &&
         (!Division.getType()->isVectorTy() || ReplacementOf.lookup(&Division));
}

void QuotientLog::noteFloats(const Instruction &I, ArrayRef<const Lanes *> Ops,
                             const Lanes &Result) {
  if (I.getOpcode() == Instruction::FDiv)
    for (auto [X, Y] : zip(*Ops[0], *Ops[1]))
      StillDivided.insert({X.Bits, Y.Bits});
  for (const Lane &L : Result)
    EveryFloat.insert({I.getType()->getScalarType(), L.Bits});
}

void QuotientLog::recordEveryFloat(Environment &Env) {
  Env.OnFloatResult = [this](const Instruction &I, auto Ops, Lanes &Result) {
    noteFloats(I, Ops, Result);
  };
}

void QuotientLog::replay(Environment &Env, bool OpensUnmatched) {
  restart();
  Env.OnFloatResult = [this, OpensUnmatched, Model = Env.Floats](
                          const Instruction &I, auto Operands, Lanes &Result) {
    bool IsExact =
        I.getOpcode() == Instruction::FDiv && Model.demandsExactness(I);
    if (ReplacementOf.count(&I) && !IsExact)
      adopt(I, Operands, Result, Model, OpensUnmatched);
  };
}

/// Lists what `X * (1 / Y)` may be, or for frem, `X - trunc(X / Y) * Y`.
static Lanes approximate(unsigned Opcode, const Lane &X, const Lane &Y,
                         const Lane &Inverse, const FloatUnit &Unit) {
  Lane Product = Unit.compute(Instruction::FMul, X, Inverse);
  if (Opcode != Instruction::FRem)
    return {Product};
  Lanes Results;
  for (const Lane &Ratio : {Product, Unit.compute(Instruction::FDiv, X, Y)}) {
    Lane Times = Unit.negate(*Unit.call("trunc", Ratio));
    for (StringRef Rounding : {"fmuladd", "fma"})
      Results.push_back(*Unit.call(Rounding, {Times, Y, X}));
  }
  return Results;
}

/// Lists the results of the plain formula, computed in \p Wide.
static Lanes approximateIn(Type *Wide, const Instruction &Division,
                           const Lane &X, const Lane &Y,
                           const FloatModel &Target) {
  Type *T = Division.getType()->getScalarType();
  // Whatever is constant is folded, and so is exact and not flushed.
  const FloatModel Models[] = {Target, FloatModel()};
  Lanes Results;
  for (const FloatModel &ForX : Models)
    for (const FloatModel &ForY : Models) {
      Lane A = FloatUnit(T, ForX).convertTo(Wide, X);
      Lane B = FloatUnit(T, ForY).convertTo(Wide, Y);
      Lane Inverse = FloatUnit(Wide, ForY)
                         .compute(Instruction::FDiv, fromDouble(1, Wide), B);
      FloatUnit Unit(Wide, &ForX == &ForY ? ForX : Target);
      for (const Lane &Result :
           approximate(Division.getOpcode(), A, B, Inverse, Unit))
        Results.push_back(Unit.convertTo(T, Result));
    }
  return Results;
}

static bool followsPlainFormula(const Instruction &Division, const Lane &X,
                                const Lane &Y, const Lane &Quotient,
                                const FloatModel &Model) {
  Type *T = Division.getType()->getScalarType();
  Lanes Results = approximateIn(T, Division, X, Y, Model);
  if (T->getScalarSizeInBits() < 32)
    Results.append(approximateIn(Type::getFloatTy(T->getContext()), Division, X,
                                 Y, Model));
  return any_of(Results, [&](const Lane &Result) {
    return refines(Result, Quotient, T) ||
           (Division.hasNoSignedZeros() &&
            (Result.Bits | Quotient.Bits).shl(1).isZero());
  });
}

static double getSmallestNormal(Type *T) {
  return APFloat::getSmallestNormalized(T->getFltSemantics()).convertToDouble();
}

static bool isWithinBounds(const Instruction &Division, double Actual,
                           double Exact, bool Flushes, double ExtraUlps = 0) {
  Type *T = Division.getType()->getScalarType();
  if (std::isnan(Exact))
    return std::isnan(Actual);
  if (std::signbit(Actual) != std::signbit(Exact) &&
      !Division.hasNoSignedZeros())
    return false;
  if (Exact == 0 || std::isinf(Exact))
    return Actual == Exact;
  // Such a zero stands for the denormal that is nearest to the quotient.
  if (Flushes && Actual == 0)
    Actual = std::clamp(Exact, -getSmallestNormal(T), getSmallestNormal(T));
  return measureUlps(Actual, Exact, T) <=
         (T->isFloatTy() ? 2.5 + ExtraUlps : 1);
}

/// Lists what the target may take \p Operand for. A denormal that is constant
/// may have been scaled before it could be flushed.
static SmallVector<double, 2> getReadings(const Lane &Operand, Type *T,
                                          bool Flushes) {
  double Value = toDouble(Operand.Bits, T);
  if (Flushes && std::fabs(Value) < getSmallestNormal(T))
    return {Value, std::copysign(0.0, Value)};
  return {Value};
}

bool QuotientLog::isAllowed(const Instruction &Division, const Lane &X,
                            const Lane &Y, const Lane &Quotient,
                            const FloatModel &Model) const {
  Type *T = Division.getType()->getScalarType();
  if (!Quotient.isKnown())
    return false;
  if (isLibraryCall(Division))
    return any_of(getReadings(X, T, Model.flushes(T)), [&](double A) {
      double Exact = *computeLibrary(Division, A);
      // A relaxed exponential may round its exponent, and so lose up to two
      // units in the last place for each power of two.
      bool IsLoose = (IsRelaxed || Division.hasApproxFunc()) &&
                     getIntrinsicName(Division).contains("exp");
      double Powers = std::min(std::fabs(std::log2(Exact)), 256.0);
      return isWithinBounds(Division, toDouble(Quotient.Bits, T), Exact,
                            Model.flushes(T), IsLoose ? 2 * Powers : 0);
    });
  bool IsRemainder = Division.getOpcode() == Instruction::FRem;
  if (!IsRemainder && !T->isDoubleTy()) {
    bool Flushes = Model.flushes(T);
    for (double A : getReadings(X, T, Flushes))
      for (double B : getReadings(Y, T, Flushes))
        if (isWithinBounds(Division, toDouble(Quotient.Bits, T), A / B,
                           Flushes))
          return true;
  }
  bool IsLoose = IsRelaxed || Division.hasApproxFunc() ||
                 (!IsRemainder && Division.hasAllowReciprocal());
  return IsLoose && followsPlainFormula(Division, X, Y, Quotient, Model);
}

/// Whether the new code may have computed a quotient in some other place than
/// its replacement, which was not seen to run. If not, it took another path.
bool QuotientLog::mayBeElsewhere(const Instruction &Division,
                                 function_ref<bool(const Lane &)> Fits) {
  const Value *New = ReplacementOf[&Division];
  bool IsDeleted = !New || isa<UndefValue>(New);
  // Only instructions are logged, and no phi is. A vector may be taken apart,
  // and a bfloat may live on as an integer.
  Type *Whole = Division.getType();
  bool IsUnlogged = IsDeleted ? Whole->isVectorTy() || Whole->isBFloatTy()
                              : !isa<Instruction>(New) || isa<PHINode>(New);
  if (IsUnlogged || Division.hasAllowReassoc() || Copied.contains(&Division))
    return true;
  Type *T = Division.getType()->getScalarType();
  // A negation may have been folded into the copy.
  if (none_of(EveryFloat, [&](const auto &Float) {
        const auto &[Kind, Bits] = Float;
        return Kind == T &&
               (Fits(Bits) ||
                Fits(Bits ^ APInt::getSignMask(Bits.getBitWidth())));
      }))
    return false;
  Copied.insert(&Division);
  return true;
}

/// What a legalized division becomes if a copy of it gets constant operands.
static Lane foldLegalized(const Instruction &Division, const Lane &X,
                          const Lane &Y) {
  Type *T = Division.getType()->getScalarType();
  Type *Wide = T->isDoubleTy() ? T : Type::getFloatTy(T->getContext());
  return approximateIn(Wide, Division, X, Y, FloatModel()).front();
}

/// Lists the floats of the new code that the quotient is allowed to be.
Lanes QuotientLog::findByValue(const Instruction &Division, const Lane &X,
                               const Lane &Y, const Lane &Exact,
                               const FloatModel &Model) {
  Type *T = Division.getType()->getScalarType();
  Lanes Candidates = approximateIn(T, Division, X, Y, Model), Found;
  Candidates.push_back(foldLegalized(Division, X, Y));
  // A unit in the last place halves below a power of two.
  for (int Distance = -5; Distance <= 5; ++Distance)
    Candidates.push_back(Exact.Bits + Lane::of(X.width(), Distance).Bits);
  Candidates.push_back(Exact.Bits & APInt::getSignMask(X.width()));
  for (const Lane &L : Candidates)
    if (EveryFloat.contains({T, L.Bits}) &&
        none_of(Found, [&](const Lane &Old) { return Old.Bits == L.Bits; }) &&
        (refines(Exact, L, T) || isAllowed(Division, X, Y, L, Model)))
      Found.push_back(L);
  return Found;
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
    const Lane &X = (*Operands[0])[I],
               &Y = (*Operands[!isLibraryCall(Division)])[I];
    if (std::max(X.Kind, Y.Kind) > Taint::AnyNaN || Result[I].isPoison())
      continue;
    auto FitsLane = [&](const Lane &Quotient) {
      return refines(Result[I], Quotient, T) ||
             isAllowed(Division, X, Y, Quotient, Model);
    };
    if (!isFollowed(Division)) {
      if (Division.getOpcode() == Instruction::FDiv &&
          StillDivided.contains({X.Bits, Y.Bits}))
        continue;
      Lanes Matches = findByValue(Division, X, Y, Result[I], Model);
      // A lane may have been folded, or dropped as unused.
      bool IsOpen = Matches.size() > 1 || AreFollowed;
      SawUnmatched |= IsOpen;
      if (IsOpen && OpensUnmatched)
        Result[I] = Lane::unknown(X.width(), Taint::Chosen);
      else if (!Matches.empty())
        Result[I] = isNaN(Matches[0], T) ? makeAnyNaN(T) : Matches[0];
      continue;
    }
    if (Log.empty()) {
      SawUnmatched = true;
      if (!OpensUnmatched)
        continue;
      if (mayBeElsewhere(Division, FitsLane))
        Result[I] = Lane::unknown(X.width(), Taint::Chosen);
      else if (Lane Folded = foldLegalized(Division, X, Y); FitsLane(Folded))
        Result[I] = Folded;
      continue;
    }
    // A division that was moved out of a loop runs less often.
    auto Fits = [&](const Lanes &Value) { return FitsLane(Value[I]); };
    const Lanes *Own = &Log[std::min(Turn, Log.size() - 1)];
    const Lanes *Match = Fits(*Own) ? Own : find_if(Log, Fits);
    if (Match == Log.end()) {
      if (Complaint.empty())
        Complaint =
            (isLibraryCall(Division)
                 ? getIntrinsicName(Division).str() + " of " + toString(X, T)
                 : std::string(Division.getOpcodeName()) + " of " +
                       toString(X, T) + " by " + toString(Y, T)) +
            " gave " + toString((*Own)[I], T) + ", which is out of bounds";
    } else if (const Lane &Quotient = (*Match)[I]; Quotient.isKnown()) {
      Result[I] = isNaN(Quotient, T) ? makeAnyNaN(T) : Quotient;
    }
  }
}

} // namespace IGC::check
