// LowerGenISA.cpp - Translates the back end's own arithmetic.

#include "Compiler/DerivedConstants/Lowering.h"
#include "Compiler/Target/GenISA.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::derived;

//===----------------------------------------------------------------------===//
// Integers
//===----------------------------------------------------------------------===//

/// The lowest \p Width bits. Like an offset, a width is taken modulo 32.
static Term makeMask(Term Width) {
  return (Width.bits(1) << Width) - Width.bits(1);
}

/// A field that runs past the word ends with it.
static Term extractSigned(Term Width, Term Offset, Term Word) {
  Term Mask = makeMask(Width);
  Term Sign = Mask ^ (Mask >> Mask.bits(1));
  return ((Word.apply(Opcode::AShr, Offset) & Mask) ^ Sign) - Sign;
}

static Term findFirstBit(Opcode Count, Term X) {
  Term IsZero = X.test(Opcode::Eq, X.bits(0));
  return IsZero.select(X.bits(UINT64_MAX), X.apply(Count));
}

/// Bit a + 2b + 4c of \p Table is the result for those three bits.
static Term applyTruthTable(ArrayRef<Term> X, unsigned Table) {
  Term Result = X[0].bits(0);
  for (unsigned Row = 0; Row < 8; ++Row) {
    auto Matches = [&](unsigned I) { return Row >> I & 1 ? X[I] : ~X[I]; };
    if (Table >> Row & 1)
      Result = Result | (Matches(0) & Matches(1) & Matches(2));
  }
  return Result;
}

/// \p Signs has an `s` or a `u` for each factor.
static Term addByteProducts(ArrayRef<Term> X, StringRef Signs, bool Saturates) {
  auto Widen = [](Term Narrow, bool IsSigned) {
    return Narrow.convert(IsSigned ? Opcode::SCast : Opcode::UCast,
                          ValueType::I64);
  };
  bool IsSigned = Signs != "uu";
  Term Sum = Widen(X[0], IsSigned);
  for (unsigned Shift = 0; Shift < 32; Shift += 8) {
    auto Byte = [&](unsigned I) {
      Term Low = X[I + 1] >> X[0].bits(Shift);
      return Widen(Low.convert(Opcode::UCast, ValueType::I8), Signs[I] == 's');
    };
    Sum = Sum + Byte(0) * Byte(1);
  }
  if (Saturates)
    Sum = Sum.apply(Opcode::SMin, Sum.bits(IsSigned ? INT32_MAX : UINT32_MAX))
              .apply(Opcode::SMax, Sum.bits(int64_t(INT32_MIN)));
  return Sum.convert(Opcode::UCast, ValueType::I32);
}

/// Takes and gives halves of 64-bit numbers, low first.
static Lanes computeOnPairs(Opcode Op, ArrayRef<Term> X) {
  auto Join = [&](unsigned I) {
    Term High = X[I + 1].convert(Opcode::UCast, ValueType::I64);
    return X[I].convert(Opcode::UCast, ValueType::I64) | High << High.bits(32);
  };
  Term Whole = Join(0).apply(Op, Join(2));
  return {
      Whole.convert(Opcode::UCast, ValueType::I32).id(),
      (Whole >> Whole.bits(32)).convert(Opcode::UCast, ValueType::I32).id()};
}

//===----------------------------------------------------------------------===//
// Directed rounding
//===----------------------------------------------------------------------===//

