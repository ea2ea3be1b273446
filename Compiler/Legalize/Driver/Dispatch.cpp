// Dispatch.cpp - Decides which rewrite an instruction needs.
//
// Every instruction of every shader passes through findRule, so it looks at the
// opcode and the types, and at little else.

#include "Compiler/Legalize/Driver/Dispatch.h"

#include "Compiler/Legalize/Rewrites/Rewrites.h"
#include "Compiler/Legalize/Types.h"
#include "Compiler/Target/GenISA.h"
#include "common/LLVMCompat/IR.h"

using namespace llvm;
using namespace IGC;

template <typename InstT>
static bool run(Value *(*Rewrite)(InstT &, Rewriter &), Instruction &I,
                Rewriter &R) {
  return R.apply(cast<InstT>(I), Rewrite);
}

template <typename InstT>
static bool run(bool (*Edit)(InstT &, Rewriter &), Instruction &I,
                Rewriter &R) {
  R.moveTo(I);
  return Edit(cast<InstT>(I), R);
}

/// The rule that runs the first of \p Rewrites that does not decline.
template <auto... Rewrites> static bool use(Instruction &I, Rewriter &R) {
  return (run(Rewrites, I, R) || ...);
}

template <auto... Rewrites> static Rule useIf(bool Condition) {
  return Condition ? use<Rewrites...> : nullptr;
}

static bool erase(Instruction &I, Rewriter &R) {
  R.erase(I);
  return true;
}

static Value *keepFirstOperand(Instruction &I, Rewriter &) {
  return I.getOperand(0);
}

/// The rules for the intrinsics that are legal at the standard widths.
static Rule findIrregularIntrinsicRule(Intrinsic::ID ID) {
  switch (ID) {
  case Intrinsic::bswap:
    return use<lowerBitReversal>;
  case Intrinsic::ctpop:
  case Intrinsic::ctlz:
  case Intrinsic::cttz:
    return use<lowerBitCount>;
  case Intrinsic::fshl:
  case Intrinsic::fshr:
    return use<lowerFunnelShift>;
  case Intrinsic::smin:
  case Intrinsic::smax:
  case Intrinsic::umin:
  case Intrinsic::umax:
    return use<lowerMinMax>;
  case Intrinsic::abs:
    return use<lowerAbs>;
  case Intrinsic::sshl_sat:
  case Intrinsic::ushl_sat:
    return use<lowerSaturatingShift>;
  case Intrinsic::fptosi_sat:
  case Intrinsic::fptoui_sat:
    return use<lowerSaturatingFloatToInt>;
  case Intrinsic::vector_reduce_add:
  case Intrinsic::vector_reduce_mul:
  case Intrinsic::vector_reduce_and:
  case Intrinsic::vector_reduce_or:
  case Intrinsic::vector_reduce_xor:
  case Intrinsic::vector_reduce_smin:
  case Intrinsic::vector_reduce_smax:
  case Intrinsic::vector_reduce_umin:
  case Intrinsic::vector_reduce_umax:
    return use<lowerReduction>;
  case Intrinsic::expect:
  case Intrinsic::expect_with_probability:
    return use<keepFirstOperand>;
  default:
    return nullptr;
  }
}

static Rule findIntrinsicRule(const CallInst &I, Intrinsic::ID ID) {
  Type *T = I.getType();
  switch (ID) {
  case Intrinsic::uadd_with_overflow:
  case Intrinsic::sadd_with_overflow:
  case Intrinsic::usub_with_overflow:
  case Intrinsic::ssub_with_overflow:
  case Intrinsic::umul_with_overflow:
  case Intrinsic::smul_with_overflow:
    return use<lowerOverflow>;
  case Intrinsic::uadd_sat:
  case Intrinsic::sadd_sat:
  case Intrinsic::usub_sat:
  case Intrinsic::ssub_sat:
    return use<lowerSaturation>;
  case Intrinsic::bitreverse:
    return use<lowerBitReversal>;
  case Intrinsic::copysign:
    return use<lowerCopySign>;
  case Intrinsic::assume:
    return erase;
  case Intrinsic::floor:
  case Intrinsic::ceil:
  case Intrinsic::trunc:
    return useIf<lowerRounding>(T->getScalarSizeInBits() == 16 ||
                                T->getScalarSizeInBits() == 64);
  case Intrinsic::minnum:
  case Intrinsic::maxnum:
    return useIf<computeInFloat>(hasBFloatLanes(T));
  default:
    if (compat::getThreeWayOrder(ID))
      return useIf<lowerThreeWayCompare>(
          hasOddLanes(T) || hasIrregularLanes(I.getOperand(0)->getType()));
    return hasIrregularLanes(T) ? findIrregularIntrinsicRule(ID) : nullptr;
  }
}

