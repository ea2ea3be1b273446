// Protocol.cpp - How a scheduler and the pieces of a function call each other.

#include "Optimizer/Continuations/Split/Protocol.h"

#include "common/LLVMCompat/IR.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace IGC::continuations {

Protocol::Protocol(Function &F, const Partition &Parts)
    : F(F), Pieces(Parts.pieces()) {
  LLVMContext &C = F.getContext();
  FrameType = compat::getPointerTo(
      Type::getInt8Ty(C), F.getParent()->getDataLayout().getAllocaAddrSpace());

  SmallVector<Type *> Members = {Type::getInt32Ty(C)};
  auto AddField = [&](Type *T) {
    if (!T->isVoidTy() && ResultFields.try_emplace(T, Members.size()).second)
      Members.push_back(T);
  };
  AddField(F.getReturnType());
  // By id, so that a driver can tell the order from the source.
  std::vector<const Instruction *> Results(Pieces.size());
  for (const Piece &P : Pieces.drop_front())
    Results[P.Id] = P.Result;
  for (const Instruction *Result : Results)
    if (Result)
      AddField(Result->getType());
  OutcomeType = StructType::get(C, Members);
}

std::string Protocol::getName(const Piece &P) const {
  if (P.Kind == Piece::Start)
    return (F.getName() + ".start").str();
  StringRef Role = P.Kind == Piece::Resume ? ".resume." : ".join.";
  return (F.getName() + Role + Twine(P.Id)).str();
}

FunctionType *Protocol::getType(const Piece &P) const {
  SmallVector<Type *> Parameters = {FrameType};
  if (P.Kind == Piece::Start)
    append_range(Parameters, F.getFunctionType()->params());
  if (P.Result)
    Parameters.push_back(P.Result->getType());
  return FunctionType::get(OutcomeType, Parameters, false);
}

/// Nothing may call a kernel or a shader's entry point.
static CallingConv::ID getCallableConvention(const Function &F) {
  CallingConv::ID Own = F.getCallingConv();
  if (Own == CallingConv::SPIR_KERNEL || Own == CallingConv::SPIR_FUNC)
    return CallingConv::SPIR_FUNC;
  return Own == CallingConv::Fast ? Own : CallingConv::C;
}

std::optional<Obstacle> Protocol::findNameClash() const {
  if (!F.hasName())
    return std::nullopt;
  for (const Piece &P : Pieces) {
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

AttributeList Protocol::getAttributes(const Piece &P,
                                      Align FrameAlignment) const {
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

void Protocol::declarePieces(Align FrameAlignment) {
  Module &M = *F.getParent();
  auto Place = std::next(F.getIterator());
  for (const Piece &P : Pieces) {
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
    New->setAttributes(getAttributes(P, FrameAlignment));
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

void Protocol::buildScheduler(const Frame &Layout) const {
  eraseBlocks(F);
  F.addFnAttr(FrameSizeAttribute, std::to_string(Layout.size()));
  F.addFnAttr(FrameAlignAttribute, std::to_string(Layout.alignment().value()));

  LLVMContext &C = F.getContext();
  IRBuilder<> B(BasicBlock::Create(C, "entry", &F));
  if (DISubprogram *Scope = F.getSubprogram())
    B.SetCurrentDebugLocation(
        DILocation::get(C, Scope->getScopeLine(), 0, Scope));
  AllocaInst *Memory = B.CreateAlloca(
      ArrayType::get(B.getInt8Ty(), Layout.size()), nullptr, "frame");
  Memory->setAlignment(Layout.alignment());
  Value *FramePointer = B.CreateBitCast(Memory, FrameType);
  SmallVector<Value *> Arguments = {FramePointer};
  append_range(Arguments, make_pointer_range(F.args()));
  Value *First = createCall(Functions[0], Arguments, B);
  BasicBlock *Dispatch = BasicBlock::Create(C, "dispatch", &F);
  BasicBlock *Done = BasicBlock::Create(C, "done", &F);
  B.CreateBr(Dispatch);

  B.SetInsertPoint(Dispatch);
  PHINode *Outcome = B.CreatePHI(OutcomeType, Pieces.size(), "outcome");
  Outcome->addIncoming(First, &F.getEntryBlock());
  SwitchInst *Switch = B.CreateSwitch(B.CreateExtractValue(Outcome, 0, "next"),
                                      Done, Pieces.size() - 1);
  for (auto [P, Callee] : drop_begin(zip(Pieces, Functions))) {
    B.SetInsertPoint(BasicBlock::Create(C, "run." + Twine(P.Id), &F, Done));
    Switch->addCase(B.getInt32(P.Id), B.GetInsertBlock());
    Arguments = {FramePointer};
    if (P.Result)
      Arguments.push_back(takeResult(Outcome, P.Result->getType(), B));
    Outcome->addIncoming(createCall(Callee, Arguments, B), B.GetInsertBlock());
    B.CreateBr(Dispatch);
  }

  B.SetInsertPoint(Done);
  if (F.getReturnType()->isVoidTy())
    B.CreateRetVoid();
  else
    B.CreateRet(takeResult(Outcome, F.getReturnType(), B));
}

} // namespace IGC::continuations