/// Rounds the exact sum of two doubles. It rounds to nearest, and takes a step
/// if that went the wrong way. Knuth's two-sum gives what the doubles lose.
static Term roundSum(Term A, std::optional<Term> B, ValueType To,
                     StringRef Mode) {
  if (Mode == "rtn") {
    if (B)
      B = B->apply(Opcode::FNeg);
    return roundSum(A.apply(Opcode::FNeg), B, To, "rtp").apply(Opcode::FNeg);
  }
  Term Sum = B ? A + *B : A, Lost = A.number(0);
  if (B) {
    Term Added = Sum - A;
    Lost = (A - (Sum - Added)) + (*B - Added);
  }
  Term Near = Sum.convert(Opcode::FCast, To);
  // It has the sign of the exact sum less Near, even if that is infinite.
  Term Excess = (Sum - Near.convert(Opcode::FCast, ValueType::F64)) + Lost;
  Term IsLow = A.number(0).test(Opcode::FLt, Excess);
  Term IsHigh = Excess.test(Opcode::FLt, A.number(0));

  Term Bits = Near.asInteger(), IsNegative = Near.isNegative();
  Term Smaller = Bits - Bits.bits(1);
  Term IfPositive = Mode == "rtp" ? IsLow.select(Bits + Bits.bits(1), Bits)
                                  : IsHigh.select(Smaller, Bits);
  return IsNegative.select(IsLow.select(Smaller, Bits), IfPositive)
      .convert(Opcode::Bitcast, To);
}

/// Like the hardware, it flushes no denormal.
static std::optional<Term> convert(StringRef Name, StringRef Mode, Term X,
                                   ValueType To) {
  X.getBuilder().setKeepsDenormals(true);
  bool FromFloat = isFloat(X.getType());
  if (isOneOf(Name, "ftoi ftoui") && FromFloat && !isFloat(To)) {
    if (Mode != "rtz")
      X = X.apply(Mode == "rte"   ? Opcode::RoundEven
                  : Mode == "rtp" ? Opcode::Ceil
                                  : Opcode::Floor);
    return X.convert(Name == "ftoi" ? Opcode::FToS : Opcode::FToU, To);
  }
  if (!isFloat(To) || !isOneOf(Name, FromFloat ? "ftof" : "itof uitof"))
    return std::nullopt;
  Opcode Op = FromFloat        ? Opcode::FCast
              : Name == "itof" ? Opcode::SToF
                               : Opcode::UToF;
  if (Mode == "rte")
    return X.convert(Op, To);
  if (X.getType() != ValueType::I64)
    return roundSum(X.convert(Op, ValueType::F64), std::nullopt, To, Mode);
  Term Low = X & X.bits(UINT32_MAX);
  return roundSum((X ^ Low).convert(Op, ValueType::F64),
                  Low.convert(Op, ValueType::F64), To, Mode);
}

/// A product of floats is exact in a double. One of doubles has no such type.
static std::optional<Term> compute(StringRef Name, StringRef Mode,
                                   ArrayRef<Term> X) {
  if (X.size() != (Name == "fma" ? 3 : 2))
    return std::nullopt;
  if (Mode == "rte" && Name == "fma")
    return X[0].apply(Opcode::Fma, X[1], X[2]);
  if (Mode == "rte")
    return Name == "add" ? X[0] + X[1] : X[0] * X[1];
  if (X[0].getType() == ValueType::F64)
    return std::nullopt;

  auto Widen = [](Term T) { return T.convert(Opcode::FCast, ValueType::F64); };
  Term First = Name == "add" ? Widen(X[0]) : Widen(X[0]) * Widen(X[1]);
  auto Second = Name == "mul" ? std::nullopt : std::optional(Widen(X.back()));
  ProgramBuilder &B = First.getBuilder();
  bool Keeps = B.keepsDenormals();
  B.setKeepsDenormals(true);
  Term Result = roundSum(First, Second, X[0].getType(), Mode);
  B.setKeepsDenormals(Keeps);
  return Keeps ? Result : Result * Result.number(1);
}

/// Rounds to nearest, and leaves the bfloat in the low half of an i32.
static Term roundToBFloat(Term X) {
  Term Bits = X.asInteger(), High = Bits >> Bits.bits(16);
  Term Near = Bits + Bits.bits(0x7fff) + (High & Bits.bits(1));
  return X.test(Opcode::FOrd, X)
      .select(Near >> Bits.bits(16), High | Bits.bits(0x40));
}

//===----------------------------------------------------------------------===//
// The intrinsics
//===----------------------------------------------------------------------===//

