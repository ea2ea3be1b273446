// MoveInvariants.cpp - Runs code motion over all the loops of a function.
//
// A round visits each loop, innermost first. One move can enable another that
// the round has passed, so rounds repeat until one changes nothing.

#include "Optimizer/Loops/Invariants/MoveInvariants.h"

#include "Optimizer/Loops/Invariants/Exits.h"
#include "Optimizer/Loops/Invariants/LoopSite.h"
#include "Optimizer/Loops/LoopForm.h"
#include "Optimizer/Loops/LoopMetadata.h"

#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::licm;

// A block is visited once for each loop around it in each round, so these two
// keep the time linear. The outermost loop of a higher nest is still visited.
constexpr unsigned MaxRounds = 16;
constexpr unsigned MaxLoopHeight = 16;

namespace {

class FunctionMover {
public:
  FunctionMover(Function &F, DominatorTree &DT, AAResults &AA,
                const Options &Opts)
      : F(F), DT(DT), AA(AA), Opts(Opts), LI(DT) {}

  Change run();

private:
  void selectLoops(Remarks &Log);
  bool giveLoopsForm(function_ref<bool(ArrayRef<Loop *>)> Form, Remarks &Log);
  bool runRound(Remarks &Log);

  Function &F;
  DominatorTree &DT;
  AAResults &AA;
  const Options &Opts;
  /// Not the host's, whose clients would not expect it to be rebuilt.
  LoopInfo LI;
  /// The loops to work on, each before its parent.
  SmallVector<Loop *> Loops;
  /// That of the latest round.
  target::Room Budget = {};
};

} // namespace

/// A quick test, so that a loop with nothing to move keeps its blocks.
static bool mayHaveMoves(const Loop &L, Instruction &I) {
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return Store->isSimple() && L.isLoopInvariant(Store->getPointerOperand());
  auto IsInside = [&](User *U) { return L.contains(cast<Instruction>(U)); };
  return (L.hasLoopInvariantOperands(&I) || none_of(I.users(), IsInside)) &&
         target::mayHoist(I);
}

static bool anyInstruction(const Loop &L,
                           function_ref<bool(Instruction &)> Test) {
  return any_of(L.blocks(),
                [&](BasicBlock *Block) { return any_of(*Block, Test); });
}

static bool mayHaveMoves(const Loop &L) {
  return anyInstruction(L, [&](Instruction &I) { return mayHaveMoves(L, I); });
}

/// LLVM 14 cannot split an edge from a callbr, or into a catchswitch.
static bool hasOrdinaryEdges(BasicBlock *Block) {
  return !isa<CatchSwitchInst>(Block->getTerminator()) &&
         none_of(predecessors(Block), [](BasicBlock *Predecessor) {
           return isa<CallBrInst>(Predecessor->getTerminator());
         });
}

static bool addPreheaders(ArrayRef<Loop *> Loops) {
  bool Changed = false;
  for (Loop *L : Loops)
    Changed |= !L->getLoopPreheader() && !L->getHeader()->isEHPad() &&
               hasOrdinaryEdges(L->getHeader()) && mayHaveMoves(*L) &&
               IGC::InsertPreheaderForLoop(L, nullptr, nullptr, nullptr, false);
  return Changed;
}

static bool addDedicatedExits(ArrayRef<Loop *> Loops) {
  if (all_of(Loops, [](Loop *L) { return L->hasDedicatedExits(); }))
    return false;
  SmallVector<Loop *> Busy;
  copy_if(Loops, std::back_inserter(Busy),
          [](Loop *L) { return mayHaveMoves(*L); });
  return separateExits(Busy);
}

