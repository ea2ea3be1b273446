// PieceBuilder.cpp - Copies each piece's blocks into a function of its own.
//
// The work for a piece is in proportion to that piece alone. CloneBasicBlock
// would not do: it copies all inputs of a phi that thousands of pieces share.

#include "Optimizer/Continuations/Split/PieceBuilder.h"

#include "Compiler/Target/GenISA.h"
#include "Optimizer/Continuations/Split/FrameAccess.h"
#include "Optimizer/Continuations/Split/PieceDebugInfo.h"
#include "Optimizer/Continuations/Split/Placement.h"
#include "Optimizer/Continuations/Split/Tidy.h"
#include "common/IR/Promises.h"
#include "common/LLVMCompat/DebugRecords.h"

using namespace llvm;

namespace IGC::continuations {

namespace {

/// What the pieces of one function share.
struct Source {
  Source(Function &Draft, const Plan &P, const Protocol &Calls);

  Function &Draft;
  const Plan &P;
  const Protocol &Calls;
  const unsigned BeforeCut;
  PieceDebugInfo Debug;
  DenseMap<const BasicBlock *, unsigned> PieceAt;
  DenseMap<std::pair<const PHINode *, const BasicBlock *>, Value *> PhiInputs;
  /// Lifetime markers that would be wrong in a piece.
  SmallPtrSet<const Instruction *, 16> StaleMarkers;
};

class PieceBuilder {
public:
  PieceBuilder(Source &From, unsigned Position)
      : From(From), Position(Position), Part(From.P.Parts.pieces()[Position]),
        New(*From.Calls.functions()[Position]), Prologue(New.getContext()) {}
  std::vector<SlotAccess> run();

private:
  void createBlocks();
  Value *createAlloca(AllocaInst &Alloca);
  Value *getCopy(Value *V);
  Instruction *copy(Instruction &I, IRBuilder<> &B);
  Instruction *copyTerminator(Instruction &I, IRBuilder<> &B);
  Instruction *leaveFor(unsigned Next, IRBuilder<> &B);
  void copyBlock(BasicBlock &BB);
  void connectPhis(BasicBlock &Pred);