namespace {

/// A call of an intrinsic whose row in the table leaves its operands open.
class Arithmetic {
public:
  Arithmetic(const CallInst &Call, ArrayRef<Term> X)
      : Call(Call), Name(getGenISABaseName(*Call.getCalledFunction())), X(X) {
    StringRef Full = Call.getCalledFunction()->getName();
    Variant =
        Full.split(("GenISA." + Name + ".").str()).second.split('.').first;
  }

  Lanes lowerPair() const;
  std::optional<Term> lowerOnIntegers(ValueType Type) const;
  std::optional<Term> lowerOnFloats(ValueType Type) const;

private:
  /// Whether the first \p Count of \p Total operands have the type \p T.
  bool takes(ValueType T, size_t Count, size_t Total) const {
    return X.size() == Total && all_of(X.take_front(Count), [&](Term Each) {
             return Each.getType() == T;
           });
  }
  std::optional<uint64_t> getLiteral(unsigned I) const {
    return X[I].getBuilder().getConstant(X[I].id());
  }

  const CallInst &Call;
  StringRef Name;
  /// What follows the name, such as a rounding mode.
  StringRef Variant;
  ArrayRef<Term> X;
};

} // namespace

Lanes Arithmetic::lowerPair() const {
  Type *Word = Type::getInt32Ty(Call.getContext());
  if (isOneOf(Name, "add.pair sub.pair mul.pair") &&
      takes(ValueType::I32, 4, 4) &&
      Call.getType() == StructType::get(Word, Word))
    return computeOnPairs(Name == "add.pair"   ? Opcode::Add
                          : Name == "sub.pair" ? Opcode::Sub
                                               : Opcode::Mul,
                          X);
  ValueType Type = X[0].getType();
  if (!isOneOf(Name, "uaddc usubb") || isFloat(Type) || !takes(Type, 2, 2) ||
      getLaneType(Call.getType()) != Type || getLaneCount(Call.getType()) != 2)
    return {};
  Term Result = Name == "uaddc" ? X[0] + X[1] : X[0] - X[1];
  Term Carry = (Name == "uaddc" ? Result : X[0]).test(Opcode::ULt, X[1]);
  return {Result.id(), Carry.convert(Opcode::UCast, Type).id()};
}

std::optional<Term> Arithmetic::lowerOnIntegers(ValueType Type) const {
  if (Name == "bfn" && takes(Type, 3, 4) && getLiteral(3))
    return applyTruthTable(X, *getLiteral(3));
  if (Type != ValueType::I32)
    return std::nullopt;
  if (Name == "ubfe" && takes(Type, 3, 3))
    return X[2] >> X[1] & makeMask(X[0]);
  if (Name == "ibfe" && takes(Type, 3, 3))
    return extractSigned(X[0], X[1], X[2]);
  if (Name == "bfi" && takes(Type, 4, 4))
    return X[3] ^ ((X[3] ^ X[2] << X[1]) & makeMask(X[0]) << X[1]);
  if (isOneOf(Name, "firstbitHi firstbitLo") && takes(Type, 1, 1))
    return findFirstBit(Name == "firstbitHi" ? Opcode::Ctlz : Opcode::Cttz,
                        X[0]);
  if (Name == "firstbitShi" && takes(Type, 1, 1))
    return findFirstBit(Opcode::Ctlz,
                        X[0] ^ X[0].apply(Opcode::AShr, X[0].bits(31)));
  if (Name != "dp4a" || !isOneOf(Variant, "ss su us uu"))
    return std::nullopt;
  // Newer releases of IGC add the flag.
  if (takes(Type, 3, 3) || (takes(Type, 3, 4) && getLiteral(3)))
    return addByteProducts(X, Variant, X.size() == 4 && *getLiteral(3));
  return std::nullopt;
}

