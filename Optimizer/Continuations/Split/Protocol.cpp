// Protocol.cpp - How a scheduler and the pieces of a function call each other.

#include "Optimizer/Continuations/Split/Protocol.h"

#include "common/LLVMCompat/IR.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace IGC::continuations {

Protocol::Protocol(Function &F, const Partition &Parts,
                   std::optional<unsigned> FrameSpace)
    : F(F), HasGetter(FrameSpace) {
  for (const Piece &P : Parts.pieces())
    Pieces.push_back({P.Kind, P.Id, P.Result ? P.Result->getType() : nullptr});
  LLVMContext &C = F.getContext();
  FrameType = compat::getPointerTo(
      Type::getInt8Ty(C),
      FrameSpace.value_or(F.getParent()->getDataLayout().getAllocaAddrSpace()));

  SmallVector<Type *> Members = {Type::getInt32Ty(C)};
  auto AddField = [&](Type *T) {
    if (!T->isVoidTy() && ResultFields.try_emplace(T, Members.size()).second)
      Members.push_back(T);
  };
  AddField(F.getReturnType());
  // By id, so that a driver can tell the order from the source.
  std::vector<Type *> Results(Pieces.size());
  for (const Signature &P : drop_begin(Pieces))
    Results[P.Id] = P.Result;
  for (Type *Result : Results)
    if (Result)
      AddField(Result);
  OutcomeType = StructType::get(C, Members);
}

std::string Protocol::getName(const Signature &P) const {
  if (P.Kind == Piece::Start)
    return (F.getName() + ".start").str();
  StringRef Role = P.Kind == Piece::Resume ? ".resume." : ".join.";
  return (F.getName() + Role + Twine(P.Id)).str();
}

FunctionType *Protocol::getType(const Signature &P) const {
  SmallVector<Type *> Parameters = {FrameType};
  if (P.Kind == Piece::Start)
    append_range(Parameters, F.getFunctionType()->params());
  if (P.Result)
    Parameters.push_back(P.Result);
  return FunctionType::get(OutcomeType, Parameters, false);
}

/// It takes the size and the alignment.
FunctionType *Protocol::getGetterType() const {
  Type *Number = Type::getInt64Ty(F.getContext());
  return FunctionType::get(FrameType, {Number, Number}, false);
}

/// Nothing may call a kernel or a shader's entry point.
static CallingConv::ID getCallableConvention(const Function &F) {
  CallingConv::ID Own = F.getCallingConv();
  if (Own == CallingConv::SPIR_KERNEL || Own == CallingConv::SPIR_FUNC)
    return CallingConv::SPIR_FUNC;
  return Own == CallingConv::Fast ? Own : CallingConv::C;
}

std::optional<Obstacle> Protocol::findNameClash() const {
  const GlobalValue *Getter = F.getParent()->getNamedValue(FrameGetter);
  if (HasGetter && Getter &&
      (!isa<Function>(Getter) || Getter->getValueType() != getGetterType()))
    return Obstacle{("'" + FrameGetter +
                     "' must take two i64 and return a pointer to the frame's "
                     "address space")
                        .str(),
                    &F};
  if (!F.hasName())
    return std::nullopt;
  for (const Signature &P : Pieces) {
    // A driver's own scheduler may have declared the piece.
    const GlobalValue *Taken = F.getParent()->getNamedValue(getName(P));
    if (Taken &&
        (!Taken->isDeclaration() || Taken->getValueType() != getType(P)))
      return Obstacle{"the name '" + getName(P) + "' is taken", &F};
    if (const auto *Declared = dyn_cast_or_null<Function>(Taken);
        Declared &&
        getCallableConvention(*Declared) != Declared->getCallingConv())
      return Obstacle{
          "'" + getName(P) +
              "' is declared with a calling convention that no piece has",
          &F};
  }
  return std::nullopt;
}

// What a function promises about memory, capture or returning is untrue of its
// pieces. So they inherit only attributes that are known to carry over, and the
// strings, which are settings for the driver and the back end.