  Source &From;
  unsigned Position;
  const Piece &Part;
  Function &New;
  IRBuilder<> Prologue;
  DenseMap<Value *, Value *> Copies;
  SmallPtrSet<BasicBlock *, 8> EdgeBlocks;
  SmallVector<PieceExit> Exits;
  std::vector<WeakVH> Repeated;
};

} // namespace

Source::Source(Function &Draft, const Plan &P, const Protocol &Calls)
    : Draft(Draft), P(P), Calls(Calls),
      BeforeCut(Draft.getContext().getMDKindID(BeforeCutKind)), Debug(Draft) {
  for (unsigned I = 0; I != P.Parts.pieces().size(); ++I)
    PieceAt[P.Parts.pieces()[I].Entry] = I;
  for (BasicBlock &BB : Draft)
    for (PHINode &Phi : BB.phis())
      for (auto [Pred, Input] : zip(Phi.blocks(), Phi.incoming_values()))
        PhiInputs[{&Phi, Pred}] = Input;
  for (const AllocaLife &A : P.Allocas)
    if (A.isInFrame() || A.OutlivesPiece)
      StaleMarkers.insert(A.Uses.Markers.begin(), A.Uses.Markers.end());
}

void PieceBuilder::createBlocks() {
  LLVMContext &C = New.getContext();
  Prologue.SetInsertPoint(BasicBlock::Create(C, "entry", &New));
  for (BasicBlock *BB : Part.Blocks) {
    BasicBlock *Copy = BasicBlock::Create(C, BB->getName(), &New);
    Copies[BB] = Copy;
    if (From.P.Parts.isEdge(BB))
      EdgeBlocks.insert(Copy);
  }

  auto Bind = [&](Value &Old, Argument &Parameter) {
    Parameter.setName(Old.getName());
    Copies[&Old] = &Parameter;
  };
  if (Part.Result)
    Bind(*Part.Result, *New.getArg(1));
  if (Part.Kind == Piece::Start)
    for (Argument &A : From.Draft.args())
      Bind(A, *New.getArg(A.getArgNo() + 1));
}

Value *PieceBuilder::createAlloca(AllocaInst &Alloca) {
  std::optional<uint64_t> Offset = From.P.Layout.offsetOf(&Alloca);
  Value *Address = Offset
                       ? createFrameAddress(*Offset, Alloca.getType(), Prologue)
                       : Prologue.Insert(Alloca.clone());
  if (auto *I = dyn_cast<Instruction>(Address)) {
    I->setName(Alloca.getName());
    I->setMetadata(From.BeforeCut, nullptr);
  }
  From.Debug.declare(&Alloca, Address, Prologue.GetInsertBlock());
  return Address;
}

Value *PieceBuilder::getCopy(Value *V) {
  if (!isa<Instruction, Argument, BasicBlock>(V))
    return V;
  Value *&Copy = Copies[V];
  // All else is copied before its uses, or comes through the frame.
  if (!Copy)
    Copy = createAlloca(*cast<AllocaInst>(V));
  return Copy;
}

Instruction *PieceBuilder::copy(Instruction &I, IRBuilder<> &B) {
  Instruction *Copy;
  if (isa<PHINode>(I)) {
    Copy = B.CreatePHI(I.getType(), 2, I.getName());
    Copy->copyIRFlags(&I);
    Copy->copyMetadata(I);
  } else {
    Copy = B.Insert(I.clone(), I.getName());
    for (Use &Operand : Copy->operands())
      Operand = getCopy(Operand);
  }
  // Memory that two allocas share is accessed with the types of both.
  if (From.P.Layout.mayOverlapAllocas())
    keepOnly(*Copy, promise::Value | promise::Invariance);
  // What may not be copied in the piece, may not be with the call of it.
  if (auto *Call = dyn_cast<CallBase>(&I))
    for (auto Kind : {Attribute::Convergent, Attribute::NoDuplicate})
      if (Call->hasFnAttr(Kind))
        New.addFnAttr(Kind);
  Copy->setMetadata(From.BeforeCut, nullptr);
  if (From.P.Repeated.count(&I))
    Repeated.emplace_back(Copy);
  Copies[&I] = Copy;
  return Copy;
}

Instruction *PieceBuilder::leaveFor(unsigned Next, IRBuilder<> &B) {
  const Piece &Target = From.P.Parts.pieces()[Next];
  auto *Call = cast_or_null<CallInst>(Copies.lookup(Target.Suspend));
  if (Call) {
    // It follows the stores to a frame, which may be a caller's alloca.
    Call->setTailCall(false);
    if (getCalledGenISA(*Call) == GenISA::Suspend) {
      Call->setArgOperand(0, B.getInt32(Target.Id));
      Call->setArgOperand(1, ConstantExpr::getPointerBitCastOrAddrSpaceCast(
                                 From.Calls.functions()[Next],
                                 Call->getArgOperand(1)->getType()));
    }
  }
  Value *Result = Target.Result ? Call : nullptr;
  // The callee's piece has made the real call, and this passes on its result.
  if (Call && Call->hasFnAttr(RelayAttribute)) {
    Result = Result ? Call->getArgOperand(0) : nullptr;
    std::exchange(Call, nullptr)->eraseFromParent();
    Copies.erase(Target.Suspend);
  }
  Instruction *Return =
      B.CreateRet(From.Calls.createOutcome(Target.Id, Result, B));
  Exits.push_back({Next, Call ? Call : Return});
  return Return;
}

Instruction *PieceBuilder::copyTerminator(Instruction &I, IRBuilder<> &B) {
  if (auto *Return = dyn_cast<ReturnInst>(&I)) {
    Value *Result = Return->getReturnValue();
    return B.CreateRet(From.Calls.createOutcome(
        Protocol::Finished, Result ? getCopy(Result) : nullptr, B));
  }
  auto Next = From.PieceAt.find(I.getParent()->getSingleSuccessor());
  return Next == From.PieceAt.end() ? copy(I, B) : leaveFor(Next->second, B);
}

void PieceBuilder::copyBlock(BasicBlock &BB) {
  IRBuilder<> B(cast<BasicBlock>(Copies[&BB]));
  // Those that were left out hand their debug records to the next.
  SmallVector<Instruction *> Originals;
  for (Instruction &I : BB) {
    Originals.push_back(&I);
    if (&I == Part.Result || isStaticAlloca(&I) || From.StaleMarkers.count(&I))
      continue;
    B.SetCurrentDebugLocation(I.getDebugLoc());
    Instruction *Copy = I.isTerminator() ? copyTerminator(I, B) : copy(I, B);
    for (Instruction *Original : Originals)
      compat::cloneDebugRecords(*Original, *Copy);
    Originals.clear();
  }
}

void PieceBuilder::connectPhis(BasicBlock &Pred) {
  for (BasicBlock *Succ : successors(&Pred)) {
    for (PHINode &Phi : Succ->phis()) {
      Value *Input = getCopy(From.PhiInputs.lookup({&Phi, &Pred}));
      cast<PHINode>(Copies[&Phi])
          ->addIncoming(Input, cast<BasicBlock>(Copies[&Pred]));
    }
  }
}

std::vector<SlotAccess> PieceBuilder::run() {
  createBlocks();
  for (BasicBlock *BB : Part.Blocks)
    copyBlock(*BB);
  for (BasicBlock *BB : Part.Blocks)
    connectPhis(*BB);
  Prologue.CreateBr(cast<BasicBlock>(Copies[Part.Entry]));

  From.Debug.remapVariables(New, Copies);
  std::vector<SlotAccess> Slots =
      lowerFrameAccesses(New, Position, Exits, From.P);
  std::vector<WeakVH> Floating;
  for (Instruction &I : New.getEntryBlock())
    if (!isa<AllocaInst>(I) && !I.getType()->isVoidTy())
      Floating.emplace_back(&I);
  append_range(Floating, Repeated);
  tidy(New, EdgeBlocks);
  sinkToUses(New, Floating, Slots);
  From.Debug.adopt(New);
  return Slots;
}

void buildPieces(Function &Draft, const Plan &P, const Protocol &Calls) {
  Source From(Draft, P, Calls);
  std::vector<SlotAccess> Slots;
  for (unsigned I = 0; I != P.Parts.pieces().size(); ++I)
    append_range(Slots, PieceBuilder(From, I).run());
  widenAccesses(Slots);
}

} // namespace IGC::continuations