std::optional<Term> Arithmetic::lowerOnFloats(ValueType Type) const {
  constexpr ValueType Float = ValueType::F32, Word = ValueType::I32;
  if (Name == "IEEE.Divide" && isFloat(Type) && takes(Type, 2, 2))
    return X[0] / X[1];
  if (Name == "IEEE.Sqrt" && isFloat(Type) && takes(Type, 1, 1))
    return X[0].apply(Opcode::Sqrt);

  // The last operand is the rounding mode, and 0 is to nearest.
  if (Name == "ftobf" && Type == ValueType::I16 && takes(Float, 1, 2) &&
      getLiteral(1) == 0U)
    return roundToBFloat(X[0]).convert(Opcode::UCast, Type);
  if (Name == "2fto2bf" && Type == Word && takes(Float, 2, 3) &&
      getLiteral(2) == 0U)
    return roundToBFloat(X[0]) | roundToBFloat(X[1])
                                     << X[0].asInteger().bits(16);
  if (Name == "bftof" && Type == Float && takes(ValueType::I16, 1, 1)) {
    Term Bits = X[0].convert(Opcode::UCast, Word);
    return (Bits << Bits.bits(16)).convert(Opcode::Bitcast, Float);
  }

  if (!isOneOf(Variant, "rte rtz rtp rtn"))
    return std::nullopt;
  if (isOneOf(Name, "add mul fma"))
    return isFloat(Type) && takes(Type, X.size(), X.size())
               ? compute(Name, Variant, X)
               : std::nullopt;
  if (Name == "f32tof16" && Type == Float && takes(Float, 1, 1))
    return convert("ftof", Variant, X[0], ValueType::F16)
        ->asInteger()
        .convert(Opcode::UCast, Word)
        .convert(Opcode::Bitcast, Float);
  return X.size() == 1 ? convert(Name, Variant, X[0], Type) : std::nullopt;
}

/// These take scalars.
static Lanes lowerArithmetic(const CallInst &Call, ArrayRef<Lanes> Operands,
                             ProgramBuilder &B) {
  SmallVector<Term, 4> X;
  for (auto [Operand, Scalars] : zip(Call.args(), Operands)) {
    if (Operand->getType()->isVectorTy() || Scalars.size() != 1)
      return {};
    X.emplace_back(B, Scalars[0]);
  }
  Arithmetic Intrinsic(Call, X);
  std::optional<ValueType> Type = getLaneType(Call.getType());
  if (!Type || Call.getType()->isVectorTy())
    return Intrinsic.lowerPair();
  std::optional<Term> Result;
  if (!isFloat(*Type))
    Result = Intrinsic.lowerOnIntegers(*Type);
  if (!Result)
    Result = Intrinsic.lowerOnFloats(*Type);
  return Result ? Lanes{Result->id()} : Lanes();
}

Lanes derived::lowerGenISA(const CallInst &Call, ArrayRef<Lanes> Operands,
                           ProgramBuilder &B) {
  auto Map = [&](Term (*Lower)(Term)) {
    return mapTerms(Operands, B, [&](ArrayRef<Term> X) { return Lower(X[0]); });
  };
  switch (getCheckedGenISA(Call)) {
  case GenISA::BFRev:
    return mapOpcode(Opcode::BitReverse, Operands, B);
  case GenISA::UMulH:
    return mapOpcode(Opcode::UMulH, Operands, B);
  case GenISA::IMulH:
    return mapOpcode(Opcode::SMulH, Operands, B);
  case GenISA::RoundNE:
    return mapOpcode(Opcode::RoundEven, Operands, B);
  case GenISA::Rsq:
    return Map(lowerRsq);
  case GenISA::FSat:
    return Map(lowerSaturate);
  case GenISA::Frc:
    return Map(lowerFraction);
  case GenISA::Arithmetic:
  case GenISA::IEEEMath:
    return lowerArithmetic(Call, Operands, B);
  default:
    auto Hidden = getHiddenOpcode(Call);
    return Hidden
               ? mapOpcode(*getLanewiseOpcode(*Hidden), Operands.drop_back(), B)
               : Lanes();
  }
}