static constexpr Attribute::AttrKind InheritedByFunction[] = {
    Attribute::Convergent,
    Attribute::MinSize,
    Attribute::NoBuiltin,
    Attribute::NoImplicitFloat,
    Attribute::NoInline,
    Attribute::NoRecurse,
    Attribute::NoRedZone,
    Attribute::NoUnwind,
    Attribute::NullPointerIsValid,
    Attribute::OptimizeForSize,
    Attribute::OptimizeNone,
    Attribute::StrictFP,
    Attribute::UWTable,
    Attribute::VScaleRange,
};

static constexpr Attribute::AttrKind InheritedByParameter[] = {
    Attribute::Alignment, Attribute::ByVal, Attribute::InReg,
    Attribute::NonNull,   Attribute::SExt,  Attribute::ZExt,
};

static AttributeSet inherit(LLVMContext &C, AttributeSet From,
                            ArrayRef<Attribute::AttrKind> Kinds) {
  SmallVector<Attribute> Kept;
  for (Attribute A : From)
    if (A.isStringAttribute() ? A.getKindAsString() != "igc-suspend"
                              : is_contained(Kinds, A.getKindAsEnum()))
      Kept.push_back(A);
  return AttributeSet::get(C, Kept);
}

AttributeList Protocol::getAttributes(const Signature &P) const {
  LLVMContext &C = F.getContext();
  AttributeList Original = F.getAttributes();
  SmallVector<AttributeSet> Parameters = {
      AttributeSet::get(C, {Attribute::getWithAlignment(C, FrameAlignment)})};
  if (P.Kind == Piece::Start)
    for (unsigned I = 0; I != F.arg_size(); ++I)
      Parameters.push_back(
          inherit(C, Original.getParamAttrs(I), InheritedByParameter));
  AttributeSet Own = inherit(C, Original.getFnAttrs(), InheritedByFunction);
  return AttributeList::get(C, Own.addAttribute(C, PieceAttribute), {},
                            Parameters);
}

/// These say how a kernel is dispatched, which all of its pieces must be too.
static void inheritMetadata(const Function &From, Function &To) {
  for (StringRef Kind : {"reqd_work_group_size", "work_group_size_hint",
                         "intel_reqd_sub_group_size", "vec_type_hint"})
    if (MDNode *Node = From.getMetadata(Kind))
      To.setMetadata(Kind, Node);
}

void Protocol::declarePieces(const Frame &Layout) {
  FrameSize = Layout.size();
  FrameAlignment = Layout.alignment();
  Module &M = *F.getParent();
  auto Place = std::next(F.getIterator());
  for (const Signature &P : Pieces) {
    Function *New = Function::Create(
        getType(P), F.hasName() ? F.getLinkage() : Function::InternalLinkage,
        F.getAddressSpace());
    M.getFunctionList().insert(Place, New);
    Function *Declared = F.hasName() ? M.getFunction(getName(P)) : nullptr;
    // A declaration's callers may be indirect, so its convention stands.
    New->setCallingConv(getCallableConvention(Declared ? *Declared : F));
    if (Declared) {
      for (User *U : Declared->users())
        if (auto *Call = dyn_cast<CallBase>(U);
            Call && Call->getCalledOperand() == Declared)
          Call->setCallingConv(New->getCallingConv());
      // It may be the place to insert at.
      Place = std::next(New->getIterator());
      if (Place == Declared->getIterator())
        ++Place;
      Declared->replaceAllUsesWith(
          ConstantExpr::getPointerCast(New, Declared->getType()));
      Declared->eraseFromParent();
    }
    New->setName(getName(P));
    if (!New->hasLocalLinkage())
      New->setVisibility(F.getVisibility());
    New->setComdat(F.getComdat());
    if (F.hasGC())
      New->setGC(F.getGC());
    New->setAttributes(getAttributes(P));
    New->getArg(0)->setName("frame");
    inheritMetadata(F, *New);
    Functions.push_back(New);
  }
}

