// Word.cpp - An integer of the IR, with C's operators.
//
// An operand of a float operation is often constant. What follows from it is
// folded here, since no optimizer need run after legalization.

#include "Compiler/Legalize/Emulation/Word.h"

using namespace llvm;
using namespace IGC;

Word Word::compute(Instruction::BinaryOps Opcode, Word Other) const {
  Value *X = V, *Y = Other.resize(getWidth()).V;
  if (isa<Constant>(X) && Instruction::isCommutative(Opcode))
    std::swap(X, Y);
  if (Y == ConstantExpr::getBinOpIdentity(Opcode, X->getType(),
                                          /*AllowRHSConstant=*/true))
    return {*B, X};
  if (Y == ConstantExpr::getBinOpAbsorber(Opcode, X->getType()))
    return {*B, Y};
  return {*B, B->CreateBinOp(Opcode, X, Y)};
}

Word Word::count(Intrinsic::ID Zeros) const {
  if (const auto *Known = dyn_cast<ConstantInt>(V)) {
    const APInt &Bits = Known->getValue();
    APInt Counted = Zeros == Intrinsic::ctlz ? Bits : Bits.reverseBits();
    return {*B, B->getInt32(getWidth() - Counted.getActiveBits())};
  }
  return Word(*B, B->CreateBinaryIntrinsic(Zeros, V, B->getFalse())).resize(32);
}

Word IGC::choose(Word Condition, Word IfTrue, Word IfFalse) {
  if (const auto *Known = dyn_cast<ConstantInt>(Condition.get()))
    return Known->isOne() ? IfTrue : IfFalse;
  IRBuilderBase &B = Condition.getBuilder();
  return {B, B.CreateSelect(Condition.get(), IfTrue.get(), IfFalse.get())};
}
