// Rewriter.cpp - The bookkeeping that every rewrite shares.

#include "Compiler/Legalize/Rewriter.h"

#include "common/IR/Editing.h"
#include "common/LLVMCompat/IR.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace IGC;

Rewriter::Rewriter(Function &F, const LegalizeOptions &Options)
    : F(F),
      Types(F.getParent()->getDataLayout(), *Options.Back, Options.Target),
      Filter(F.getContext(), getLayout(), Options), Options(Options),
      Builder(F.getContext(), ConstantFolder(),
              IRBuilderCallbackInserter(
                  [this](Instruction *I) { Created.push_back(I); })) {}

Rewriter::~Rewriter() {
  eraseDeadCode();
  for (Instruction *I : Erased)
    I->deleteValue();
}

void Rewriter::moveTo(Instruction &I) {
  Builder.SetInsertPoint(&I);
  Builder.clearFastMathFlags();
}

static void moveName(Instruction &Old, Value *New) {
  if (Old.hasName() && !New->hasName() && isa<Instruction>(New))
    New->takeName(&Old);
}

void Rewriter::replace(Instruction &Old, Value *New) {
  // Unreachable code can define a value as itself.
  if (New == &Old)
    New = PoisonValue::get(Old.getType());
  // Some forms are legal only as long as an operand is not constant.
  if (isa<Constant>(New))
    for (User *U : Old.users())
      Affected.push_back(cast<Instruction>(U));
  if (!Old.getType()->isVoidTy())
    Old.replaceAllUsesWith(New);
  moveName(Old, New);
  erase(Old);
}

void Rewriter::replaceByParts(Instruction &Old, ArrayRef<Value *> Parts) {
  if (Parts.size() == 1) {
    moveName(Old, Parts[0]);
    // A debugger reads only as many bits as the variable has.
    if (Old.isUsedByMetadata() && Old.getType()->isIntegerTy())
      ValueAsMetadata::handleRAUW(&Old, Parts[0]);
  }
  Old.replaceAllUsesWith(PoisonValue::get(Old.getType()));
  erase(Old);
}

void Rewriter::erase(Instruction &I) {
  assert(!isErased(I) && "it is erased already");
  for (Value *Operand : I.operands())
    if (auto *Definition = dyn_cast<Instruction>(Operand))
      MaybeDead.push_back(Definition);
  I.dropAllReferences();
  I.removeFromParent();
  Erased.push_back(&I);
  ++Edits;
}

void Rewriter::setOperand(Use &Operand, Value *New) {
  if (auto *Old = dyn_cast<Instruction>(Operand))
    MaybeDead.push_back(Old);
  Operand.set(New);
  auto *Edited = cast<Instruction>(Operand.getUser());
  if (Affected.empty() || Affected.back() != Edited)
    Affected.push_back(Edited);
  ++Edits;
}

Value *Rewriter::freeze(Value *V) {
  if (isa<UndefValue>(V))
    return Constant::getNullValue(V->getType());
  if (!takes(BackEnd::Freeze)) {
    auto *Lanes = dyn_cast<ConstantVector>(V);
    return Lanes ? Constant::replaceUndefsWith(
                       Lanes,
                       Constant::getNullValue(V->getType()->getScalarType()))
                 : V;
  }
  // Asking about an instruction would cost more than the freeze.
  bool IsDefined = isa<Instruction>(V) ? isa<FreezeInst>(V)
                                       : isGuaranteedNotToBeUndefOrPoison(V);
  return IsDefined ? V : Builder.CreateFreeze(V);
}

/// Walks back from the last answer, where LLVM would pass every phi each time.
Instruction &Rewriter::getPointAfterPhis(BasicBlock &Block) {
  Instruction *&Point = PointsAfterPhis[&Block];
  if (!Point || Point->getParent() != &Block)
    Point = &getFirstPoint(Block);
  for (Instruction *Before = Point->getPrevNode();
       !isa<PHINode>(Before) && !Before->isEHPad() && !isLeadingToken(*Before);
       Before = Point->getPrevNode())
    Point = Before;
  return *Point;
}

Instruction &Rewriter::getPointAfter(Value &V) {
  if (auto *Phi = dyn_cast<PHINode>(&V))
    return getPointAfterPhis(*Phi->getParent());
  ChangedCFG |= isa<InvokeInst>(V);
  return IGC::getPointAfter(V, F);
}

