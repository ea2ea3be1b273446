// Interpreter.cpp - Control flow, calls and constants.

#include "tools/check/execute/Interpreter.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace IGC::check {

static constexpr unsigned MaxCallDepth = 200;
/// Functions have small addresses, below every object's.
static constexpr uint64_t FirstFunctionAddress = 16;

uint64_t Input::addBuffer(std::vector<uint8_t> Contents, std::string Name,
                          bool IsNarrow) {
  Buffers.push_back({std::move(Contents), std::move(Name), IsNarrow});
  Memory Layout;
  Object *Last = nullptr;
  for (const Buffer &B : Buffers)
    Last = B.allocateIn(Layout);
  return Last ? Last->Address : 0;
}

Object *Input::Buffer::allocateIn(Memory &State) const {
  Object *New = nullptr;
  if (IsNarrow)
    New = State.allocate(Memory::Narrow, Contents.size(), 128);
  return New ? New : State.allocate(Memory::Arguments, Contents.size(), 4096);
}

Run interpret(const Function &F, const Input &In, const Environment &Env) {
  return Interpreter(*F.getParent(), In, Env).run(F);
}

Run Interpreter::run(const Function &F) {
  if (DL.isBigEndian())
    stop(Ending::Unsupported, "the data layout is big-endian");
  Outcome.State.skip(Memory::Stack, Env.StackOffset);
  createArgumentBuffers();
  std::optional<SymbolTable> Own;
  Symbols = Env.Symbols ? Env.Symbols : &Own.emplace(&M);
  placeFunctions();
  if (!isStopped())
    createGlobals();
  SmallVector<const Lanes *> Arguments;
  for (const Lanes &Argument : In.Arguments)
    Arguments.push_back(&Argument);
  if (!isStopped())
    Outcome.Result = callDefinition(F, Arguments);
  return std::move(Outcome);
}

void Interpreter::placeFunctions() {
  for (const auto &Versions : Symbols->Functions) {
    uint64_t Address = FirstFunctionAddress + FunctionsByAddress.size();
    FunctionsByAddress.push_back(nullptr);
    for (const Function *F : Versions)
      if (F->getParent() == &M) {
        FunctionsByAddress.back() = F;
        Constants[F] = {Lane::of(getLaneWidth(F->getType(), DL), Address)};
      }
  }
}

Lanes Interpreter::stop(Ending End, const Twine &Reason) {
  if (!isStopped()) {
    Outcome.End = End;
    Outcome.Reason = Reason.str();
    Outcome.Where = Current;
  }
  return {};
}