Value *Protocol::createOutcome(int Next, Value *Result,
                               IRBuilderBase &B) const {
  Value *Outcome =
      B.CreateInsertValue(UndefValue::get(OutcomeType), B.getInt32(Next), 0);
  if (!Result)
    return Outcome;
  return B.CreateInsertValue(Outcome, Result,
                             ResultFields.lookup(Result->getType()));
}

Value *Protocol::takeResult(Value *Outcome, Type *T, IRBuilderBase &B) const {
  return B.CreateExtractValue(Outcome, ResultFields.lookup(T), "result");
}

/// Unlike deleteBody, keeps the linkage and the metadata.
static void eraseBlocks(Function &F) {
  for (BasicBlock &BB : F)
    BB.dropAllReferences();
  while (!F.empty())
    F.back().eraseFromParent();
}

/// The scheduler now uses memory that is not its own.
static void dropMemoryAttributes(Function &F) {
  for (StringRef Name :
       {"memory", "readnone", "readonly", "writeonly", "argmemonly",
        "inaccessiblememonly", "inaccessiblemem_or_argmemonly"})
    if (Attribute::AttrKind Kind = Attribute::getAttrKindFromName(Name))
      F.removeFnAttr(Kind);
}

static Value *createCall(Function *Callee, ArrayRef<Value *> Arguments,
                         IRBuilderBase &B) {
  CallInst *Call = B.CreateCall(Callee, Arguments);
  Call->setCallingConv(Callee->getCallingConv());
  Call->setAttributes(
      Callee->getAttributes().removeFnAttributes(B.getContext()));
  if (Callee->hasFnAttribute(Attribute::StrictFP))
    Call->addFnAttr(Attribute::StrictFP);
  return Call;
}

/// Suspends, and returns \p Result, which may be null.
static Value *relay(Value *Result, IRBuilderBase &B) {
  SmallVector<Value *, 1> Arguments;
  SmallVector<Type *, 1> Types;
  if (Result) {
    Arguments = {Result};
    Types = {Result->getType()};
  }
  Function *Relay = Function::Create(
      FunctionType::get(Result ? Types[0] : B.getVoidTy(), Types, false),
      Function::ExternalLinkage, "", B.GetInsertBlock()->getModule());
  Relay->addFnAttr("igc-suspend");
  Relay->addFnAttr(RelayAttribute);
  return B.CreateCall(Relay, Arguments);
}

/// \p Arguments start with the frame. Returns the last outcome, at \p Done.
Value *Protocol::callPieces(ArrayRef<Value *> Arguments, bool Suspends,
                            BasicBlock *Done, IRBuilderBase &B) const {
  auto AddBlock = [&](const Twine &Name) {
    return BasicBlock::Create(B.getContext(), Name, Done->getParent(), Done);
  };
  Value *First = createCall(Functions[0], Arguments, B);
  BasicBlock *Start = B.GetInsertBlock(), *Dispatch = AddBlock("dispatch");
  B.CreateBr(Dispatch);
  B.SetInsertPoint(Dispatch);
  PHINode *Outcome = B.CreatePHI(OutcomeType, Pieces.size(), "outcome");
  Outcome->addIncoming(First, Start);
  Value *Next = B.CreateExtractValue(Outcome, 0, "next");
  SwitchInst *Switch = B.CreateSwitch(Next, Done, Pieces.size() - 1);

  // One suspend point serves all the pieces that take one type of result.
  struct Wait {
    BasicBlock *Before = nullptr;
    Value *Result = nullptr;
    SwitchInst *After = nullptr;
  };
  SmallDenseMap<Type *, Wait> Waits;
  for (auto [P, Callee] : drop_begin(zip(Pieces, Functions))) {
    BasicBlock *Run = AddBlock("run." + Twine(P.Id)), *Target = Run;
    Value *Result = nullptr;
    if (Suspends && P.Kind == Piece::Resume) {
      Wait &Own = Waits[P.Result];
      if (Own.After) {
        Own.After->addCase(B.getInt32(P.Id), Run);
      } else {
        B.SetInsertPoint(Own.Before = AddBlock("wait"));
        // The mask lets the frame keep it narrow.
        Value *Id = B.CreateAnd(Next, PowerOf2Ceil(Pieces.size() - 1) - 1);
        Own.Result =
            relay(P.Result ? takeResult(Outcome, P.Result, B) : nullptr, B);
        Own.After = B.CreateSwitch(Id, Run);
      }
      Target = Own.Before;
      Result = Own.Result;
    }
    Switch->addCase(B.getInt32(P.Id), Target);
    B.SetInsertPoint(Run);
    SmallVector<Value *, 2> Passed = {Arguments[0]};
    if (P.Result)
      Passed.push_back(Result ? Result : takeResult(Outcome, P.Result, B));
    Outcome->addIncoming(createCall(Callee, Passed, B), Run);
    B.CreateBr(Dispatch);
  }
  // A switch of no cases would keep its operand live.
  for (const Wait &Own : make_second_range(Waits))
    if (!Own.After->getNumCases())
      Own.After->setCondition(B.getInt32(0));
  return Outcome;
}

