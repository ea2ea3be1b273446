// CostModel.cpp - Rough costs, which have only to rank the candidates.

#include "Compiler/DerivedConstants/CostModel.h"

#include "Compiler/DerivedConstants/ProgramBuilder.h"
#include "Compiler/GenISA/GenISA.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::derived;

static constexpr unsigned Simple = 1;
/// One trip through the extended-math unit.
static constexpr unsigned Extended = 4;
/// A sequence that the back end expands, or a message to the sampler.
static constexpr unsigned Emulated = 16;

static constexpr unsigned TripsPerLoop = 8;
/// Keeps sums of work far from overflow.
static constexpr unsigned MaxLoopDepth = 8;

static unsigned getCallCost(const CallInst &Call) {
  if (getCalledGenISA(Call) == GenISA::Rsq)
    return Extended;
  switch (Call.getIntrinsicID()) {
  case Intrinsic::sqrt:
  case Intrinsic::sin:
  case Intrinsic::cos:
  case Intrinsic::exp:
  case Intrinsic::exp2:
  case Intrinsic::log:
  case Intrinsic::log2:
  case Intrinsic::log10:
    return Extended;
  case Intrinsic::pow:
  case Intrinsic::powi:
    return 2 * Extended + Simple;
  default:
    return Simple;
  }
}

static unsigned getCostPerLane(const Instruction &I) {
  switch (I.getOpcode()) {
  case Instruction::Load:
  case Instruction::BitCast:
  case Instruction::Freeze:
  case Instruction::ShuffleVector:
  case Instruction::ExtractValue:
    return 0;
  case Instruction::ExtractElement:
  case Instruction::InsertElement:
    return isa<Constant>(I.getOperand(I.getNumOperands() - 1)) ? 0 : Simple;
  case Instruction::UDiv:
  case Instruction::SDiv:
  case Instruction::URem:
  case Instruction::SRem:
    return isa<Constant>(I.getOperand(1)) ? Extended : Emulated;
  case Instruction::FDiv:
    return Extended + Simple;
  case Instruction::FRem:
    return Emulated;
  case Instruction::Call:
    return getCallCost(cast<CallInst>(I));
  default:
    return Simple;
  }
}

static uint64_t getCost(const Instruction &I) {
  if (getCalledGenISA(I) == GenISA::ResInfoPtr)
    return Emulated;
  // A compare, a truncation or a reduction is as wide as its operand.
  Type *Result = I.getType(), *Operand = I.getOperand(0)->getType();
  unsigned Bits =
      std::max(Result->getScalarSizeInBits(), Operand->getScalarSizeInBits());
  unsigned NumLanes = std::max(countLanes(Result), countLanes(Operand));
  return getCostPerLane(I) * NumLanes * (Bits > 32 ? 2 : 1);
}

uint64_t derived::estimateWork(const Instruction &I, unsigned LoopDepth) {
  uint64_t Work = getCost(I);
  for (unsigned Depth = std::min(LoopDepth, MaxLoopDepth); Depth; --Depth)
    Work *= TripsPerLoop;
  return Work;
}
