// RandomSuspends.cpp - Random functions with suspend points in branches and
// loops.

#include "tools/check/suspends/RandomSuspends.h"

#include "tools/check/execute/Random.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace IGC::check {

namespace {

constexpr unsigned MaxDepth = 3;
constexpr unsigned BufferLength = 4;

class Generator {
public:
  Generator(Function &F, uint64_t Seed, const SuspendingShape &Shape)
      : F(F), Shape(Shape), Dice(Seed), Budget(Shape.Statements),
        B(BasicBlock::Create(F.getContext(), "entry", &F)) {}
  void run();

private:
  struct Buffer {
    AllocaInst *Memory;
    /// Holds the buffer's address, if that has escaped.
    AllocaInst *Holder;
  };

  BasicBlock *addBlock() { return BasicBlock::Create(F.getContext(), "", &F); }
  AllocaInst *addAlloca(Type *T);
  AllocaInst *addVariable(Value *Initial);
  Value *load(AllocaInst *Variable) {
    return B.CreateLoad(Variable->getAllocatedType(), Variable);
  }
  Type *pickWidth() { return B.getIntNTy(Dice.pick({8, 16, 32, 32, 32, 64})); }

  Value *pickValue();
  Value *toInteger(Value *V);
  Value *pickInteger(Type *T);
  Value *pickCondition();
  Value *computeOddity();
  Value *compute();
  Value *pickElement(const Buffer &Target);
  void absorb(Value *V);

  void addSuspend();
  void addBuffer(unsigned Depth);
  void addBranches(unsigned Depth);
  void addLoop(unsigned Depth);
  void addEarlyReturn();
  void addStatement(unsigned Depth);
  void addScope(unsigned Depth, unsigned Length);

  Function &F;
  SuspendingShape Shape;
  Random Dice;
  int Budget;
  IRBuilder<> B;
  /// The values and buffers that dominate the insertion point.
  SmallVector<Value *> Values;
  SmallVector<Buffer> Buffers;
  /// These become phis. The first sums up all that the function computed.
  SmallVector<AllocaInst *> Variables;
  SmallVector<AllocaInst *> Promoted;
};

} // namespace

AllocaInst *Generator::addAlloca(Type *T) {
  BasicBlock &Entry = F.getEntryBlock();
  return IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(T);
}

AllocaInst *Generator::addVariable(Value *Initial) {
  Promoted.push_back(addAlloca(Initial->getType()));
  B.CreateStore(Initial, Promoted.back());
  return Promoted.back();
}

Value *Generator::pickValue() {
  if (Dice.oneIn(6))
    return load(Dice.pick(Variables));
  // Most values are short-lived, and a few last.
  unsigned Window = Dice.oneIn(3) ? Values.size() : 5;
  return Dice.pick(ArrayRef<Value *>(Values).take_back(Window));
}

Value *Generator::toInteger(Value *V) {
  if (V->getType()->isStructTy())
    V = B.CreateExtractValue(V, Dice.below(2));
  if (V->getType()->isVectorTy())
    V = B.CreateExtractElement(V, Dice.below(4));
  return V->getType()->isFloatTy() ? B.CreateBitCast(V, B.getInt32Ty()) : V;
}

Value *Generator::pickInteger(Type *T) {
  Value *V = toInteger(pickValue());
  return B.CreateIntCast(V, T, Dice.oneIn(2));
}

Value *Generator::pickCondition() {
  Value *V = toInteger(pickValue());
  if (V->getType()->isIntegerTy(1))
    return V;
  return B.CreateIsNull(B.CreateAnd(V, 1 << Dice.below(7)));
}

Value *Generator::computeOddity() {
  Value *X = pickInteger(B.getInt32Ty());
  Value *Y = pickInteger(B.getInt32Ty());
  if (Dice.oneIn(2))
    return B.CreateBinaryIntrinsic(Intrinsic::uadd_with_overflow, X, Y);
  Value *Vector = B.CreateInsertElement(B.CreateVectorSplat(4, X), Y, 2);
  return B.CreateICmpSLT(Vector, ConstantInt::get(Vector->getType(), 9));
}

