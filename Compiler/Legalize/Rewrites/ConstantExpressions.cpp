// ConstantExpressions.cpp - Turns constant expressions into instructions,
// where the other rewrites can see them. Plain addresses stay constant.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "Compiler/Legalize/Lanes.h"

#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;
using namespace IGC;

static bool isPlainAddress(const ConstantExpr &E,
                           const LegalizeOptions &Options) {
  if (E.getOpcode() == Instruction::AddrSpaceCast &&
      isLoweredAddrSpaceCast(E, Options))
    return false;
  // The types inside must be open to the other rewrites.
  if (!Options.Back->takes(BackEnd::AnyStructure))
    return E.getOpcode() == Instruction::BitCast &&
           isa<Function>(E.getOperand(0));
  return E.getType()->isPointerTy() &&
         (E.isCast() || E.getOpcode() == Instruction::GetElementPtr) &&
         none_of(E.operands(),
                 [](const Value *V) { return hasOddLanes(V->getType()); });
}

bool IGC::needsExpansion(const Value &V, const LegalizeOptions &Options) {
  if (!isa<ConstantExpr, ConstantAggregate>(V))
    return false;
  SmallVector<const User *> Pending = {cast<User>(&V)};
  SmallPtrSet<const Value *, 8> Seen;
  while (!Pending.empty()) {
    const User *Next = Pending.pop_back_val();
    if (auto *E = dyn_cast<ConstantExpr>(Next);
        E && !isPlainAddress(*E, Options))
      return true;
    for (const Value *Operand : Next->operands())
      if (isa<ConstantExpr, ConstantAggregate>(Operand) &&
          Seen.insert(Operand).second)
        Pending.push_back(cast<User>(Operand));
  }
  return false;
}

bool IGC::hasConstantToExpand(const Instruction &I,
                              const LegalizeOptions &Options) {
  return any_of(I.operands(),
                [&](Value *V) { return needsExpansion(*V, Options); });
}

/// Builds \p C from \p Operands, which stand for its own.
static Value *rebuild(Constant &C, ArrayRef<Value *> Operands,
                      IRBuilderBase &B) {
  if (auto *E = dyn_cast<ConstantExpr>(&C)) {
    Instruction *I = E->getAsInstruction();
    for (Use &Operand : I->operands())
      Operand.set(Operands[Operand.getOperandNo()]);
    return B.Insert(I);
  }
  if (C.getType()->isVectorTy())
    return buildLanes(B, C.getType(),
                      [&](unsigned Lane) { return Operands[Lane]; });
  Value *Result = PoisonValue::get(C.getType());
  for (unsigned Index = 0; Index != Operands.size(); ++Index)
    Result = B.Insert(InsertValueInst::Create(Result, Operands[Index], Index));
  return Result;
}

/// Builds each part of \p Root once: as a tree, it can be exponentially large.
static Value *expand(Constant &Root, Rewriter &R) {
  DenseMap<Value *, Value *> Built;
  SmallVector<Constant *> Pending = {&Root};
  while (!Pending.empty()) {
    Constant *C = Pending.back();
    size_t Depth = Pending.size();
    SmallVector<Value *> Operands;
    for (Value *Operand : C->operands()) {
      bool IsCompound = isa<ConstantExpr, ConstantAggregate>(Operand);
      if (!Operands.emplace_back(IsCompound ? Built.lookup(Operand) : Operand))
        Pending.push_back(cast<Constant>(Operand));
    }
    if (Pending.size() != Depth)
      continue;
    Pending.pop_back();
    auto *E = dyn_cast<ConstantExpr>(C);
    bool Stays = (!E || isPlainAddress(*E, R.getOptions())) &&
                 std::equal(Operands.begin(), Operands.end(), C->op_begin());
    if (!Built.count(C))
      Built[C] = Stays ? C : rebuild(*C, Operands, R.getBuilder());
  }
  return Built[&Root];
}

// add %x, ptrtoint (@g)
//   --> add %x, (ptrtoint @g)
Value *IGC::expandConstantOperands(Instruction &I, Rewriter &R) {
  assert(!I.isEHPad() && "the operands of an exception pad stay constants");
  auto Expand = [&](Value *V) {
    return needsExpansion(*V, R.getOptions()) ? expand(*cast<Constant>(V), R)
                                              : V;
  };
  SmallVector<Value *> Operands;
  if (auto *Phi = dyn_cast<PHINode>(&I))
    Operands = R.convertIncoming(*Phi, Expand);
  else
    transform(I.operands(), std::back_inserter(Operands), Expand);
  for (Use &Operand : I.operands())
    if (Value *New = Operands[Operand.getOperandNo()]; New != Operand)
      R.setOperand(Operand, New);
  return nullptr;
}
