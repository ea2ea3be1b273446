// Editing.cpp - Where new code may go, and which old code is dead.

#include "common/IR/Editing.h"

#include "common/IR/Values.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/DepthFirstIterator.h"

using namespace llvm;

bool IGC::isLeadingToken(const Instruction &I) {
  // By name, since LLVM 14 has no ids for them.
  return I.getType()->isTokenTy() && isa<CallInst>(I) &&
         isOneOf(cast<CallInst>(I).getCalledOperand()->getName(),
                 "llvm.experimental.convergence.entry "
                 "llvm.experimental.convergence.loop");
}

Instruction &IGC::getFirstPoint(BasicBlock &Block) {
  assert(Block.getFirstInsertionPt() != Block.end() && "it has no room");
  Instruction &First = *Block.getFirstInsertionPt();
  return isLeadingToken(First) ? *First.getNextNode() : First;
}

Instruction &IGC::getPointAfter(Value &V, Function &F) {
  auto *Definition = dyn_cast<Instruction>(&V);
  if (!Definition)
    return getFirstPoint(F.getEntryBlock());
  if (isa<PHINode>(Definition))
    return getFirstPoint(*Definition->getParent());
  if (!Definition->isTerminator())
    return *Definition->getNextNode();

  BasicBlock *Next = Definition->getSuccessor(0);
  if (Next->getSinglePredecessor() && !isa<PHINode>(Next->front()))
    return getFirstPoint(*Next);
  auto *Edge =
      BasicBlock::Create(F.getContext(), V.getName() + ".return", &F, Next);
  Next->replacePhiUsesWith(Definition->getParent(), Edge);
  Definition->setSuccessor(0, Edge);
  Instruction *Branch = BranchInst::Create(Next, Edge);
  Branch->setDebugLoc(Definition->getDebugLoc());
  return *Branch;
}

SmallVector<Instruction *> IGC::findDeadAmong(ArrayRef<Instruction *> Pure) {
  DenseSet<Value *> Unproven(Pure.begin(), Pure.end());
  SmallVector<User *> Live;
  for (Instruction *I : Pure)
    for (User *U : I->users())
      if (!Unproven.contains(U))
        Live.push_back(U);

  DenseSet<User *> Seen;
  while (!Live.empty())
    if (User *U = Live.pop_back_val(); Seen.insert(U).second)
      for (Value *Operand : U->operands())
        if (Unproven.erase(Operand))
          Live.push_back(cast<User>(Operand));
  return SmallVector<Instruction *>(make_filter_range(
      Pure, [&](Instruction *I) { return Unproven.contains(I); }));
}

static void keepEdgesFrom(const SmallPtrSetImpl<BasicBlock *> &Reachable,
                          PHINode &Phi) {
  unsigned Kept = 0;
  for (Use &Incoming : Phi.incoming_values()) {
    BasicBlock *From = Phi.getIncomingBlock(Incoming);
    if (!Reachable.contains(From))
      continue;
    Phi.setIncomingValue(Kept, Incoming);
    Phi.setIncomingBlock(Kept++, From);
  }
  while (Phi.getNumIncomingValues() != Kept)
    Phi.removeIncomingValue(Phi.getNumIncomingValues() - 1);
}

bool IGC::deleteUnreachableBlocks(Function &F) {
  df_iterator_default_set<BasicBlock *> Reachable;
  for (BasicBlock *Block : depth_first_ext(&F, Reachable))
    (void)Block;
  if (Reachable.size() == F.size())
    return false;

  SmallVector<BasicBlock *> Dead;
  for (BasicBlock &Block : F) {
    if (Reachable.contains(&Block)) {
      for (PHINode &Phi : Block.phis())
        keepEdgesFrom(Reachable, Phi);
      continue;
    }
    Dead.push_back(&Block);
    Block.dropAllReferences();
  }
  for (BasicBlock *Block : Dead)
    Block->eraseFromParent();
  return true;
}

void IGC::setIncoming(PHINode &Phi,
                      ArrayRef<std::pair<Value *, BasicBlock *>> Entries) {
  for (unsigned Count = Phi.getNumIncomingValues(); Count != 0; --Count)
    Phi.removeIncomingValue(Count - 1, /*DeletePHIIfEmpty=*/false);
  for (auto [V, From] : Entries)
    Phi.addIncoming(V, From);
}
