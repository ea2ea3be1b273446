// Promotion.cpp - Keeps a location in a register while a loop runs.

#include "Optimizer/Loops/Invariants/Promotion.h"

#include "common/IR/Editing.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::licm;

namespace {

class Promoter : public LoadAndStorePromoter {
public:
  Promoter(const Promotion &P, SSAUpdater &Updater, StringRef Name,
           ArrayRef<BasicBlock *> Exits)
      : LoadAndStorePromoter(
            ArrayRef<const Instruction *>(P.Accesses.data(), P.Accesses.size()),
            Updater, Name),
        P(P), Exits(Exits) {}

  void doExtraRewritesBeforeFinalDeletion() override {
    if (!P.SinksStores)
      return;
    for (BasicBlock *Exit : Exits) {
      Value *Last = SSA.GetValueInMiddleOfBlock(Exit);
      IRBuilder<> B(&getFirstPoint(*Exit));
      B.SetCurrentDebugLocation(P.Store->getDebugLoc());
      B.CreateAlignedStore(Last, P.Pointer, P.Alignment)->setAAMetadata(P.Tags);
    }
  }

  bool shouldDelete(Instruction *I) const override {
    return P.SinksStores || isa<LoadInst>(I);
  }

private:
  const Promotion &P;
  ArrayRef<BasicBlock *> Exits;
};

} // namespace

void IGC::licm::promote(const Promotion &P, Loop &L,
                        ArrayRef<BasicBlock *> Exits) {
  std::string Name = (P.Pointer->getName() + ".promoted").str();
  DebugLoc Location = P.Store->getDebugLoc();
  IRBuilder<> B(L.getLoopPreheader()->getTerminator());
  B.SetCurrentDebugLocation(Location);
  LoadInst *Initial = B.CreateAlignedLoad(getLoadStoreType(P.Store), P.Pointer,
                                          P.Alignment, Name);
  Initial->setAAMetadata(P.Tags);

  SmallVector<PHINode *> Phis;
  SSAUpdater Updater(&Phis);
  Promoter Rewriter(P, Updater, Name, Exits);
  Updater.AddAvailableValue(Initial->getParent(), Initial);
  Rewriter.run(P.Accesses);
  for (PHINode *Phi : Phis)
    Phi->setDebugLoc(Location);
  if (Initial->use_empty())
    Initial->eraseFromParent();
}