/// QuickFilter relies on this to look at nothing but the callee and its types.
static Rule findCallRule(const CallInst &I,
                         const PlatformCapabilities &Target) {
  const Function *Callee = I.getCalledFunction();
  if (!Callee || !Callee->isIntrinsic() || I.arg_empty())
    return nullptr;
  if (Intrinsic::ID ID = Callee->getIntrinsicID())
    return findIntrinsicRule(I, ID);

  // Reading a name is slow, so the types rule out what they can first.
  Type *First = I.getArgOperand(0)->getType();
  if (First->isHalfTy() && !Target.HasSamplerFP16Input && isHalfSample(I))
    return use<promoteHalfSamples>;
  if (First != I.getType())
    return nullptr;
  if (First->isFPOrFPVectorTy())
    return useIf<lowerFPBinaryOperator>(
        I.arg_size() == 3 && getGenISA(*Callee) == GenISA::FPBinaryOperator);
  if (!First->isIntOrIntVectorTy(64) || Target.HasFullI64)
    return nullptr;
  GenISA Kind = getGenISA(*Callee);
  return useIf<lowerMulHigh>(Kind == GenISA::IMulH || Kind == GenISA::UMulH);
}

static Rule findSelectRule(const SelectInst &I,
                           const PlatformCapabilities &Target) {
  if (hasBoolLanes(I.getType()))
    return use<lowerBoolSelect>;
  if (I.getType()->isVectorTy())
    return useIf<lowerVectorSelect>(isScalarizedSelect(I));
  return useIf<lowerDoubleSelect>(I.getType()->isDoubleTy() && !Target.HasFP64);
}

static Rule findCastRule(const CastInst &I, const DataLayout &Layout,
                         const LegalizeOptions &Options) {
  Type *From = I.getSrcTy();
  Type *To = I.getDestTy();
  switch (I.getOpcode()) {
  case Instruction::Trunc:
    if (hasBoolLanes(To))
      return use<lowerTruncToBool>;
    return useIf<lowerTruncOfVector, bypassTruncOfVector>(
        isNonNativeInteger(From, Layout));
  case Instruction::BitCast:
    if (To->isDoubleTy() && isa<Constant>(I.getOperand(0)))
      return use<foldConstantBitCast>;
    return useIf<lowerBitCastOfTrunc>(hasOddLanes(From));
  case Instruction::SIToFP:
  case Instruction::UIToFP:
    return useIf<lowerIntToFloat>(hasOddLanes(From) || hasBFloatLanes(To));
  case Instruction::FPToSI:
  case Instruction::FPToUI:
    return useIf<lowerFloatToInt>(hasIrregularLanes(To) ||
                                  hasBFloatLanes(From));
  case Instruction::FPExt:
    return useIf<lowerBFloatResize>(hasBFloatLanes(From) &&
                                    !To->getScalarType()->isFloatTy());
  case Instruction::FPTrunc:
    return useIf<lowerBFloatResize>(hasBFloatLanes(To) &&
                                    !From->getScalarType()->isFloatTy());
  case Instruction::PtrToInt:
    return useIf<lowerPointerCast>(hasIrregularLanes(To));
  case Instruction::IntToPtr:
    return useIf<lowerPointerCast>(hasIrregularLanes(From));
  case Instruction::AddrSpaceCast:
    return useIf<lowerAddrSpaceCast>(isLoweredAddrSpaceCast(I, Options));
  default:
    return nullptr;
  }
}

static bool hasOddIndex(const Instruction &I) {
  return hasOddLanes(I.getOperand(I.getNumOperands() - 1)->getType());
}

