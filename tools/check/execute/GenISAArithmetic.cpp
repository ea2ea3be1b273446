// GenISAArithmetic.cpp - GenISA's bit fields, dot products and rounding modes.

#include "common/IR/Values.h"
#include "tools/check/execute/Interpreter.h"

#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace IGC::check {

static APInt buildBits(unsigned Width, function_ref<bool(unsigned)> IsSet) {
  APInt Result(Width, 0);
  for (unsigned Bit = 0; Bit < Width; ++Bit)
    Result.setBitVal(Bit, IsSet(Bit));
  return Result;
}

/// \p X starts with the width and the offset.
static APInt computeField(StringRef Name, ArrayRef<APInt> X) {
  unsigned Width = X[0].urem(32), Offset = X[1].urem(32);
  unsigned End = std::min(Offset + Width, 32U);
  return buildBits(32, [&](unsigned Bit) {
    if (Name == "bfi")
      return Bit >= Offset && Bit < End ? X[2][Bit - Offset] : X[3][Bit];
    if (Offset + Bit < End)
      return X[2][Offset + Bit];
    return Name == "ibfe" && Width && X[2][End - 1];
  });
}

static APInt findFirstBit(StringRef Name, const APInt &X) {
  bool Wanted = Name != "firstbitShi" || !X.isNegative();
  for (unsigned Count = 0; Count < 32; ++Count)
    if (X[Name == "firstbitLo" ? Count : 31 - Count] == Wanted)
      return APInt(32, Count);
  return APInt::getAllOnes(32);
}

static APInt addByteProducts(StringRef Signs, ArrayRef<APInt> X) {
  auto Read = [](const APInt &Bits, bool IsSigned) {
    return IsSigned ? Bits.getSExtValue() : int64_t(Bits.getZExtValue());
  };
  bool IsSigned = Signs.contains('s');
  int64_t Sum = Read(X[0], IsSigned);
  for (unsigned Start = 0; Start < 32; Start += 8)
    Sum += Read(X[1].extractBits(8, Start), Signs[0] == 's') *
           Read(X[2].extractBits(8, Start), Signs[1] == 's');
  if (X.size() == 4 && !X[3].isZero())
    Sum = std::clamp<int64_t>(Sum, IsSigned ? INT32_MIN : 0,
                              IsSigned ? INT32_MAX : UINT32_MAX);
  return APInt(32, uint32_t(Sum));
}

static Lane toLane(const APFloat &Value, Type *T) {
  return Value.isNaN() ? makeAnyNaN(T) : Lane(Value.bitcastToAPInt());
}

static Lane convert(APFloat Value, Type *To, RoundingMode Mode) {
  // LLVM 14 narrows these wrongly. Any tiny double rounds as they do.
  if (&Value.getSemantics() == &APFloat::IEEEdouble() && Value.isDenormal() &&
      !To->isDoubleTy())
    Value = APFloat::getSmallestNormalized(APFloat::IEEEdouble(),
                                           Value.isNegative());
  bool IsInexact;
  Value.convert(To->getFltSemantics(), Mode, &IsInexact);
  return toLane(Value, To);
}

/// The bits of a NaN are open once they are an integer's.
static Lane asInteger(Lane L) {
  if (!L.isKnown())
    L.Kind = Taint::Chosen;
  return L;
}

static Lane compute(StringRef Name, ArrayRef<APInt> X, Type *T,
                    RoundingMode Mode, const FloatModel &Model) {
  auto Flush = [&](const APFloat &V) {
    return Model.flushes(T) && V.isDenormal()
               ? APFloat::getZero(T->getFltSemantics(), V.isNegative())
               : V;
  };
  auto Read = [&](unsigned I) {
    return Flush(APFloat(T->getFltSemantics(), X[I]));
  };
  APFloat Result = Read(0);
  if (Name == "add")
    Result.add(Read(1), Mode);
  else if (Name == "mul")
    Result.multiply(Read(1), Mode);
  else
    Result.fusedMultiplyAdd(Read(1), Read(2), Mode);
  return toLane(Flush(Result), T);
}

static std::optional<Lane> computeRounded(StringRef Name, RoundingMode Mode,
                                          ArrayRef<APInt> X, Type *From,
                                          Type *To, const FloatModel &Model) {
  if (isOneOf(Name, "add mul fma") && From == To && To->isFloatingPointTy() &&
      X.size() == (Name == "fma" ? 3 : 2))
    return compute(Name, X, To, Mode, Model);
  if (X.size() != 1)
    return std::nullopt;
  if (isOneOf(Name, "itof uitof") && From->isIntegerTy() &&
      To->isFloatingPointTy()) {
    APFloat Result(To->getFltSemantics());
    Result.convertFromAPInt(X[0], Name == "itof", Mode);
    return toLane(Result, To);
  }
  if (!From->isFloatingPointTy())
    return std::nullopt;
  APFloat Value(From->getFltSemantics(), X[0]);
  if (Name == "ftof" && To->isFloatingPointTy())
    return convert(Value, To, Mode);
  if (Name == "f32tof16" && To->isFloatTy()) {
    Lane Half = convert(Value, Type::getHalfTy(To->getContext()), Mode);
    return regroup({asInteger(Half), Lane::of(16, 0)}, 32)[0];
  }
  if (!isOneOf(Name, "ftoi ftoui") || !To->isIntegerTy())
    return std::nullopt;
  APSInt Result(To->getIntegerBitWidth(), Name == "ftoui");
  bool IsExact;
  Value.convertToInteger(Result, Mode, &IsExact);
  return Lane(Result);
}

