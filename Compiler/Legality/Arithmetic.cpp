// Arithmetic.cpp - The arithmetic that a device lacks, whatever its back end.

#include "Compiler/Legality/Arithmetic.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace IGC;

static bool holds(Type *T, function_ref<bool(Type *)> IsLane) {
  return IsLane(T->getScalarType());
}

static bool touches(const Instruction &I, function_ref<bool(Type *)> IsLane) {
  return holds(I.getType(), IsLane) || any_of(I.operands(), [&](Value *V) {
           return holds(V->getType(), IsLane);
         });
}

static bool onlyPassesOn(const Instruction &I) {
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return !Call->getIntrinsicID() ||
           Call->getCalledFunction()->isTargetIntrinsic();
  return isa<BitCastInst, ExtractElementInst, InsertElementInst,
             ExtractValueInst, InsertValueInst, ReturnInst>(I);
}

/// Whether the i64 of \p I is an address or a size, or on its way to being one.
static bool handlesAddress(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return isa<ZExtInst, SExtInst, TruncInst, PtrToIntInst, IntToPtrInst,
             GetElementPtrInst, AllocaInst, MemIntrinsic, AssumeInst>(I) ||
         (Call && (Call->isLifetimeStartOrEnd() ||
                   Call->getIntrinsicID() == Intrinsic::invariant_start ||
                   Call->getIntrinsicID() == Intrinsic::invariant_end));
}

StringRef legality::checkEmulatedTypes(const Instruction &I,
                                       const PlatformCapabilities &GPU) {
  if (onlyPassesOn(I))
    return "";
  if (!GPU.HasFP64 && touches(I, [](Type *T) { return T->isDoubleTy(); }))
    return "double, which the device lacks";
  if (!GPU.HasInt64 && !handlesAddress(I) &&
      touches(I, [](Type *T) { return T->isIntegerTy(64); }))
    return "i64, which the device lacks";
  return "";
}

StringRef legality::checkAccuracy(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  bool Divides = I.getOpcode() == Instruction::FDiv;
  unsigned Bits = I.getType()->getScalarSizeInBits();
  if (Bits > 32 ||
      !(Divides || (Call && Call->getIntrinsicID() == Intrinsic::sqrt)))
    return "";
  float Allowed = cast<FPMathOperator>(I).getFPAccuracy();
  bool MayBeInexact = I.hasApproxFunc() ||
                      (Divides && I.hasAllowReciprocal()) ||
                      Allowed >= (Divides || Bits == 16 ? 1 : 2.5);
  return MayBeInexact ? "" : "correct rounding, which the device lacks";
}
