// Lanes.cpp - Takes vectors apart and puts them together.

#include "Compiler/Legalize/Lanes.h"

#include "Compiler/Legalize/Types.h"
#include "common/IR/Promises.h"
#include "common/LLVMCompat/IR.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace IGC;

/// Returns the last vector before \p V that may differ from it in one lane.
static Value *skipOtherLanes(Value *V, unsigned Index) {
  // A chain that sets each lane twice is long enough. The bound keeps the time
  // linear, and ends the cycles that unreachable code can have.
  for (unsigned Steps = 2 * getLaneCount(V->getType()); Steps != 0; --Steps) {
    auto *Insert = dyn_cast<InsertElementInst>(V);
    auto *At = Insert ? dyn_cast<ConstantInt>(Insert->getOperand(2)) : nullptr;
    if (!At || At->getValue() == Index)
      break;
    V = Insert->getOperand(0);
  }
  return V;
}

static Value *findLaneAt(Value *V, unsigned Index) {
  if (auto *C = dyn_cast<Constant>(V))
    return C->getAggregateElement(Index);
  auto *Insert = dyn_cast<InsertElementInst>(V);
  auto *At = Insert ? dyn_cast<ConstantInt>(Insert->getOperand(2)) : nullptr;
  return At && At->getValue() == Index ? Insert->getOperand(1) : nullptr;
}

Value *IGC::findLane(Value *V, unsigned Index) {
  return V->getType()->isVectorTy()
             ? findLaneAt(skipOtherLanes(V, Index), Index)
             : V;
}

Value *IGC::getLane(IRBuilderBase &B, Value *V, unsigned Index) {
  if (!V->getType()->isVectorTy())
    return V;
  V = skipOtherLanes(V, Index);
  Value *Found = findLaneAt(V, Index);
  return Found ? Found : B.CreateExtractElement(V, B.getInt32(Index));
}

Value *IGC::insertLane(IRBuilderBase &B, Value *Vector, Value *Lane,
                       unsigned Index) {
  return B.Insert(InsertElementInst::Create(Vector, Lane, B.getInt32(Index)));
}

Value *IGC::buildLanes(IRBuilderBase &B, Type *T,
                       function_ref<Value *(unsigned)> GetLane) {
  if (!T->isVectorTy())
    return GetLane(0);
  // Undef, not poison: it may stand for a lane of either kind.
  Value *Result = UndefValue::get(T);
  for (unsigned Index = 0; Index != getLaneCount(T); ++Index)
    if (Value *Lane = GetLane(Index); !isa<UndefValue>(Lane))
      Result = insertLane(B, Result, Lane, Index);
  return Result;
}

Value *IGC::joinLanes(IRBuilderBase &B, Value *Vector, unsigned First,
                      Type *T) {
  unsigned LaneBits = Vector->getType()->getScalarSizeInBits();
  unsigned End = std::min(getLaneCount(Vector->getType()),
                          First + T->getIntegerBitWidth() / LaneBits);
  Value *Result = nullptr;
  for (unsigned Index = First; Index != End; ++Index) {
    Value *Lane = getLane(B, Vector, Index);
    Lane = B.CreateZExt(B.CreateBitCast(Lane, B.getIntNTy(LaneBits)), T);
    Result = Result ? B.CreateOr(B.CreateShl(Lane, (Index - First) * LaneBits),
                                 Result)
                    : Lane;
  }
  return Result;
}

Value *IGC::buildBitCast(IRBuilderBase &B, Value *V, Type *T) {
  if (V->getType() == T)
    return V;
  // LLVM's folder takes whole scalars apart well, but not vectors of lanes that
  // are odd or partly undefined.
  if (isa<ConstantInt, ConstantFP>(V) && !hasIrregularLanes(T)) {
    const DataLayout &Layout = B.GetInsertBlock()->getModule()->getDataLayout();
    Constant *Folded = ConstantFoldCastOperand(Instruction::BitCast,
                                               cast<Constant>(V), T, Layout);
    if (Folded && !isa<ConstantExpr>(Folded))
      return Folded;
  }
  return B.Insert(new BitCastInst(V, T));
}

static Function *declareForLanes(Function &Intrinsic) {
  SmallVector<Type *, 2> Overloads;
  Intrinsic::getIntrinsicSignature(&Intrinsic, Overloads);
  for (Type *&T : Overloads)
    T = T->getScalarType();
  return compat::declareIntrinsic(*Intrinsic.getParent(),
                                  Intrinsic.getIntrinsicID(), Overloads);
}

Value *IGC::scalarize(IRBuilderBase &B, Instruction &I) {
  auto *Call = dyn_cast<CallInst>(&I);
  Function *Callee =
      Call ? declareForLanes(*Call->getCalledFunction()) : nullptr;
  return buildLanes(B, I.getType(), [&](unsigned Index) {
    Instruction *Lane = I.clone();
    keepOnly(*Lane, promise::None);
    Lane->mutateType(I.getType()->getScalarType());
    if (Callee)
      cast<CallInst>(Lane)->setCalledFunction(Callee);
    for (Use &Operand : Lane->operands())
      Operand.set(getLane(B, Operand, Index));
    return B.Insert(Lane);
  });
}
