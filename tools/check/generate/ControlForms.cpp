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

/// Updates one place in memory, which a pass may keep in a register instead.
static void emitAccumulation(ProgramBuilder &P, Value *Cell) {
  Type *T = P.B.getInt32Ty();
  Value *Old = P.add(P.B.CreateLoad(T, Cell));
  P.B.CreateStore(P.B.CreateAdd(Old, P.get(T)), Cell);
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
  Value *Cell = P.Dice.oneIn(2) ? P.getDataPointer(B.getInt32Ty(), Align(4))
                                : P.getOutputSlot(B.getInt32Ty(), Align(4));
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
    P.emitForms(P.Dice.between(1, 3));
    if (P.Dice.oneIn(2))
      emitAccumulation(P, Cell);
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

static void offerResult(ProgramBuilder &P, Value *Call) {
  if (!Call->getType()->isVoidTy())
    P.add(Call);
}

void emitCall(ProgramBuilder &P) {
  if (P.canNest())
    offerResult(P, P.callNewFunction());
}

void emitSuspend(ProgramBuilder &P) {
  Type *Result = P.Dice.oneIn(3) ? P.B.getVoidTy() : P.pickType();
  Value *Argument = P.get(P.pickType());
  Function *Yield =
      Function::Create(FunctionType::get(Result, Argument->getType(), false),
                       Function::ExternalLinkage, "yield", P.M);
  Yield->addFnAttr("igc-suspend");
  offerResult(P, P.B.CreateCall(Yield, Argument));
}

} // namespace IGC::check
