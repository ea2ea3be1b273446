// LoopForm.cpp - Gives a loop its canonical form, walks it, or deletes it.

#include "Optimizer/Loops/LoopForm.h"

#include "common/LLVMCompat/LoopUtils.h"

#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/InitializePasses.h"
#include "llvm/PassRegistry.h"

using namespace llvm;

bool IGC::formLCSSAForInstructions(SmallVectorImpl<Instruction *> &Worklist,
                                   DominatorTree &DT, LoopInfo &LI) {
  return compat::formLCSSAForInstructions(Worklist, DT, LI);
}

bool IGC::formLCSSA(Loop &L, DominatorTree &DT, LoopInfo *LI,
                    ScalarEvolution *SE) {
  return llvm::formLCSSA(L, DT, LI, SE);
}

bool IGC::formLCSSARecursively(Loop &L, DominatorTree &DT, LoopInfo *LI,
                               ScalarEvolution *SE) {
  return llvm::formLCSSARecursively(L, DT, LI, SE);
}

void IGC::deleteDeadLoop(Loop *L, DominatorTree *DT, ScalarEvolution *SE,
                         LoopInfo *LI) {
  llvm::deleteDeadLoop(L, DT, SE, LI);
}

// LLVM 22's own needs the tree, which a node does not lead to.
SmallVector<DomTreeNode *, 16> IGC::collectChildrenInLoop(DomTreeNode *N,
                                                          const Loop *CurLoop) {
  SmallVector<DomTreeNode *, 16> Nodes;
  if (CurLoop->contains(N->getBlock()))
    Nodes.push_back(N);
  for (size_t Next = 0; Next != Nodes.size(); ++Next)
    for (DomTreeNode *Child : Nodes[Next]->children())
      if (CurLoop->contains(Child->getBlock()))
        Nodes.push_back(Child);
  return Nodes;
}

void IGC::getLoopAnalysisUsage(AnalysisUsage &AU) {
  initializeLoopPassPass(*PassRegistry::getPassRegistry());
  llvm::getLoopAnalysisUsage(AU);
}
