// Shrink.cpp - Moves computations across cuts, so that fewer bits cross them.

#include "Optimizer/Continuations/Frame/RematPlan.h"

#include "Optimizer/Continuations/Analysis/Fields.h"
#include "Optimizer/Continuations/SplitAsyncUtils.h"
#include "common/IR/Editing.h"
#include "common/LLVMCompat/IR.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace IGC::continuations {

/// Whether \p User needs nothing but \p Def, and can run as soon as that has.
static bool canFollow(const Instruction &User, const Value *Def) {
  return isa<CastInst, CmpInst, BinaryOperator, ExtractElementInst,
             ExtractValueInst>(User) &&
         isSafeToSpeculativelyExecute(&User) && isStorable(User.getType()) &&
         none_of(User.users(), isMergingPhi) &&
         all_of(User.operands(),
                [&](const Value *V) { return V == Def || isa<Constant>(V); });
}

static bool areUsersSmaller(const CrossingValue &V, const DataLayout &DL) {
  uint64_t Bits = 0;
  for (Instruction *User : V.Users) {
    if (!canFollow(*User, V.Def))
      return false;
    Bits += getStoredBits(*User, DL);
  }
  return Bits < getStoredBits(*V.Def, DL);
}

static bool hoistNarrowingUsers(const Crossing &Live, const DataLayout &DL) {
  bool Changed = false;
  // A moved value crosses more than Live says, so its own users stay.
  SmallPtrSet<Value *, 8> Moved;
  for (const CrossingValue &V : Live.Values) {
    if (Moved.count(V.Def) || !areUsersSmaller(V, DL))
      continue;
    for (Instruction *User : V.Users) {
      Instruction &Point = getPointAfter(*V.Def, *User->getFunction());
      User->moveBefore(compat::before(&Point));
      Moved.insert(User);
    }
    Changed = true;
  }
  return Changed;
}

/// For each value that one block computes again, its users there.
using BlockUsers = SmallMapVector<Value *, SmallVector<Instruction *, 2>, 4>;

/// Returns all that the values of \p Users take to compute, users first.
static SmallVector<Instruction *> collectSteps(const BlockUsers &Users,
                                               const Recipes &Plan,
                                               const InstructionOrder &Order) {
  SmallSetVector<Instruction *, 8> Steps;
  SmallSetVector<Value *, 8> Wanted;
  for (const auto &Entry : Users)
    Wanted.insert(Entry.first);
  for (size_t I = 0; I != Wanted.size(); ++I) {
    for (Instruction *Step : Plan.find(Wanted[I])->second) {
      Steps.insert(Step);
      for (Value *Operand : Step->operands())
        if (Plan.count(Operand))
          Wanted.insert(Operand);
    }
  }
  SmallVector<Instruction *> Sorted(Steps.begin(), Steps.end());
  llvm::sort(Sorted, [&](Instruction *A, Instruction *B) {
    return Order.lookup(A) > Order.lookup(B);
  });
  return Sorted;
}

static void repeatInBlock(BasicBlock &BB, BlockUsers &Users,
                          ArrayRef<Instruction *> Steps,
                          SmallPtrSetImpl<const Instruction *> &Clones) {
  for (Instruction *Step : Steps) {
    SmallVector<Spill, 8> Uses;
    for (Instruction *User : Users[Step])
      Uses.emplace_back(Step, User);
    // Each clone lands at the top, so above the clones that use it.
    rewriteMaterializableInstructions(Uses);
    Instruction *Clone = &getFirstPoint(BB);
    Clones.insert(Clone);
    for (Value *Operand : Clone->operands())
      Users[Operand].push_back(Clone);
  }
}

static bool rematerialize(const Partition &Parts, const Crossing &Live,
                          const RematRules &Rules, const DataLayout &DL,
                          SmallPtrSetImpl<const Instruction *> &Clones) {
  InstructionOrder Order;
  for (BasicBlock *BB : Parts.order().blocks())
    for (Instruction &I : *BB)
      Order.try_emplace(&I, Order.size() + 1);
  Recipes Plan = planRemat(Live, Rules, Order, DL);

  MapVector<BasicBlock *, BlockUsers> Blocks;
  SmallVector<WeakTrackingVH> Originals;
  for (const CrossingValue &V : Live.Values) {
    if (!Plan.count(V.Def))
      continue;
    Originals.push_back(V.Def);
    for (Instruction *User : V.Users)
      Blocks[User->getParent()][V.Def].push_back(User);
  }
  // From the last block: a step is cloned while it has its original operands.
  auto Work = Blocks.takeVector();
  llvm::sort(Work, [&](const auto &A, const auto &B) {
    return Parts.order().numberOf(A.first) > Parts.order().numberOf(B.first);
  });
  for (auto &[BB, Users] : Work)
    repeatInBlock(*BB, Users, collectSteps(Users, Plan, Order), Clones);
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Originals);
  return !Plan.empty();
}

SmallPtrSet<const Instruction *, 16> shrinkCrossing(const Partition &Parts,
                                                    Crossing &Live,
                                                    const RematRules &Rules) {
  const DataLayout &DL = Parts.pieces()[0].Entry->getModule()->getDataLayout();
  SmallPtrSet<const Instruction *, 16> Clones;
  if (rematerialize(Parts, Live, Rules, DL, Clones))
    Live = findCrossing(Parts);
  // Second, since a value that others are computed from is worth its size.
  if (hoistNarrowingUsers(Live, DL))
    Live = findCrossing(Parts);
  return Clones;
}

} // namespace IGC::continuations