std::string Run::explain() const {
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

void Interpreter::requireDefined(const Lanes &Value) {
  if (getWorstTaint(Value) >= Taint::Undef)
    stop(Ending::Undefined, "a noundef value is undef or poison");
}

const Lanes &Interpreter::get(const Value *V) {
  const auto *C = dyn_cast<Constant>(V);
  if (!C)
    return Frames.back().Values[V];
  if (const Lanes *Known = Constants.find(C))
    return *Known;
  Lanes Result = evaluateConstant(*C);
  if (isStopped())
    return Nothing;
  return Constants[C] = std::move(Result);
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
    Lanes Result = execute(*I);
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

Lanes Interpreter::callDefinition(const Function &F, Operands Arguments) {
  if (Frames.size() == MaxCallDepth)
    return stop(Ending::OutOfSteps, "calls nest too deeply");
  Frame &Callee = Frames.emplace_back();
  for (const Argument &Parameter : F.args()) {
    const Lanes &Value = *Arguments[Parameter.getArgNo()];
    Callee.Values[&Parameter] =
        Parameter.hasByValAttr() ? copyByValue(Parameter, Value[0]) : Value;
  }
  Lanes Result = runBlocks(F);
  if (F.hasRetAttribute(Attribute::NoUndef))
    requireDefined(Result);
  for (uint64_t Address : Callee.Allocas)
    Outcome.State.release(Address);
  Frames.pop_back();
  return Result;
}

Lanes Interpreter::runBlocks(const Function &F) {
  BasicBlock::const_iterator Next = F.getEntryBlock().begin();
  while (!isStopped()) {
    const Instruction &I = *Next++;
    if (isa<PHINode>(I) || isa<DbgInfoIntrinsic>(I))
      continue;
    Current = &I;
    if (++Outcome.Steps > Env.MaxSteps)
      return stop(Ending::OutOfSteps,
                  "it does not end within " + Twine(Env.MaxSteps) + " steps");
    if (isa<ReturnInst>(I))
      return I.getNumOperands() ? get(I.getOperand(0)) : Lanes();

    if (!I.isTerminator()) {
      Lanes Result = execute(I);
      if (!Result.empty())
        Frames.back().Values[&I] = std::move(Result);
    } else if (const BasicBlock *To = getSuccessor(I)) {
      enterBlock(*To, *I.getParent());
      Next = To->begin();
    }
  }
  return {};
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

void Interpreter::enterBlock(const BasicBlock &To, const BasicBlock &From) {
  // Phis read before any of them writes.
  SmallVector<Lanes, 8> Incoming;
  for (const PHINode &Phi : To.phis())
    Incoming.push_back(get(Phi.getIncomingValueForBlock(&From)));
  Lanes *Value = Incoming.begin();
  for (const PHINode &Phi : To.phis())
    Frames.back().Values[&Phi] = std::move(*Value++);
}

void Interpreter::settleChoices(Lanes &Value) {
  if (Env.KeepsChoicesOpen)
    return;
  for (Lane &L : Value)
    if (L.Kind == Taint::AnyNaN || L.Kind == Taint::Chosen)
      L = Lane(L.Bits);
}

Lanes Interpreter::execute(const Instruction &I) {
  if (!isRepresentable(I.getType()))
    return stop(Ending::Unsupported, "a type has no model");
  const auto *Call = dyn_cast<CallInst>(&I);
  SmallVector<const Lanes *, 4> Ops;
  for (const Value *Operand : Call ? Call->args() : I.operands())
    Ops.push_back(&get(Operand));
  if (isStopped())
    return {};

  Lanes Result;
  if (Call)
    Result = executeCall(*Call, Ops);
  else if (const auto *Load = dyn_cast<LoadInst>(&I))
    Result = executeLoad(*Load, Ops[0]->front());
  else if (const auto *Store = dyn_cast<StoreInst>(&I))
    Result = executeStore(*Store, Ops);
  else if (const auto *Alloca = dyn_cast<AllocaInst>(&I))
    Result = executeAlloca(*Alloca, Ops[0]->front());
  else if (const auto *Update = dyn_cast<AtomicRMWInst>(&I))
    Result = executeAtomic(*Update, Ops);
  else if (const auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I))
    Result = executeExchange(*Exchange, Ops);
  else if (const auto *Fence = dyn_cast<FenceInst>(&I))
    traceFence(*Fence);
  else
    Result = evaluate(I, Ops);
  if (isStopped())
    return {};

  applyFastMathFlags(I, Ops, Result);
  settleChoices(Result);
  if (Env.OnFloatResult && I.getType()->isFPOrFPVectorTy())
    Env.OnFloatResult(I, Ops, Result);
  return Result;
}

Lanes Interpreter::executeCall(const CallInst &Call, Operands Ops) {
  if (Call.isInlineAsm())
    return stop(Ending::Unsupported, "inline assembly has no model");
  const auto *Callee = dyn_cast<Function>(Call.getCalledOperand());
  if (!Callee) {
    const Lanes &Target = get(Call.getCalledOperand());
    if (isStopped() || !requireKnown(Target[0], "the callee"))
      return {};
    uint64_t Index = Target[0].Bits.getLimitedValue() - FirstFunctionAddress;
    if (Index >= FunctionsByAddress.size() || !FunctionsByAddress[Index])
      return stop(Ending::Undefined, "the callee is not a function");
    Callee = FunctionsByAddress[Index];
  }
  if (Callee->getFunctionType() != Call.getFunctionType())
    return stop(Ending::Undefined, "the callee has another type");
  for (unsigned I = 0; I < Ops.size(); ++I)
    if (Call.paramHasAttr(I, Attribute::NoUndef))
      requireDefined(*Ops[I]);

  Lanes Result = !Callee->isDeclaration() ? callDefinition(*Callee, Ops)
                 : Callee->getIntrinsicID()
                     ? callIntrinsic(Call, Ops)
                     : callDeclaration(Call, *Callee, Ops);
  Current = &Call;
  if (Env.RecordsExternalResults && Callee->isDeclaration() &&
      !Callee->getIntrinsicID())
    Outcome.ExternalResults.emplace_back(Call.getType(), Result);
  if (Call.hasRetAttr(Attribute::NoUndef))
    requireDefined(Result);
  return Result;
}

} // namespace IGC::check
