// OptimizerWidths.cpp - GenOptLegalizer: undoes the odd widths that GVN and
// SROA make, while the optimizer can still profit from it.

#include "Compiler/Legalize/Lanes.h"
#include "Compiler/Legalize/Rewrites/Rewrites.h"
#include "Compiler/Target/Forms.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace IGC;

static Type *getThreeBytes(IRBuilderBase &B) {
  return FixedVectorType::get(B.getInt8Ty(), 3);
}

static LoadInst *asSingleUseLoad(Value *V) {
  auto *Load = dyn_cast<LoadInst>(V);
  return Load && Load->hasOneUse() ? Load : nullptr;
}

/// Loads the bytes of an i24 in the place of \p Load.
static Value *loadBytes(LoadInst &Load, Rewriter &R) {
  IRBuilderBase::InsertPointGuard Restore(R.getBuilder());
  R.moveTo(Load);
  Value *Bytes = loadAs(Load, getThreeBytes(R.getBuilder()), R);
  // Even a volatile one must go: the new load takes its place.
  R.replace(Load, PoisonValue::get(Load.getType()));
  return Bytes;
}

// zext (load i24) to i32
//   --> the three lanes of a load <3 x i8>, shifted together
static Value *lowerExtendedLoad(ZExtInst &I, Rewriter &R) {
  LoadInst *Load = asSingleUseLoad(I.getOperand(0));
  if (!Load || !I.getType()->isIntegerTy(32))
    return nullptr;
  return joinLanes(R.getBuilder(), loadBytes(*Load, R), 0, I.getType());
}

// store (load i24), or store (trunc %x to i24)
//   --> store <3 x i8>
static Value *lowerNarrowStore(StoreInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  if (LoadInst *Load = asSingleUseLoad(I.getValueOperand()))
    return storeAs(I, loadBytes(*Load, R), R);
  Value *Wide = nullptr;
  if (!match(I.getValueOperand(), m_OneUse(m_Trunc(m_Value(Wide)))) ||
      hasOddLanes(Wide->getType()))
    return nullptr;
  unsigned Count = Wide->getType()->getIntegerBitWidth() / 8;
  Value *Bytes =
      buildBitCast(B, Wide, FixedVectorType::get(B.getInt8Ty(), Count));
  return storeAs(I, B.CreateShuffleVector(Bytes, ArrayRef<int>{0, 1, 2}), R);
}

static void rewrite(Instruction &I, Rewriter &R) {
  if (auto *Trunc = dyn_cast<TruncInst>(&I)) {
    if (!R.apply(*Trunc, lowerTruncOfVector))
      bypassTruncOfVector(*Trunc, R);
  } else if (auto *Extension = dyn_cast<ZExtInst>(&I)) {
    R.apply(*Extension, lowerExtendedLoad);
  } else {
    R.apply(cast<StoreInst>(I), lowerNarrowStore);
  }
}

static bool isCandidate(const Instruction &I, const DataLayout &Layout) {
  if (isa<TruncInst>(I))
    return target::isNonNativeInteger(I.getOperand(0)->getType(), Layout);
  return isa<ZExtInst, StoreInst>(I) &&
         I.getOperand(0)->getType()->isIntegerTy(24);
}

bool IGC::undoOptimizerWidths(Function &F) {
  LegalizeOptions Unused;
  Rewriter R(F, Unused);
  if (R.getLayout().isBigEndian())
    return false;
  SmallVector<Instruction *> Candidates;
  for (Instruction &I : instructions(F))
    if (isCandidate(I, R.getLayout()))
      Candidates.push_back(&I);

  // One rewrite can leave a value with the single use that another asks for.
  size_t Before = 0;
  do {
    Before = R.getEditCount();
    for (Instruction *I : Candidates)
      if (!Rewriter::isErased(*I))
        rewrite(*I, R);
    R.eraseDeadCode();
  } while (R.getEditCount() != Before);
  return Before != 0;
}