/// \p Shape has a letter for the result and for each operand: `i` for an i32,
/// `s` for an i16, `f` for a float, and `-` for the rest.
static std::optional<Lanes> computeKnown(const CallInst &Call, StringRef Name,
                                         StringRef Shape, ArrayRef<APInt> X,
                                         const FloatModel &Model) {
  Type *T = Call.getType(), *From = Call.getOperand(0)->getType();
  StringRef Variant = Call.getCalledFunction()
                          ->getName()
                          .split(("GenISA." + Name + ".").str())
                          .second.split('.')
                          .first;
  if ((Name == "bfi" && Shape == "iiiii") ||
      (isOneOf(Name, "ubfe ibfe") && Shape == "iiii"))
    return Lanes{computeField(Name, X)};
  if (isOneOf(Name, "firstbitHi firstbitLo firstbitShi") && Shape == "ii")
    return Lanes{findFirstBit(Name, X[0])};
  if (Name == "bfn" && isOneOf(Shape, "iiii- ssss-") && X[3].getBitWidth() == 8)
    return Lanes{buildBits(X[0].getBitWidth(), [&](unsigned Bit) {
      return X[3][X[0][Bit] + 2 * X[1][Bit] + 4 * X[2][Bit]];
    })};
  if (Name == "dp4a" && isOneOf(Shape, "iiii iiii-") && Variant.size() == 2)
    return Lanes{addByteProducts(Variant, X)};
  if (isOneOf(Name, "add.pair sub.pair mul.pair") && Shape == "-iiii" &&
      T == StructType::get(From, From)) {
    APInt A = X[1].concat(X[0]), B = X[3].concat(X[2]);
    return regroup(Lane(Name[0] == 'a'   ? A + B
                        : Name[0] == 's' ? A - B
                                         : A * B),
                   32);
  }

  if (Name == "bftof" && Shape == "fs")
    return Lanes{X[0].zext(32).shl(16)};
  if (((Name == "ftobf" && Shape == "sfi") ||
       (Name == "2fto2bf" && Shape == "iffi")) &&
      X.back().isZero()) {
    Lanes Halves;
    for (const APInt &Bits : X.drop_back())
      Halves.push_back(asInteger(convert(APFloat(APFloat::IEEEsingle(), Bits),
                                         Type::getBFloatTy(T->getContext()),
                                         RoundingMode::NearestTiesToEven)));
    return regroup(Halves, T->getIntegerBitWidth());
  }

  auto Mode = StringSwitch<std::optional<RoundingMode>>(Variant)
                  .Case("rte", RoundingMode::NearestTiesToEven)
                  .Case("rtz", RoundingMode::TowardZero)
                  .Case("rtp", RoundingMode::TowardPositive)
                  .Case("rtn", RoundingMode::TowardNegative)
                  .Default(std::nullopt);
  if (!Mode ||
      any_of(Call.args(), [&](const Value *V) { return V->getType() != From; }))
    return std::nullopt;
  std::optional<Lane> Result = computeRounded(Name, *Mode, X, From, T, Model);
  return Result ? std::optional(Lanes{*Result}) : std::nullopt;
}

std::optional<Lanes> computeArithmetic(const CallInst &Call, StringRef Name,
                                       Operands Ops, const FloatModel &Model) {
  auto GetLetter = [](Type *T) {
    return T->isFloatTy()       ? 'f'
           : T->isIntegerTy(32) ? 'i'
           : T->isIntegerTy(16) ? 's'
                                : '-';
  };
  std::string Shape(1, GetLetter(Call.getType()));
  SmallVector<APInt, 4> X;
  Taint Worst = Taint::None;
  for (auto [Operand, Value] : zip(Call.args(), Ops)) {
    if (!isNumber(Operand->getType()))
      return std::nullopt;
    Shape += GetLetter(Operand->getType());
    X.push_back(Value->front().Bits);
    Worst = std::max(Worst, Value->front().Kind);
  }
  std::optional<Lanes> Result;
  if (!X.empty())
    Result = computeKnown(Call, Name, Shape, X, Model);
  // Any NaN gives what the one in its bits does.
  if (Result && Worst > Taint::AnyNaN)
    for (Lane &L : *Result)
      L = Lane::unknown(L.width(), Worst);
  return Result;
}

} // namespace IGC::check
