// Lowering.cpp - Translates constants, and every instruction but calls.

#include "Compiler/DerivedConstants/Lowering.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::derived;

Lanes derived::mapLanes(ArrayRef<Lanes> Operands,
                        function_ref<ValueId(ArrayRef<ValueId>)> Lower) {
  size_t Count = 0;
  for (const Lanes &Operand : Operands)
    Count = std::max(Count, Operand.size());
  Lanes Result;
  for (size_t Lane = 0; Lane < Count; ++Lane) {
    SmallVector<ValueId, 3> Scalars;
    for (const Lanes &Operand : Operands)
      Scalars.push_back(Operand[Operand.size() == 1 ? 0 : Lane]);
    Result.push_back(Lower(Scalars));
  }
  return Result;
}

Lanes derived::mapTerms(ArrayRef<Lanes> Operands, ProgramBuilder &B,
                        function_ref<Term(ArrayRef<Term>)> Lower) {
  return mapLanes(Operands, [&](ArrayRef<ValueId> Ids) {
    SmallVector<Term, 4> Terms;
    for (ValueId Id : Ids)
      Terms.emplace_back(B, Id);
    return Lower(Terms).id();
  });
}

Lanes derived::mapOpcode(Opcode Op, ArrayRef<Lanes> Operands,
                         ProgramBuilder &B) {
  return mapLanes(Operands, [&](ArrayRef<ValueId> X) { return B.add(Op, X); });
}

static std::optional<uint64_t> getScalarBits(const Constant *C) {
  if (isa_and_nonnull<UndefValue>(C))
    return 0;
  if (const auto *Integer = dyn_cast_or_null<ConstantInt>(C))
    return Integer->getZExtValue();
  if (const auto *Float = dyn_cast_or_null<ConstantFP>(C))
    return Float->getValueAPF().bitcastToAPInt().getZExtValue();
  return std::nullopt;
}

Lanes derived::lowerConstant(const Constant &C, ProgramBuilder &B) {
  std::optional<ValueType> Type = getLaneType(C.getType());
  if (!Type)
    return {};
  Lanes Result;
  for (unsigned Lane = 0; Lane < getLaneCount(C.getType()); ++Lane) {
    std::optional<uint64_t> Bits = getScalarBits(
        C.getType()->isVectorTy() ? C.getAggregateElement(Lane) : &C);
    if (!Bits)
      return {};
    Result.push_back(B.addConstant(*Type, *Bits));
  }
  return Result;
}

std::optional<Opcode> derived::getLanewiseOpcode(unsigned InstructionOpcode) {
  static constexpr std::pair<unsigned, Opcode> Table[] = {
      {Instruction::Add, Opcode::Add},
      {Instruction::Sub, Opcode::Sub},
      {Instruction::Mul, Opcode::Mul},
      {Instruction::UDiv, Opcode::UDiv},
      {Instruction::SDiv, Opcode::SDiv},
      {Instruction::URem, Opcode::URem},
      {Instruction::SRem, Opcode::SRem},
      {Instruction::Shl, Opcode::Shl},
      {Instruction::LShr, Opcode::LShr},
      {Instruction::AShr, Opcode::AShr},
      {Instruction::And, Opcode::And},
      {Instruction::Or, Opcode::Or},
      {Instruction::Xor, Opcode::Xor},
      {Instruction::FNeg, Opcode::FNeg},
      {Instruction::FAdd, Opcode::FAdd},
      {Instruction::FSub, Opcode::FSub},
      {Instruction::FMul, Opcode::FMul},
      {Instruction::FDiv, Opcode::FDiv},
      {Instruction::FRem, Opcode::FRem},
      {Instruction::Select, Opcode::Select},
      {Instruction::Trunc, Opcode::UCast},
      {Instruction::ZExt, Opcode::UCast},
      {Instruction::SExt, Opcode::SCast},
      {Instruction::FPExt, Opcode::FCast},
      {Instruction::FPTrunc, Opcode::FCast},
      {Instruction::FPToUI, Opcode::FToU},
      {Instruction::FPToSI, Opcode::FToS},
      {Instruction::UIToFP, Opcode::UToF},
      {Instruction::SIToFP, Opcode::SToF}};
  for (auto [From, To] : Table)
    if (From == InstructionOpcode)
      return To;
  return std::nullopt;
}

