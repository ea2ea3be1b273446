// Intrinsics.cpp - LLVM's own intrinsics.

#include "tools/check/execute/Integers.h"
#include "tools/check/execute/Interpreter.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace IGC::check {

std::optional<Lane> combineByName(StringRef Name, const Lane &A, const Lane &B,
                                  const FloatUnit &Unit) {
  for (unsigned Opcode = Instruction::BinaryOpsBegin;
       Opcode < Instruction::BinaryOpsEnd; ++Opcode)
    if (Name == Instruction::getOpcodeName(Opcode))
      return Name.front() == 'f' ? Unit.compute(Opcode, A, B)
                                 : computeInteger(Opcode, A, B);
  for (Intrinsic::ID ID :
       {Intrinsic::smin, Intrinsic::smax, Intrinsic::umin, Intrinsic::umax})
    if (Name == Intrinsic::getBaseName(ID).split('.').second)
      return computeIntegerIntrinsic(ID, {A, B});
  if (Name == "nand")
    return computeInteger(Instruction::Xor,
                          computeInteger(Instruction::And, A, B),
                          APInt::getAllOnes(A.width()));
  if (Name == "xchg")
    return B;
  if (Name == "fmin" || Name == "fmax")
    return Unit.call(Name == "fmin" ? "minnum" : "maxnum", {A, B});
  if (Name == "fminimum" || Name == "fmaximum")
    return Unit.call(Name.drop_front(), {A, B});
  return std::nullopt;
}

Lanes Interpreter::reduce(const CallInst &Call, StringRef Name, Operands Ops) {
  // The sums and products of floats have a start value before the vector.
  Lanes All;
  for (const Lanes *Operand : Ops)
    All.append(*Operand);
  FloatUnit Unit(Call.getType(), Env.Floats);
  std::optional<Lane> Result = All.front();
  for (const Lane &Next : drop_begin(All))
    if (!(Result = combineByName(Name, *Result, Next, Unit)))
      return stop(Ending::Unsupported, "the reduction has no model");
  return {*Result};
}

static Lanes computeWithOverflow(const WithOverflowInst &Call, Operands Ops) {
  Lanes Values, Flags;
  for (auto [A, B] : zip(*Ops[0], *Ops[1])) {
    Values.push_back(computeInteger(Call.getBinaryOp(), A, B));
    Flags.push_back(computeOverflow(Call.getBinaryOp(), Call.isSigned(), A, B));
  }
  Values.append(Flags);
  return Values;
}

static Lane compareThreeWays(bool IsSigned, const Lane &A, const Lane &B,
                             unsigned Width) {
  auto IsLess = [&](const Lane &X, const Lane &Y) {
    auto Predicate = IsSigned ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT;
    return resize(compareIntegers(Predicate, X, Y), Width);
  };
  return computeInteger(Instruction::Sub, IsLess(B, A), IsLess(A, B));
}

/// Names stand in for the identifiers that some LLVM releases lack.
static std::optional<Lane> computeLane(const CallInst &Call, StringRef Name,
                                       ArrayRef<Lane> Ops,
                                       const FloatModel &Model) {
  Type *Source = Call.getArgOperand(0)->getType()->getScalarType();
  unsigned Width = Call.getType()->getScalarSizeInBits();
  if (Name == "scmp" || Name == "ucmp")
    return compareThreeWays(Name == "scmp", Ops[0], Ops[1], Width);
  if (Name == "ptrmask")
    return computeInteger(Instruction::And, Ops[0],
                          resize(Ops[1], Ops[0].width()));
  if (!Source->isFloatingPointTy())
    return computeIntegerIntrinsic(Call.getIntrinsicID(), Ops);

  FloatUnit Unit(Source, Model);
  if (Name == "fptosi.sat" || Name == "fptoui.sat")
    return Unit.toInteger(Ops[0], Width, Name == "fptosi.sat",
                          /*Saturates=*/true);
  if (Name != "is.fpclass")
    return Unit.call(Name, Ops);
  if (!Ops[0].isKnown())
    return Lane::unknown(1, Ops[0].Kind);
  return APInt(1, (Ops[1].Bits & Unit.classify(Ops[0])) != 0);
}

Lanes Interpreter::callByLanes(const CallInst &Call, StringRef Name,
                               Operands Ops) {
  uint64_t Count = countLanes(Call.getType());
  bool HasModel = Count && !Ops.empty() && !Call.getType()->isAggregateType() &&
                  all_of(Ops, [&](const Lanes *Operand) {
                    return Operand->size() == 1 || Operand->size() == Count;
                  });
  Lanes Result;
  if (HasModel)
    Result = mapLanes(Call.getType(), Ops, [&](ArrayRef<Lane> Column) {
      std::optional<Lane> L = computeLane(Call, Name, Column, Env.Floats);
      HasModel &= L.has_value();
      return L.value_or(Lane());
    });
  if (HasModel)
    return Result;
  return stop(Ending::Unsupported,
              "@" + Call.getCalledFunction()->getName() + " has no model");
}

Lanes Interpreter::callIntrinsic(const CallInst &Call, Operands Ops) {
  Intrinsic::ID ID = Call.getIntrinsicID();
  switch (ID) {
  case Intrinsic::assume:
    if (requireKnown(Ops[0]->front(), "an assumption") &&
        Ops[0]->front().Bits.isZero())
      stop(Ending::Undefined, "an assumption is false");
    return {};
  case Intrinsic::trap:
    return stop(Ending::Undefined, "it traps");
  case Intrinsic::lifetime_start:
  case Intrinsic::lifetime_end: {
    uint64_t Address = Ops.back()->front().Bits.getLimitedValue();
    Object *O = Outcome.State.find(Address);
    if (O && O->Name.empty() && !O->IsArgument && O->Address == Address) {
      O->IsAlive = ID == Intrinsic::lifetime_start;
      O->Data.Lines.clear();
      Self->Tagged.forget(*O);
    }
    return {};
  }
  case Intrinsic::experimental_noalias_scope_decl:
    Self->Tagged.restart(*cast<NoAliasScopeDeclInst>(Call).getScopeList());
    return {};
  case Intrinsic::fmuladd:
    return callByLanes(Call, Env.FusesMultiplyAdd ? "fma" : "fmuladd", Ops);
  case Intrinsic::expect:
  case Intrinsic::expect_with_probability:
  case Intrinsic::launder_invariant_group:
  case Intrinsic::strip_invariant_group:
    return *Ops[0];
  case Intrinsic::donothing:
  case Intrinsic::sideeffect:
  case Intrinsic::prefetch:
  case Intrinsic::invariant_start:
  case Intrinsic::invariant_end:
  case Intrinsic::stacksave:
  case Intrinsic::stackrestore:
    return makeUnknown(Call.getType(), DL, Taint::Chosen);
  default:
    break;
  }
  if (isa<MemIntrinsic>(Call))
    return executeBlockAccess(Call, Ops);
  if (const auto *Arithmetic = dyn_cast<WithOverflowInst>(&Call))
    return computeWithOverflow(*Arithmetic, Ops);
  StringRef Name = Intrinsic::getBaseName(ID).split('.').second;
  if (Name.consume_front("vector.reduce."))
    return reduce(Call, Name, Ops);
  return callByLanes(Call, Name, Ops);
}

} // namespace IGC::check
