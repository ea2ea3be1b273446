// UnreachableBlocks.cpp - Deletes the blocks that no path from the entry
// reaches.

#include "Compiler/Legalize/Driver/UnreachableBlocks.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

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
