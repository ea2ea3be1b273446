// RematChecker.cpp - Which values can be computed again after a suspend point.

#include "Compiler/Target/AddressSpaces.h"
#include "Compiler/Target/GenISA.h"
#include "Compiler/Target/Operations.h"
#include "Optimizer/Continuations/SplitAsyncUtils.h"

#include "llvm/IR/Intrinsics.h"

using namespace llvm;
using namespace IGC;

static bool readsReadOnlyBuffer(const CallInst &Call) {
  const Value *Buffer = findOperand(Call, 'p');
  auto Resource = ResourceAddrSpace::decode(
      Buffer ? Buffer->getType()->getPointerAddressSpace() : 0);
  return Resource && Resource->isReadOnly() &&
         target::hasGPUAddressSpaces(*Call.getModule());
}

/// This is IGC's list. The splitter asks target::mayRepeat instead.
static bool isRepeatableCall(const CallInst &Call) {
  switch (Call.getIntrinsicID()) {
  case Intrinsic::floor:
  case Intrinsic::minnum:
  case Intrinsic::maxnum:
  case Intrinsic::fabs:
  case Intrinsic::sqrt:
  case Intrinsic::pow:
    return true;
  default:
    break;
  }
  switch (getCalledGenISA(Call)) {
  case GenISA::RuntimeValue:
  case GenISA::GlobalRootSignatureValue:
  case GenISA::GlobalBufferPointer:
  case GenISA::DispatchRayIndex:
  case GenISA::DispatchDimensions:
  case GenISA::Frc:
  case GenISA::RoundNE:
  case GenISA::LoadTexel:
    return true;
  case GenISA::LoadRaw:
    return readsReadOnlyBuffer(Call) && !target::hasTrait(Call, target::Writes);
  default:
    return false;
  }
}

bool RematChecker::materializable(const Instruction &I) const {
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return Load->isSimple() &&
           Load->getPointerAddressSpace() == ADDRESS_SPACE_CONSTANT &&
           target::hasGPUAddressSpaces(*I.getModule());
  if (const auto *Call = dyn_cast<CallInst>(&I))
    return isRepeatableCall(*Call) && !Call->isConvergent() &&
           !Call->cannotDuplicate();
  if (const auto *Phi = dyn_cast<PHINode>(&I))
    return AdmitsPhis && Phi->getNumIncomingValues() == 1;
  return isa<CastInst, GetElementPtrInst, BinaryOperator, CmpInst, SelectInst,
             ExtractElementInst>(I);
}

static bool hasPayload(const RayTraceShaderInfo &Info) {
  switch (Info.callableShaderType) {
  case Miss:
  case ClosestHit:
  case AnyHit:
    return Info.hasTraceRayPayload;
  case Callable:
    return Info.hasCallableData;
  default:
    return false;
  }
}

bool RematChecker::isFreeOperand(const Value *V) const {
  const auto *A = dyn_cast<Argument>(V);
  if (!A)
    return isa<Constant>(V);
  if (Stage != RematStage::MID || A->getArgNo() != 0)
    return false;
  const auto &Functions = Ctx.getModuleMetaData()->FuncMD;
  auto Entry = Functions.find(const_cast<Function *>(A->getParent()));
  return Entry != Functions.end() && hasPayload(Entry->second.rtInfo);
}

std::optional<std::vector<Instruction *>>
RematChecker::canFullyRemat(Instruction *I, uint32_t Threshold,
                            ValueToValueMapTy *VM) const {
  if (Threshold == 0 || !materializable(*I))
    return std::nullopt;

  std::vector<Instruction *> Chain;
  SmallPtrSet<Instruction *, 16> Met = {I};
  SmallPtrSet<Instruction *, 16> Finished;
  // Each instruction on the path from I, and its next operand to look at.
  SmallVector<std::pair<Instruction *, unsigned>> Path = {{I, 0}};
  while (!Path.empty()) {
    auto &[User, Next] = Path.back();
    if (Next == User->getNumOperands()) {
      Chain.push_back(User);
      Finished.insert(User);
      Path.pop_back();
      continue;
    }
    Value *V = User->getOperand(Next++);
    if (isFreeOperand(V))
      continue;
    auto *Operand = dyn_cast<Instruction>(V);
    if (!Operand)
      return std::nullopt;
    if (Finished.count(Operand) || (Operand != I && VM && VM->count(Operand)))
      continue;
    // One that was met and is not finished uses itself, as dead code may.
    if (Path.size() >= Threshold || !materializable(*Operand) ||
        !Met.insert(Operand).second)
      return std::nullopt;
    Path.emplace_back(Operand, 0);
  }
  return Chain;
}
