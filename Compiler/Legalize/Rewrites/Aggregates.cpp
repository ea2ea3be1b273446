// Aggregates.cpp - Splits the structs and arrays that the back end
// cannot move into their leaves.
//
// Each operation becomes one for every leaf, and a chain of insertvalues puts
// the results together. Every extractvalue then skips such chains, so only
// those that a call or a return needs stay alive.

#include "common/IR/Aggregates.h"
#include "Compiler/Legalize/Rewrites/Rewrites.h"

using namespace llvm;
using namespace IGC;

static Value *getLeaf(Value *Aggregate, SmallVector<unsigned, 4> Path,
                      Rewriter &R) {
  Value *Source = R.getChains().trace(Aggregate, Path);
  return Path.empty() ? Source
                      : R.getBuilder().CreateExtractValue(Source, Path);
}

static Value *build(Type *T, Rewriter &R,
                    function_ref<Value *(const Leaf &)> GetLeaf) {
  Value *Result = PoisonValue::get(T);
  for (const Leaf &L : getLeaves(T))
    Result = L.Path.empty() ? GetLeaf(L)
                            : R.getBuilder().Insert(InsertValueInst::Create(
                                  Result, GetLeaf(L), L.Path));
  return Result;
}

static uint64_t getOffset(Type *T, const Leaf &L, Rewriter &R) {
  SmallVector<Value *> Indices = {R.getBuilder().getInt32(0)};
  for (unsigned Index : L.Path)
    Indices.push_back(R.getBuilder().getInt32(Index));
  return R.getLayout().getIndexedOffsetInType(T, Indices);
}

// extractvalue (insertvalue %s, %x, 1), 1
//   --> %x
Value *IGC::forwardLeaves(ExtractValueInst &I, Rewriter &R) {
  // Anything else is a parameter or a call, or is split before long.
  Value *Source = I.getAggregateOperand();
  if (!isa<InsertValueInst, ExtractValueInst, Constant>(Source))
    return nullptr;
  return build(I.getType(), R, [&](const Leaf &L) {
    SmallVector<unsigned, 4> Path(I.indices());
    Path.append(L.Path);
    return getLeaf(Source, Path, R);
  });
}

// An unused insertvalue goes: no signature imposes its widths.
Value *IGC::dropUnusedInsert(InsertValueInst &I, Rewriter &) {
  return I.use_empty() ? PoisonValue::get(I.getType()) : nullptr;
}

// phi { i1, i24 }
//   --> a phi i1 and a phi i24
Value *IGC::splitPhi(PHINode &I, Rewriter &R) {
  SmallVector<Value *> Phis;
  for (const Leaf &L : getLeaves(I.getType()))
    Phis.push_back(R.convertPhi(I, L.Ty, [&](Value *Incoming) {
      return getLeaf(Incoming, L.Path, R);
    }));
  R.expectDeadCycles();
  auto *Next = Phis.begin();
  return build(I.getType(), R, [&](const Leaf &) { return *Next++; });
}

// select %c, { i1, i24 } %a, %b
//   --> a select of each leaf
Value *IGC::splitSelect(SelectInst &I, Rewriter &R) {
  // Freeze: every leaf must come from the same arm.
  Value *Condition = R.freeze(I.getCondition());
  return build(I.getType(), R, [&](const Leaf &L) {
    Value *IfTrue = getLeaf(I.getTrueValue(), L.Path, R);
    Value *IfFalse = getLeaf(I.getFalseValue(), L.Path, R);
    return R.getBuilder().CreateSelect(Condition, IfTrue, IfFalse, "", &I);
  });
}

// freeze { i1, i24 }
//   --> a freeze of each leaf
Value *IGC::splitFreeze(FreezeInst &I, Rewriter &R) {
  return build(I.getType(), R, [&](const Leaf &L) {
    return R.getBuilder().CreateFreeze(getLeaf(I.getOperand(0), L.Path, R));
  });
}

// load { i1, i24 }
//   --> a load of each leaf
Value *IGC::splitLoad(LoadInst &I, Rewriter &R) {
  if (I.isVolatile())
    return stageVolatileAggregate(I, R);
  return build(I.getType(), R, [&](const Leaf &L) {
    return loadAs(I, L.Ty, R, getOffset(I.getType(), L, R));
  });
}

// store { i1, i24 }
//   --> a store of each leaf
Value *IGC::splitStore(StoreInst &I, Rewriter &R) {
  if (I.isVolatile())
    return stageVolatileAggregate(I, R);
  Value *Whole = I.getValueOperand();
  for (const Leaf &L : getLeaves(Whole->getType()))
    storeAs(I, getLeaf(Whole, L.Path, R), R, getOffset(Whole->getType(), L, R));
  R.erase(I);
  return nullptr;
}
