// Cost.cpp - What an instruction costs the GPU, in 32-bit additions.

#include "Compiler/Target/Cost.h"

#include "Compiler/Target/GenISA.h"
#include "common/IR/Values.h"

#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace IGC;
using namespace IGC::target;

static bool isFloatDivision(const Instruction &I) {
  return I.getOpcode() == Instruction::FDiv ||
         getHiddenOpcode(I) == Instruction::FDiv;
}

static Unit getCallUnit(const CallBase &Call) {
  if (StringRef Builtin = getBuiltinName(Call);
      !Builtin.empty() && Call.doesNotAccessMemory()) {
    if (Builtin.consume_front("native_") || Builtin.consume_front("half_"))
      return Unit::Math;
    if (Builtin.consume_front("convert_") ||
        isOneOf(Builtin, "abs fabs copysign min max fmin fmax clamp floor ceil "
                         "trunc rint mad fma mix dot mul24 mad24"))
      return Unit::Simple;
  }
  if (!Call.getIntrinsicID())
    return getInfo(getCalledGenISA(Call)).Unit;
  StringRef Name = getIntrinsicName(Call);
  if (isOneOf(Name, "sqrt sin cos exp exp2 exp10 log log2 log10 dx.rsqrt "
                    "spv.rsqrt"))
    return Unit::Math;
  if (isOneOf(Name, "pow powi tan asin acos atan atan2 sinh cosh tanh"))
    return Unit::Sequence;
  return Call.doesNotAccessMemory() ? Unit::Simple : Unit::Memory;
}

Unit target::getUnit(const Instruction &I) {
  if (isFloatDivision(I))
    return Unit::Math;
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return getCallUnit(*Call);
  if (I.mayReadOrWriteMemory())
    return Unit::Memory;
  // These only give registers other names.
  if (isa<BitCastInst, FreezeInst, ShuffleVectorInst, InsertValueInst,
          ExtractValueInst>(I) ||
      (isa<InsertElementInst, ExtractElementInst>(I) &&
       isa<Constant>(I.getOperand(I.getNumOperands() - 1))))
    return Unit::Free;
  if (I.isIntDivRem())
    return isa<Constant>(I.getOperand(1)) ? Unit::Math : Unit::Sequence;
  return I.getOpcode() == Instruction::FRem ? Unit::Sequence : Unit::Simple;
}

/// What a division adds to its reciprocal: a product, and on a GPU that does
/// not divide, the scaling that keeps the reciprocal normal.
static unsigned getQuotientCost(const Instruction &I,
                                const PlatformCapabilities &GPU) {
  constexpr unsigned Scaling = 7;
  if (match(I.getOperand(0), m_FPOne()))
    return 0;
  bool IsPlain = GPU.HasFDiv || I.hasAllowReciprocal() || I.hasApproxFunc() ||
                 isa<Constant>(I.getOperand(1));
  return IsPlain ? 1 : 1 + Scaling;
}

uint64_t target::getCost(const Instruction &I,
                         const PlatformCapabilities &GPU) {
  uint64_t Each = 1;
  switch (getUnit(I)) {
  case Unit::Free:
    return 0;
  case Unit::Memory:
    return GPU.Costs.Memory;
  case Unit::Sampler:
    return GPU.Costs.Sampler;
  case Unit::Math:
    Each = GPU.Costs.Math + (isFloatDivision(I) ? getQuotientCost(I, GPU) : 0);
    break;
  case Unit::Sequence:
    Each = GPU.Costs.Sequence;
    break;
  case Unit::Simple:
    break;
  }

  // A compare, a truncation or a reduction is as wide as its operand.
  Type *Result = I.getType();
  Type *Operand = I.getNumOperands() ? I.getOperand(0)->getType() : Result;
  if (!GPU.HasFP64 && !isa<SelectInst>(I) &&
      (Result->getScalarType()->isDoubleTy() ||
       Operand->getScalarType()->isDoubleTy()))
    Each *= GPU.Costs.Sequence;
  unsigned Bits =
      std::max(Result->getScalarSizeInBits(), Operand->getScalarSizeInBits());
  return Each * std::max(getLaneCount(Result), getLaneCount(Operand)) *
         (Bits > 32 ? 2 : 1);
}