AllocaInst *Protocol::createFrame(IRBuilderBase &B) const {
  AllocaInst *Memory = B.CreateAlloca(ArrayType::get(B.getInt8Ty(), FrameSize),
                                      nullptr, "frame");
  Memory->setAlignment(FrameAlignment);
  return Memory;
}

void Protocol::buildScheduler() const {
  eraseBlocks(F);
  F.addFnAttr(FrameSizeAttribute, std::to_string(FrameSize));
  F.addFnAttr(FrameAlignAttribute, std::to_string(FrameAlignment.value()));

  LLVMContext &C = F.getContext();
  IRBuilder<> B(BasicBlock::Create(C, "entry", &F));
  if (DISubprogram *Scope = F.getSubprogram())
    B.SetCurrentDebugLocation(
        DILocation::get(C, Scope->getScopeLine(), 0, Scope));
  SmallVector<Value *> Arguments;
  if (HasGetter) {
    Module &M = *F.getParent();
    bool IsNew = !M.getFunction(FrameGetter);
    auto *Getter = cast<Function>(
        M.getOrInsertFunction(FrameGetter, getGetterType()).getCallee());
    if (IsNew)
      Getter->setCallingConv(getCallableConvention(F));
    Arguments = {createCall(
        Getter, {B.getInt64(FrameSize), B.getInt64(FrameAlignment.value())},
        B)};
    Arguments[0]->setName("frame");
    dropMemoryAttributes(F);
  } else {
    Arguments = {B.CreateBitCast(createFrame(B), FrameType)};
  }
  append_range(Arguments, make_pointer_range(F.args()));
  BasicBlock *Done = BasicBlock::Create(C, "done", &F);
  Value *Outcome = callPieces(Arguments, /*Suspends=*/false, Done, B);

  B.SetInsertPoint(Done);
  if (F.getReturnType()->isVoidTy())
    B.CreateRetVoid();
  else
    B.CreateRet(takeResult(Outcome, F.getReturnType(), B));
}

void Protocol::expandCall(CallInst &Call) const {
  BasicBlock *Before = Call.getParent();
  IRBuilder<> B(&Call.getFunction()->getEntryBlock().front());
  AllocaInst *Memory = createFrame(B);
  Memory->setName(F.getName() + ".frame");
  BasicBlock *Done = Before->splitBasicBlock(&Call, "done");
  Before->getTerminator()->eraseFromParent();

  B.SetInsertPoint(Before);
  B.SetCurrentDebugLocation(Call.getDebugLoc());
  B.CreateLifetimeStart(Memory);
  SmallVector<Value *> Arguments = {
      B.CreatePointerBitCastOrAddrSpaceCast(Memory, FrameType)};
  append_range(Arguments, Call.args());
  Value *Outcome = callPieces(Arguments, /*Suspends=*/true, Done, B);
  B.SetInsertPoint(&Call);
  B.CreateLifetimeEnd(Memory);
  if (!Call.getType()->isVoidTy())
    Call.replaceAllUsesWith(takeResult(Outcome, Call.getType(), B));
  Call.eraseFromParent();
}

} // namespace IGC::continuations
