// Reductions.cpp - Folds the lanes of a vector into a scalar.

#include "Optimizer/Loops/Reductions.h"

#include "common/LLVMCompat/LoopUtils.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace IGC;

namespace {

/// One reduction, as LLVM names it now and as it did in 2019.
struct Reduction {
  RecurKind Kind;
  unsigned Opcode;
  MinMaxRecurrenceKind MinMax = MRK_Invalid;
};

} // namespace

static constexpr Reduction Reductions[] = {
    {RecurKind::Add, Instruction::Add},
    {RecurKind::Mul, Instruction::Mul},
    {RecurKind::And, Instruction::And},
    {RecurKind::Or, Instruction::Or},
    {RecurKind::Xor, Instruction::Xor},
    {RecurKind::FAdd, Instruction::FAdd},
    {RecurKind::FMulAdd, Instruction::FAdd},
    {RecurKind::FMul, Instruction::FMul},
    {RecurKind::UMin, Instruction::ICmp, MRK_UIntMin},
    {RecurKind::UMax, Instruction::ICmp, MRK_UIntMax},
    {RecurKind::SMin, Instruction::ICmp, MRK_SIntMin},
    {RecurKind::SMax, Instruction::ICmp, MRK_SIntMax},
    {RecurKind::FMin, Instruction::FCmp, MRK_FloatMin},
    {RecurKind::FMax, Instruction::FCmp, MRK_FloatMax},
};

static RecurKind toRecurKind(MinMaxRecurrenceKind MinMax) {
  for (const Reduction &R : Reductions)
    if (R.MinMax == MinMax && MinMax != MRK_Invalid)
      return R.Kind;
  return RecurKind::None;
}

static MinMaxRecurrenceKind getMinMaxKind(unsigned Opcode,
                                          ReductionFlags Flags) {
  if (Opcode == Instruction::FCmp)
    return Flags.IsMaxOp ? MRK_FloatMax : MRK_FloatMin;
  if (Opcode != Instruction::ICmp)
    return MRK_Invalid;
  if (Flags.IsSigned)
    return Flags.IsMaxOp ? MRK_SIntMax : MRK_SIntMin;
  return Flags.IsMaxOp ? MRK_UIntMax : MRK_UIntMin;
}

/// Calls \p Build, and gives the arithmetic that it inserts the flags common to
/// \p RedOps.
static Value *buildWithFlagsOf(ArrayRef<Value *> RedOps, IRBuilderBase &B,
                               function_ref<Value *()> Build) {
  if (RedOps.empty())
    return Build();
  BasicBlock &Block = *B.GetInsertBlock();
  BasicBlock::iterator End = B.GetInsertPoint();
  Instruction *Last = End == Block.begin() ? nullptr : &*std::prev(End);
  Value *Result = Build();
  auto First = Last ? std::next(Last->getIterator()) : Block.begin();
  for (Instruction &New : make_range(First, End))
    if (isa<BinaryOperator, FPMathOperator>(New))
      llvm::propagateIRFlags(&New, RedOps);
  return Result;
}

/// The target judges a call, so this builds one and takes it away again.
static bool wouldExpand(const TargetTransformInfo &TTI, IRBuilderBase &B,
                        Value *Src, RecurKind Kind) {
  Module &M = *B.GetInsertBlock()->getModule();
  const Function *LastFunction = &M.getFunctionList().back();
  IRBuilder<> Probe(B.GetInsertBlock(), B.GetInsertPoint());
  Probe.setFastMathFlags(B.getFastMathFlags());
  auto *Call = dyn_cast<IntrinsicInst>(
      compat::createReductionIntrinsic(Probe, Src, Kind));
  if (!Call)
    return true;
  bool Expands = TTI.shouldExpandReduction(Call);
  Call->eraseFromParent();
  if (&M.getFunctionList().back() != LastFunction)
    M.getFunctionList().back().eraseFromParent();
  return Expands;
}

static Value *reduceForTarget(IRBuilderBase &B, const TargetTransformInfo *TTI,
                              const Reduction &R, Value *Src, bool NoNaN,
                              ArrayRef<Value *> RedOps) {
  IRBuilderBase::FastMathFlagGuard Guard(B);
  bool IsFloatMinMax = R.Opcode == Instruction::FCmp;
  if (IsFloatMinMax && NoNaN)
    B.getFastMathFlags().setNoNaNs();
  // The intrinsic skips a NaN, which a compare and a select do not.
  auto *Vector = dyn_cast<FixedVectorType>(Src->getType());
  bool CanShuffle = Vector && isPowerOf2_32(Vector->getNumElements()) &&
                    (!IsFloatMinMax || B.getFastMathFlags().noNaNs());
  if (CanShuffle && (!TTI || wouldExpand(*TTI, B, Src, R.Kind)))
    return IGC::getShuffleReduction(B, Src, R.Opcode, R.MinMax, RedOps);
  return buildWithFlagsOf(RedOps, B, [&] {
    return compat::createReductionIntrinsic(B, Src, R.Kind);
  });
}

Value *IGC::createMinMaxOp(IRBuilderBase &Builder, MinMaxRecurrenceKind RK,
                           Value *Left, Value *Right) {
  return llvm::createMinMaxOp(Builder, toRecurKind(RK), Left, Right);
}

Value *IGC::getOrderedReduction(IRBuilderBase &Builder, Value *Acc, Value *Src,
                                unsigned Op, MinMaxRecurrenceKind MinMaxKind,
                                ArrayRef<Value *> RedOps) {
  return buildWithFlagsOf(RedOps, Builder, [&] {
    return llvm::getOrderedReduction(Builder, Acc, Src, Op,
                                     toRecurKind(MinMaxKind));
  });
}

Value *IGC::getShuffleReduction(IRBuilderBase &Builder, Value *Src, unsigned Op,
                                MinMaxRecurrenceKind MinMaxKind,
                                ArrayRef<Value *> RedOps) {
  return buildWithFlagsOf(RedOps, Builder, [&] {
    return compat::getShuffleReduction(Builder, Src, Op,
                                       toRecurKind(MinMaxKind));
  });
}

Value *IGC::createSimpleTargetReduction(IRBuilderBase &B,
                                        const TargetTransformInfo *TTI,
                                        unsigned Opcode, Value *Src,
                                        ReductionFlags Flags,
                                        ArrayRef<Value *> RedOps) {
  for (const Reduction &R : Reductions)
    if (R.Opcode == Opcode && R.MinMax == getMinMaxKind(Opcode, Flags))
      return reduceForTarget(B, TTI, R, Src, Flags.NoNaN, RedOps);
  return nullptr;
}

Value *IGC::createTargetReduction(IRBuilderBase &B,
                                  const TargetTransformInfo *TTI,
                                  RecurrenceDescriptor &Desc, Value *Src,
                                  bool NoNaN) {
  IRBuilderBase::FastMathFlagGuard Guard(B);
  B.setFastMathFlags(Desc.getFastMathFlags());
  for (const Reduction &R : Reductions)
    if (R.Kind == Desc.getRecurrenceKind())
      return reduceForTarget(B, TTI, R, Src, NoNaN, {});
  return nullptr;
}

void IGC::propagateIRFlags(Value *I, ArrayRef<Value *> VL, Value *OpValue) {
  if (!VL.empty())
    llvm::propagateIRFlags(I, VL, OpValue);
}
