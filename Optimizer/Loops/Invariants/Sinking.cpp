// Sinking.cpp - Moves to a loop's exits what only the code after it uses.

#include "Optimizer/Loops/Invariants/LoopMemory.h"
#include "Optimizer/Loops/Invariants/LoopSite.h"
#include "common/IR/Editing.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::licm;

/// Each exit may get a copy.
constexpr unsigned MaxExits = 32;

namespace {

class Sinker {
public:
  explicit Sinker(const LoopSite &Site);
  bool run();

private:
  BasicBlock *findExitFor(const Use &U) const;
  bool isPossible(Instruction &I);
  bool isAffordable(Instruction &I);
  void sink(Instruction &I);
  void erase(Instruction &I);
  bool eraseDeadCode();

  const LoopSite &Site;
  /// Those that only the loop leads to.
  SmallVector<BasicBlock *> Exits;
  std::optional<LoopMemory> Memory;
  std::optional<LoopPressure> Pressure;
};

} // namespace

Sinker::Sinker(const LoopSite &Site) : Site(Site) {
  Site.L.getUniqueExitBlocks(Exits);
  if (Exits.size() > MaxExits)
    Exits.clear();
  erase_if(Exits, [&](BasicBlock *Exit) {
    return Exit->isEHPad() || !all_of(predecessors(Exit), [&](BasicBlock *B) {
             return Site.L.contains(B);
           });
  });
}

/// Returns the exit on every path from the definition to \p U. The operands
/// have the same values there as when the definition last ran.
BasicBlock *Sinker::findExitFor(const Use &U) const {
  auto *User = cast<Instruction>(U.getUser());
  BasicBlock *Block = User->getParent();
  if (Site.L.contains(Block))
    return nullptr;
  if (auto *Phi = dyn_cast<PHINode>(User)) {
    if (is_contained(Exits, Block))
      return Phi->hasConstantValue() ? Block : nullptr;
    Block = Phi->getIncomingBlock(U);
  }
  if (Site.DT.isReachableFromEntry(Block))
    for (BasicBlock *Exit : Exits)
      if (Site.DT.dominates(Exit, Block))
        return Exit;
  return nullptr;
}

bool Sinker::isPossible(Instruction &I) {
  if (I.use_empty() ||
      !all_of(I.uses(), [&](Use &U) { return findExitFor(U); }) ||
      !target::maySink(I) || Site.isBoundToThread(I))
    return false;
  if (!I.mayReadFromMemory())
    return true;
  if (!Memory)
    Memory.emplace(Site.Blocks, Site.AA, Site.Spaces);
  return Memory->isUnchanged(I);
}

bool Sinker::isAffordable(Instruction &I) {
  if (!Pressure)
    Pressure.emplace(Site.L, Site.Blocks, Site.LI, Site.Around);
  // Its operands take its place from where it stands to the exits.
  SmallPtrSet<Value *, 4> Seen;
  int64_t Growth = -Site.Around.getDwords(I);
  for (Value *Operand : I.operands())
    if (!Site.L.isLoopInvariant(Operand) && Seen.insert(Operand).second)
      Growth += Site.Around.getDwords(*Operand);
  if (Growth > 0 && Site.Suspends &&
      target::getCost(I, Site.GPU) <=
          uint64_t(Site.GPU.Costs.Memory * Growth / target::LanesPerThread)) {
    Site.Log.heldBack(I, Motion::Sink, Obstacle::Suspend);
    return false;
  }
  if (Pressure->trySink(I, Growth > 0 ? Site.Budget.AtSameWidth : INT64_MAX))
    return true;
  Site.Log.heldBack(I, Motion::Sink, Obstacle::Budget);
  return false;
}

void Sinker::erase(Instruction &I) {
  salvageDebugInfo(I);
  Site.Around.forget(&I);
  I.eraseFromParent();
}

void Sinker::sink(Instruction &I) {
  Site.Log.moved(I, Motion::Sink);
  keepOnly(I, getLastingPromises(Memory && Memory->declaresScopes()));
  for (Value *Operand : I.operands())
    Site.Around.noteSunkUse(*Operand, Site.L);
  std::string Name = I.getName().str();
  I.setName("");
  SmallDenseMap<BasicBlock *, Instruction *> Copies;
  while (!I.use_empty()) {
    Use &U = *I.use_begin();
    BasicBlock *Exit = findExitFor(U);
    Instruction *&Copy = Copies[Exit];
    if (!Copy) {
      Copy = IRBuilder<>(&getFirstPoint(*Exit)).Insert(I.clone(), Name);
      Copy->setDebugLoc(I.getDebugLoc());
    }
    auto *Phi = dyn_cast<PHINode>(U.getUser());
    if (Phi && Phi->getParent() == Exit) {
      Phi->replaceAllUsesWith(Copy);
      erase(*Phi);
    } else {
      U.set(Copy);
    }
  }
  erase(I);
}

bool Sinker::eraseDeadCode() {
  bool Changed = false;
  for (BasicBlock *Block : reverse(Site.Blocks))
    if (!Site.Frozen.contains(Block))
      for (Instruction &I : make_early_inc_range(reverse(*Block)))
        if (I.use_empty() && target::mayHoist(I) &&
            isInstructionTriviallyDead(&I)) {
          erase(I);
          Changed = true;
        }
  return Changed;
}

bool Sinker::run() {
  bool Changed = eraseDeadCode();
  // Users go first, so that their operands can follow.
  for (BasicBlock *Block : reverse(Site.Blocks))
    if (!Site.Frozen.contains(Block))
      for (Instruction &I : make_early_inc_range(reverse(*Block)))
        if (isPossible(I) && isAffordable(I)) {
          sink(I);
          Changed = true;
        }
  return Changed;
}

bool IGC::licm::sinkToExits(const LoopSite &Site) { return Sinker(Site).run(); }