/// Whether \p V is a compare that no rewrite turns into a negation.
static bool staysACompare(const Value *V) {
  const auto *Compare = dyn_cast<CmpInst>(V);
  return Compare && !isMissingPredicate(Compare->getPredicate()) &&
         !hasOddLanes(Compare->getOperand(0)->getType());
}

static bool isWideDivision(const Instruction &I) {
  return I.isIntDivRem() && I.getType()->getScalarSizeInBits() > 64;
}

Rule IGC::findRule(const Instruction &I, TypeInfo &Types,
                   const LegalizeOptions &Options) {
  const DataLayout &Layout = Types.getLayout();
  Type *T = I.getType();
  switch (I.getOpcode()) {
  case Instruction::UDiv:
  case Instruction::SDiv:
  case Instruction::URem:
  case Instruction::SRem:
    if (isWideDivision(I))
      return use<lowerWideDivision>;
    [[fallthrough]];
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::Mul:
  case Instruction::Shl:
  case Instruction::LShr:
  case Instruction::AShr:
    return useIf<lowerBoolArithmetic>(hasBoolLanes(T));
  case Instruction::And:
  case Instruction::Or:
    return useIf<applyDeMorgan>(T->isIntegerTy() && hasBoolLanes(T) &&
                                !staysACompare(I.getOperand(0)) &&
                                !staysACompare(I.getOperand(1)));
  case Instruction::FRem:
    return use<lowerRemainder>;
  case Instruction::FNeg:
    return useIf<lowerBFloatNegation>(hasBFloatLanes(T) &&
                                      !Options.Target.HasPureBF16);
  case Instruction::ICmp:
    if (hasBoolLanes(I.getOperand(0)->getType()))
      return use<lowerBoolCompare>;
    return useIf<lowerCompareOfTrunc>(
        isa<ConstantInt>(I.getOperand(1)) &&
        isNonNativeInteger(I.getOperand(1)->getType(), Layout));
  case Instruction::FCmp:
    return useIf<invertUnorderedCompare, lowerFloatCompare>(
        isMissingPredicate(cast<FCmpInst>(I).getPredicate()));
  case Instruction::Select:
    return findSelectRule(cast<SelectInst>(I), Options.Target);
  case Instruction::PHI:
    return useIf<lowerBoolPhi>(hasBoolLanes(T));
  case Instruction::Switch:
    return useIf<lowerSwitch>(hasOddLanes(I.getOperand(0)->getType()));
  case Instruction::Call:
    return findCallRule(cast<CallInst>(I), Options.Target);

  case Instruction::ShuffleVector:
    return use<lowerShuffle>;
  case Instruction::ExtractElement:
    return hasOddIndex(I) ? use<resizeIndices>
                          : useIf<lowerBoolExtract>(hasBoolLanes(T));
  case Instruction::InsertElement:
    if (hasOddIndex(I))
      return use<resizeIndices>;
    return hasBoolLanes(T) ? use<lowerBoolInsert>
                           : useIf<expandConstantVector>(
                                 isConstantVector(*I.getOperand(0)));

  case Instruction::Alloca:
    return hasOddIndex(I) ? use<resizeIndices>
                          : useIf<lowerAlloca>(Types.isIrregular(
                                cast<AllocaInst>(I).getAllocatedType()));
  case Instruction::GetElementPtr:
    if (any_of(I.operands(),
               [](Value *V) { return hasOddLanes(V->getType()); }))
      return use<resizeIndices>;
    return useIf<lowerGEP>(
        Types.isIrregular(cast<GetElementPtrInst>(I).getSourceElementType()));
  case Instruction::Load:
    return useIf<lowerLoad>(hasIrregularLanes(T));
  case Instruction::Store:
    return isSplitStore(cast<StoreInst>(I), Layout, Options)
               ? use<lowerStore>
               : useIf<expandConstantVector>(
                     isConstantVector(*I.getOperand(0)));

  default:
    return I.isCast() ? findCastRule(cast<CastInst>(I), Layout, Options)
                      : nullptr;
  }
}

bool IGC::expandsToLoop(const Instruction &I, const LegalizeOptions &Options) {
  return isWideDivision(I) || (I.getOpcode() == Instruction::FRem &&
                               !mayApproximateRemainder(I, Options));
}
