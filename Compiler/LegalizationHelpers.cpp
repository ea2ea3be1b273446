// LegalizationHelpers.cpp - The members that IGC's class offers to subclasses.
// Each forwards to the rewrite that does its job.

#include "Compiler/LegalizationPass.hpp"

#include "Compiler/Legalize/Driver/Refusals.h"
#include "Compiler/Legalize/Lanes.h"
#include "Compiler/Legalize/Rewrites/Rewrites.h"

using namespace llvm;
using namespace IGC;

/// None of these rewrites depends on the target.
static const LegalizeOptions &getAnyTarget() {
  static const LegalizeOptions Options;
  return Options;
}

void Legalization::visitFCmpInstUndorderedPredicate(FCmpInst &I) {
  Rewriter(*I.getFunction(), getAnyTarget()).apply(I, lowerCompareKeepingNaNs);
}

void Legalization::visitFCmpInstUndorderedFlushNan(FCmpInst &I) {
  Rewriter(*I.getFunction(), getAnyTarget()).apply(I, lowerCompareIgnoringNaNs);
}

Value *Legalization::addFCmpWithORD(FCmpInst &I) {
  IRBuilder<> B(&I);
  return buildOrderedNotEqual(I, B);
}

Value *Legalization::addFCmpWithUNO(FCmpInst &I) {
  IRBuilder<> B(&I);
  return buildUnorderedOrEqual(I, B);
}

Value *Legalization::findInsert(Value *Vector, unsigned Index) {
  Value *Lane = findLane(Vector, Index);
  return isa_and_nonnull<UndefValue>(Lane) ? nullptr : Lane;
}

Type *Legalization::LegalAllocaType(Type *T) const {
  DataLayout Default("");
  TypeInfo Types(Default, *getAnyTarget().Back);
  return Types.isIrregular(T) ? Types.getStorageType(T) : T;
}

/// Gives \p Old the meaning that \p Convert builds from \p New. Returns the
/// users that it had.
static SmallVector<WeakVH>
redefine(Value &Old, Value &New, Function &F,
         function_ref<Value *(IRBuilderBase &)> Convert) {
  Rewriter R(F, getAnyTarget());
  R.moveTo(R.getPointAfter(New));
  SmallVector<WeakVH> Users;
  for (Use &U : Old.uses())
    if (U.getUser() != &New)
      Users.emplace_back(U.getUser());
  Old.replaceUsesWithIf(Convert(R.getBuilder()),
                        [&](Use &U) { return U.getUser() != &New; });
  return Users;
}

void Legalization::RecursivelyChangePointerType(Instruction *OldPtr,
                                                Instruction *NewPtr) {
  SmallVector<WeakVH> Users =
      redefine(*OldPtr, *NewPtr, *NewPtr->getFunction(), [&](IRBuilderBase &B) {
        return B.CreatePointerCast(NewPtr, OldPtr->getType());
      });
  while (!Users.empty()) {
    auto *User = cast_or_null<Instruction>(Users.pop_back_val());
    if (!User)
      continue;
    if (isa<GetElementPtrInst, BitCastInst>(User))
      Users.append(User->user_begin(), User->user_end());
    visitInstruction(*User);
  }
}

void Legalization::PromoteFp16ToFp32OnGenSampleCall(CallInst &I) {
  Rewriter R(*I.getFunction(), getAnyTarget());
  if (isHalfSample(I))
    promoteHalfSamples(&I, R);
}

void Legalization::PromoteInsertElement(Value *Vector, Value *NewVector) {
  auto *Parameter = dyn_cast<Argument>(NewVector);
  Function *F = Parameter ? Parameter->getParent()
                          : cast<Instruction>(NewVector)->getFunction();
  for (Value *User : redefine(*Vector, *NewVector, *F, [&](IRBuilderBase &B) {
         return B.CreateIsNotNull(NewVector);
       }))
    if (User)
      visitInstruction(*cast<Instruction>(User));
}

void Legalization::unifyReturnInsts(Function &F) {
  Rewriter R(F, getAnyTarget());
  SmallVector<ReturnInst *> Exits = findReturnsToMerge(F);
  if (none_of(Exits, [&](ReturnInst *Exit) {
        return findMergeRefusal(*Exit, R.getTypes()).has_value();
      }))
    mergeReturns(Exits, R);
}
