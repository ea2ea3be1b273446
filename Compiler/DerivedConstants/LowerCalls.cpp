// LowerCalls.cpp - Translates LLVM's intrinsics.

#include "Compiler/DerivedConstants/Lowering.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::derived;

/// It goes by name, because only some releases of LLVM have some of these.
std::optional<Opcode> derived::getIntrinsicOpcode(StringRef Name) {
  return StringSwitch<std::optional<Opcode>>(Name)
      .Case("abs", Opcode::Abs)
      .Case("umin", Opcode::UMin)
      .Case("umax", Opcode::UMax)
      .Case("smin", Opcode::SMin)
      .Case("smax", Opcode::SMax)
      .Case("uadd.sat", Opcode::UAddSat)
      .Case("sadd.sat", Opcode::SAddSat)
      .Case("usub.sat", Opcode::USubSat)
      .Case("ssub.sat", Opcode::SSubSat)
      .Case("fshl", Opcode::FunnelShl)
      .Case("fshr", Opcode::FunnelShr)
      .Case("ctpop", Opcode::CtPop)
      .Case("ctlz", Opcode::Ctlz)
      .Case("cttz", Opcode::Cttz)
      .Case("bitreverse", Opcode::BitReverse)
      .Case("bswap", Opcode::ByteSwap)
      .Case("fptoui.sat", Opcode::FToU)
      .Case("fptosi.sat", Opcode::FToS)
      .Case("fabs", Opcode::FAbs)
      .Case("copysign", Opcode::CopySign)
      .Case("fma", Opcode::Fma)
      .Case("sqrt", Opcode::Sqrt)
      .Case("minnum", Opcode::MinNum)
      .Case("maxnum", Opcode::MaxNum)
      .Case("minimumnum", Opcode::MinNum)
      .Case("maximumnum", Opcode::MaxNum)
      .Case("minimum", Opcode::Minimum)
      .Case("maximum", Opcode::Maximum)
      .Case("floor", Opcode::Floor)
      .Case("ceil", Opcode::Ceil)
      .Case("trunc", Opcode::Trunc)
      .Case("round", Opcode::Round)
      .Case("roundeven", Opcode::RoundEven)
      .Case("rint", Opcode::RoundEven)
      .Case("nearbyint", Opcode::RoundEven)
      .Case("pow", Opcode::Pow)
      .Case("exp", Opcode::Exp)
      .Case("exp2", Opcode::Exp2)
      .Case("log", Opcode::Log)
      .Case("log2", Opcode::Log2)
      .Case("log10", Opcode::Log10)
      .Case("sin", Opcode::Sin)
      .Case("cos", Opcode::Cos)
      .Case("tan", Opcode::Tan)
      .Case("asin", Opcode::Asin)
      .Case("acos", Opcode::Acos)
      .Case("atan", Opcode::Atan)
      .Case("atan2", Opcode::Atan2)
      .Case("sinh", Opcode::Sinh)
      .Case("cosh", Opcode::Cosh)
      .Case("tanh", Opcode::Tanh)
      .Default(std::nullopt);
}

static std::optional<Opcode> getReductionOpcode(StringRef Name) {
  return StringSwitch<std::optional<Opcode>>(Name)
      .Case("add", Opcode::Add)
      .Case("mul", Opcode::Mul)
      .Case("and", Opcode::And)
      .Case("or", Opcode::Or)
      .Case("xor", Opcode::Xor)
      .Case("umin", Opcode::UMin)
      .Case("umax", Opcode::UMax)
      .Case("smin", Opcode::SMin)
      .Case("smax", Opcode::SMax)
      .Case("fadd", Opcode::FAdd)
      .Case("fmul", Opcode::FMul)
      .Case("fmin", Opcode::MinNum)
      .Case("fmax", Opcode::MaxNum)
      .Case("fminimum", Opcode::Minimum)
      .Case("fmaximum", Opcode::Maximum)
      .Default(std::nullopt);
}

