// Interpreter.cpp - Control flow, calls and constants.

#include "tools/check/execute/Interpreter.h"

#include "Compiler/Target/AddressSpaces.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace IGC::check {

static constexpr unsigned MaxCallDepth = 200;

Run interpret(const Function &F, const Input &In, const Environment &Env) {
  return Interpreter(*F.getParent(), In, Env).run(F);
}

Interpreter::Interpreter(const Module &M, const Input &In,
                         const Environment &Env)
    : M(M), DL(M.getDataLayout()), In(In), Env(Env),
      IsSPIR(target::hasGPUAddressSpaces(M)),
      MaxSteps(SaturatingMultiply<uint64_t>(Env.MaxSteps,
                                            divideCeil(In.Items.Count, 8))) {}

Run Interpreter::run(const Function &F) {
  if (DL.isBigEndian())
    stop(Ending::Unsupported, "the data layout is big-endian");
  std::optional<SymbolTable> Own;
  Symbols = Env.Symbols ? Env.Symbols : &Own.emplace(&M);
  if (!isStopped())
    createObjects();
  runItems(F);
  return std::move(Outcome);
}

Lanes Interpreter::stop(Ending End, const Twine &Reason) {
  if (!isStopped()) {
    Outcome.End = End;
    Outcome.Reason = Reason.str();
    Outcome.Where = Current;
  }
  return {};
}

std::string Run::explain() const { return check::explain(Reason, Where); }

std::string explain(const std::string &Reason, const Instruction *Where) {
  if (!Where)
    return Reason;
  std::string Text;
  raw_string_ostream(Text) << *Where;
  return Reason + ", at '" + StringRef(Text).trim().take_front(160).str() + "'";
}

bool Interpreter::requireKnown(const Lane &Value, const char *Use) {
  if (Value.isKnown())
    return true;
  stop(Ending::Undefined, Twine(Use) + " is " +
                              (Value.isPoison()             ? "poison"
                               : Value.Kind == Taint::Undef ? "undef"
                                                            : "arbitrary"));
  return false;
}

const Lanes &Interpreter::get(const Value *V) {
  const auto *C = dyn_cast<Constant>(V);
  if (!C)
    return frame().Values[V];
  if (const Lanes *Known = Outcome.Constants.find(C))
    return *Known;
  Lanes Result = evaluateConstant(*C);
  if (isStopped())
    return Nothing;
  return Outcome.Constants[C] = std::move(Result);
}

Lanes Interpreter::evaluateConstant(const Constant &C) {
  Type *T = C.getType();
  if (!isRepresentable(T))
    return stop(Ending::Unsupported, "a type has no model");
  if (isa<UndefValue>(C))
    return makeUnknown(T, DL,
                       isa<PoisonValue>(C) ? Taint::Poison : Taint::Undef);
  if (const auto *Int = dyn_cast<ConstantInt>(&C))
    return Lanes(countLanes(T), Int->getValue());
  if (const auto *Float = dyn_cast<ConstantFP>(&C))
    return Lanes(countLanes(T), Float->getValueAPF().bitcastToAPInt());
  if (isa<ConstantPointerNull>(C))
    return Lanes(countLanes(T), Lane::of(getLaneWidth(T, DL), 0));
  if (const auto *Alias = dyn_cast<GlobalAlias>(&C))
    return get(Alias->getAliasee());
  if (const auto *Expression = dyn_cast<ConstantExpr>(&C)) {
    Instruction *I = Expression->getAsInstruction();
    SmallVector<const Lanes *, 4> Ops;
    Lanes Result = getOperands(*I, Ops) ? execute(*I, Ops) : Lanes();
    I->deleteValue();
    return Result;
  }
  if (!T->isAggregateType() && !T->isVectorTy())
    return stop(Ending::Unsupported, "a constant has no model");

  Lanes Result;
  for (unsigned I = 0; const Constant *Part = C.getAggregateElement(I); ++I)
    Result.append(get(Part));
  return Result;
}

void Interpreter::enterFunction(const Function &F, const CallInst *Call,
                                Operands Arguments) {
  if (Self->Frames.size() == MaxCallDepth) {
    stop(Ending::OutOfSteps, "calls nest too deeply");
    return;
  }
  unsigned Inherited = Call ? frame().Forbidden : 0;
  Frame &New = Self->Frames.emplace_back();
  New.F = &F;
  New.Call = Call;
  New.Forbidden = Inherited;
  New.FirstBase = Self->Bases.size();
  Self->Tagged.restart(F);
  for (const Argument &Parameter : F.args()) {
    Lanes Value = *Arguments[Parameter.getArgNo()];
    Type *T = Parameter.getType();
    applyAttributes(F.getAttributes().getParamAttrs(Parameter.getArgNo()), T,
                    Value);
    if (Parameter.hasByValAttr())
      Value = copyByValue(Parameter, Value[0]);
    else if (T->isPointerTy())
      Value[0].Base = Self->Bases.add(
          Parameter, Call ? Value[0].Base : uint16_t(Provenance::NoParameter),
          Outcome.State.find(Value[0].Bits.getLimitedValue()));
    New.Values[&Parameter] = std::move(Value);
  }
  // It is the caller that copies what it passes by value.
  New.Forbidden |= findForbidden(F, Call);
  enterBlock(F.getEntryBlock(), nullptr);
}

