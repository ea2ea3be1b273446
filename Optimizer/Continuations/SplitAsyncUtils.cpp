// SplitAsyncUtils.cpp - Rewrites the uses that lie across a suspend point.

#include "Optimizer/Continuations/SplitAsyncUtils.h"

#include "Compiler/Target/GenISA.h"
#include "common/IR/Editing.h"
#include "common/IR/Values.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace IGC;

static bool canSplitEdgesInto(BasicBlock &BB) {
  return !BB.isEHPad() && none_of(predecessors(&BB), [](BasicBlock *Pred) {
    return isa<IndirectBrInst, CallBrInst>(Pred->getTerminator());
  });
}

/// The new blocks in front of one block, by predecessor. A switch may have
/// several.
using EdgeBlocks = DenseMap<BasicBlock *, SmallVector<BasicBlock *, 1>>;

static void routeThroughEdges(PHINode &Phi, const EdgeBlocks &Edges) {
  SmallDenseMap<BasicBlock *, unsigned> Taken;
  for (unsigned I = 0; I != Phi.getNumIncomingValues(); ++I) {
    BasicBlock *Pred = Phi.getIncomingBlock(I);
    BasicBlock *Edge = Edges.find(Pred)->second[Taken[Pred]++];
    Value *Input = Phi.getIncomingValue(I);
    IRBuilder<> B(Edge->getTerminator());
    PHINode *Copy = B.CreatePHI(
        Phi.getType(), 1, Input->getName() + "." + Phi.getParent()->getName());
    Copy->addIncoming(Input, Pred);
    Phi.setIncomingValue(I, Copy);
    Phi.setIncomingBlock(I, Edge);
  }
}

// SplitEdge would search the phis and the terminator again for every edge.
void IGC::rewritePHIs(Function &F) {
  MapVector<BasicBlock *, EdgeBlocks> Merges;
  SmallVector<Instruction *> Terminators;
  for (BasicBlock &BB : F) {
    Terminators.push_back(BB.getTerminator());
    if (isMergingPhi(&BB.front()) && canSplitEdgesInto(BB))
      Merges[&BB];
  }

  for (Instruction *Terminator : Terminators) {
    BasicBlock *Pred = Terminator->getParent();
    for (unsigned I = 0; I != Terminator->getNumSuccessors(); ++I) {
      BasicBlock *Succ = Terminator->getSuccessor(I);
      auto Merge = Merges.find(Succ);
      if (Merge == Merges.end())
        continue;
      BasicBlock *Edge = BasicBlock::Create(
          F.getContext(), Succ->getName() + ".from." + Pred->getName(), &F,
          Succ);
      IRBuilder<>(Edge).CreateBr(Succ)->setDebugLoc(Terminator->getDebugLoc());
      Terminator->setSuccessor(I, Edge);
      Merge->second[Pred].push_back(Edge);
    }
  }

  for (auto &[BB, Edges] : Merges)
    for (PHINode &Phi : BB->phis())
      routeThroughEdges(Phi, Edges);
}

/// Has each user take what \p Provide builds at the top of its block.
static void
replaceCrossingUses(ArrayRef<Spill> Spills,
                    function_ref<Value *(Value *Def, IRBuilder<> &)> Provide) {
  // Erased last, since a later entry may name one again.
  SmallSetVector<Instruction *, 8> ReplacedPhis;
  std::pair<Value *, BasicBlock *> Run;
  Value *Replacement = nullptr;
  for (const Spill &S : Spills) {
    Instruction *User = S.user();
    assert(S.def() && "the definition was erased");
    if (isMergingPhi(User) || ReplacedPhis.count(User))
      continue;
    if (Run != std::pair(S.def(), S.userBlock())) {
      Run = {S.def(), S.userBlock()};
      IRBuilder<> B(&getFirstPoint(*S.userBlock()));
      B.SetCurrentDebugLocation(User->getDebugLoc());
      Replacement = Provide(S.def(), B);
    }
    if (isa<PHINode>(User)) {
      User->replaceAllUsesWith(Replacement);
      ReplacedPhis.insert(User);
    } else {
      User->replaceUsesOfWith(S.def(), Replacement);
    }
  }
  for (Instruction *Phi : ReplacedPhis)
    Phi->eraseFromParent();
}

namespace {

class SpillWriter {
public:
  explicit SpillWriter(Function &F) : F(F) {}

  Value *createFill(Value *Def, IRBuilder<> &B) {
    auto [Entry, IsNew] = Slots.try_emplace(Def, NextSlot);
    uint64_t Slot = Entry->second;
    Type *T = Def->getType();
    Value *Fill = B.CreateCall(declare(GenISA::FillValue, T), B.getInt64(Slot),
                               Def->getName() + ".fill");
    // A fill that replaces a phi becomes the definition of the phi's entries.
    Slots[Fill] = Slot;
    // After the fill, so that it comes first if they compete for one place.
    if (IsNew)
      createSpill(Def, NextSlot++);
    return Fill;
  }

private:
  void createSpill(Value *Def, uint64_t Slot) {
    IRBuilder<> B(&getPointAfter(*Def, F));
    if (auto *I = dyn_cast<Instruction>(Def))
      B.SetCurrentDebugLocation(I->getDebugLoc());
    B.CreateCall(declare(GenISA::SpillValue, Def->getType()),
                 {Def, B.getInt64(Slot)});
  }

  Function *declare(GenISA Kind, Type *T) {
    Type *Slot = Type::getInt64Ty(F.getContext());
    Type *Void = Type::getVoidTy(F.getContext());
    FunctionType *Signature = Kind == GenISA::FillValue
                                  ? FunctionType::get(T, {Slot}, false)
                                  : FunctionType::get(Void, {T, Slot}, false);
    Function *&Known = Declarations[Signature];
    if (!Known)
      Known = declareGenISA(*F.getParent(), Kind, Signature, T);
    return Known;
  }

  Function &F;
  DenseMap<Value *, uint64_t> Slots;
  uint64_t NextSlot = 0;
  DenseMap<FunctionType *, Function *> Declarations;
};

} // namespace

void IGC::insertSpills(CodeGenContext *, Function &F,
                       const SmallVector<Spill, 8> &Spills) {
  SpillWriter Writer(F);
  replaceCrossingUses(Spills, [&](Value *Def, IRBuilder<> &B) {
    return Writer.createFill(Def, B);
  });
}

void IGC::rewriteMaterializableInstructions(
    const SmallVector<Spill, 8> &Spills) {
  replaceCrossingUses(Spills, [](Value *Def, IRBuilder<> &B) -> Value * {
    auto *I = dyn_cast<Instruction>(Def);
    if (!I || isMergingPhi(I))
      return Def;
    if (isa<PHINode>(I))
      return I->getOperand(0);
    B.SetCurrentDebugLocation(I->getDebugLoc());
    return B.Insert(I->clone(), I->getName());
  });
}