/// Goes from left to right, beginning with the start value if there is one.
static Lanes lowerReduction(Opcode Op, ArrayRef<Lanes> Operands,
                            ProgramBuilder &B) {
  std::optional<ValueId> Result;
  for (const Lanes &Operand : Operands)
    for (ValueId Lane : Operand)
      Result = Result ? B.add(Op, {*Result, Lane}) : Lane;
  return {*Result};
}

static ValueId lowerOverflowFlag(const WithOverflowInst &Call, ValueId Wrapped,
                                 ArrayRef<ValueId> X, ProgramBuilder &B) {
  auto Differ = [&](ValueId First, ValueId Second) {
    return B.addNot(B.addCompare(Opcode::Eq, First, Second));
  };
  bool IsSigned = Call.isSigned();
  if (Call.getBinaryOp() == Instruction::Add)
    return Differ(Wrapped,
                  B.add(IsSigned ? Opcode::SAddSat : Opcode::UAddSat, X));
  if (Call.getBinaryOp() == Instruction::Sub)
    return Differ(Wrapped,
                  B.add(IsSigned ? Opcode::SSubSat : Opcode::USubSat, X));

  // A product fits if its high half only extends its low half.
  ValueType Type = B.getType(Wrapped);
  ValueId Extension =
      IsSigned ? B.add(Opcode::AShr,
                       {Wrapped, B.addConstant(Type, getBits(Type) - 1)})
               : B.addConstant(Type, 0);
  return Differ(Extension, B.add(IsSigned ? Opcode::SMulH : Opcode::UMulH, X));
}

static Lanes lowerWithOverflow(const WithOverflowInst &Call,
                               ArrayRef<Lanes> Operands, ProgramBuilder &B) {
  Opcode Op = Opcode::Mul;
  if (Call.getBinaryOp() != Instruction::Mul)
    Op = Call.getBinaryOp() == Instruction::Add ? Opcode::Add : Opcode::Sub;
  Lanes Pair = mapOpcode(Op, Operands, B);
  Pair.append(mapLanes(Operands, [&](ArrayRef<ValueId> X) {
    return lowerOverflowFlag(Call, B.add(Op, X), X, B);
  }));
  return Pair;
}

/// Lowers an intrinsic of a float and an integer.
static Lanes lowerWithExponent(Opcode Op, ArrayRef<Lanes> Operands,
                               ProgramBuilder &B) {
  if (B.getType(Operands[1][0]) == ValueType::I64)
    return {};
  return mapLanes(Operands, [&](ArrayRef<ValueId> X) {
    return B.add(Op, {X[0], B.addCast(Opcode::SCast, ValueType::I32, X[1])});
  });
}

static Lanes lowerThreeWayCompare(Opcode Less, ValueType Type,
                                  ArrayRef<Lanes> Operands, ProgramBuilder &B) {
  return mapLanes(Operands, [&](ArrayRef<ValueId> X) {
    ValueId Above = B.add(Opcode::UCast, Type, B.addCompare(Less, X[1], X[0]));
    ValueId Below = B.add(Opcode::UCast, Type, B.addCompare(Less, X[0], X[1]));
    return B.add(Opcode::Sub, {Above, Below});
  });
}

/// A shift has overflowed if shifting back does not undo it.
static ValueId lowerSaturatingShift(ValueId X, ValueId Amount, bool IsSigned,
                                    ProgramBuilder &B) {
  ValueType Type = B.getType(X);
  uint64_t Ones = getMask(getBits(Type));
  ValueId Limit = B.addConstant(Type, IsSigned ? Ones >> 1 : Ones);
  if (IsSigned) {
    ValueId Sign =
        B.add(Opcode::AShr, {X, B.addConstant(Type, getBits(Type) - 1)});
    Limit = B.add(Opcode::Xor, {Limit, Sign});
  }
  ValueId Shifted = B.add(Opcode::Shl, {X, Amount});
  ValueId Back =
      B.add(IsSigned ? Opcode::AShr : Opcode::LShr, {Shifted, Amount});
  return B.addSelect(B.addCompare(Opcode::Eq, Back, X), Shifted, Limit);
}