/// Returns the opcode for a predicate, if the evaluator has one.
static std::optional<Opcode> getCompareOpcode(CmpInst::Predicate P) {
  static constexpr std::pair<CmpInst::Predicate, Opcode> Table[] = {
      {CmpInst::ICMP_EQ, Opcode::Eq},   {CmpInst::ICMP_ULT, Opcode::ULt},
      {CmpInst::ICMP_SLT, Opcode::SLt}, {CmpInst::FCMP_OEQ, Opcode::FEq},
      {CmpInst::FCMP_ONE, Opcode::FNe}, {CmpInst::FCMP_OLT, Opcode::FLt},
      {CmpInst::FCMP_OLE, Opcode::FLe}, {CmpInst::FCMP_ORD, Opcode::FOrd}};
  for (auto [From, To] : Table)
    if (From == P)
      return To;
  return std::nullopt;
}

static ValueId lowerCompare(CmpInst::Predicate P, ValueId X, ValueId Y,
                            ProgramBuilder &B) {
  if (P == CmpInst::FCMP_FALSE || P == CmpInst::FCMP_TRUE)
    return B.addConstant(ValueType::I1, P == CmpInst::FCMP_TRUE);
  if (std::optional<Opcode> Op = getCompareOpcode(P))
    return B.addCompare(*Op, X, Y);
  if (auto Op = getCompareOpcode(CmpInst::getSwappedPredicate(P)))
    return B.addCompare(*Op, Y, X);
  return B.addNot(lowerCompare(CmpInst::getInversePredicate(P), X, Y, B));
}

/// Joins \p Parts into one integer, the first lowest.
static ValueId joinLanes(ArrayRef<ValueId> Parts, ValueType Whole,
                         ProgramBuilder &B) {
  ValueId Joined = B.addCast(Opcode::UCast, Whole, Parts[0]);
  unsigned Shift = 0;
  for (ValueId Part : Parts.drop_front()) {
    Shift += getBits(B.getType(Part));
    ValueId Wide = B.addCast(Opcode::UCast, Whole, Part);
    Wide = B.add(Opcode::Shl, {Wide, B.addConstant(Whole, Shift)});
    Joined = B.add(Opcode::Or, {Joined, Wide});
  }
  return Joined;
}

static void splitLane(ValueId Whole, ValueType PartType, Lanes &Parts,
                      ProgramBuilder &B) {
  ValueType Type = B.getType(Whole);
  for (unsigned Shift = 0; Shift < getBits(Type); Shift += getBits(PartType)) {
    ValueId Low = Shift
                      ? B.add(Opcode::LShr, {Whole, B.addConstant(Type, Shift)})
                      : Whole;
    Parts.push_back(B.addCast(Opcode::UCast, PartType, Low));
  }
}

static Lanes reinterpretLanes(Lanes Source, ValueType To, ProgramBuilder &B) {
  for (ValueId &Lane : Source)
    Lane = B.addCast(Opcode::Bitcast, To, Lane);
  return Source;
}

static Lanes lowerBitCast(const Lanes &Source, ValueType To,
                          ProgramBuilder &B) {
  ValueType From = B.getType(Source[0]);
  Lanes Integers = reinterpretLanes(Source, getIntegerType(From), B);
  Lanes Regrouped;
  // Every width is a power of two, so one divides the other.
  if (unsigned Group = getBits(To) / getBits(From)) {
    for (ArrayRef<ValueId> Rest = Integers; !Rest.empty();
         Rest = Rest.drop_front(Group))
      Regrouped.push_back(
          joinLanes(Rest.take_front(Group), getIntegerType(To), B));
  } else {
    for (ValueId Lane : Integers)
      splitLane(Lane, getIntegerType(To), Regrouped, B);
  }
  return reinterpretLanes(Regrouped, To, B);
}

