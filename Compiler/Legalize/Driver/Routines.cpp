// Routines.cpp - Lets the emulated operations of a module share their code.
//
// An operation that occurs twice moves into an internal function of its own,
// which each place then calls. Legalization later expands it there, once, as it
// would have anywhere else.

#include "Compiler/Legalize/Legalize.h"

#include "Compiler/Legalize/Driver/Emulated.h"
#include "Compiler/Legalize/Driver/Refusals.h"
#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace IGC;

/// The opcode, the intrinsic if it is one, and the signature of a routine.
using Operation = std::tuple<unsigned, unsigned, FunctionType *>;
using Places = MapVector<Operation, SmallVector<Instruction *>>;

static SmallVector<Value *, 3> getInputs(Instruction &I) {
  auto *Call = dyn_cast<CallInst>(&I);
  return SmallVector<Value *, 3>(Call ? Call->args() : I.operands());
}

static Operation getOperation(Instruction &I) {
  SmallVector<Type *, 3> Parameters;
  for (Value *Input : getInputs(I))
    Parameters.push_back(Input->getType());
  auto *Call = dyn_cast<CallInst>(&I);
  return {I.getOpcode(), Call ? Call->getIntrinsicID() : 0,
          FunctionType::get(I.getType(), Parameters, /*isVarArg=*/false)};
}

/// The others are folded, or are for legalization to refuse.
static bool isOrdinary(Instruction &I, Rewriter &R) {
  return !all_of(getInputs(I), [](Value *V) { return isa<Constant>(V); }) &&
         !findOversizedValue(I, R.getTypes()) && !hasType(I, [](Type *T) {
           return hasOddLanes(T) || T->getScalarSizeInBits() > 64;
         });
}

/// Adds the scalar operations of a function to \p Found, once it has spelled
/// out what stands for several of them.
static void findPlaces(Rewriter &R, Places &Found) {
  SmallVector<Instruction *> Pending(
      make_pointer_range(instructions(R.getFunction())));
  std::reverse(Pending.begin(), Pending.end());
  SmallSetVector<Instruction *, 16> Costly;
  for (; !Pending.empty(); R.takeNewWork(Pending)) {
    Instruction &I = *Pending.pop_back_val();
    const Rule *Row = Rewriter::isErased(I) ? nullptr : findOperationRule(I, R);
    if (!Row || !(Row->Traits & (rule::Unfolds | rule::Shared)) ||
        getEmulation(I, Row, R) == Emulation::None || !isOrdinary(I, R))
      continue;
    if (Row->Traits & rule::Unfolds)
      R.apply(I, Row->Rewrite);
    else if (isLaneWise(I) && I.getType()->isVectorTy())
      R.apply(I, lowerByLanes);
    else
      Costly.insert(&I);
  }
  R.eraseDeadCode();
  for (Instruction *I : Costly)
    if (!Rewriter::isErased(*I))
      Found[getOperation(*I)].push_back(I);
}

/// Builds a function that does just what \p Model does, without its licenses.
static Function *buildRoutine(Instruction &Model, FunctionType *Signature) {
  Module &M = *Model.getModule();
  StringRef Name = getIntrinsicName(Model);
  Function *Routine = Function::Create(
      Signature, GlobalValue::InternalLinkage,
      "igc." + (Name.empty() ? Model.getOpcodeName() : Name), M);
  if (compat::getTripleName(M).take_front(4) == "spir")
    Routine->setCallingConv(CallingConv::SPIR_FUNC);
  Routine->addFnAttr(RoutineAttribute);
  Routine->addFnAttr(Attribute::NoInline);
  Routine->setDoesNotAccessMemory();
  Routine->setDoesNotThrow();
  Routine->setWillReturn();
  for (const char *Key : {"target-cpu", "target-features"})
    if (Model.getFunction()->hasFnAttribute(Key))
      Routine->addFnAttr(Model.getFunction()->getFnAttribute(Key));

  IRBuilder<> B(BasicBlock::Create(M.getContext(), "", Routine));
  SmallVector<Value *, 3> Inputs(make_pointer_range(Routine->args()));
  if (auto *Call = dyn_cast<CallInst>(&Model))
    B.CreateRet(B.CreateCall(Call->getCalledFunction(), Inputs));
  else if (auto *Cast = dyn_cast<CastInst>(&Model))
    B.CreateRet(B.CreateCast(Cast->getOpcode(), Inputs[0], Model.getType()));
  else
    B.CreateRet(B.CreateNAryOp(Model.getOpcode(), Inputs));
  return Routine;
}

SharingResult IGC::shareRoutines(ArrayRef<Function *> Functions,
                                 const LegalizeOptions &Options) {
  SharingResult Result;
  Places Found;
  for (Function *F : Functions) {
    if (F->hasFnAttribute(RoutineAttribute))
      continue;
    Rewriter R(*F, Options);
    findPlaces(R, Found);
    Result.Changed |= R.getEditCount() != 0;
  }

  for (auto &[Kind, Sites] : Found) {
    if (Sites.size() < 2)
      continue;
    Function *Routine = buildRoutine(*Sites[0], std::get<FunctionType *>(Kind));
    for (Instruction *I : Sites) {
      CallInst *Call = IRBuilder<>(I).CreateCall(Routine, getInputs(*I));
      Call->setCallingConv(Routine->getCallingConv());
      Call->takeName(I);
      I->replaceAllUsesWith(Call);
      I->eraseFromParent();
    }
    Result.Routines.push_back(Routine);
    Result.Changed = true;
  }
  return Result;
}