/// For one of HLSL's intrinsics. The evaluator's mad24 takes all bits.
static StringRef getOpenCLName(StringRef Name) {
  if (isOneOf(Name, "nclamp sclamp uclamp"))
    return "clamp";
  if (isOneOf(Name, "imad umad"))
    return "mad24";
  if (isOneOf(Name, "fdot lerp"))
    return Name == "fdot" ? "dot" : "mix";
  return isOneOf(Name, "frac rsqrt saturate") ? Name : "";
}

static Lanes lowerIntrinsic(const IntrinsicInst &Call, ValueType Type,
                            ArrayRef<Lanes> Operands, ProgramBuilder &B) {
  StringRef Name = getIntrinsicName(Call);
  if (Name.consume_front("vector.reduce.")) {
    std::optional<Opcode> Op = getReductionOpcode(Name);
    return Op ? lowerReduction(*Op, Operands, B) : Lanes();
  }
  // Any further operand only says which inputs give poison.
  if (std::optional<Opcode> Op = getIntrinsicOpcode(Name))
    return mapLanes(Operands.take_front(getArity(*Op)),
                    [&](ArrayRef<ValueId> X) { return B.add(*Op, Type, X); });
  // Either form is allowed, and this one is fast on hosts that cannot fuse.
  if (Name == "fmuladd") {
    Lanes Product = mapOpcode(Opcode::FMul, Operands.drop_back(), B);
    return mapOpcode(Opcode::FAdd, {Product, Operands[2]}, B);
  }
  if (Name == "powi" || Name == "ldexp")
    return lowerWithExponent(Name == "powi" ? Opcode::Powi : Opcode::Ldexp,
                             Operands, B);
  if (Name == "ucmp" || Name == "scmp")
    return lowerThreeWayCompare(Name == "ucmp" ? Opcode::ULt : Opcode::SLt,
                                Type, Operands, B);
  if (Name == "ushl.sat" || Name == "sshl.sat")
    return mapLanes(Operands, [&](ArrayRef<ValueId> X) {
      return lowerSaturatingShift(X[0], X[1], Name == "sshl.sat", B);
    });
  if (Name == "exp10")
    return mapOpcode(Opcode::Pow, {{B.addFloat(Type, 10)}, Operands[0]}, B);
  if (Name == "canonicalize")
    return mapOpcode(Opcode::FMul, {{B.addFloat(Type, 1)}, Operands[0]}, B);
  if (Name.consume_front("dx.") || Name.consume_front("spv."))
    return lowerBuiltin(Call, getOpenCLName(Name), isOneOf(Name, "uclamp umad"),
                        Operands, B);
  return {};
}

/// Whether the mangled name of the callee has an unsigned first parameter.
static bool takesUnsigned(const CallInst &Call) {
  StringRef Types =
      Call.getCalledFunction()->getName().split(getBuiltinName(Call)).second;
  if (Types.consume_front("Dv"))
    Types = Types.split('_').second;
  return !Types.empty() && StringRef("htjm").contains(Types.front());
}

Lanes derived::lowerCall(const CallInst &Call, ArrayRef<Lanes> Operands,
                         ProgramBuilder &B) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || Call.hasOperandBundles() || Call.isStrictFP() ||
      Call.isMustTailCall() || Operands.empty())
    return {};
  // Clang calls every builtin convergent. In C++, these names may be anything.
  if (Callee->getCallingConv() == CallingConv::SPIR_FUNC &&
      !Callee->isIntrinsic())
    return Call.doesNotAccessMemory()
               ? lowerBuiltin(Call, getBuiltinName(Call), takesUnsigned(Call),
                              Operands, B)
               : Lanes();
  if (Call.isConvergent())
    return {};
  if (Callee->getIntrinsicID() == Intrinsic::not_intrinsic)
    return lowerGenISA(Call, Operands, B);
  if (const auto *Overflow = dyn_cast<WithOverflowInst>(&Call))
    return lowerWithOverflow(*Overflow, Operands, B);
  std::optional<ValueType> Type = getLaneType(Call.getType());
  return Type ? lowerIntrinsic(cast<IntrinsicInst>(Call), *Type, Operands, B)
              : Lanes();
}
