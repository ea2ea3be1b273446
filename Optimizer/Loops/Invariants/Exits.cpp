// Exits.cpp - Gives many loops exits of their own at once.
//
// LLVM's formDedicatedExitBlocks searches an exit's phis once for each loop,
// which is quadratic where many loops share it. This rewrites each phi once.

#include "Optimizer/Loops/Invariants/Exits.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

/// For each block that branches to one exit, the innermost loop that it leaves.
using Leavers = SmallDenseMap<BasicBlock *, const Loop *, 2>;
/// For each block that branched to one exit, where it goes instead.
using Detours = SmallDenseMap<BasicBlock *, BasicBlock *, 2>;

static Detours redirectEdges(BasicBlock &Exit, const Leavers &From) {
  Detours Result;
  SmallDenseMap<const Loop *, BasicBlock *, 2> OwnExits;
  for (Use *Edge : SmallVector<Use *>(make_pointer_range(Exit.uses()))) {
    auto *Branch = dyn_cast<Instruction>(Edge->getUser());
    const Loop *L = Branch ? From.lookup(Branch->getParent()) : nullptr;
    if (!L)
      continue;
    BasicBlock *&Own = OwnExits[L];
    if (!Own) {
      Own = BasicBlock::Create(Exit.getContext(), Exit.getName() + ".loopexit",
                               Exit.getParent(), &Exit);
      IRBuilder<>(Own).CreateBr(&Exit)->setDebugLoc(Branch->getDebugLoc());
    }
    Edge->set(Own);
    Result[Branch->getParent()] = Own;
  }
  return Result;
}

static void splitPhi(PHINode &Phi, const Detours &Through) {
  SmallVector<std::pair<Value *, BasicBlock *>> Inputs;
  MapVector<BasicBlock *, PHINode *> Parts;
  for (Use &Input : Phi.incoming_values()) {
    BasicBlock *From = Phi.getIncomingBlock(Input);
    BasicBlock *Own = Through.lookup(From);
    if (!Own) {
      Inputs.push_back({Input, From});
      continue;
    }
    PHINode *&Part = Parts[Own];
    if (!Part)
      Part = IRBuilder<>(Own->getTerminator())
                 .CreatePHI(Phi.getType(), 1, Phi.getName() + ".ph");
    Part->addIncoming(Input, From);
  }
  for (auto [Own, Part] : Parts) {
    Value *Only = Part->hasConstantValue();
    Inputs.push_back({Only ? Only : Part, Own});
    if (Only)
      Part->eraseFromParent();
  }
  // From the end, so that no input has to move up.
  for (unsigned Count = Phi.getNumIncomingValues(); Count; --Count)
    Phi.removeIncomingValue(Count - 1, /*DeletePHIIfEmpty=*/false);
  for (auto [Input, From] : Inputs)
    Phi.addIncoming(Input, From);
}

static bool isShared(BasicBlock *Exit, const Leavers &From) {
  const Loop *Any = From.lookup(*pred_begin(Exit));
  return !Any || any_of(predecessors(Exit), [&](BasicBlock *Block) {
    return From.lookup(Block) != Any;
  });
}

/// Whether a block can be put on each edge to \p Exit.
static bool canSplit(BasicBlock *Exit, const Leavers &From) {
  return !Exit->isEHPad() && none_of(From, [](const auto &Entry) {
    return isa<IndirectBrInst, CallBrInst>(Entry.first->getTerminator());
  });
}

bool IGC::licm::separateExits(ArrayRef<Loop *> Loops) {
  MapVector<BasicBlock *, Leavers> Exits;
  for (const Loop *L : Loops)
    for (BasicBlock *Block : L->blocks())
      for (BasicBlock *Next : successors(Block))
        if (!L->contains(Next))
          Exits[Next].try_emplace(Block, L);

  bool Changed = false;
  for (auto &[Exit, From] : Exits) {
    if (!isShared(Exit, From) || !canSplit(Exit, From))
      continue;
    Detours Through = redirectEdges(*Exit, From);
    for (PHINode &Phi : Exit->phis())
      splitPhi(Phi, Through);
    Changed = true;
  }
  return Changed;
}
