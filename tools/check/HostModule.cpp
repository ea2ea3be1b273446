// HostModule.cpp - Turns a GPU function into one that the CPU can call.

#include "tools/check/HostModule.h"

#include "common/LLVMCompat/IR.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace IGC::check {

StructType *getArgumentsType(const Function &F) {
  return StructType::get(F.getContext(), F.getFunctionType()->params(),
                         /*isPacked=*/true);
}

static bool isPortable(Type *T, const DataLayout &DL, const DataLayout &Host) {
  constexpr unsigned MaxBits = 256, FirstSegment = 256;
  if (T->isPointerTy())
    return T->getPointerAddressSpace() < FirstSegment &&
           DL.getPointerTypeSizeInBits(T) == Host.getPointerTypeSizeInBits(T);
  if (T->isBFloatTy() || T->getScalarSizeInBits() > MaxBits)
    return false;
  if (unsigned Width = T->getScalarSizeInBits();
      T->isVectorTy() && Width > 1 &&
      (Width < 8 || Width > 64 || !isPowerOf2_32(Width)))
    return false;
  return all_of(T->subtypes(),
                [&](Type *Part) { return isPortable(Part, DL, Host); });
}

static bool hasSameLayout(Type *T, const DataLayout &DL,
                          const DataLayout &Host) {
  if (DL.getTypeAllocSize(T) != Host.getTypeAllocSize(T))
    return false;
  if (auto *Struct = dyn_cast<StructType>(T);
      Struct && DL.getStructLayout(Struct)->getMemberOffsets() !=
                    Host.getStructLayout(Struct)->getMemberOffsets())
    return false;
  return !T->isAggregateType() || all_of(T->subtypes(), [&](Type *Part) {
    return hasSameLayout(Part, DL, Host);
  });
}

static uint64_t countFloatRegisters(Type *T) {
  if (T->isArrayTy())
    return T->getArrayNumElements() *
           countFloatRegisters(T->getArrayElementType());
  // A vector may take two.
  uint64_t Count = T->isVectorTy() ? 2 : T->isFloatingPointTy();
  if (T->isStructTy())
    for (Type *Field : T->subtypes())
      Count += countFloatRegisters(Field);
  return Count;
}

static bool isPortable(const Instruction &I, const DataLayout &Host) {
  const DataLayout &DL = I.getModule()->getDataLayout();
  auto Fits = [&](const Value *V) {
    Type *T = V->getType();
    return isPortable(T, DL, Host) &&
           (!T->isAggregateType() || hasSameLayout(T, DL, Host));
  };
  if (!Fits(&I) || !all_of(I.operand_values(), Fits))
    return false;
  // x86 returns a third float through the x87, which quiets a signaling NaN.
  if (isa<ReturnInst>(I))
    return countFloatRegisters(I.getFunction()->getReturnType()) <= 2;
  if (const auto *GEP = dyn_cast<GetElementPtrInst>(&I))
    return hasSameLayout(GEP->getSourceElementType(), DL, Host);
  if (const auto *Alloca = dyn_cast<AllocaInst>(&I))
    return hasSameLayout(Alloca->getAllocatedType(), DL, Host);
  // The host may fuse the first, and has no memory where the second points.
  const auto *Call = dyn_cast<CallInst>(&I);
  return !Call || (Call->getCalledFunction() &&
                   Call->getIntrinsicID() != Intrinsic::fmuladd &&
                   Call->getCalledFunction()->getName() != "__igc_get_frame");
}

/// Returns \p Root and what it calls, or nothing if any is not portable.
static SetVector<Function *> findCallees(Function &Root,
                                         const DataLayout &Host) {
  SetVector<Function *> Found;
  Found.insert(&Root);
  for (size_t Next = 0; Next < Found.size(); ++Next)
    for (Instruction &I : instructions(*Found[Next])) {
      if (!isPortable(I, Host))
        return {};
      if (auto *Call = dyn_cast<CallInst>(&I))
        Found.insert(Call->getCalledFunction());
    }
  return Found;
}

static Value *loadFrom(IRBuilder<> &B, Type *T, Value *Pointer) {
  return B.CreateAlignedLoad(
      T, B.CreateBitCast(Pointer, compat::getPointerTo(T, 0)), Align(1));
}

