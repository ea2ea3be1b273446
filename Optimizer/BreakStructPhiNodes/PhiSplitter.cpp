// PhiSplitter.cpp - Replaces the phis of structs and arrays by phis of leaves.
//
// The web is the aggregate phis, with the insertvalues and extractvalues that
// are connected to them. Each scalar that is read from the web is traced to its
// source, so a leaf that nothing reads never gets a phi.

#include "Optimizer/BreakStructPhiNodes/PhiSplitter.h"

#include "Compiler/CodeGenContext.h"
#include "Optimizer/BreakStructPhiNodes/LeafFinder.h"
#include "common/IR/Editing.h"
#include "common/IR/Limits.h"
#include "common/LLVMCompat/IR.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Constants.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace IGC;

namespace {

class PhiSplitter {
public:
  PhiSplitter(Function &F, ArrayRef<PHINode *> Phis);

  /// Returns what stops the split, if anything does.
  std::optional<CodeGenContext::LocatedError> findObstacle();
  void split();

private:
  const std::optional<std::string> &getExceededLimit(Type *T);
  bool canJoinWeb(Value *V);
  void collectWeb();
  void cutOffUnreachableCode();
  void forwardScalars();
  void serveWholeUses();
  void passDemandOn(Instruction &I, const BitVector &Leaves);
  void demand(Value *V, unsigned First, const BitVector &Leaves, unsigned Begin,
              unsigned Count);
  Value *reassemble(PHINode &Phi, const BitVector &Leaves);
  void foldTrivialPhis();
  void replacePhis();

  ArrayRef<PHINode *> Phis;
  SmallVector<BasicBlock *> Blocks;
  DenseSet<BasicBlock *> Reachable;
  DenseMap<Type *, std::optional<std::string>> ExceededLimits;
  DenseSet<Value *> Web;
  /// The web's reachable members, with definitions before uses other than phis.
  SmallVector<Instruction *> Ordered;
  /// The leaves that are read from a member by users that take it whole.
  DenseMap<Value *, BitVector> Demanded;
  SmallVector<std::pair<PHINode *, Value *>> Reassembled;
  LeafFinder Finder;
};

} // namespace

/// Erases what only \p Suspects keep alive, cycles included, and those of them
/// that are dead.
static void eraseDead(ArrayRef<Instruction *> Suspects) {
  SetVector<Instruction *> Pure(Suspects.begin(), Suspects.end());
  for (size_t Next = 0; Next != Pure.size(); ++Next)
    for (Value *Operand : Pure[Next]->operands())
      if (auto *I = dyn_cast<Instruction>(Operand))
        if (wouldInstructionBeTriviallyDead(I))
          Pure.insert(I);

  SmallVector<Instruction *> Dead = findDeadAmong(Pure.getArrayRef());
  for (Instruction *I : Dead)
    I->dropAllReferences();
  for (Instruction *I : Dead) {
    // Debug information may still refer to it.
    if (I->isUsedByMetadata())
      I->replaceAllUsesWith(UndefValue::get(I->getType()));
    I->eraseFromParent();
  }
}

PhiSplitter::PhiSplitter(Function &F, ArrayRef<PHINode *> Phis)
    : Phis(Phis), Finder(F, Web) {
  append_range(Blocks, ReversePostOrderTraversal<Function *>(&F));
  Reachable.insert(Blocks.begin(), Blocks.end());
}

const std::optional<std::string> &PhiSplitter::getExceededLimit(Type *T) {
  auto [Entry, IsNew] = ExceededLimits.try_emplace(T);
  if (IsNew)
    Entry->second = findExceededLimit(T);
  return Entry->second;
}

bool PhiSplitter::canJoinWeb(Value *V) {
  if (!isa<InsertValueInst, ExtractValueInst>(V))
    return false;
  auto *I = cast<Instruction>(V);
  return Reachable.contains(I->getParent()) &&
         !getExceededLimit(I->getOperand(0)->getType());
}

void PhiSplitter::collectWeb() {
  SmallVector<Instruction *> Worklist(Phis.begin(), Phis.end());
  Web.insert(Phis.begin(), Phis.end());
  auto Add = [&](Value *V) {
    if (canJoinWeb(V) && Web.insert(V).second)
      Worklist.push_back(cast<Instruction>(V));
  };
  while (!Worklist.empty()) {
    Instruction *I = Worklist.pop_back_val();
    for (Value *Operand : I->operands())
      if (Operand->getType()->isAggregateType())
        Add(Operand);
    if (I->getType()->isAggregateType())
      for (User *U : I->users())
        Add(U);
  }
  for (BasicBlock *Block : Blocks)
    for (Instruction &I : *Block)
      if (Web.contains(&I))
        Ordered.push_back(&I);
}

std::optional<CodeGenContext::LocatedError> PhiSplitter::findObstacle() {
  for (PHINode *Phi : Phis)
    if (const auto &Limit = getExceededLimit(Phi->getType()))
      return {{*Limit, Phi}};
  collectWeb();
  // Neither leaves room for an instruction where one would be needed.
  for (Instruction *I : Ordered) {
    if (any_of(I->operands(), [](Value *Operand) {
          return isa<CallBrInst>(Operand) &&
                 Operand->getType()->isAggregateType();
        }))
      return {{"cannot split the result of a callbr", I}};
    if (isa<CatchSwitchInst>(I->getParent()->getTerminator()))
      return {{"cannot split a phi before a catchswitch", I}};
  }
  return std::nullopt;
}

