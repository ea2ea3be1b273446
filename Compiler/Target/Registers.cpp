// Registers.cpp - How much of a hardware thread's registers a value takes.

#include "Compiler/Target/Registers.h"

#include "Compiler/Target/Cost.h"
#include "Compiler/Target/Operations.h"
#include "common/IR/Values.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::target;

static bool isSharedArgument(const Argument &A) {
  const Function &F = *A.getParent();
  // IGC adds the local ids, which are its only 16-bit arguments.
  return F.getCallingConv() == CallingConv::SPIR_KERNEL &&
         !(A.getType()->isIntegerTy(16) &&
           F.getParent()->getNamedMetadata("igc.functions"));
}

/// Whether equal operands give all the lanes that run \p I one result.
static bool keepsLanesEqual(const Instruction &I) {
  if (isa<PHINode, BranchInst, SwitchInst>(I))
    return true;
  if (const auto *Call = dyn_cast<CallInst>(&I);
      Call && isOneOf(getBuiltinName(*Call),
                      "get_group_id get_local_size get_global_size "
                      "get_num_groups get_global_offset get_work_dim"))
    return true;
  // Each lane has private memory of its own, which starts at an alloca.
  return mayHoist(I) && !hasTrait(I, PerLane) && getUnit(I) != Unit::Sampler;
}

DenseSet<const Value *> target::findSharedValues(ArrayRef<BasicBlock *> Blocks,
                                                 const DominatorTree &DT,
                                                 const LoopInfo &LI) {
  DenseSet<const Value *> Shared;
  SmallVector<const Value *> Pending;
  auto Seed = [&](const Value &V, bool IsShared) {
    if (IsShared)
      Shared.insert(&V);
    else
      Pending.push_back(&V);
  };
  DenseMap<const BasicBlock *, unsigned> Places;
  for (const Argument &A : Blocks.front()->getParent()->args())
    Seed(A, isSharedArgument(A));
  for (const BasicBlock *Block : Blocks) {
    Places.try_emplace(Block, Places.size());
    for (const Instruction &I : *Block) {
      // A shader resumes beside other lanes, with values from its own frame.
      if (isSuspendCall(I))
        return {};
      Seed(I, keepsLanesEqual(I));
    }
  }

  auto Spread = [&] {
    while (!Pending.empty())
      for (const User *U : Pending.pop_back_val()->users())
        if (Shared.erase(U))
          Pending.push_back(U);
  };
  DenseSet<const BasicBlock *> Parted;
  auto PartLanes = [&](const BasicBlock &Join) {
    if (!Parted.insert(&Join).second)
      return false;
    bool Changed = false;
    for (const PHINode &Phi : Join.phis())
      if (Shared.erase(&Phi)) {
        Pending.push_back(&Phi);
        Changed = true;
      }
    Spread();
    return Changed;
  };
  Spread();
  // Lanes may come back to a header by different latches.
  for (const BasicBlock *Block : Blocks)
    if (LI.isLoopHeader(Block) && Block->hasNPredecessorsOrMore(3))
      PartLanes(*Block);

  // Lanes may reach a block by different edges if they can part after its
  // dominator, and a loop's header in different iterations if they can part at
  // an exit. That may make an earlier branch part them in turn.
  constexpr unsigned MaxSweeps = 8;
  for (unsigned Sweep = 0; Sweep != MaxSweeps; ++Sweep) {
    bool Changed = false;
    std::optional<unsigned> LastFork;
    for (const BasicBlock *Block : Blocks) {
      if (LastFork && !LI.isLoopHeader(Block) &&
          *LastFork >= Places.lookup(DT[Block]->getIDom()->getBlock()))
        Changed |= PartLanes(*Block);
      if (succ_size(Block) < 2 || Shared.contains(Block->getTerminator()))
        continue;
      LastFork = Places.lookup(Block);
      for (const BasicBlock *Next : successors(Block))
        for (const Loop *L = LI.getLoopFor(Block); L && !L->contains(Next);
             L = L->getParentLoop())
          Changed |= PartLanes(*L->getHeader());
    }
    if (!Changed)
      return Shared;
  }
  return {};
}

/// Returns 0 if the back end is free to choose.
static uint64_t getRequiredLanes(const Function &F) {
  const MDNode *Node = F.getMetadata("intel_reqd_sub_group_size");
  const auto *Lanes =
      Node && Node->getNumOperands() == 1
          ? mdconst::dyn_extract_or_null<ConstantInt>(Node->getOperand(0))
          : nullptr;
  return Lanes ? Lanes->getLimitedValue() : 0;
}

Room target::getRoom(const Function &F, int64_t Peak,
                     const PlatformCapabilities &GPU) {
  Room Usual = Room::exactly(GPU.RegisterBudget);
  assert(GPU.MinLanes < GPU.MaxLanes && "the back end has no choice of width");

  // The IR shows neither the back end's temporaries nor what its scheduler
  // saves. So a function may still get a width when it seems to overflow the
  // registers, and may lose it before it seems to fill them. These margins are
  // from `compare.py widths`.
  constexpr struct {
    unsigned Lanes;
    double MayFit, IsSafe;
  } Steps[] = {{32, 1.25, 0.875}, {16, 1.125, 0.75}, {8, 1.125, 0.75}};

  uint64_t Required = getRequiredLanes(F);
  for (auto [Lanes, MayFit, IsSafe] : Steps) {
    int64_t Size = Usual.AtSameWidth * LanesPerThread / Lanes;
    int64_t Safe = IsSafe * Size;
    if (Lanes == Required)
      return {Safe, Safe};
    if (!Required && Lanes <= GPU.MaxLanes &&
        (Peak <= MayFit * Size || Lanes <= GPU.MinLanes))
      return {Safe, Lanes > LanesPerThread ? Usual.AtUsualWidth : Safe};
  }
  return Usual;
}
