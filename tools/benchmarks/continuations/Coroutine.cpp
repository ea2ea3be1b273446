// Coroutine.cpp - Measures the frame that LLVM's coroutine splitter would make.

#include "tools/benchmarks/continuations/Coroutine.h"

#include "Compiler/Target/Operations.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace IGC {

/// Passes null for each operand after \p Given.
static Value *callIntrinsic(IRBuilder<> &B, Intrinsic::ID Id,
                            SmallVector<Value *> Given = {}) {
  FunctionType *T = Intrinsic::getType(B.getContext(), Id);
  for (Type *Parameter : T->params().drop_front(Given.size()))
    Given.push_back(Constant::getNullValue(Parameter));
  Module *M = B.GetInsertBlock()->getModule();
  return B.CreateCall(M->getOrInsertFunction(Intrinsic::getName(Id), T), Given);
}

static Value *callOutside(IRBuilder<> &B, Type *Result, Value *Argument) {
  auto *T = FunctionType::get(Result, {Argument->getType()}, false);
  return B.CreateCall(Function::Create(T, Function::ExternalLinkage, "outside",
                                       B.GetInsertBlock()->getModule()),
                      Argument);
}

/// The call's result arrives after the suspend, as it does in a continuation,
/// and so takes no room.
static void suspendAfter(Instruction &Call, BasicBlock *End) {
  BasicBlock *Before = Call.getParent();
  BasicBlock *After = Before->splitBasicBlock(Call.getNextNode());
  IRBuilder<> B(&After->front());
  if (!Call.use_empty())
    Call.replaceAllUsesWith(callOutside(B, Call.getType(), B.getInt32(0)));
  Before->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Before);
  B.CreateSwitch(callIntrinsic(B, Intrinsic::coro_suspend), End)
      ->addCase(B.getInt8(0), After);
}

/// Returns the global to which the coroutine stores the size of its frame.
static GlobalVariable *makeCoroutine(Function &F) {
  SmallVector<Instruction *> Suspends, Returns;
  for (Instruction &I : instructions(F)) {
    if (target::isSuspendCall(I))
      Suspends.push_back(&I);
    if (isa<ReturnInst>(I))
      Returns.push_back(&I);
  }

  Module &M = *F.getParent();
  IRBuilder<> B(&*find_if_not(
      F.getEntryBlock(), [](Instruction &I) { return isa<AllocaInst>(I); }));
  Type *I64 = B.getInt64Ty();
  auto *Size = cast<GlobalVariable>(M.getOrInsertGlobal("frame.size", I64));
  Value *Id = callIntrinsic(B, Intrinsic::coro_id);
  B.CreateStore(B.CreateCall(M.getOrInsertFunction("llvm.coro.size.i64", I64)),
                Size);
  Value *Handle = callIntrinsic(B, Intrinsic::coro_begin,
                                {Id, callOutside(B, Size->getType(), Size)});
  F.addFnAttr(Attribute::getAttrKindFromName("presplitcoroutine"));

  BasicBlock *End = BasicBlock::Create(F.getContext(), "end", &F);
  B.SetInsertPoint(End);
  callIntrinsic(B, Intrinsic::coro_end, {Handle});
  Type *Result = F.getReturnType();
  B.CreateRet(Result->isVoidTy() ? nullptr : UndefValue::get(Result));
  for (Instruction *Call : Suspends)
    suspendAfter(*Call, End);
  for (Instruction *Return : Returns) {
    B.SetInsertPoint(Return);
    if (Return->getNumOperands())
      callOutside(B, B.getVoidTy(), Return->getOperand(0));
    B.CreateBr(End);
    Return->eraseFromParent();
  }
  return Size;
}

absl::StatusOr<uint64_t> measureCoroutineFrame(Function &F) {
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Components;
  ModuleAnalysisManager Modules;
  PassBuilder Builder;
  Builder.registerLoopAnalyses(Loops);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerCGSCCAnalyses(Components);
  Builder.registerModuleAnalyses(Modules);
  Builder.crossRegisterProxies(Loops, Functions, Components, Modules);
  ModulePassManager Passes;
  if (Error Failure = Builder.parsePassPipeline(
          Passes, "coro-early,cgscc(coro-split<reuse-storage>)"))
    return absl::UnimplementedError(toString(std::move(Failure)) +
                                    "; build with --config=llvm22");

  Module &M = *F.getParent();
  GlobalVariable *Size = makeCoroutine(F);
  if (verifyModule(M, &errs()))
    return absl::InternalError("the coroutine is not valid IR");
  Passes.run(M, Modules);
  for (User *U : Size->users())
    if (auto *Bytes = dyn_cast<ConstantInt>(U->getOperand(0)))
      return Bytes->getZExtValue() - 2 * M.getDataLayout().getPointerSize();
  return absl::InternalError("LLVM did not split the coroutine");
}

} // namespace IGC