SmallVector<Value *>
Rewriter::convertIncoming(PHINode &Phi,
                          function_ref<Value *(Value *)> Convert) {
  IRBuilderBase::InsertPointGuard Restore(Builder);
  SmallVector<Value *> Results;
  // A block that appears twice must give the same value both times.
  SmallDenseMap<BasicBlock *, Value *, 8> Converted;
  for (Use &Incoming : Phi.incoming_values()) {
    if (Incoming == Phi.getIncomingBlock(Incoming)->getTerminator())
      getPointAfter(*Incoming);
    BasicBlock *From = Phi.getIncomingBlock(Incoming);
    Value *&Result = Converted[From];
    if (!Result) {
      Builder.SetInsertPoint(From->getTerminator());
      Builder.SetCurrentDebugLocation(Phi.getDebugLoc());
      Result = Convert(Incoming);
    }
    Results.push_back(Result);
  }
  return Results;
}

PHINode *Rewriter::convertPhi(PHINode &Phi, Type *NewType,
                              function_ref<Value *(Value *)> Convert) {
  SmallVector<Value *> Incoming = convertIncoming(Phi, Convert);
  Builder.SetInsertPoint(&Phi);
  PHINode *New = Builder.CreatePHI(NewType, Incoming.size());
  for (auto [V, From] : zip(Incoming, Phi.blocks()))
    New->addIncoming(V, From);
  Builder.SetInsertPoint(&getPointAfter(Phi));
  Builder.SetCurrentDebugLocation(Phi.getDebugLoc());
  return New;
}

/// Whether \p I must stay in the first half of a block that is split.
static bool isTiedToBlock(const Instruction &I) {
  return isStaticAlloca(&I) || isLeadingToken(I) ||
         getIntrinsicName(I) == "localescape";
}

BasicBlock *Rewriter::beginLoop(const Twine &Name, Value *Enters) {
  BasicBlock *Before = Builder.GetInsertBlock();
  Instruction &Next = *Builder.GetInsertPoint();
  // An alloca goes to the top, where the next split does not meet it again.
  for (Instruction &I :
       make_early_inc_range(make_range(Next.getIterator(), Before->end())))
    if (isTiedToBlock(I))
      I.moveBefore(
          compat::before(isa<AllocaInst>(I) ? &getFirstPoint(*Before) : &Next));

  LoopExit = Before->splitBasicBlock(&Next, Name + ".done");
  auto *Body = BasicBlock::Create(F.getContext(), Name, &F, LoopExit);
  Before->getTerminator()->eraseFromParent();
  Builder.SetInsertPoint(Before);
  if (Enters)
    Builder.CreateCondBr(Enters, Body, LoopExit);
  else
    Builder.CreateBr(Body);
  Builder.SetInsertPoint(Body);
  noteChangedCFG();
  return Before;
}

void Rewriter::endLoop(Value *GoesOn) {
  if (GoesOn)
    Builder.CreateCondBr(GoesOn, Builder.GetInsertBlock(), LoopExit);
  else
    Builder.CreateBr(LoopExit);
  Builder.SetInsertPoint(&LoopExit->front());
}

void Rewriter::takeNewWork(SmallVectorImpl<Instruction *> &Stack) {
  while (!Affected.empty())
    Stack.push_back(Affected.pop_back_val());
  for (size_t Index = Created.size(); Index != HandedOut; --Index)
    Stack.push_back(Created[Index - 1]);
  HandedOut = Created.size();
}

void Rewriter::eraseDeadCode() {
  Chains.reset();
  for (; Swept != Created.size(); ++Swept)
    if (Created[Swept]->use_empty())
      MaybeDead.push_back(Created[Swept]);
  if (std::exchange(MayHaveDeadCycles, false))
    eraseDeadCycles();
  while (!MaybeDead.empty()) {
    Instruction *I = MaybeDead.pop_back_val();
    if (I->use_empty() && !isErased(*I) && isInstructionTriviallyDead(I)) {
      salvageDebugInfo(*I);
      erase(*I);
    }
  }
}

void Rewriter::eraseDeadCycles() {
  SmallVector<Instruction *> Pure;
  copy_if(Created, std::back_inserter(Pure), [](Instruction *I) {
    return !isErased(*I) && wouldInstructionBeTriviallyDead(I);
  });
  for (Instruction *I : findDeadAmong(Pure))
    erase(*I);
}
