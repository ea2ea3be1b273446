// Obstacles.cpp - Finds the reasons why a function cannot be split.

#include "Optimizer/Continuations/Analysis/Obstacles.h"

#include "Compiler/Target/GenISA.h"
#include "Compiler/Target/Operations.h"
#include "Optimizer/Continuations/Analysis/Fields.h"
#include "common/IR/Limits.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace IGC::continuations {

static constexpr uint64_t MaxAllocaBytes = uint64_t(1) << 30;
/// Every piece returns a field for each, so the output grows with their square.
static constexpr unsigned MaxResultTypes = 256;

static bool isStackSave(const Value *V) {
  const auto *Call = dyn_cast<CallBase>(V);
  return Call && Call->getIntrinsicID() == Intrinsic::stacksave;
}

static StringRef findCause(const CallInst &Call) {
  if (Call.isMustTailCall())
    return "it has a musttail call";
  if (Call.canReturnTwice())
    return "it has a call that returns twice";
  if (target::hasTrait(Call, target::TiedToFunction))
    return "it calls an intrinsic that is tied to its function or stack frame";
  if (Call.getIntrinsicID() == Intrinsic::stackrestore &&
      !isStackSave(Call.getArgOperand(0)))
    return "the scope of a dynamic alloca cannot be followed";

  GenISA Kind = getCalledGenISA(Call);
  if (Kind == GenISA::SpillValue || Kind == GenISA::FillValue)
    return "it already calls SpillValue or FillValue";
  if (Kind == GenISA::Suspend && getCheckedGenISA(Call) != Kind)
    return "a suspend intrinsic must take an i32 and a pointer first";
  if (target::isSuspendCall(Call) && !Call.getType()->isVoidTy() &&
      !Call.getType()->isSized())
    return "a suspend call returns a token or an opaque type";
  return "";
}

static StringRef findCause(const Instruction &I) {
  if (isa<InvokeInst>(I))
    return "it has an invoke";
  if (I.isEHPad() || isa<ResumeInst>(I))
    return "it handles exceptions";
  if (isa<IndirectBrInst, CallBrInst>(I) || I.getParent()->hasAddressTaken())
    return "it has a computed branch or a block address";
  if (const auto *Alloca = dyn_cast<AllocaInst>(&I))
    if (Alloca->isSwiftError() || Alloca->isUsedWithInAlloca())
      return "it has a swifterror or inalloca alloca";
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call ? findCause(*Call) : "";
}

std::optional<Obstacle> findObstacle(const Function &F) {
  if (F.isVarArg())
    return Obstacle{"it takes varargs", &F};
  for (const Argument &A : F.args())
    if (A.hasInAllocaAttr() || A.hasPreallocatedAttr() || A.hasSwiftErrorAttr())
      return Obstacle{
          "it has an inalloca, preallocated or swifterror parameter", &F};
  SmallPtrSet<Type *, 4> Results;
  for (const Instruction &I : instructions(F)) {
    if (StringRef Cause = findCause(I); !Cause.empty())
      return Obstacle{Cause.str(), &I};
    if (target::isSuspendCall(I))
      Results.insert(I.getType());
    if (Results.size() > MaxResultTypes)
      return Obstacle{"its suspend calls have more than " +
                          std::to_string(MaxResultTypes) + " types of result",
                      &F};
  }
  return std::nullopt;
}

static std::string describeCut(bool IsSuspend) {
  return IsSuspend ? "a suspend point"
                   : "a join (the start of code that several pieces share)";
}

static std::string findCause(const Value &V, const std::string &Cut) {
  if (V.getType()->isTokenTy())
    return "a token crosses " + Cut;
  if (isStackSave(&V))
    return "the scope of a dynamic alloca spans " + Cut;
  if (std::optional<std::string> Limit = findExceededLimit(V.getType()))
    return "a value that crosses " + Cut + " is too large: " + *Limit;
  if (!isStorable(V.getType()))
    return "a value of no fixed size crosses " + Cut;
  return "";
}

std::optional<Obstacle> findObstacle(const Partition &Parts,
                                     const Crossing &Live) {
  for (const CrossingValue &V : Live.Values) {
    std::string Cut = describeCut(V.Cuts.overlaps(Parts.suspendCuts()));
    if (std::string Cause = findCause(*V.Def, Cut); !Cause.empty())
      return Obstacle{Cause, V.Def};
  }
  return std::nullopt;
}

std::optional<Obstacle> findObstacle(ArrayRef<AllocaLife> Allocas) {
  for (const AllocaLife &A : Allocas) {
    if (!A.isInFrame())
      continue;
    std::string Cut = describeCut(A.CrossesSuspend);
    if (!A.Uses.Size)
      return Obstacle{"a dynamic alloca is live across " + Cut, A.Uses.Alloca};
    if (*A.Uses.Size > MaxAllocaBytes)
      return Obstacle{"an alloca of over 1 GiB is live across " + Cut,
                      A.Uses.Alloca};
  }
  return std::nullopt;
}

} // namespace IGC::continuations
