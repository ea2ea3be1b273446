// Draft.cpp - A copy of a function to work on, so that a refusal changes
// nothing.
//
// The copy loses what the pieces would make false: alias scopes,
// llvm.invariant.start, dbg.assign, and !invariant.load on memory that may be
// in the frame. Convergence tokens stay valid.

#include "Optimizer/Continuations/Split/Draft.h"

#include "Compiler/Target/GenISA.h"
#include "common/IR/Editing.h"
#include "common/IR/Promises.h"
#include "common/IR/Values.h"
#include "common/LLVMCompat/DebugRecords.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace IGC::continuations {

/// The memory of a byval parameter ends with the first piece. In an alloca, it
/// can move to the frame.
static void copyByValue(Argument &A) {
  Function &F = *A.getParent();
  const DataLayout &DL = F.getParent()->getDataLayout();
  Type *T = A.getParamByValType();
  IRBuilder<> B(&F.getEntryBlock().front());
  AllocaInst *Own = B.CreateAlloca(T, nullptr, A.getName() + ".copy");
  Own->setAlignment(
      std::max(DL.getABITypeAlign(T), A.getParamAlign().valueOrOne()));
  A.replaceAllUsesWith(B.CreatePointerBitCastOrAddrSpaceCast(Own, A.getType()));
  B.CreateMemCpy(Own, Own->getAlign(), &A, A.getParamAlign(),
                 DL.getTypeAllocSize(T));
}

/// Moves the allocas above every suspend call, where they stay static.
static void hoistAllocas(Function &F) {
  SmallPtrSet<BasicBlock *, 16> RunsOnce;
  for (auto Component = scc_begin(&F); !Component.isAtEnd(); ++Component)
    if (!Component.hasCycle())
      RunsOnce.insert(Component->front());

  SmallVector<Instruction *> Allocas;
  for (Instruction &I : instructions(F))
    if (isa<AllocaInst>(I) && isa<ConstantInt>(I.getOperand(0)) &&
        RunsOnce.count(I.getParent()))
      Allocas.push_back(&I);
  BasicBlock &Entry = F.getEntryBlock();
  for (Instruction *Alloca : reverse(Allocas))
    if (Alloca != &Entry.front())
      Alloca->moveBefore(Entry, Entry.begin());
}

/// The pass fills these operands in, so what they held need not survive.
static void clearContinuationOperands(Function &F) {
  for (Instruction &I : instructions(F))
    if (getCalledGenISA(I) == GenISA::Suspend)
      for (unsigned Index : {0, 1})
        I.setOperand(Index, UndefValue::get(I.getOperand(Index)->getType()));
}

/// Whether \p Call only tells the optimizer something that the frame can make
/// false, or that spans more than one piece.
static bool isStaleMarker(const IntrinsicInst &Call) {
  bool StillHolds =
      isa<DbgInfoIntrinsic>(Call) || Call.isLifetimeStartOrEnd() ||
      (isa<AssumeInst>(Call) && !Call.hasOperandBundles()) ||
      isOneOf(getIntrinsicName(Call), "sideeffect objectsize ptr.annotation");
  return Call.isAssumeLikeIntrinsic() && !StillHolds;
}

/// A piece may run the end of one scope and then the start of the next, and the
/// frame reuses the bytes of allocas.
static void dropStalePromises(Function &F,
                              const target::AddressSpaces &Spaces) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (auto *Call = dyn_cast<IntrinsicInst>(&I);
        Call && isStaleMarker(*Call)) {
      if (!I.use_empty())
        I.replaceAllUsesWith(Constant::getNullValue(I.getType()));
      I.eraseFromParent();
    } else if (I.hasMetadataOtherThanDebugLoc()) {
      const Value *Pointer = getLoadStorePointerOperand(&I);
      bool IsElsewhere =
          Pointer &&
          (isa<Argument, GlobalValue>(getUnderlyingObject(Pointer)) ||
           !Spaces.getRegion(Pointer).mayOverlap({target::Region::Private}));
      keepOnly(I, promise::Value | promise::Type |
                      (IsElsewhere ? promise::Invariance : promise::None));
    }
  }
}

Draft::Draft(Function &Original, const target::AddressSpaces &Spaces)
    : Original(Original), Copy(CloneFunction(&Original, Copies)) {
  Copy->setName("");
  deleteUnreachableBlocks(*Copy);
  // Its links from stores to variables cannot span functions.
  compat::dropAssignmentTracking(*Copy);
  clearContinuationOperands(*Copy);
  for (Argument &A : Copy->args())
    if (A.hasByValAttr() && !A.use_empty())
      copyByValue(A);
  hoistAllocas(*Copy);
  dropStalePromises(*Copy, Spaces);
}

Draft::~Draft() {
  // The copy was the module's last function, so all after it are new.
  Module &M = *Copy->getParent();
  auto Added = make_range(std::next(Copy->getIterator()), M.end());
  Copies.clear();
  Copy->eraseFromParent();
  for (Function &F : make_early_inc_range(Added))
    if (F.isDeclaration() && F.use_empty())
      F.eraseFromParent();
}

const Value *Draft::findOriginal(const Value *V) const {
  for (const Instruction &I : instructions(Original))
    if (Copies.lookup(&I) == V)
      return &I;
  return &Original;
}

} // namespace IGC::continuations