Value *Generator::compute() {
  Type *T = pickWidth();
  Value *X = pickInteger(T);
  switch (Dice.below(Shape.HasOddities ? 10 : 9)) {
  case 0:
  case 1:
  case 2: {
    std::string Name = "fetch.i" + std::to_string(T->getIntegerBitWidth());
    return B.CreateCall(F.getParent()->getOrInsertFunction(Name, T, T), X);
  }
  case 3:
    return B.CreateICmpULT(X, pickInteger(T));
  case 4:
    return B.CreateAdd(X, ConstantInt::get(T, Dice.between(1, 100)));
  case 5:
    return B.CreateFMul(B.CreateSIToFP(X, B.getFloatTy()),
                        ConstantFP::get(B.getFloatTy(), 0.75));
  case 6: {
    Value *Lane = pickInteger(B.getInt32Ty());
    Value *Vector = B.CreateVectorSplat(4, Lane);
    for (unsigned I = 1; I != 4; ++I)
      Vector = B.CreateInsertElement(Vector, pickInteger(B.getInt32Ty()), I);
    return Vector;
  }
  case 9:
    return computeOddity();
  default: {
    Value *Y = pickInteger(T);
    return B.CreateBinOp(Dice.pick({Instruction::Add, Instruction::Sub,
                                    Instruction::Mul, Instruction::Xor}),
                         X, Y);
  }
  }
}

Value *Generator::pickElement(const Buffer &Target) {
  Value *Memory = Target.Memory;
  if (Target.Holder && Dice.oneIn(2))
    Memory = load(Target.Holder);
  Value *Index = Dice.oneIn(2) ? B.getInt32(Dice.below(BufferLength))
                               : B.CreateAnd(pickInteger(B.getInt32Ty()),
                                             BufferLength - 1);
  return B.CreateGEP(Target.Memory->getAllocatedType(), Memory,
                     {B.getInt32(0), Index});
}

void Generator::absorb(Value *V) {
  Value *Wide = B.CreateZExt(toInteger(V), B.getInt64Ty());
  Value *Sum = B.CreateMul(load(Variables[0]), B.getInt64(31));
  B.CreateStore(B.CreateAdd(Sum, Wide), Variables[0]);
}

void Generator::addSuspend() {
  Value *Argument = pickInteger(B.getInt64Ty());
  // Poison crosses beside the real booleans, and is never chosen.
  Value *Guard = nullptr, *Poison = nullptr;
  if (Shape.HasOddities && Dice.oneIn(4)) {
    Guard = B.CreateICmpUGE(Argument, B.getInt64(64));
    Poison = B.CreateIsNull(B.CreateShl(B.getInt64(4), Argument));
  }

  unsigned Width = Dice.pick({0, 32, 64});
  Type *T = Width ? B.getIntNTy(Width) : B.getVoidTy();
  FunctionCallee Callee = F.getParent()->getOrInsertFunction(
      "yield." + std::to_string(Width), T, B.getInt64Ty());
  cast<Function>(Callee.getCallee())->addFnAttr("igc-suspend");
  Value *Result = B.CreateCall(Callee, Argument);
  if (Width)
    Values.push_back(Result);
  if (Poison)
    absorb(B.CreateSelect(Guard, B.getTrue(), Poison));
}

void Generator::addBuffer(unsigned Depth) {
  Type *Element = pickWidth();
  Buffer New{addAlloca(ArrayType::get(Element, BufferLength)), nullptr};
  bool IsMarked = !Dice.oneIn(4);
  if (IsMarked)
    B.CreateLifetimeStart(New.Memory);
  for (unsigned I = 0; I != BufferLength; ++I) {
    Value *Initial = pickInteger(Element);
    B.CreateStore(Initial, B.CreateConstGEP2_32(New.Memory->getAllocatedType(),
                                                New.Memory, 0, I));
  }
  if (Dice.oneIn(3)) {
    New.Holder = addAlloca(New.Memory->getType());
    B.CreateStore(New.Memory, New.Holder);
  }
  Buffers.push_back(New);
  addScope(Depth, 8);
  Buffers.pop_back();
  absorb(B.CreateLoad(Element, pickElement(New)));
  if (IsMarked)
    B.CreateLifetimeEnd(New.Memory);
}

void Generator::addBranches(unsigned Depth) {
  BasicBlock *End = addBlock();
  SmallVector<BasicBlock *> Arms = {addBlock()};
  if (Dice.oneIn(2))
    Arms.push_back(addBlock());
  if (Dice.oneIn(4)) {
    SwitchInst *Switch =
        B.CreateSwitch(B.CreateAnd(pickInteger(B.getInt8Ty()), 3), End);
    Switch->addCase(B.getInt8(0), Arms.front());
    Switch->addCase(B.getInt8(1), Arms.back());
    Switch->addCase(B.getInt8(2), End);
  } else {
    B.CreateCondBr(pickCondition(), Arms[0], Arms.size() == 2 ? Arms[1] : End);
  }
  for (BasicBlock *Arm : Arms) {
    B.SetInsertPoint(Arm);
    addScope(Depth, 6);
    B.CreateBr(End);
  }
  B.SetInsertPoint(End);
}

