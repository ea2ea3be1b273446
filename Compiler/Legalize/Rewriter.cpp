// Rewriter.cpp - The bookkeeping that every rewrite shares.

#include "Compiler/Legalize/Rewriter.h"

#include "common/LLVMCompat/IR.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace IGC;

Rewriter::Rewriter(Function &F, const LegalizeOptions &Options)
    : F(F), Types(F.getParent()->getDataLayout()), Options(Options),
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
  replaceUses(Old, New);
  moveName(Old, New);
  erase(Old);
}

void Rewriter::replaceEach(ArrayRef<Instruction *> Old,
                           function_ref<Value *(Instruction &)> Rewrite) {
  SmallVector<std::pair<Instruction *, Value *>, 64> Replaced;
  for (Instruction *I : Old)
    if (Value *New = isErased(*I) ? nullptr : Rewrite(*I)) {
      replaceUses(*I, New);
      Replaced.emplace_back(I, New);
    }
  // Moving a name mostly waits for memory. In a short loop, the waits overlap.
  for (auto [I, New] : Replaced)
    moveName(*I, New);
  for (auto [I, New] : Replaced)
    erase(*I);
}

void Rewriter::replaceUses(Instruction &Old, Value *New) {
  // Some forms are legal only as long as an operand is not constant.
  if (isa<Constant>(New))
    for (User *U : Old.users())
      Affected.push_back(cast<Instruction>(U));
  if (!Old.getType()->isVoidTy())
    Old.replaceAllUsesWith(New);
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
  // Asking about an instruction would cost more than the freeze.
  bool IsDefined = isa<Instruction>(V) ? isa<FreezeInst>(V)
                                       : isGuaranteedNotToBeUndefOrPoison(V);
  return IsDefined ? V : Builder.CreateFreeze(V);
}

/// Walks back from the last answer, where LLVM would pass every phi each time.
Instruction &Rewriter::getPointAfterPhis(BasicBlock &Block) {
  Instruction *&Point = PointsAfterPhis[&Block];
  if (!Point || Point->getParent() != &Block)
    Point = &*Block.getFirstInsertionPt();
  for (Instruction *Before = Point->getPrevNode();
       !isa<PHINode>(Before) && !Before->isEHPad();
       Before = Point->getPrevNode())
    Point = Before;
  return *Point;
}

Instruction &Rewriter::getPointAfter(Value &V) {
  if (isa<Argument>(V))
    return *F.getEntryBlock().getFirstInsertionPt();
  auto &Definition = cast<Instruction>(V);
  if (isa<PHINode>(Definition))
    return getPointAfterPhis(*Definition.getParent());
  auto *Invoke = dyn_cast<InvokeInst>(&Definition);
  if (!Invoke)
    return *Definition.getNextNode();

  // The result exists only on the normal edge, so that needs a block.
  BasicBlock *Next = Invoke->getNormalDest();
  if (Next->getSinglePredecessor() && !isa<PHINode>(Next->front()))
    return Next->front();
  auto *Edge = BasicBlock::Create(F.getContext(), "invoke.result", &F, Next);
  Next->replacePhiUsesWith(Invoke->getParent(), Edge);
  Invoke->setNormalDest(Edge);
  Instruction *Branch = BranchInst::Create(Next, Edge);
  Branch->setDebugLoc(Invoke->getDebugLoc());
  noteChangedCFG();
  return *Branch;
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

static bool belongsInEntryBlock(const Instruction &I) {
  if (const auto *Alloca = dyn_cast<AllocaInst>(&I))
    return Alloca->isStaticAlloca();
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call && Call->getIntrinsicID() == Intrinsic::localescape;
}

BasicBlock *Rewriter::beginLoop(const Twine &Name) {
  BasicBlock *Before = Builder.GetInsertBlock();
  Instruction &Next = *Builder.GetInsertPoint();
  for (Instruction &I :
       make_early_inc_range(make_range(Next.getIterator(), Before->end())))
    if (belongsInEntryBlock(I))
      I.moveBefore(compat::before(&Next));

  LoopExit = Before->splitBasicBlock(&Next, Name + ".done");
  auto *Body = BasicBlock::Create(F.getContext(), Name, &F, LoopExit);
  Before->getTerminator()->setSuccessor(0, Body);
  Builder.SetInsertPoint(Body);
  noteChangedCFG();
  return Before;
}

void Rewriter::endLoop(Value *GoesOn) {
  Builder.CreateCondBr(GoesOn, Builder.GetInsertBlock(), LoopExit);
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
  DenseSet<Instruction *> Unproven;
  for (Instruction *I : Created)
    if (!isErased(*I) && wouldInstructionBeTriviallyDead(I))
      Unproven.insert(I);

  // Whatever else the function holds is live, and so is all that it uses.
  SmallVector<Instruction *> Live;
  for (BasicBlock &Block : F)
    for (Instruction &I : Block)
      if (!Unproven.contains(&I))
        Live.push_back(&I);
  while (!Live.empty())
    for (Value *Operand : Live.pop_back_val()->operands())
      if (auto *I = dyn_cast<Instruction>(Operand); I && Unproven.erase(I))
        Live.push_back(I);

  for (Instruction *I : Created)
    if (Unproven.contains(I))
      erase(*I);
}
