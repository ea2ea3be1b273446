// ControlForms.cpp - Branches, loops, calls and suspend points.

#include "tools/check/generate/ProgramBuilder.h"

using namespace llvm;

namespace IGC::check {

namespace {

/// A block where paths meet, with a phi for each of a few types.
class Join {
public:
  Join(ProgramBuilder &P, const Twine &Name)
      : P(P), Block(P.createBlock(Name)) {
    IRBuilder<> Top(Block);
    for (unsigned Count = P.Dice.between(1, 3); Count; --Count)
      Phis.push_back(
          Top.CreatePHI(P.Dice.oneIn(4) ? P.pickAggregate() : P.pickType(), 2));
  }

  BasicBlock *getBlock() const { return Block; }

  /// Chooses what the phis get from the current block, along \p Edges edges.
  void feed(unsigned Edges = 1) {
    for (PHINode *Phi : Phis) {
      Value *Incoming = P.get(Phi->getType());
      for (unsigned I = 0; I < Edges; ++I)
        Phi->addIncoming(Incoming, P.B.GetInsertBlock());
    }
  }

  void offerPhis() {
    for (PHINode *Phi : Phis)
      P.add(Phi);
  }

  void enter() {
    P.B.SetInsertPoint(Block);
    offerPhis();
  }

private:
  ProgramBuilder &P;
  BasicBlock *Block;
  SmallVector<PHINode *> Phis;
};

} // namespace

static void emitArm(ProgramBuilder &P, BasicBlock *Arm, Join &Exit) {
  P.B.SetInsertPoint(Arm);
  P.inScope([&] {
    P.emitForms(P.Dice.below(3));
    Exit.feed();
  });
  P.B.CreateBr(Exit.getBlock());
}

static void emitIf(ProgramBuilder &P) {
  Value *Condition = P.getCondition();
  BasicBlock *Then = P.createBlock("then");
  BasicBlock *Else = P.Dice.oneIn(2) ? P.createBlock("else") : nullptr;
  Join Exit(P, "endif");
  if (!Else)
    Exit.feed();
  P.B.CreateCondBr(Condition, Then, Else ? Else : Exit.getBlock());
  emitArm(P, Then, Exit);
  if (Else)
    emitArm(P, Else, Exit);
  Exit.enter();
}

/// Several of its edges lead to one block.
static void emitSwitch(ProgramBuilder &P) {
  IntegerType *T = P.pickInteger();
  unsigned Width = T->getBitWidth(), Count = Width < 3 ? 1 << Width : 6;
  // The cases differ in a few bits, anywhere in the value.
  unsigned Shift = Width < 4 ? 0 : P.Dice.below(Width - 2);
  APInt Pattern = P.Dice.integer(Width, Flavor::Mixed);
  Value *Key = P.B.CreateXor(P.B.CreateShl(P.getBelow(T, 8), Shift), Pattern);

  BasicBlock *First = P.createBlock("case"), *Second = P.createBlock("default");
  Join Exit(P, "endswitch");
  SmallVector<BasicBlock *> Targets = {First};
  while (Targets.size() < Count)
    Targets.push_back(P.Dice.pick({First, Second, Exit.getBlock()}));
  Exit.feed(count(Targets, Exit.getBlock()));
  SwitchInst *Switch = P.B.CreateSwitch(Key, Second);
  for (unsigned I = 0; I < Count; ++I)
    Switch->addCase(P.B.getInt(APInt(Width, I).shl(Shift) ^ Pattern),
                    Targets[I]);
  emitArm(P, First, Exit);
  emitArm(P, Second, Exit);
  Exit.enter();
}

static void emitEarlyReturn(ProgramBuilder &P) {
  Value *Condition = P.B.CreateIsNull(P.B.CreateAnd(P.get(P.B.getInt8Ty()), 6));
  BasicBlock *Leave = P.createBlock("leave"), *Stay = P.createBlock("stay");
  P.B.CreateCondBr(Condition, Leave, Stay);
  P.B.SetInsertPoint(Leave);
  P.inScope([&] { P.emitForms(P.Dice.below(2)); });
  P.emitReturn();
  P.B.SetInsertPoint(Stay);
}

void emitBranches(ProgramBuilder &P) {
  if (P.canNest())
    P.Dice.pick({emitIf, emitIf, emitSwitch, emitEarlyReturn})(P);
}

/// The division is invariant, but may only run under its guard.
static void emitGuardedDivision(ProgramBuilder &P, Value *Dividend,
                                Value *Divisor) {
  BasicBlock *Divide = P.createBlock("divide"), *Next = P.createBlock("next");
  P.B.CreateCondBr(P.B.CreateIsNull(Divisor), Next, Divide);
  P.B.SetInsertPoint(Divide);
  P.observe(P.B.CreateUDiv(Dividend, Divisor));
  P.B.CreateBr(Next);
  P.B.SetInsertPoint(Next);
}

/// Forms draw on the values from before the loop, so many are invariant.
void emitLoop(ProgramBuilder &P) {
  if (!P.canNest())
    return;
  auto &B = P.B;
  Type *T = B.getIntNTy(std::clamp(P.pickInteger()->getBitWidth(), 3u, 130u));
  Value *Trips = P.getBelow(T, 4), *Dividend = P.get(T);
  Join Header(P, "loop"), Exit(P, "endloop");
  Header.feed();
  BasicBlock *Preheader = B.GetInsertBlock();
  B.CreateBr(Header.getBlock());

  B.SetInsertPoint(Header.getBlock());
  PHINode *Counter = B.CreatePHI(T, 2, "i");
  Counter->addIncoming(Constant::getNullValue(T), Preheader);
  bool TestsFirst = P.Dice.oneIn(2);
  auto LeaveIf = [&](Value *Condition) {
    BasicBlock *Body = P.createBlock("body");
    Exit.feed();
    B.CreateCondBr(Condition, Exit.getBlock(), Body);
    B.SetInsertPoint(Body);
  };
  P.inScope([&] {
    P.add(Counter);
    Header.offerPhis();
    if (TestsFirst)
      LeaveIf(B.CreateICmpUGE(Counter, Trips));
    P.Exits.emplace_back([&] {
      Exit.feed();
      return Exit.getBlock();
    });
    P.emitForms(P.Dice.between(1, 4));
    P.Exits.pop_back();
    if (P.Dice.oneIn(2))
      emitBufferAccess(P);
    if (P.Dice.oneIn(4))
      emitGuardedDivision(P, Dividend, Trips);
    if (P.Dice.oneIn(4))
      LeaveIf(P.getCondition());
    Header.feed();
    if (!TestsFirst)
      Exit.feed();
  });
  Counter->addIncoming(B.CreateNUWAdd(Counter, ConstantInt::get(T, 1)),
                       B.GetInsertBlock());
  if (TestsFirst)
    B.CreateBr(Header.getBlock());
  else
    B.CreateCondBr(B.CreateICmpULT(Counter, Trips), Header.getBlock(),
                   Exit.getBlock());
  Exit.enter();
}

/// Leaves any of the loops around it.
void emitBreak(ProgramBuilder &P) {
  if (P.Exits.empty())
    return;
  Value *Leaves = P.getCondition();
  BasicBlock *Exit = P.Dice.pick(P.Exits)(), *Stay = P.createBlock("stay");
  P.B.CreateCondBr(Leaves, Exit, Stay);
  P.B.SetInsertPoint(Stay);
}

/// A cycle of two halves, which may be entered at either.
void emitIrreducibleLoop(ProgramBuilder &P) {
  if (!P.canNest())
    return;
  auto &B = P.B;
  Join Halves[] = {{P, "first"}, {P, "second"}};
  Join Exit(P, "endcycle");
  PHINode *Left[2];
  Value *EntersFirst = P.getCondition();
  for (unsigned I : {0, 1}) {
    Halves[I].feed();
    Left[I] = IRBuilder<>(Halves[I].getBlock()).CreatePHI(B.getInt32Ty(), 2);
    Left[I]->addIncoming(B.getInt32(P.Dice.between(2, 4)), B.GetInsertBlock());
  }
  B.CreateCondBr(EntersFirst, Halves[0].getBlock(), Halves[1].getBlock());

  for (unsigned I : {0, 1}) {
    P.inScope([&] {
      Halves[I].enter();
      P.emitForms(P.Dice.between(1, 3));
      Halves[!I].feed();
      Exit.feed();
    });
    Value *Next = B.CreateSub(Left[I], B.getInt32(1));
    Left[!I]->addIncoming(Next, B.GetInsertBlock());
    B.CreateCondBr(B.CreateIsNull(Next), Exit.getBlock(),
                   Halves[!I].getBlock());
  }
  Exit.enter();
}

static void offerResult(ProgramBuilder &P, Value *Call) {
  if (!Call->getType()->isVoidTy())
    P.add(Call);
}

void emitCall(ProgramBuilder &P) {
  if (P.canNest())
    offerResult(P, P.callNewFunction());
}

void emitSuspend(ProgramBuilder &P) {
  auto Pick = [&] { return P.isClosed() ? P.pickInteger() : P.pickType(); };
  Type *Result = P.Dice.oneIn(3) ? P.B.getVoidTy() : Pick();
  Value *Argument = P.get(Pick());
  FunctionCallee Yield = P.declare("yield", Result, Argument->getType());
  cast<Function>(Yield.getCallee())->addFnAttr("igc-suspend");
  offerResult(P, P.B.CreateCall(Yield, Argument));
}

/// Poison crosses beside the real booleans, and is never chosen.
void emitPoisonedSuspend(ProgramBuilder &P) {
  auto &B = P.B;
  Value *Amount = P.get(B.getInt64Ty());
  Value *IsTooFar = B.CreateICmpUGE(Amount, B.getInt64(64));
  Value *Poison = B.CreateIsNull(B.CreateShl(B.getInt64(4), Amount));
  emitSuspend(P);
  P.add(B.CreateSelect(IsTooFar, B.getTrue(), Poison));
}

} // namespace IGC::check