void Generator::addLoop(unsigned Depth) {
  AllocaInst *Counter = addVariable(B.getInt32(Dice.between(2, 3)));
  BasicBlock *Head = addBlock(), *Middle = addBlock(), *End = addBlock();
  if (Shape.HasOddities && Dice.oneIn(3))
    B.CreateCondBr(pickCondition(), Head, Middle);
  else
    B.CreateBr(Head);
  B.SetInsertPoint(Head);
  addScope(Depth, 5);
  B.CreateBr(Middle);

  B.SetInsertPoint(Middle);
  addScope(Depth, 5);
  Value *Left = B.CreateSub(load(Counter), B.getInt32(1));
  B.CreateStore(Left, Counter);
  B.CreateCondBr(B.CreateIsNull(Left), End, Head);
  B.SetInsertPoint(End);
}

void Generator::addEarlyReturn() {
  BasicBlock *Exit = addBlock(), *Rest = addBlock();
  Value *Bits = B.CreateAnd(pickInteger(B.getInt8Ty()), 15);
  B.CreateCondBr(B.CreateICmpEQ(Bits, B.getInt8(5)), Exit, Rest);
  B.SetInsertPoint(Exit);
  B.CreateRet(load(Variables[0]));
  B.SetInsertPoint(Rest);
}

void Generator::addStatement(unsigned Depth) {
  --Budget;
  if (Dice.oneIn(Shape.SuspendOdds) && (Depth > 0 || !Shape.NestsSuspends))
    return addSuspend();
  unsigned Roll = Dice.below(32);
  bool CanNest = Depth < MaxDepth;
  if (Shape.NestsSuspends && Depth == 0 && Dice.oneIn(3))
    return addBranches(1);
  if (Roll < 3 && CanNest)
    return addBranches(Depth + 1);
  if (Roll == 3 && CanNest)
    return addLoop(Depth + 1);
  if (Roll == 4 && CanNest && Shape.HasAllocas)
    return addBuffer(Depth + 1);
  if (Roll == 5)
    return addEarlyReturn();
  if (Roll < 9 && !Buffers.empty()) {
    Buffer Target = Dice.pick(Buffers);
    Type *T = Target.Memory->getAllocatedType()->getArrayElementType();
    Value *Address = pickElement(Target);
    if (Dice.oneIn(2))
      return Values.push_back(B.CreateLoad(T, Address));
    B.CreateStore(pickInteger(T), Address);
  } else if (Roll < 11) {
    AllocaInst *Variable =
        Dice.pick(ArrayRef<AllocaInst *>(Variables).slice(1));
    B.CreateStore(pickInteger(Variable->getAllocatedType()), Variable);
  } else if (Roll < 17) {
    absorb(pickValue());
  } else {
    Values.push_back(compute());
  }
}

void Generator::addScope(unsigned Depth, unsigned Length) {
  size_t Outer = Values.size();
  for (unsigned I = Dice.between(1, Length); I != 0 && Budget > 0; --I)
    addStatement(Depth);
  if (Values.size() > Outer)
    absorb(Values.back());
  Values.resize(Outer);
}

void Generator::run() {
  append_range(Values, make_pointer_range(F.args()));
  Variables = {addVariable(B.getInt64(1)), addVariable(F.getArg(2)),
               addVariable(B.getFalse())};
  while (Budget > int(Shape.Statements / 2))
    addStatement(0);
  addSuspend();
  while (Budget > 0)
    addStatement(0);
  for (int I = 0; I != 3; ++I)
    absorb(pickValue());
  B.CreateRet(load(Variables[0]));

  DominatorTree Tree(F);
  PromoteMemToReg(Promoted, Tree);
  // Dead uses would keep values alive that no real frame holds.
  SmallVector<WeakTrackingVH> All;
  for (BasicBlock &BB : F)
    for (Instruction &I : BB)
      All.push_back(&I);
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(All);
}

Function *addSuspendingFunction(Module &M, uint64_t Seed,
                                const SuspendingShape &Shape) {
  Type *I64 = Type::getInt64Ty(M.getContext());
  Type *I32 = Type::getInt32Ty(M.getContext());
  Function *F = Function::Create(FunctionType::get(I64, {I64, I64, I32}, false),
                                 Function::ExternalLinkage, "f", M);
  Generator(*F, Seed, Shape).run();
  return F;
}

} // namespace IGC::check
