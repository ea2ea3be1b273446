// Operations.cpp - What an instruction does, and where else it may run.

#include "Compiler/Target/Operations.h"

#include "Compiler/Target/AddressSpaces.h"
#include "Compiler/Target/GenISA.h"
#include "common/IR/Values.h"
#include "common/LLVMCompat/IR.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::target;

/// LLVM's intrinsics that refer to their function's stack frame, its signature,
/// or state that the code generator keeps for it. Each entry begins a name.
static bool isTiedToFunction(StringRef Name) {
  constexpr StringLiteral Tied =
      "addressofreturnaddress frameaddress returnaddress sponentry "
      "stackaddress stackprotector get.dynamic.area.offset local eh. seh. "
      "gcroot coro. call.preallocated callbr icall.branch.funnel va_start "
      "swift.async experimental.deoptimize experimental.guard experimental.gc "
      "experimental.stackmap experimental.patchpoint "
      "set.loop start.loop test.set.loop "
      "test.start.loop loop.decrement x86.seh amdgcn.kernarg amdgcn.init "
      "amdgcn.cs.chain";
  return any_of(split(Tied, ' '), [&](StringRef Start) {
    return Name.take_front(Start.size()) == Start;
  });
}

/// What the identity of the callee adds to the attributes.
static TraitSet getCalleeTraits(const CallBase &Call) {
  if (GenISA Kind = getCheckedGenISA(Call); Kind != GenISA::None) {
    const auto *Flag = findOperand(Call, 'v');
    bool IsVolatile =
        Flag && !(isa<Constant>(Flag) && cast<Constant>(Flag)->isNullValue());
    return getInfo(Kind).Traits | (IsVolatile ? Writes : Pure);
  }

  TraitSet Traits = (Call.mayReadFromMemory() ? Reads : Pure) |
                    (Call.mayWriteToMemory() ? Writes : Pure);
  StringRef Name = getIntrinsicName(Call);
  if (isTiedToFunction(Name))
    Traits |= TiedToFunction;
  // With no data to work on, an intrinsic can only be asking about its thread.
  bool IsPlain =
      !Name.empty() && !Call.getCalledFunction()->isTargetIntrinsic() &&
      !Call.arg_empty() && !isa<MetadataAsValue>(Call.getOperand(0)) &&
      !(Traits & TiedToFunction);
  return IsPlain ? Traits : Traits | PerLane | OnThread | Opaque;
}

/// Constant::isThreadDependent would walk the whole initializer.
static bool isThreadLocal(const Value *V) {
  const auto *Global = isa<Constant>(V)
                           ? dyn_cast<GlobalValue>(getUnderlyingObject(V))
                           : nullptr;
  return Global && Global->isThreadLocal();
}

TraitSet target::getTraits(const Instruction &I) {
  TraitSet Traits =
      any_of(I.operands(), isThreadLocal) ? PerLane | OnThread : Pure;

  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return Traits | (I.mayReadFromMemory() ? Reads : Pure) |
           (I.mayWriteToMemory() ? Writes : Pure) |
           (I.isAtomic() ? Synchronizes : Pure);

  if (Call->isConvergent())
    Traits |= Convergent | (Call->onlyReadsMemory() ? Pure : Synchronizes);
  if (Call->cannotDuplicate())
    Traits |= NoDuplicate;
  if (Call->hasFnAttr("igc-suspend"))
    Traits |= getInfo(GenISA::Suspend).Traits;
  return Traits | getCalleeTraits(*Call);
}

bool target::isSuspendCall(const Value &V) {
  const auto *Call = dyn_cast<CallBase>(&V);
  return Call && (Call->hasFnAttr("igc-suspend") ||
                  getCalledGenISA(V) == GenISA::Suspend);
}

bool target::alwaysContinues(const Instruction &I) {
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

static std::optional<SmallVector<Value *, 2>>
getPointerArguments(const CallBase &Call) {
  SmallVector<Value *, 2> Pointers;
  for (Value *Argument : Call.args()) {
    if (Argument->getType()->isPointerTy())
      Pointers.push_back(Argument);
    else if (Argument->getType()->isPtrOrPtrVectorTy())
      return std::nullopt;
  }
  return Pointers;
}

std::optional<SmallVector<Value *, 2>>
target::getAccessedPointers(const Instruction &I) {
  if (const Value *Pointer = getLoadStorePointerOperand(&I))
    return {{const_cast<Value *>(Pointer)}};
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && Call->onlyAccessesArgMemory() ? getPointerArguments(*Call)
                                               : std::nullopt;
}

/// Whether \p I is of a kind that only makes a value.
static bool isExpression(const Instruction &I) {
  if (!I.getType()->isSized())
    return false;
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return Load->isSimple();
  if (const auto *Call = dyn_cast<CallInst>(&I))
    return !Call->isInlineAsm() && !Call->hasOperandBundles() &&
           !hasTrait(I, Writes | Synchronizes | Convergent | NoDuplicate);
  return isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst,
             GetElementPtrInst, FreezeInst, InsertElementInst,
             ExtractElementInst, ShuffleVectorInst, InsertValueInst,
             ExtractValueInst>(I);
}

bool target::mayHoist(const Instruction &I) {
  return !I.mayWriteToMemory() && !I.mayThrow() && isExpression(I);
}

bool target::maySink(const Instruction &I) {
  return mayHoist(I) && alwaysContinues(I) && !hasTrait(I, OnQuad | Opaque);
}

bool target::mayRepeat(const Instruction &I, const AddressSpaces &Spaces,
                       bool AreTexturesFixed) {
  // Each freeze may choose another value.
  if (!isExpression(I) || isa<FreezeInst>(I) || hasTrait(I, OnThread))
    return false;
  // LLVM's other intrinsics tell what the optimizer knows where they stand.
  const auto *Call = dyn_cast<CallInst>(&I);
  if (Call && Call->getIntrinsicID())
    return isSafeToSpeculativelyExecute(&I) &&
           Call->getIntrinsicID() != Intrinsic::objectsize &&
           Call->doesNotAccessMemory();
  if (!hasTrait(I, Reads))
    return true;

  auto Pointers = Call ? getPointerArguments(*Call) : getAccessedPointers(I);
  return Pointers && !Pointers->empty() &&
         all_of(*Pointers, [&](const Value *Pointer) {
           Region Memory = Spaces.getRegion(Pointer);
           return Memory.isConstant() ||
                  (AreTexturesFixed && Memory.Kinds == Region::Textures);
         });
}

bool target::isOwnIntrinsic(const Function &F) {
  if (!F.isIntrinsic() || (F.getIntrinsicID() && !F.isTargetIntrinsic()))
    return false;
  Triple Target(compat::getTripleName(*F.getParent()));
  StringRef Prefix = F.getName().split('.').second.split('.').first;
  // LLVM keeps some intrinsics of AMD's newer GPUs under the older prefix.
  return Prefix == Triple::getArchTypePrefix(Target.getArch()) ||
         (Prefix == "r600" && Target.isAMDGPU());
}
