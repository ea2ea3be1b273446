// FrameSpace.cpp - Gives the allocas in a frame the address space of the frame.
//
// A GPU cannot cast a global pointer to a private one. InferAddressSpaces will
// not do: it is a pass, and changes the rest of the function too.

#include "Optimizer/Continuations/Frame/FrameSpace.h"

#include "Compiler/Target/AddressSpaces.h"
#include "common/LLVMCompat/IR.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace IGC::continuations {

bool hasSeparateStack(const Module &M) {
  return M.getDataLayout().getAllocaAddrSpace() ||
         target::hasGPUAddressSpaces(M);
}

using PointerSet = SmallPtrSet<Value *, 32>;

static bool hasOnlyPointersIn(const User &U, const PointerSet &Set) {
  return all_of(U.operands(), [&](Value *V) {
    return !V->getType()->isPtrOrPtrVectorTy() || Set.count(V);
  });
}

/// Leaves out of \p Candidates those that may point elsewhere.
static PointerSet findFollowers(ArrayRef<Value *> Candidates) {
  PointerSet Set(Candidates.begin(), Candidates.end());
  for (SmallVector<Value *> Pending(Candidates.begin(), Candidates.end());
       !Pending.empty();) {
    auto *I = cast<Instruction>(Pending.pop_back_val());
    bool Follows = I->getType()->isPointerTy() && !isa<AddrSpaceCastInst>(I) &&
                   hasOnlyPointersIn(*I, Set);
    if (!Follows && Set.erase(I))
      copy_if(I->users(), std::back_inserter(Pending),
              [&](Value *U) { return Set.count(U); });
  }
  return Set;
}

static void redeclare(MemIntrinsic &Call) {
  SmallVector<Type *, 3> Overloads = {Call.getRawDest()->getType()};
  if (auto *Copy = dyn_cast<MemTransferInst>(&Call))
    Overloads.push_back(Copy->getRawSource()->getType());
  Overloads.push_back(Call.getLength()->getType());
  Call.setCalledFunction(compat::declareIntrinsic(
      *Call.getModule(), Call.getIntrinsicID(), Overloads));
}

static bool takesAnySpace(const Use &U, const PointerSet &Followers) {
  auto *I = cast<Instruction>(U.getUser());
  if (isa<StoreInst>(I))
    return U.getOperandNo() == StoreInst::getPointerOperandIndex();
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
    return U.getOperandNo() == 0;
  // No piece gets the markers of an alloca that is in the frame.
  return Followers.count(I) || I->isLifetimeStartOrEnd() ||
         isa<LoadInst, AddrSpaceCastInst, MemIntrinsic>(I) ||
         (isa<ICmpInst>(I) && hasOnlyPointersIn(*I, Followers));
}

bool moveToAddressSpace(ArrayRef<AllocaLife> Allocas, unsigned Space) {
  SetVector<Value *> Candidates;
  for (const AllocaLife &A : Allocas)
    if (A.isInFrame() && A.Uses.Alloca->getType()->getAddressSpace() != Space)
      Candidates.insert(A.Uses.Pointers.begin(), A.Uses.Pointers.end());
  PointerSet Followers = findFollowers(Candidates.getArrayRef());

  bool HasCasts = false;
  SmallSetVector<MemIntrinsic *, 4> Calls;
  for (Value *Pointer : Candidates) {
    if (!Followers.count(Pointer))
      continue;
    auto *Old = cast<PointerType>(Pointer->getType());
    Type *Pointee = compat::getPointeeType(Old);
    Pointer->mutateType(compat::getPointerTo(
        Pointee ? Pointee : Type::getInt8Ty(Old->getContext()), Space));
    for (Use *U : to_vector<8>(make_pointer_range(Pointer->uses()))) {
      auto *User = cast<Instruction>(U->getUser());
      if (auto *Call = dyn_cast<MemIntrinsic>(User))
        Calls.insert(Call);
      if (takesAnySpace(*U, Followers))
        continue;
      auto *Phi = dyn_cast<PHINode>(User);
      IRBuilder<> B(Phi ? Phi->getIncomingBlock(*U)->getTerminator() : User);
      U->set(B.CreateAddrSpaceCast(Pointer, Old));
      HasCasts = true;
    }
  }
  for (MemIntrinsic *Call : Calls)
    redeclare(*Call);
  for (Value *Pointer : Candidates)
    if (auto *Cast = dyn_cast<AddrSpaceCastInst>(Pointer);
        Cast && Cast->getSrcAddressSpace() == Cast->getDestAddressSpace()) {
      IRBuilder<> B(Cast);
      Cast->replaceAllUsesWith(
          B.CreateBitCast(Cast->getOperand(0), Cast->getType()));
      Cast->eraseFromParent();
    }
  return HasCasts;
}

} // namespace IGC::continuations
