// Mover.cpp - Has a function read what was chosen to move.

#include "Compiler/DerivedConstants/Mover.h"

#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::derived;

namespace {

class Mover {
public:
  Mover(const ProgramBuilder &Program, Destination &To,
        OptimizationRemarkEmitter &Remarks)
      : Program(Program), To(To), Remarks(Remarks) {}

  void move(const DerivedValue &V);

private:
  Value *readScalar(ValueId Id, Type *T, IRBuilderBase &B);
  Value *read(ArrayRef<ValueId> Scalars, Type *T, IRBuilderBase &B);
  unsigned getDword(ValueId Id) const {
    return To.getFirstDword().value_or(0) + Program.getDword(Id);
  }
  OptimizationRemark explain(const DerivedValue &V) const;

  const ProgramBuilder &Program;
  Destination &To;
  OptimizationRemarkEmitter &Remarks;
};

} // namespace

Value *Mover::readScalar(ValueId Id, Type *T, IRBuilderBase &B) {
  if (std::optional<uint64_t> Bits = Program.getConstant(Id))
    return makeConstant(T, *Bits);
  if (!T->isIntegerTy(1))
    return To.read(B, T, getDword(Id));
  // A flag register cannot be loaded from the payload.
  std::optional<ProgramBuilder::Flag> Packed = Program.findFlag(Id);
  Value *Word = readScalar(Packed ? Packed->Word : Id, B.getInt32Ty(), B);
  return B.CreateIsNotNull(Packed ? B.CreateAnd(Word, Packed->Mask) : Word);
}

Value *Mover::read(ArrayRef<ValueId> Scalars, Type *T, IRBuilderBase &B) {
  if (!T->isVectorTy())
    return readScalar(Scalars[0], T, B);
  SmallDenseMap<unsigned, Value *> Reads;
  Value *Vector = PoisonValue::get(T);
  for (unsigned Lane = 0; Lane < Scalars.size(); ++Lane) {
    Value *&Read = Reads[Scalars[Lane]];
    if (!Read)
      Read = readScalar(Scalars[Lane], T->getScalarType(), B);
    Vector = B.CreateInsertElement(Vector, Read, B.getInt32(Lane));
  }
  return Vector;
}

OptimizationRemark Mover::explain(const DerivedValue &V) const {
  OptimizationRemark Remark(RemarkPass, "Moved", V.I);
  Remark << ore::NV("Value", V.describe()) << " moves to the CPU";
  for (ValueId Id : V.Scalars) {
    if (std::optional<ProgramBuilder::Flag> Packed = Program.findFlag(Id))
      Id = Packed->Word;
    if (Program.isResult(Id))
      Remark << ", dword " << ore::NV("Dword", getDword(Id));
  }
  return Remark;
}

void Mover::move(const DerivedValue &V) {
  Remarks.emit([&] { return explain(V); });
  IRBuilder<> B(V.Rest ? V.Rest->Where : V.I);
  // Every call in a strictfp function must be one too.
  B.setIsFPConstrained(V.I->getFunction()->hasFnAttribute(Attribute::StrictFP));
  Type *T = V.Rest ? V.Rest->PartType : V.I->getType();
  SmallVector<Value *, 3> Parts;
  for (ArrayRef<ValueId> Left = V.Scalars; !Left.empty();
       Left = Left.drop_front(getLaneCount(T)))
    Parts.push_back(read(Left.take_front(getLaneCount(T)), T, B));
  if (V.Rest) {
    B.setIsFPConstrained(false);
    return V.Rest->Rewrite(B, Parts);
  }
  if (isa<Instruction>(Parts[0]))
    Parts[0]->takeName(V.I);
  V.I->replaceAllUsesWith(Parts[0]);
}

/// Erases what the GPU no longer computes, and the addresses that only it used.
static void eraseMovedCode(const Analysis &A, const Tally &Choice) {
  SmallVector<WeakTrackingVH> Operands;
  for (unsigned N = A.Values.size(); N--;) {
    Instruction *I = A.Values[N].I;
    if (Choice.isComputed(N) || !I || A.Values[N].Rest)
      continue;
    for (Value *Operand : I->operands())
      if (isa<Instruction>(Operand))
        Operands.emplace_back(Operand);
    salvageDebugInfo(*I);
    I->eraseFromParent();
  }
  erase_if(Operands, [](Value *V) { return !V; });
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Operands);
}

bool derived::moveChosen(Analysis &A, const Tally &Choice, Destination &To,
                         OptimizationRemarkEmitter &Remarks) {
  SmallVector<const DerivedValue *> Moved;
  SmallVector<ValueId> Scalars;
  for (unsigned N = 0; N < A.Values.size(); ++N)
    if (Choice.isRead(N))
      append_range(Scalars, Moved.emplace_back(&A.Values[N])->Scalars);
  if (Moved.empty())
    return false;

  // The order of the code may need a dword of padding, and this one needs
  // least.
  if (Choice.getBits() + 32 > 32 * To.countFreeDwords())
    std::stable_partition(Scalars.begin(), Scalars.end(), [&](ValueId Id) {
      return getDwords(A.Builder.getType(Id)) == 2;
    });
  A.Builder.placeResults(Scalars, To.getFirstDword());
  To.reserve(A.Builder.getResultDwords());
  Mover Editor(A.Builder, To, Remarks);
  for (const DerivedValue *V : Moved)
    Editor.move(*V);
  eraseMovedCode(A, Choice);
  To.publish(A.Builder);
  return true;
}
