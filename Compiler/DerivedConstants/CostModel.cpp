// CostModel.cpp - Rough costs, which have only to rank the candidates.

#include "Compiler/DerivedConstants/CostModel.h"

#include "Compiler/DerivedConstants/Lowering.h"
#include "Compiler/Target/GenISA.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::derived;

static constexpr unsigned Simple = 1;
/// One trip through the extended-math unit.
static constexpr unsigned Extended = 4;
/// A reciprocal and a product.
static constexpr unsigned Division = Extended + Simple;
/// A sequence that the back end expands, or a message to the sampler.
static constexpr unsigned Emulated = 16;

static constexpr unsigned TripsPerLoop = 8;
/// Keeps sums of work far from overflow.
static constexpr unsigned MaxLoopDepth = 8;

/// It goes by name, because only some releases of LLVM have some of these.
static unsigned getIntrinsicCost(StringRef Name) {
  auto IsOneOf = [&](std::initializer_list<StringRef> Names) {
    return is_contained(Names, Name);
  };
  if (IsOneOf({"sqrt", "sin", "cos", "exp", "exp2", "exp10", "log", "log2",
               "log10"}))
    return Extended;
  if (IsOneOf({"pow", "powi"}))
    return 2 * Extended + Simple;
  if (IsOneOf({"tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh"}))
    return Emulated;
  return Simple;
}

static unsigned getCallCost(const CallInst &Call) {
  if (Intrinsic::ID ID = Call.getIntrinsicID())
    return getIntrinsicCost(Intrinsic::getBaseName(ID).split('.').second);
  GenISA Kind = getCalledGenISA(Call);
  if (Kind == GenISA::FPBinaryOperator &&
      getFPBinaryOpcode(Call.getArgOperand(2)) == Opcode::FDiv)
    return Division;
  return Kind == GenISA::Rsq ? Extended : Simple;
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
    return Division;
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