/// Returns the blocks, of \p Blocks, that are in a loop with llvm.licm.disable.
static DenseSet<const BasicBlock *> findFrozen(ArrayRef<BasicBlock *> Blocks,
                                               const LoopInfo &LI) {
  DenseSet<const BasicBlock *> Frozen;
  for (BasicBlock *Block : Blocks) {
    const Loop *L = LI.getLoopFor(Block);
    if (L->getHeader() == Block && !Frozen.contains(Block) &&
        IGC::hasDisableLICMTransformsHint(L))
      Frozen.insert(L->block_begin(), L->block_end());
  }
  return Frozen;
}

void FunctionMover::selectLoops(Remarks &Log) {
  Log.startRound();
  Loops.clear();
  DenseMap<const Loop *, unsigned> Heights;
  auto Preorder = LI.getLoopsInReverseSiblingPreorder();
  for (Loop *L : reverse(Preorder)) {
    unsigned Height = Heights.lookup(L) + 1;
    unsigned &Inside = Heights[L->getParentLoop()];
    Inside = std::max(Inside, Height);
    Instruction &Place = *L->getHeader()->getTerminator();
    if (IGC::hasDisableLICMTransformsHint(L))
      Log.heldBack(Place, Motion::Hoist, Obstacle::Disabled);
    else if (Height > MaxLoopHeight && !L->isOutermost())
      Log.heldBack(Place, Motion::Hoist, Obstacle::TooDeep);
    else
      Loops.push_back(L);
  }
}

/// Updating the dominator tree for each new block would take quadratic time,
/// so \p Form updates nothing, and this rebuilds the analyses once.
bool FunctionMover::giveLoopsForm(function_ref<bool(ArrayRef<Loop *>)> Form,
                                  Remarks &Log) {
  SmallVector<std::pair<BasicBlock *, MDNode *>> LoopIDs;
  for (Loop *L : LI.getLoopsInPreorder())
    if (MDNode *ID = L->getLoopID())
      LoopIDs.push_back({L->getHeader(), ID});
  if (!Form(Loops))
    return false;
  DT.recalculate(F);
  LI.releaseMemory();
  LI.analyze(DT);
  // An inner loop's new exit may be the new latch of an outer one.
  for (auto [Header, ID] : LoopIDs)
    LI.getLoopFor(Header)->setLoopID(ID);
  selectLoops(Log);
  return true;
}

bool FunctionMover::runRound(Remarks &Log) {
  BlockOrder Order(F, LI);
  FunctionPressure Around(
      F, Order, LI,
      Opts.Budget ? DenseSet<const Value *>()
                  : target::findSharedValues(Order.getBlocks(), DT, LI));
  Budget = Opts.Budget ? target::Room::exactly(*Opts.Budget)
                       : target::getRoom(F, Around.getPeak(), Opts.GPU);
  bool Changed = false;
  for (Loop *L : Loops) {
    bool Suspends = anyInstruction(
        *L, [](Instruction &I) { return target::isSuspendCall(I); });
    DenseSet<const BasicBlock *> Frozen = findFrozen(Order.getBlocks(*L), LI);
    LoopSite Site = {
        *L, Order.getBlocks(*L), Frozen, Suspends, Budget, Opts.GPU, LI, DT,
        AA, Opts.Spaces,         Around, Log};
    Changed |= sinkToExits(Site);
    Changed |= hoistAndPromote(Site);
  }
  return Changed;
}

Change FunctionMover::run() {
  if (LI.empty())
    return Change::None;
  Remarks Log(F);
  Change Result = Change::None;
  for (unsigned Round = 0; Round != MaxRounds; ++Round) {
    selectLoops(Log);
    for (auto *Form : {addPreheaders, addDedicatedExits})
      if (giveLoopsForm(Form, Log))
        Result = Change::ControlFlow;
    if (!runRound(Log))
      break;
    Result = std::max(Result, Change::Instructions);
  }
  Log.flush(Budget.AtSameWidth / target::LanesPerThread);
  return Result;
}

Change licm::moveInvariants(Function &F, DominatorTree &DT, AAResults &AA,
                            const Options &Opts) {
  return FunctionMover(F, DT, AA, Opts).run();
}