static void defineStub(Function &F, const void *(*NextResult)()) {
  F.setName("stub");
  IRBuilder<> B(BasicBlock::Create(F.getContext(), "", &F));
  auto *Signature =
      FunctionType::get(compat::getPointerTo(B.getInt8Ty(), 0), false);
  Value *Callee =
      B.CreateIntToPtr(B.getInt64(reinterpret_cast<uintptr_t>(NextResult)),
                       compat::getPointerTo(Signature, 0));
  Value *Result = B.CreateCall(Signature, Callee);
  if (F.getReturnType()->isVoidTy())
    B.CreateRetVoid();
  else
    B.CreateRet(loadFrom(B, F.getReturnType(), Result));
}

/// Drops what would let the back end choose, or that only a GPU knows.
static void makePlain(Function &F) {
  auto WithoutFunctionAttributes = [&](AttributeList List) {
    return List.removeFnAttributes(F.getContext());
  };
  F.setCallingConv(CallingConv::C);
  F.setAttributes(WithoutFunctionAttributes(F.getAttributes()));
  F.setLinkage(Function::InternalLinkage);
  F.setComdat(nullptr);
  for (Instruction &I : instructions(F)) {
    if (isa<FPMathOperator>(I))
      I.copyFastMathFlags(FastMathFlags());
    if (auto *Call = dyn_cast<CallInst>(&I)) {
      Call->setCallingConv(CallingConv::C);
      Call->setAttributes(WithoutFunctionAttributes(Call->getAttributes()));
    }
  }
}

static void defineEntry(Function &Callee) {
  IRBuilder<> B(Callee.getContext());
  Type *Bytes = compat::getPointerTo(B.getInt8Ty(), 0);
  Function *Entry = Function::Create(
      FunctionType::get(B.getVoidTy(), {Bytes, Bytes}, false),
      Function::ExternalLinkage, HostEntry, Callee.getParent());
  B.SetInsertPoint(BasicBlock::Create(Callee.getContext(), "", Entry));
  Value *Packed = loadFrom(B, getArgumentsType(Callee), Entry->getArg(0));
  SmallVector<Value *> Arguments;
  for (unsigned I = 0; I < Callee.arg_size(); ++I)
    Arguments.push_back(B.CreateExtractValue(Packed, I));
  CallInst *Call = B.CreateCall(&Callee, Arguments);
  Call->setAttributes(Callee.getAttributes());
  if (Type *T = Call->getType(); !T->isVoidTy())
    B.CreateAlignedStore(
        Call, B.CreateBitCast(Entry->getArg(1), compat::getPointerTo(T, 0)),
        Align(1));
  B.CreateRetVoid();
}

static bool pinGlobals(Module &M, const Memory &State) {
  auto Objects = State.getVisibleObjects();
  for (GlobalVariable &G : make_early_inc_range(M.globals())) {
    if (auto Found = Objects.find(("@" + G.getName()).str());
        Found != Objects.end())
      G.replaceAllUsesWith(ConstantExpr::getIntToPtr(
          ConstantInt::get(Type::getInt64Ty(M.getContext()),
                           Found->second->Address),
          G.getType()));
    if (!G.use_empty())
      return false;
    G.eraseFromParent();
  }
  return true;
}

std::unique_ptr<Module> makeHostModule(const Function &F,
                                       const DataLayout &Host,
                                       const Memory &State,
                                       const void *(*NextResult)()) {
  ValueToValueMapTy Copies;
  std::unique_ptr<Module> M = CloneModule(*F.getParent(), Copies);
  StripDebugInfo(*M);
  auto &Root = *cast<Function>(Copies[&F]);
  SetVector<Function *> Needed = findCallees(Root, Host);
  if (Needed.empty() || !pinGlobals(*M, State))
    return nullptr;
  for (Function &Other : *M) {
    if (!Needed.count(&Other)) {
      Other.deleteBody();
      Other.setComdat(nullptr);
    } else if (!Other.getIntrinsicID()) {
      if (Other.isDeclaration())
        defineStub(Other, NextResult);
      makePlain(Other);
    }
  }
  M->setDataLayout(Host);
  defineEntry(Root);
  return M;
}

} // namespace IGC::check
