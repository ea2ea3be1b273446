// FloatModes.cpp - How denormals and rounding are set in a function.

#include "Compiler/Target/FloatModes.h"

#include "Compiler/Target/Cost.h"
#include "Compiler/Target/Operations.h"
#include "common/IR/Values.h"

#include "llvm/ADT/FloatingPointMode.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::target;

FloatModes::FloatModes(const Function &F, const CompOptions &Options)
    : F(F), Options(Options),
      ObeysAttributes(!F.getParent()->getNamedMetadata("IGCMetadata") &&
                      (F.hasFnAttribute("denormal-fp-math") ||
                       F.hasFnAttribute("denormal-fp-math-f32"))) {}

/// Returns the float type that \p I computes on, or null if it has none or only
/// moves its bits.
static Type *getArithmeticType(const Instruction &I) {
  if (!isa<BinaryOperator, FCmpInst, CastInst, CallInst>(I) ||
      isa<BitCastInst>(I) || isOneOf(getIntrinsicName(I), "fabs copysign"))
    return nullptr;
  for (Type *T : {I.getOperand(0)->getType(), I.getType()})
    if (T->isFPOrFPVectorTy())
      return T->getScalarType();
  return nullptr;
}

bool FloatModes::optionsFlush(const Type *T) const {
  return (T->isHalfTy()     ? Options.FloatDenormMode16
          : T->isDoubleTy() ? Options.FloatDenormMode64
                            : Options.FloatDenormMode32) != FLOAT_DENORM_RETAIN;
}

FloatModes::Denormals FloatModes::getDenormals(const Instruction &I,
                                               Type *T) const {
  // The hardware flushes neither in conversions nor in extended math on halves.
  if (!optionsFlush(T) || isa<CastInst>(I) ||
      (T->isHalfTy() && getUnit(I) != Unit::Simple))
    return Denormals::Kept;
  DenormalMode Mode = ObeysAttributes ? F.getDenormalMode(T->getFltSemantics())
                                      : DenormalMode::getPreserveSign();
  if (Mode == DenormalMode::getPreserveSign())
    return Denormals::Flushed;
  return Mode == DenormalMode::getIEEE() ? Denormals::Kept : Denormals::Unusual;
}

bool FloatModes::escapesFlushing(const Instruction &I) const {
  Type *T = getArithmeticType(I);
  if (isa<FPExtInst, FPTruncInst>(I))
    return optionsFlush(T) || optionsFlush(I.getType()->getScalarType());
  // No integer converts to a denormal, and a denormal converts to 0 either way.
  return T && !isa<CastInst>(I) && optionsFlush(T) &&
         getDenormals(I, T) == Denormals::Kept;
}

bool FloatModes::needsUnusualMode(const Instruction &I) const {
  Type *T = getArithmeticType(I);
  if (!T)
    return false;
  if (getDenormals(I, T) == Denormals::Unusual)
    return true;

  auto Differs = [](unsigned Mode, ERoundingMode Usual) {
    return Mode != Usual && Mode != ROUND_TO_ANY;
  };
  StringRef Name = getIntrinsicName(I);
  if (isa<FPToSIInst, FPToUIInst>(I) || isOneOf(Name, "fptosi.sat fptoui.sat"))
    return Differs(Options.FloatCvtIntRoundingMode, ROUND_TO_ZERO);
  return Differs(Options.FloatRoundingMode, ROUND_TO_NEAREST_EVEN) &&
         !isa<FCmpInst, FPExtInst>(I) && !hasTrait(I, Exact) &&
         !isOneOf(Name, "floor ceil trunc round roundeven canonicalize minnum "
                        "maxnum minimum maximum minimumnum maximumnum");
}
