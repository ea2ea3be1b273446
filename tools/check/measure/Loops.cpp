// Loops.cpp - Runs a pass, and measures loops by exact liveness.

#include "tools/check/measure/Loops.h"

#include "Compiler/CodeGenContextWrapper.hpp"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/LegacyPassManager.h"

#include <ctime>

using namespace llvm;
using namespace IGC;
using namespace IGC::check;

using ValueSet = DenseSet<const Value *>;
using BlockSets = DenseMap<const BasicBlock *, ValueSet>;

/// Marks \p V as live on every path from its definition to a use.
static void markLiveOut(const Value &V, BlockSets &LiveOut) {
  const auto *Definition = dyn_cast<Instruction>(&V);
  const BasicBlock *Home = Definition ? Definition->getParent() : nullptr;
  SmallVector<const BasicBlock *> Worklist;
  for (const Use &U : V.uses()) {
    const auto *User = cast<Instruction>(U.getUser());
    if (const auto *Phi = dyn_cast<PHINode>(User))
      Worklist.push_back(Phi->getIncomingBlock(U));
    else if (User->getParent() != Home)
      append_range(Worklist, predecessors(User->getParent()));
  }
  while (!Worklist.empty()) {
    const BasicBlock *Block = Worklist.pop_back_val();
    if (LiveOut[Block].insert(&V).second && Block != Home)
      append_range(Worklist, predecessors(Block));
  }
}

static unsigned getPeak(const BasicBlock &Block, ValueSet Live) {
  auto DwordsOf = [&](const Value *V) -> unsigned {
    const DataLayout &DL = Block.getModule()->getDataLayout();
    return V->getType()->isSized()
               ? divideCeil(DL.getTypeSizeInBits(V->getType()), 32)
               : 0;
  };
  unsigned Dwords = 0;
  for (const Value *V : Live)
    Dwords += DwordsOf(V);
  unsigned Peak = Dwords;
  for (const Instruction &I : reverse(Block)) {
    if (isa<PHINode>(I))
      break;
    if (Live.erase(&I))
      Dwords -= DwordsOf(&I);
    for (const Value *Operand : I.operands())
      if (isa<Instruction, Argument>(Operand) && Live.insert(Operand).second)
        Dwords += DwordsOf(Operand);
    Peak = std::max(Peak, Dwords);
  }
  return Peak;
}

static bool isWork(const Instruction &I) {
  const auto *Branch = dyn_cast<BranchInst>(&I);
  return Branch ? Branch->isConditional() : !isa<PHINode, DbgInfoIntrinsic>(I);
}

static void measureLoops(Function &F, LoopFigures &Figures) {
  DominatorTree DT(F);
  LoopInfo LI(DT);
  BlockSets LiveOut;
  for (Argument &A : F.args())
    markLiveOut(A, LiveOut);
  for (BasicBlock &Block : F)
    for (Instruction &I : Block)
      markLiveOut(I, LiveOut);
  for (BasicBlock &Block : F) {
    if (!LI.getLoopFor(&Block))
      continue;
    Figures.Instructions += count_if(Block, isWork);
    unsigned Peak = getPeak(Block, LiveOut.lookup(&Block));
    for (Loop *L = LI.getLoopFor(&Block); L; L = L->getParentLoop()) {
      unsigned &Known = Figures.Peaks[L->getHeader()];
      Known = std::max(Known, Peak);
    }
  }
}

LoopFigures check::measureLoops(Module &M) {
  LoopFigures Figures;
  for (Function &F : M)
    if (!F.isDeclaration())
      ::measureLoops(F, Figures);
  return Figures;
}

unsigned LoopFigures::getHighestPeak() const {
  unsigned Highest = 0;
  for (auto [Header, Peak] : Peaks)
    Highest = std::max(Highest, Peak);
  return Highest;
}

unsigned LoopFigures::countPushedOver(const LoopFigures &Before,
                                      unsigned Budget) const {
  return count_if(Before.Peaks, [&](const auto &Entry) {
    return Entry.second <= Budget && Peaks.lookup(Entry.first) > Budget;
  });
}

static double getThreadSeconds() {
  timespec Time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Time);
  return Time.tv_sec + Time.tv_nsec * 1e-9;
}

double check::runPass(Pass *P, Module &M, unsigned Budget) {
  ContextSettings Settings;
  Settings.RegisterBudget = Budget;
  legacy::PassManager Passes;
  Passes.add(new CodeGenContextWrapper(ContextProvider(Settings)));
  Passes.add(P);
  double Start = getThreadSeconds();
  Passes.run(M);
  return getThreadSeconds() - Start;
}
