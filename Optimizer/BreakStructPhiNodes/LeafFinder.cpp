// LeafFinder.cpp - Finds, or makes, the scalar that is a leaf of an aggregate.

#include "Optimizer/BreakStructPhiNodes/LeafFinder.h"

#include "common/IR/Editing.h"
#include "common/LLVMCompat/IR.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace IGC;

static std::string getLeafName(const Value &Aggregate, const Leaf &L) {
  std::string Name = Aggregate.getName().str();
  if (!Name.empty())
    for (unsigned Index : L.Path)
      Name += "." + std::to_string(Index);
  return Name;
}

/// Returns null if a constant expression is in the way.
static Constant *getConstantLeaf(Value *Aggregate, const Leaf &L) {
  auto *C = dyn_cast<Constant>(Aggregate);
  for (unsigned Index : L.Path)
    C = C ? C->getAggregateElement(Index) : nullptr;
  return C;
}

ArrayRef<Leaf> LeafFinder::getLeavesOf(Type *T) {
  auto [Entry, IsNew] = Leaves.try_emplace(T);
  if (IsNew)
    append_range(Entry->second, getLeaves(T));
  return Entry->second;
}

unsigned LeafFinder::getFirstLeaf(Type *T, ArrayRef<unsigned> Path) {
  ArrayRef<Leaf> All = getLeavesOf(T);
  auto IsBefore = [&](const Leaf &L) {
    return std::lexicographical_compare(L.Path.begin(), L.Path.end(),
                                        Path.begin(), Path.end());
  };
  return partition_point(All, IsBefore) - All.begin();
}

/// Names the same leaf in an operand of an insertvalue or extractvalue.
LeafFinder::LeafOf LeafFinder::stepBack(LeafOf Wanted) {
  auto [Aggregate, Index] = Wanted;
  auto Path = getLeavesOf(Aggregate->getType())[Index].Path;
  Value *Source = Chains.stepBack(Aggregate, Path);
  return {Source, getFirstLeaf(Source->getType(), Path)};
}

Value *LeafFinder::find(Value *Aggregate, unsigned Index) {
  SmallVector<LeafOf> Trail;
  LeafOf Wanted = {Aggregate, Index};
  Value *Result = nullptr;
  while (!Result && !(Result = Found.lookup(Wanted))) {
    Value *V = Wanted.first;
    Trail.push_back(Wanted);
    if (!V->getType()->isAggregateType())
      Result = V;
    else if (Web.contains(V) && !isa<PHINode>(V))
      Wanted = stepBack(Wanted);
    else
      Result = materialize(Wanted);
  }
  for (LeafOf Step : Trail)
    Found[Step] = Result;
  return Result;
}

Value *LeafFinder::materialize(LeafOf Wanted) {
  auto [Aggregate, Index] = Wanted;
  const Leaf &L = getLeavesOf(Aggregate->getType())[Index];
  if (Constant *C = getConstantLeaf(Aggregate, L))
    return C;
  Instruction *New;
  if (auto *Phi = dyn_cast<PHINode>(Aggregate))
    New = createPhi(*Phi, Index);
  else
    New = ExtractValueInst::Create(Aggregate, L.Path, "",
                                   compat::before(getPointAfter(Aggregate)));
  auto *Source = dyn_cast<Instruction>(Aggregate);
  New->setDebugLoc((Source ? Source : getPointAfter(Aggregate))->getDebugLoc());
  NewInstructions.push_back(New);
  NewLeaves.push_back(Wanted);
  return New;
}

Instruction *LeafFinder::createPhi(PHINode &Old, unsigned Index) {
  Type *Ty = getLeavesOf(Old.getType())[Index].Ty;
  PHINode *New =
      PHINode::Create(Ty, Old.getNumIncomingValues(), "", compat::before(&Old));
  // With its blocks in place, it follows an edge that is split meanwhile.
  for (BasicBlock *Predecessor : Old.blocks())
    New->addIncoming(PoisonValue::get(Ty), Predecessor);
  if (isa<FPMathOperator>(Old) && isa<FPMathOperator>(New))
    New->copyFastMathFlags(&Old);
  IncompletePhis.push_back({&Old, Index});
  return New;
}

/// Extracting here, and not on each edge, gives repeated edges one value.
Instruction *LeafFinder::getPointAfter(Value *Aggregate) {
  Instruction *&Point = PointsAfter[Aggregate];
  if (!Point)
    Point = &IGC::getPointAfter(*Aggregate, F);
  return Point;
}

void LeafFinder::completePhis() {
  while (!IncompletePhis.empty()) {
    auto [Old, Index] = IncompletePhis.pop_back_val();
    auto *New = cast<PHINode>(Found.lookup({Old, Index}));
    for (Use &Input : cast<PHINode>(Old)->incoming_values())
      New->setIncomingValue(Input.getOperandNo(), find(Input, Index));
  }
}

void LeafFinder::nameLeaves() {
  for (auto [New, Source] : zip(NewInstructions, NewLeaves)) {
    auto [Aggregate, Index] = Source;
    if (!New->use_empty())
      New->setName(
          getLeafName(*Aggregate, getLeavesOf(Aggregate->getType())[Index]));
  }
}
