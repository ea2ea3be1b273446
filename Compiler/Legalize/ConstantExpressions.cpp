// ConstantExpressions.cpp - Turns constant expressions into instructions,
// where the other rewrites can see them. Plain addresses stay constant.

#include "Compiler/Legalize/Rewrites.h"

#include "Compiler/Legalize/Lanes.h"
#include "Compiler/Legalize/Types.h"

#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;
using namespace IGC;

static bool isPlainAddress(const ConstantExpr &E,
                           const LegalizeOptions &Options) {
  if (E.getOpcode() == Instruction::AddrSpaceCast &&
      isLoweredAddrSpaceCast(E, Options))
    return false;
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

/// Expands the outermost level of \p C. The worklist does the rest.
static Value *expand(Constant &C, IRBuilderBase &B) {
  if (auto *E = dyn_cast<ConstantExpr>(&C))
    return B.Insert(E->getAsInstruction());
  if (C.getType()->isVectorTy())
    return buildLanes(B, C.getType(),
                      [&](unsigned Lane) { return C.getOperand(Lane); });
  Value *Result = PoisonValue::get(C.getType());
  for (Use &Member : C.operands())
    Result = B.Insert(
        InsertValueInst::Create(Result, Member, Member.getOperandNo()));
  return Result;
}

bool IGC::expandConstantOperands(Instruction &I, Rewriter &R) {
  auto IsExpanded = [&](Value *V) {
    return needsExpansion(*V, R.getOptions());
  };
  // The operands of an exception pad must be constants.
  if (I.isEHPad() || none_of(I.operands(), IsExpanded))
    return false;
  auto Expand = [&](Value *V) {
    return IsExpanded(V) ? expand(*cast<Constant>(V), R.getBuilder()) : V;
  };

  R.moveTo(I);
  SmallVector<Value *> Operands;
  if (auto *Phi = dyn_cast<PHINode>(&I))
    Operands = R.convertIncoming(*Phi, Expand);
  else
    transform(I.operands(), std::back_inserter(Operands), Expand);
  for (Use &Operand : I.operands())
    if (Value *New = Operands[Operand.getOperandNo()]; New != Operand)
      R.setOperand(Operand, New);
  return true;
}
