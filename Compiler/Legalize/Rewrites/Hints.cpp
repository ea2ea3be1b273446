// Hints.cpp - What only speaks to the optimizer, which has now run.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

using namespace llvm;
using namespace IGC;

// assume(%c)
//   --> nothing
Value *IGC::dropHint(IntrinsicInst &I, Rewriter &R) {
  if (!I.getType()->isVoidTy())
    return UndefValue::get(I.getType());
  R.erase(I);
  return nullptr;
}

// expect(%x, 1)
//   --> %x
Value *IGC::forwardOperand(IntrinsicInst &I, Rewriter &) {
  return I.getArgOperand(0);
}

// objectsize(%p)
//   --> the answer that is right if nothing is known
Value *IGC::answerQuery(IntrinsicInst &I, Rewriter &) {
  bool IsZero = I.getIntrinsicID() == Intrinsic::objectsize
                    ? cast<ConstantInt>(I.getArgOperand(1))->isOne()
                    : I.getIntrinsicID() == Intrinsic::is_constant &&
                          !isa<ConstantData>(I.getArgOperand(0));
  return IsZero ? Constant::getNullValue(I.getType())
                : Constant::getAllOnesValue(I.getType());
}

// A back end with no freeze has no poison either.
//
// freeze %x
//   --> %x, with zero for each lane that is written as undefined
Value *IGC::dropFreeze(FreezeInst &I, Rewriter &R) {
  return R.freeze(I.getOperand(0));
}
