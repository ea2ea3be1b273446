// Operations.cpp - Which instructions can move, and what each costs to run.

#include "Compiler/Target/Operations.h"

#include "Compiler/Target/GenISA.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace IGC;

static bool isSamplerCall(const Instruction &I) {
  GenISA Kind = getCalledGenISA(I);
  return Kind == GenISA::Sample || Kind == GenISA::Gather;
}

static bool isVolatileBufferRead(const CallInst &Call) {
  GenISA Kind = getCalledGenISA(Call);
  if (Kind != GenISA::LdRawIndexed && Kind != GenISA::LdRawVectorIndexed)
    return false;
  auto *Flag = Call.arg_size() == 4
                   ? dyn_cast<ConstantInt>(Call.getArgOperand(3))
                   : nullptr;
  return !Flag || !Flag->isZero();
}

static bool isMovableCall(const CallInst &Call) {
  return !Call.isConvergent() && Call.onlyReadsMemory() && !Call.mayThrow() &&
         !Call.isInlineAsm() && !Call.hasOperandBundles() &&
         !Call.cannotDuplicate() && !licm::isSynchronization(Call) &&
         !isVolatileBufferRead(Call);
}

bool licm::isMovable(const Instruction &I) {
  if (!I.getType()->isSized())
    return false;
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return Load->isSimple();
  if (const auto *Call = dyn_cast<CallInst>(&I))
    return isMovableCall(*Call);
  return isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst,
             GetElementPtrInst, FreezeInst, InsertElementInst,
             ExtractElementInst, ShuffleVectorInst, InsertValueInst,
             ExtractValueInst>(I);
}

bool licm::isSinkable(const Instruction &I) {
  // A sample takes derivatives from neighbouring lanes, which may have left the
  // loop in other iterations.
  return alwaysContinues(I) && !isSamplerCall(I);
}

bool licm::alwaysContinues(const Instruction &I) {
  if (isSuspendCall(I))
    return false;
  // IGC's declarations often lack willreturn. Those that end a thread have
  // effects beyond their arguments.
  if (const auto *Call = dyn_cast<CallInst>(&I))
    if (getCalledGenISA(I) != GenISA::None && !Call->mayThrow() &&
        (Call->onlyReadsMemory() || Call->onlyAccessesArgMemory()))
      return true;
  return isGuaranteedToTransferExecutionToSuccessor(&I);
}

bool licm::isSynchronization(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return I.isAtomic();
  if (isSuspendCall(I) || (Call->isConvergent() && !Call->onlyReadsMemory()))
    return true;
  if (getCalledGenISA(I) != GenISA::Other)
    return false;
  // These synchronize whatever attributes they were declared with.
  StringRef Name = getGenISABaseName(*Call->getCalledFunction());
  return Name.contains_insensitive("barrier") ||
         Name.contains_insensitive("fence") ||
         Name.contains_insensitive("atomic");
}

static unsigned getCallCost(const CallInst &Call) {
  if (isSamplerCall(Call))
    return licm::SamplerCost;
  switch (Call.getIntrinsicID()) {
  case Intrinsic::not_intrinsic:
    break;
  case Intrinsic::cos:
  case Intrinsic::exp:
  case Intrinsic::exp2:
  case Intrinsic::log:
  case Intrinsic::log10:
  case Intrinsic::log2:
  case Intrinsic::pow:
  case Intrinsic::powi:
  case Intrinsic::sin:
  case Intrinsic::sqrt:
    return licm::MathCost;
  default:
    return 1;
  }
  GenISA Kind = getCalledGenISA(Call);
  if (Kind == GenISA::None || Kind == GenISA::Rsq)
    return licm::MathCost;
  return Call.doesNotAccessMemory() ? 1 : licm::MemoryCost;
}

unsigned licm::getCost(const Instruction &I) {
  if (isa<LoadInst, StoreInst>(I))
    return MemoryCost;
  if (isa<BitCastInst, FreezeInst, InsertValueInst, ExtractValueInst>(I))
    return 0;
  if (isa<InsertElementInst, ExtractElementInst>(I))
    return 1;
  const auto *Vector = dyn_cast<FixedVectorType>(I.getType());
  unsigned Lanes = Vector ? Vector->getNumElements() : 1;
  if (const auto *Call = dyn_cast<CallInst>(&I))
    return getCallCost(*Call) * Lanes;
  bool Divides = I.isIntDivRem() || I.getOpcode() == Instruction::FDiv ||
                 I.getOpcode() == Instruction::FRem;
  return (Divides ? MathCost : 1) * Lanes;
}