void Interpreter::popFrame() {
  Frame &Last = frame();
  for (uint64_t Address : Last.Allocas)
    Outcome.State.release(Address);
  Self->Bases.truncate(Last.FirstBase);
  if (Env.RecordsValues)
    Outcome.Values[Self->Index][Last.F] = std::move(Last.Values);
  Self->Frames.pop_back();
}

void Interpreter::leaveFunction(Lanes Result) {
  const Function &F = *frame().F;
  const CallInst *Call = frame().Call;
  applyAttributes(F.getAttributes().getRetAttrs(), F.getReturnType(), Result);
  checkReturn(Result);
  for (Lane &L : Result)
    L.Base = Self->Bases.outlive(L.Base, frame().FirstBase);
  popFrame();
  if (!Call) {
    Self->Result = std::move(Result);
    return;
  }
  Current = Call;
  if (SmallVector<const Lanes *, 4> Ops; getOperands(*Call, Ops))
    finish(*Call, Ops, Result);
}

void Interpreter::step() {
  const Instruction &I = *frame().Next++;
  if (isa<PHINode>(I) || isa<DbgInfoIntrinsic>(I))
    return;
  Current = &I;
  SmallVector<const Lanes *, 4> Ops;
  if (++Outcome.Steps > MaxSteps) {
    stop(Ending::OutOfSteps,
         "it does not end within " + Twine(MaxSteps) + " steps");
  } else if (isa<ReturnInst>(I)) {
    if (getOperands(I, Ops))
      leaveFunction(Ops.empty() ? Lanes() : *Ops[0]);
  } else if (I.isTerminator()) {
    if (const BasicBlock *To = getSuccessor(I))
      enterBlock(*To, I.getParent());
  } else if (!getOperands(I, Ops)) {
    return;
  } else if (const auto *Call = dyn_cast<CallInst>(&I)) {
    executeCall(*Call, Ops);
  } else {
    Lanes Result = execute(I, Ops);
    finish(I, Ops, Result);
  }
}

const BasicBlock *Interpreter::getSuccessor(const Instruction &Terminator) {
  if (isa<UnreachableInst>(Terminator)) {
    stop(Ending::Undefined, "it reaches unreachable code");
    return nullptr;
  }
  const auto *Switch = dyn_cast<SwitchInst>(&Terminator);
  const auto *Branch = dyn_cast<BranchInst>(&Terminator);
  if (!Switch && !Branch) {
    stop(Ending::Unsupported, "the instruction has no model");
    return nullptr;
  }
  if (Branch && Branch->isUnconditional())
    return Branch->getSuccessor(0);

  const Lanes &Condition =
      get(Branch ? Branch->getCondition() : Switch->getCondition());
  if (isStopped() || !requireKnown(Condition[0], "a branch's condition"))
    return nullptr;
  if (Branch)
    return Branch->getSuccessor(Condition[0].Bits.isZero());
  for (const auto &Case : Switch->cases())
    if (Case.getCaseValue()->getValue() == Condition[0].Bits)
      return Case.getCaseSuccessor();
  return Switch->getDefaultDest();
}

void Interpreter::enterBlock(const BasicBlock &To, const BasicBlock *From) {
  Frame &Own = frame();
  Own.Next = To.begin();
  Outcome.Blocks.insert(&To);
  if (From && In.TracksConvergence)
    Orders.try_emplace(Own.F, *Own.F)
        .first->second.follow(*From, To, Own.Loops);
  // Phis read before any of them writes.
  SmallVector<Lanes, 8> Incoming;
  for (const PHINode &Phi : To.phis())
    Incoming.push_back(get(Phi.getIncomingValueForBlock(From)));
  Lanes *Value = Incoming.begin();
  for (const PHINode &Phi : To.phis())
    Own.Values[&Phi] = std::move(*Value++);
}

Lane Interpreter::freeze(const Lane &L) {
  if (L.Kind < Taint::Undef)
    return L;
  return Lane::derive(L.min() | (Junk.bits(L.width()) & L.Unknown), L.Unknown,
                      Taint::Chosen);
}

