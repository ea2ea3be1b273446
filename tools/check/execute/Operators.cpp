// Operators.cpp - The instructions that only compute.

#include "common/ResourceAddrSpace.h"
#include "tools/check/execute/Integers.h"
#include "tools/check/execute/Interpreter.h"

#include "llvm/IR/GetElementPtrTypeIterator.h"

using namespace llvm;

namespace IGC::check {

/// Zeros of either sign are common, as in `fmax(-0.0, 0.0)`. Trying both keeps
/// the rest of a computation from becoming unknown.
static Lane tryBothZeros(MutableArrayRef<Lane> Column,
                         function_ref<Lane(ArrayRef<Lane>)> Compute) {
  Lane *Open = find_if(Column, [](const Lane &L) {
    return L.Kind == Taint::Chosen && L.width() >= 16 && L.max().isSignMask();
  });
  if (Open == Column.end())
    return Compute(Column);
  Lane Saved = *Open;
  *Open = Saved.Bits;
  Lane Own = tryBothZeros(Column, Compute);
  *Open = Saved.Bits ^ Saved.Unknown;
  Lane Other = tryBothZeros(Column, Compute);
  *Open = Saved;
  if (Own.Kind == Taint::AnyNaN && Other.Kind == Taint::AnyNaN)
    return Own;
  return select(Lane::unknown(1, Taint::Chosen), Own, Other);
}

Lanes mapLanes(Type *T, Operands Ops,
               function_ref<Lane(ArrayRef<Lane>)> Compute) {
  Lanes Result;
  SmallVector<Lane, 3> Column;
  for (uint64_t I = 0, Count = countLanes(T); I < Count; ++I) {
    Column.clear();
    for (const Lanes *Operand : Ops)
      Column.push_back((*Operand)[Operand->size() == 1 ? 0 : I]);
    Result.push_back(tryBothZeros(Column, Compute));
  }
  return Result;
}

/// Returns where the member at \p Path starts among the lanes of \p T.
static uint64_t findFirstLane(Type *T, ArrayRef<unsigned> Path) {
  uint64_t First = 0;
  for (unsigned Index : Path) {
    Type *Member = GetElementPtrInst::getTypeAtIndex(T, Index);
    if (T->isArrayTy())
      First += Index * countLanes(Member);
    else
      for (Type *Earlier : T->subtypes().take_front(Index))
        First += countLanes(Earlier);
    T = Member;
  }
  return First;
}

static Lanes extractElement(const Lanes &Vector, const Lane &Index) {
  unsigned Width = Vector[0].width();
  if (Index.isPoison() || Index.max().uge(Vector.size()))
    return {Lane::poison(Width)};
  if (Index.isKnown())
    return {Vector[Index.Bits.getZExtValue()]};
  return {Lane::unknown(Width, std::max(Index.Kind, getWorstTaint(Vector)))};
}

static Lanes insertElement(Lanes Vector, const Lane &New, const Lane &Index) {
  if (Index.isPoison() || Index.max().uge(Vector.size()))
    return Lanes(Vector.size(), Lane::poison(New.width()));
  if (Index.isKnown())
    Vector[Index.Bits.getZExtValue()] = New;
  else
    for (Lane &Old : Vector)
      Old = select(Lane::unknown(1, Index.Kind), New, Old);
  return Vector;
}

static Lanes shuffle(const Lanes &A, const Lanes &B, ArrayRef<int> Mask) {
  Taint Gap = compat::ShufflesInPoison ? Taint::Poison : Taint::Undef;
  Lanes Result;
  for (int Index : Mask)
    Result.push_back(Index < 0 ? Lane::unknown(A[0].width(), Gap)
                     : size_t(Index) < A.size() ? A[Index]
                                                : B[Index - A.size()]);
  return Result;
}

Lanes Interpreter::evaluate(const Instruction &I, Operands Ops) {
  Type *T = I.getType();
  switch (I.getOpcode()) {
  case Instruction::ExtractElement:
    return extractElement(*Ops[0], Ops[1]->front());
  case Instruction::InsertElement:
    return insertElement(*Ops[0], Ops[1]->front(), Ops[2]->front());
  case Instruction::ShuffleVector:
    return shuffle(*Ops[0], *Ops[1],
                   cast<ShuffleVectorInst>(I).getShuffleMask());
  case Instruction::ExtractValue: {
    const Lane *First =
        Ops[0]->begin() + findFirstLane(I.getOperand(0)->getType(),
                                        cast<ExtractValueInst>(I).getIndices());
    return Lanes(First, First + countLanes(T));
  }
  case Instruction::InsertValue: {
    Lanes Result = *Ops[0];
    copy(*Ops[1], Result.begin() +
                      findFirstLane(T, cast<InsertValueInst>(I).getIndices()));
    return Result;
  }
  case Instruction::BitCast:
    return T->isPtrOrPtrVectorTy() ? *Ops[0]
                                   : regroup(*Ops[0], getLaneWidth(T, DL));
  default:
    return mapLanes(
        T, Ops, [&](ArrayRef<Lane> Column) { return evaluateLane(I, Column); });
  }
}

Lane Interpreter::evaluateLane(const Instruction &I, ArrayRef<Lane> Ops) {
  unsigned Opcode = I.getOpcode();
  const Lane &A = Ops.front(), &B = Ops.back();
  FloatUnit Unit(I.getOperand(0)->getType()->getScalarType(), Env.Floats);
  switch (Opcode) {
  case Instruction::Select:
    return select(A, Ops[1], Ops[2]);
  case Instruction::ICmp:
    return compareIntegers(cast<CmpInst>(I).getPredicate(), A, B,
                           compat::getPoisonFlags(I));
  case Instruction::FCmp:
    return Unit.compare(cast<CmpInst>(I).getPredicate(), A, B);
  case Instruction::FNeg:
    return Unit.negate(A);
  case Instruction::GetElementPtr:
    return evaluateAddress(cast<GetElementPtrInst>(I), Ops);
  case Instruction::Freeze:
    return freeze(A);
  default:
    break;
  }
  if (I.isCast())
    return evaluateCast(I, A);
  if (!I.isBinaryOp())
    stop(Ending::Unsupported, "the instruction has no model");
  else if (Opcode == Instruction::FDiv && Env.Floats.demandsExactness(I))
    return Unit.divideExactly(A, B);
  else if (I.getType()->isFPOrFPVectorTy())
    return Unit.compute(Opcode, A, B);
  else if (I.isIntDivRem() && mayTrap(Opcode, A, B))
    stop(Ending::Undefined, "a division overflows or is by zero");
  else
    return computeInteger(Opcode, A, B, compat::getPoisonFlags(I));
  return A;
}

Lane Interpreter::evaluateCast(const Instruction &I, const Lane &Source) {
  Type *From = I.getOperand(0)->getType()->getScalarType();
  Type *To = I.getType()->getScalarType();
  unsigned Opcode = I.getOpcode(), Width = getLaneWidth(To, DL);
  compat::PoisonFlags Flags = compat::getPoisonFlags(I);
  if (From->isFloatingPointTy()) {
    FloatUnit Unit(From, Env.Floats);
    if (To->isFloatingPointTy())
      return Unit.convertTo(To, Source);
    return Unit.toInteger(Source, Width, Opcode == Instruction::FPToSI,
                          /*Saturates=*/false);
  }
  if (!To->isFloatingPointTy()) {
    Lane Result = resize(Source, Width, Opcode == Instruction::SExt, Flags);
    if (Opcode == Instruction::AddrSpaceCast)
      Result.Base = Source.Base;
    return Result;
  }
  if (Flags.NonNegative && Source.max().isNegative())
    return Lane::poison(Width);
  return FloatUnit(To, Env.Floats)
      .fromInteger(Source, Opcode == Instruction::SIToFP);
}

Lane Interpreter::evaluateAddress(const GetElementPtrInst &GEP,
                                  ArrayRef<Lane> Ops) {
  const Lane &Base = Ops[0];
  unsigned Width = DL.getIndexSizeInBits(GEP.getAddressSpace());
  compat::PoisonFlags Flags;
  Flags.NoSignedWrap = GEP.isInBounds();
  Lane Offset = Lane::of(Width, 0);
  auto Step = gep_type_begin(GEP);
  for (const Lane &Index : Ops.drop_front()) {
    Lane Term;
    if (StructType *Struct = Step.getStructTypeOrNull()) {
      Term = Lane::of(Width, DL.getStructLayout(Struct)->getElementOffset(
                                 Index.Bits.getZExtValue()));
    } else {
      Lane Stride = Lane::of(Width, DL.getTypeAllocSize(Step.getIndexedType()));
      Term = computeInteger(Instruction::Mul, resize(Index, Width, true),
                            Stride, Flags);
    }
    Offset = computeInteger(Instruction::Add, Offset, Term, Flags);
    ++Step;
  }
  Lane Result = computeInteger(Instruction::Add, Base,
                               resize(Offset, Base.width(), true));
  Result.Base = Base.Base;
  // Local memory that is addressed by offset has no objects to stay within.
  if (!GEP.isInBounds() || !Base.isKnown() ||
      isResource(GEP.getAddressSpace()) ||
      (!Base.Base && GEP.getAddressSpace() == ADDRESS_SPACE_LOCAL))
    return Result;
  Object *Owner = Outcome.State.find(Base.Bits.getLimitedValue());
  if (Owner && (Owner != Outcome.State.find(Result.min().getLimitedValue()) ||
                Owner != Outcome.State.find(Result.max().getLimitedValue())))
    return Lane::poison(Base.width());
  return Result;
}

static bool mayBreakPromise(const Lane &Value, Type *T, FastMathFlags Flags) {
  if (!T->isFPOrFPVectorTy() || !(Flags.noNaNs() || Flags.noInfs()))
    return false;
  if (Value.Kind > Taint::AnyNaN)
    return true;
  APFloat Float(T->getScalarType()->getFltSemantics(), Value.Bits);
  return Float.isNaN() ? Flags.noNaNs() : Float.isInfinity() && Flags.noInfs();
}

void Interpreter::applyFastMathFlags(const Instruction &I, Operands Ops,
                                     Lanes &Result) {
  if (!isa<FPMathOperator>(I) || !I.getFastMathFlags().any())
    return;
  FastMathFlags Flags = I.getFastMathFlags();
  // The arm that a select does not take makes no promise.
  unsigned NumChecked = isa<SelectInst>(I) ? 0 : Ops.size();
  for (unsigned Index = 0; Index < Result.size(); ++Index) {
    Lane &L = Result[Index];
    bool IsBroken = mayBreakPromise(L, I.getType(), Flags);
    for (unsigned Op = 0; Op < NumChecked; ++Op)
      if (Ops[Op]->size() == Result.size())
        IsBroken |= mayBreakPromise((*Ops[Op])[Index],
                                    I.getOperand(Op)->getType(), Flags);
    APInt Sign = APInt::getSignMask(L.width());
    if (IsBroken)
      L = Lane::poison(L.width());
    else if (Flags.noSignedZeros() && I.getType()->isFPOrFPVectorTy() &&
             L.isKnown() && L.Bits.shl(1).isZero())
      L = Lane::derive(Env.NegatesZeros ? L.Bits ^ Sign : L.Bits, Sign,
                       Taint::Chosen);
  }
}

} // namespace IGC::check