/// Chooses \p IfEqual when \p Index names \p Lane.
static ValueId selectOnIndex(ValueId Index, uint64_t Lane, ValueId IfEqual,
                             ValueId Otherwise, ProgramBuilder &B) {
  if (std::optional<uint64_t> Known = B.getConstant(Index))
    return Known == Lane ? IfEqual : Otherwise;
  ValueType Type = B.getType(Index);
  if (Lane > getMask(getBits(Type)))
    return Otherwise;
  ValueId IsEqual = B.addCompare(Opcode::Eq, Index, B.addConstant(Type, Lane));
  return B.addSelect(IsEqual, IfEqual, Otherwise);
}

static Lanes lowerExtractElement(const Lanes &Vector, ValueId Index,
                                 ProgramBuilder &B) {
  ValueId Result = Vector[0];
  for (size_t Lane = 1; Lane < Vector.size(); ++Lane)
    Result = selectOnIndex(Index, Lane, Vector[Lane], Result, B);
  return {Result};
}

static Lanes lowerInsertElement(Lanes Vector, ValueId Element, ValueId Index,
                                ProgramBuilder &B) {
  for (size_t Lane = 0; Lane < Vector.size(); ++Lane)
    Vector[Lane] = selectOnIndex(Index, Lane, Element, Vector[Lane], B);
  return Vector;
}

static Lanes lowerShuffle(ArrayRef<int> Mask, Lanes Sources,
                          const Lanes &Second, ProgramBuilder &B) {
  Sources.append(Second);
  Lanes Result;
  for (int Lane : Mask)
    Result.push_back(Lane < 0 ? B.addConstant(B.getType(Sources[0]), 0)
                              : Sources[Lane]);
  return Result;
}

static Lanes lowerExtractValue(unsigned Field, ArrayRef<ValueId> Pair) {
  size_t Count = Pair.size() / 2;
  ArrayRef<ValueId> Half = Pair.slice(Field * Count, Count);
  return Lanes(Half.begin(), Half.end());
}

Lanes derived::lowerInstruction(const Instruction &I, ArrayRef<Lanes> Operands,
                                ProgramBuilder &B) {
  if (const auto *Call = dyn_cast<CallInst>(&I))
    return lowerCall(*Call, Operands, B);
  std::optional<ValueType> Type = getLaneType(I.getType());
  if (!Type)
    return {};
  if (std::optional<Opcode> Op = getLanewiseOpcode(I.getOpcode()))
    return mapLanes(Operands,
                    [&](ArrayRef<ValueId> X) { return B.add(*Op, *Type, X); });

  switch (I.getOpcode()) {
  case Instruction::ICmp:
  case Instruction::FCmp:
    return mapLanes(Operands, [&](ArrayRef<ValueId> X) {
      return lowerCompare(cast<CmpInst>(I).getPredicate(), X[0], X[1], B);
    });
  case Instruction::Freeze:
    // A program has no poison.
    return Operands[0];
  case Instruction::BitCast:
    return lowerBitCast(Operands[0], *Type, B);
  case Instruction::ExtractElement:
    return lowerExtractElement(Operands[0], Operands[1][0], B);
  case Instruction::InsertElement:
    return lowerInsertElement(Operands[0], Operands[1][0], Operands[2][0], B);
  case Instruction::ShuffleVector:
    return lowerShuffle(cast<ShuffleVectorInst>(I).getShuffleMask(),
                        Operands[0], Operands[1], B);
  case Instruction::ExtractValue:
    return lowerExtractValue(cast<ExtractValueInst>(I).getIndices()[0],
                             Operands[0]);
  default:
    return {};
  }
}