void Interpreter::settleChoices(Lanes &Value) {
  if (Env.KeepsChoicesOpen)
    return;
  for (Lane &L : Value) {
    if (Env.FreezesResults)
      L = freeze(L);
    if (L.Kind == Taint::AnyNaN || L.Kind == Taint::Chosen)
      L = Lane(L.Bits);
  }
}

/// Returns whether \p I can run.
bool Interpreter::getOperands(const Instruction &I,
                              SmallVectorImpl<const Lanes *> &Ops) {
  if (!isRepresentable(I.getType()))
    stop(Ending::Unsupported, "a type has no model");
  const auto *Call = dyn_cast<CallInst>(&I);
  for (const Value *Operand : Call ? Call->args() : I.operands())
    Ops.push_back(isa<MetadataAsValue>(Operand) ? &Nothing : &get(Operand));
  return !isStopped();
}

Lanes Interpreter::execute(const Instruction &I, Operands Ops) {
  if (isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst, FenceInst>(I))
    return executeAccess(I, Ops);
  if (const auto *Alloca = dyn_cast<AllocaInst>(&I))
    return executeAlloca(*Alloca, Ops[0]->front());
  Lanes Result = evaluate(I, Ops);
  if (!I.getParent())
    settleChoices(Result);
  return Result;
}

/// Holds \p Result to what \p I promises, and makes it the value of \p I.
void Interpreter::finish(const Instruction &I, Operands Ops, Lanes &Result) {
  if (isStopped() || Result.empty())
    return;
  if (const auto *Call = dyn_cast<CallInst>(&I))
    applyAttributes(Call->getAttributes().getRetAttrs(), I.getType(), Result);
  if (I.hasMetadataOtherThanDebugLoc())
    applyMetadata(I, Result);
  applyFastMathFlags(I, Ops, Result);
  settleChoices(Result);
  if (Env.OnFloatResult && I.getType()->isFPOrFPVectorTy())
    Env.OnFloatResult(I, Ops, Result);
  frame().Values[&I] = std::move(Result);
}

const Function *Interpreter::findCallee(const CallInst &Call) {
  if (Call.isInlineAsm()) {
    stop(Ending::Unsupported, "inline assembly has no model");
    return nullptr;
  }
  const auto *F = dyn_cast<Function>(Call.getCalledOperand());
  if (!F) {
    const Lanes &Target = get(Call.getCalledOperand());
    if (isStopped() || !requireKnown(Target[0], "the callee"))
      return nullptr;
    uint64_t Address = Target[0].Bits.getLimitedValue();
    if (Address < FunctionsByAddress.size())
      F = FunctionsByAddress[Address];
  }
  if (!F)
    stop(Ending::Undefined, "the callee is not a function");
  else if (F->getFunctionType() != Call.getFunctionType())
    stop(Ending::Undefined, "the callee has another type");
  else if (F->getCallingConv() != Call.getCallingConv() && !F->isIntrinsic())
    breakPromise("calling convention",
                 "@" + F->getName() + " has another calling convention");
  return isStopped() ? nullptr : F;
}

void Interpreter::executeCall(const CallInst &Call,
                              MutableArrayRef<const Lanes *> Ops) {
  const Function *F = findCallee(Call);
  if (!F)
    return;
  // An attribute can make an operand poison for this call alone.
  SmallVector<Lanes, 4> Passed(Ops.size());
  for (unsigned I = 0; I < Ops.size(); ++I)
    for (const AttributeList &List :
         {Call.getAttributes(),
          F->isDeclaration() ? F->getAttributes() : AttributeList()})
      if (List.hasParamAttrs(I)) {
        Passed[I] = *Ops[I];
        Ops[I] = &Passed[I];
        // Clang says noundef of a vector whose last lane the source never set.
        if (Type *T = Call.getOperand(I)->getType();
            !T->isVectorTy() || !classify(*F).IsOpenCL)
          applyAttributes(List.getParamAttrs(I), T, Passed[I]);
      }
  if (isStopped())
    return;
  if (!F->isDeclaration())
    return enterFunction(*F, &Call, Ops);
  if (F->getIntrinsicID()) {
    Lanes Result = callIntrinsic(Call, Ops);
    return finish(Call, Ops, Result);
  }

  if (Gathering Whom = classify(*F).getGathering(Call);
      Whom != Gathering::None && Peers.empty()) {
    Self->Awaits = Whom;
    Self->Offered.clear();
    append_range(Self->Offered, make_pointee_range(Ops));
    --frame().Next;
    return;
  }
  Lanes Result = callDeclaration(Call, *F, Ops);
  if (Env.RecordsExternalResults)
    Outcome.ExternalResults.emplace_back(Call.getType(), Result);
  applyAttributes(F->getAttributes().getRetAttrs(), Call.getType(), Result);
  finish(Call, Ops, Result);
}

} // namespace IGC::check
