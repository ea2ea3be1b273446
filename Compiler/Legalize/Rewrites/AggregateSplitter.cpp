// AggregateSplitter.cpp - Splits irregular structs and arrays into leaves.

#include "Compiler/Legalize/Rewrites/AggregateSplitter.h"

#include "Compiler/Legalize/Rewrites/Rewrites.h"
#include "Compiler/Legalize/Types.h"

using namespace llvm;
using namespace IGC;

bool AggregateSplitter::handles(const Instruction &I, TypeInfo &Types) {
  Type *T = nullptr;
  if (isa<StoreInst, ExtractValueInst>(I))
    T = I.getOperand(0)->getType();
  else if (isa<PHINode, SelectInst, FreezeInst, LoadInst, InsertValueInst>(I))
    T = I.getType();
  return T && T->isAggregateType() && Types.isIrregular(T);
}

bool AggregateSplitter::lower(Instruction &I) {
  return R.apply(I, [&](Instruction &, Rewriter &) -> Value * {
    if (auto *Extract = dyn_cast<ExtractValueInst>(&I))
      return lowerExtract(*Extract);
    if (isa<InsertValueInst>(I))
      return I.use_empty() ? PoisonValue::get(I.getType()) : nullptr;
    if (auto *Phi = dyn_cast<PHINode>(&I))
      return lowerPhi(*Phi);
    if (I.isVolatile())
      return stageVolatileAggregate(I, R);
    if (auto *Store = dyn_cast<StoreInst>(&I))
      return lowerStore(*Store);
    return lowerLeafwise(I);
  });
}

Value *AggregateSplitter::getLeaf(Value *Aggregate, Path Where) {
  Value *V = Aggregate;
  while (!Where.empty()) {
    V = Chains.skipOtherLeaves(V, Where);
    if (auto *Insert = dyn_cast<InsertValueInst>(V)) {
      Where.erase(Where.begin(), Where.begin() + Insert->getNumIndices());
      V = Insert->getInsertedValueOperand();
    } else if (auto *Extract = dyn_cast<ExtractValueInst>(V)) {
      Where.insert(Where.begin(), Extract->idx_begin(), Extract->idx_end());
      V = Extract->getAggregateOperand();
    } else {
      return R.getBuilder().CreateExtractValue(V, Where);
    }
  }
  return V;
}

Value *AggregateSplitter::build(Type *T,
                                function_ref<Value *(const Leaf &)> GetLeaf) {
  Value *Result = PoisonValue::get(T);
  for (const Leaf &L : getLeaves(T))
    Result = L.Path.empty() ? GetLeaf(L)
                            : R.getBuilder().Insert(InsertValueInst::Create(
                                  Result, GetLeaf(L), L.Path));
  return Result;
}

uint64_t AggregateSplitter::getOffset(Type *T, const Leaf &L) const {
  SmallVector<Value *> Indices = {R.getBuilder().getInt32(0)};
  for (unsigned Index : L.Path)
    Indices.push_back(R.getBuilder().getInt32(Index));
  return R.getLayout().getIndexedOffsetInType(T, Indices);
}

Value *AggregateSplitter::lowerExtract(ExtractValueInst &I) {
  // Anything else is a parameter or a call, or is split before long.
  Value *Source = I.getAggregateOperand();
  if (!isa<InsertValueInst, ExtractValueInst, Constant>(Source))
    return nullptr;
  return build(I.getType(), [&](const Leaf &L) {
    Path Where(I.idx_begin(), I.idx_end());
    Where.append(L.Path);
    return getLeaf(Source, Where);
  });
}

Value *AggregateSplitter::lowerPhi(PHINode &I) {
  SmallVector<Value *> Phis;
  for (const Leaf &L : getLeaves(I.getType()))
    Phis.push_back(R.convertPhi(
        I, L.Ty, [&](Value *Incoming) { return getLeaf(Incoming, L.Path); }));
  R.expectDeadCycles();
  auto *Next = Phis.begin();
  return build(I.getType(), [&](const Leaf &) { return *Next++; });
}

Value *AggregateSplitter::lowerStore(StoreInst &I) {
  Value *Whole = I.getValueOperand();
  for (const Leaf &L : getLeaves(Whole->getType()))
    storeAs(I, getLeaf(Whole, L.Path), R, getOffset(Whole->getType(), L));
  return PoisonValue::get(Whole->getType());
}

Value *AggregateSplitter::lowerLeafwise(Instruction &I) {
  IRBuilderBase &B = R.getBuilder();
  auto *Select = dyn_cast<SelectInst>(&I);
  // Freeze: every leaf must come from the same arm.
  Value *Condition = Select ? R.freeze(Select->getCondition()) : nullptr;
  return build(I.getType(), [&](const Leaf &L) -> Value * {
    if (auto *Load = dyn_cast<LoadInst>(&I))
      return loadAs(*Load, L.Ty, R, getOffset(I.getType(), L));
    if (!Select)
      return B.CreateFreeze(getLeaf(I.getOperand(0), L.Path));
    Value *IfTrue = getLeaf(Select->getTrueValue(), L.Path);
    Value *IfFalse = getLeaf(Select->getFalseValue(), L.Path);
    return B.CreateSelect(Condition, IfTrue, IfFalse, "", &I);
  });
}