/// Unreachable code may define a value by itself, so nothing is traced into it.
void PhiSplitter::cutOffUnreachableCode() {
  for (PHINode *Phi : Phis) {
    Value *Poison = PoisonValue::get(Phi->getType());
    if (!Reachable.contains(Phi->getParent()))
      Phi->replaceAllUsesWith(Poison);
    for (Use &Input : Phi->incoming_values())
      if (!Reachable.contains(Phi->getIncomingBlock(Input)))
        Input.set(Poison);
  }
}

void PhiSplitter::forwardScalars() {
  for (Instruction *I : Ordered) {
    if (I->getType()->isAggregateType() || I->use_empty())
      continue;
    auto *Extract = cast<ExtractValueInst>(I);
    Value *Aggregate = Extract->getAggregateOperand();
    I->replaceAllUsesWith(
        Finder.find(Aggregate, Finder.getFirstLeaf(Aggregate->getType(),
                                                   Extract->getIndices())));
  }
}

/// Demands of \p V, from its leaf \p First on, the \p Count leaves that
/// \p Leaves has from \p Begin on.
void PhiSplitter::demand(Value *V, unsigned First, const BitVector &Leaves,
                         unsigned Begin, unsigned Count) {
  if (!Web.contains(V) || !V->getType()->isAggregateType())
    return;
  BitVector &Bits = Demanded[V];
  Bits.resize(Finder.getLeavesOf(V->getType()).size());
  if (Count == Bits.size() && Count == Leaves.size()) {
    Bits |= Leaves;
    return;
  }
  for (unsigned Index = 0; Index != Count; ++Index)
    if (Leaves[Begin + Index])
      Bits.set(First + Index);
}

void PhiSplitter::passDemandOn(Instruction &I, const BitVector &Leaves) {
  Value *Outer = I.getOperand(0);
  if (auto *Extract = dyn_cast<ExtractValueInst>(&I)) {
    demand(Outer, Finder.getFirstLeaf(Outer->getType(), Extract->getIndices()),
           Leaves, 0, Leaves.size());
    return;
  }
  auto &Insert = cast<InsertValueInst>(I);
  Value *Inner = Insert.getInsertedValueOperand();
  unsigned First = Finder.getFirstLeaf(I.getType(), Insert.getIndices());
  unsigned Count = Finder.getLeavesOf(Inner->getType()).size();
  demand(Inner, 0, Leaves, First, Count);
  BitVector Kept = Leaves;
  demand(Outer, 0, Kept.reset(First, First + Count), 0, Kept.size());
}

Value *PhiSplitter::reassemble(PHINode &Phi, const BitVector &Leaves) {
  Type *Ty = Phi.getType();
  if (Leaves.empty())
    return Constant::getNullValue(Ty);
  Instruction *Point = &getFirstPoint(*Phi.getParent());
  Value *Whole = PoisonValue::get(Ty);
  for (unsigned Index : Leaves.set_bits()) {
    Value *Scalar = Finder.find(&Phi, Index);
    auto *Insert = InsertValueInst::Create(Whole, Scalar,
                                           Finder.getLeavesOf(Ty)[Index].Path,
                                           "", compat::before(Point));
    Insert->setDebugLoc(Phi.getDebugLoc());
    Whole = Insert;
  }
  return Whole;
}

/// A store, call or ret takes an aggregate whole. The members that lead to it
/// stay, on top of phis that are reassembled from the leaves that get through.
void PhiSplitter::serveWholeUses() {
  for (Instruction *I : reverse(Ordered)) {
    if (!I->getType()->isAggregateType())
      continue;
    if (any_of(I->users(), [&](User *U) { return !Web.contains(U); }))
      Demanded[I] = BitVector(Finder.getLeavesOf(I->getType()).size(), true);
    auto Entry = Demanded.find(I);
    if (Entry == Demanded.end())
      continue;
    BitVector Leaves = std::move(Entry->second);
    if (auto *Phi = dyn_cast<PHINode>(I))
      Reassembled.push_back({Phi, reassemble(*Phi, Leaves)});
    else
      passDemandOn(*I, Leaves);
  }
}

void PhiSplitter::replacePhis() {
  for (auto [Phi, Whole] : Reassembled) {
    if (isa<Instruction>(Whole))
      Whole->takeName(Phi);
    Phi->replaceAllUsesWith(Whole);
  }
}

/// A leaf that is the same on every edge needs no phi.
void PhiSplitter::foldTrivialPhis() {
  DenseSet<Instruction *> New(Finder.getNewInstructions().begin(),
                              Finder.getNewInstructions().end());
  for (BasicBlock *Block : Blocks)
    for (PHINode &Phi : Block->phis())
      if (Value *Same = New.contains(&Phi) ? Phi.hasConstantValue() : nullptr)
        Phi.replaceAllUsesWith(Same);
}

void PhiSplitter::split() {
  cutOffUnreachableCode();
  forwardScalars();
  serveWholeUses();
  Finder.completePhis();
  foldTrivialPhis();
  Finder.nameLeaves();
  replacePhis();
  SmallVector<Instruction *> Suspects(Phis.begin(), Phis.end());
  append_range(Suspects, Ordered);
  append_range(Suspects, Finder.getNewInstructions());
  eraseDead(Suspects);
}

bool IGC::splitAggregatePhis(Function &F, CodeGenContext &Context) {
  SmallVector<PHINode *> Phis;
  for (BasicBlock &Block : F)
    for (PHINode &Phi : Block.phis())
      if (Phi.getType()->isAggregateType())
        Phis.push_back(&Phi);
  if (Phis.empty())
    return false;
  PhiSplitter Splitter(F, Phis);
  if (auto Obstacle = Splitter.findObstacle()) {
    Context.EmitError(Obstacle->Message, Obstacle->Where);
    return false;
  }
  Splitter.split();
  return true;
}
