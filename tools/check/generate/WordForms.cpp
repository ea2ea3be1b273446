// WordForms.cpp - Simple work on words and small buffers, which fills loops and
// the stretches between suspend points.

#include "common/ResourceAddrSpace.h"
#include "tools/check/generate/ProgramBuilder.h"

using namespace llvm;

namespace IGC::check {

static constexpr unsigned BufferLength = 4;

static Type *pickWord(ProgramBuilder &P) {
  return P.B.getIntNTy(P.Dice.pick({8, 16, 32, 32, 32, 64}));
}

void emitWordForm(ProgramBuilder &P) {
  auto &B = P.B;
  Type *T = pickWord(P);
  Value *X = P.get(T), *Y = P.get(T);
  switch (P.Dice.below(8)) {
  case 0:
    P.add(B.CreateICmpULT(X, Y));
    break;
  case 1:
    P.add(B.CreateFMul(B.CreateSIToFP(X, B.getFloatTy()),
                       ConstantFP::get(B.getFloatTy(), 0.75)));
    break;
  case 2:
    P.add(B.CreateUDiv(X, B.CreateOr(Y, 1)));
    break;
  default:
    P.add(B.CreateBinOp(P.Dice.pick({Instruction::Add, Instruction::Sub,
                                     Instruction::Mul, Instruction::Xor}),
                        X, Y));
  }
}

/// Its result cannot be computed again.
void emitOpaqueCall(ProgramBuilder &P) {
  Type *T = pickWord(P);
  P.add(P.B.CreateCall(P.declare("fetch", T, T), P.get(T)));
}

void emitLastUse(ProgramBuilder &P) { P.retireValue(); }

static Value *pickElement(ProgramBuilder &P, ProgramBuilder::Buffer Target) {
  Value *First = Target.First;
  if (Target.Holder && P.Dice.oneIn(2))
    First = P.B.CreateLoad(First->getType(), Target.Holder);
  return P.B.CreateGEP(Target.Element, First,
                       P.getBelow(P.B.getInt32Ty(), BufferLength));
}

void emitBufferAccess(ProgramBuilder &P) {
  if (P.Buffers.empty())
    return;
  ProgramBuilder::Buffer Target = P.Dice.pick(P.Buffers);
  Value *Address = pickElement(P, Target);
  bool IsConstant =
      Address->getType()->getPointerAddressSpace() == ADDRESS_SPACE_CONSTANT;
  if (IsConstant || P.Dice.oneIn(2)) {
    P.add(P.B.CreateLoad(Target.Element, Address));
    return;
  }
  Value *New = P.get(Target.Element);
  if (P.Dice.oneIn(2))
    New = P.B.CreateAdd(New, P.B.CreateLoad(Target.Element, Address));
  P.B.CreateStore(New, Address, /*isVolatile=*/P.Dice.oneIn(16));
}

/// An alloca that lives for a few forms. Its address may escape.
void emitScopedBuffer(ProgramBuilder &P) {
  if (!P.canNest())
    return;
  auto &B = P.B;
  Type *Element = pickWord(P);
  AllocaInst *Memory = P.createAlloca(Element, BufferLength);
  bool IsMarked = !P.Dice.oneIn(4);
  if (IsMarked)
    B.CreateLifetimeStart(Memory);
  for (unsigned I = 0; I != BufferLength; ++I) {
    Value *Initial = P.get(Element);
    B.CreateStore(Initial, B.CreateConstGEP1_32(Element, Memory, I));
  }
  ProgramBuilder::Buffer New = {Memory, Element};
  if (P.Dice.oneIn(3)) {
    New.Holder = P.createAlloca(Memory->getType());
    B.CreateStore(Memory, New.Holder);
  }

  P.Buffers.push_back(New);
  P.inScope([&] { P.emitForms(P.Dice.between(1, 8)); });
  P.Buffers.pop_back();
  P.add(B.CreateLoad(Element, pickElement(P, New)));
  if (IsMarked)
    B.CreateLifetimeEnd(Memory);
}

} // namespace IGC::check
