// Signatures.cpp - Passes values between functions in types that the back end
// has.
//
// A value travels in a carrier, which is found in steps:
//
//   i24 -> i32     i128 -> <4 x i32>     bfloat -> i16, double -> i64
//   <4 x i1> -> <4 x i32>                <5 x float> -> [5 x float]
//
// Each side converts at the call, and legalization cancels the conversions
// against its own.

#include "Compiler/Legalize/Declarations/Declarations.h"

#include "Compiler/Legalize/Lanes.h"
#include "common/IR/Editing.h"
#include "common/LLVMCompat/IR.h"

using namespace llvm;
using namespace IGC;

/// Returns the next type on the way to the carrier of a scalar or a vector.
static Type *getNextCarrier(Type *T, TypeInfo &Types) {
  unsigned Bits = T->getScalarSizeInBits();
  if (T->isIntegerTy(1) || !Types.isIrregular(T))
    return T;
  if (T->isFPOrFPVectorTy() && Types.isIrregular(T->getScalarType()))
    return getBitsType(T);
  if (hasIrregularLanes(T) && Bits <= 64)
    return withIntegerLanes(T, getPromotedWidth(Bits));
  if (T->isVectorTy())
    return ArrayType::get(T->getScalarType(), getLaneCount(T));
  return FixedVectorType::get(Type::getInt32Ty(T->getContext()),
                              divideCeil(Bits, 32));
}

static Type *getCarrier(Type *T, TypeInfo &Types) {
  // Neither NVPTX nor SPIR-V passes a value of no size.
  if (T->isEmptyTy())
    return Type::getInt8Ty(T->getContext());
  if (!Types.isIrregular(T))
    return T;
  if (auto *Array = dyn_cast<ArrayType>(T))
    return ArrayType::get(getCarrier(Array->getElementType(), Types),
                          Array->getNumElements());
  if (auto *Struct = dyn_cast<StructType>(T)) {
    SmallVector<Type *> Fields;
    for (Type *Field : Struct->elements())
      Fields.push_back(getCarrier(Field, Types));
    return Struct->elements().equals(Fields)
               ? T
               : StructType::get(T->getContext(), Fields);
  }
  Type *Next = getNextCarrier(T, Types);
  return Next == T ? T : getCarrier(Next, Types);
}

static Value *buildMembers(IRBuilderBase &B, Type *T,
                           function_ref<Value *(unsigned)> GetMember) {
  unsigned Count =
      T->isArrayTy() ? T->getArrayNumElements() : T->getStructNumElements();
  Value *Result = PoisonValue::get(T);
  for (unsigned Index = 0; Index != Count; ++Index)
    Result = B.CreateInsertValue(Result, GetMember(Index), Index);
  return Result;
}

/// Takes one step of getNextCarrier, forward or back.
static Value *convertOnce(IRBuilderBase &B, Value *V, Type *To) {
  Type *From = V->getType();
  if (To->isArrayTy())
    return buildMembers(B, To, [&](unsigned I) { return getLane(B, V, I); });
  if (From->isArrayTy())
    return buildLanes(B, To,
                      [&](unsigned I) { return B.CreateExtractValue(V, I); });
  if (!From->isIntOrIntVectorTy() || !To->isIntOrIntVectorTy())
    return B.CreateBitCast(V, To);
  if (From->isVectorTy() == To->isVectorTy())
    return B.CreateZExtOrTrunc(V, To);
  if (To->isVectorTy())
    return buildBitCast(
        B, B.CreateZExt(V, B.getIntNTy(To->getPrimitiveSizeInBits())), To);
  return B.CreateTrunc(
      buildBitCast(B, V, B.getIntNTy(From->getPrimitiveSizeInBits())), To);
}

static Value *pack(IRBuilderBase &B, Value *V, TypeInfo &Types) {
  Type *T = V->getType(), *Carrier = getCarrier(T, Types);
  if (Carrier == T)
    return V;
  if (T->isEmptyTy())
    return B.getInt8(0);
  if (!T->isAggregateType())
    return pack(B, convertOnce(B, V, getNextCarrier(T, Types)), Types);
  return buildMembers(B, Carrier, [&](unsigned Index) {
    return pack(B, B.CreateExtractValue(V, Index), Types);
  });
}

static Value *unpack(IRBuilderBase &B, Value *V, Type *T, TypeInfo &Types) {
  if (V->getType() == T)
    return V;
  if (T->isEmptyTy())
    return Constant::getNullValue(T);
  if (!T->isAggregateType())
    return convertOnce(B, unpack(B, V, getNextCarrier(T, Types), Types), T);
  return buildMembers(B, T, [&](unsigned Index) {
    return unpack(B, B.CreateExtractValue(V, Index),
                  ExtractValueInst::getIndexedType(T, Index), Types);
  });
}

/// What is past a limit stays, for legalization to refuse.
static bool fits(Type *T, TypeInfo &Types) {
  return !Types.isIrregular(T) ||
         (!isa<ScalableVectorType>(T) && !Types.findExceededLimit(T) &&
          !Types.findExceededLimit(getCarrier(T, Types)));
}

bool IGC::hasForeignSignature(const Function &F, TypeInfo &Types) {
  return any_of(F.getFunctionType()->subtypes(), [&](Type *T) {
    return !fits(T, Types) || getCarrier(T, Types) != T;
  });
}

static bool isPlainCall(const Use &U) {
  const auto *Call = dyn_cast<CallInst>(U.getUser());
  return Call && Call->isCallee(&U) && !Call->isMustTailCall() &&
         Call->getFunctionType() == cast<Function>(U)->getFunctionType();
}

static bool mayRetype(const Function &F, TypeInfo &Types, bool RetypesKernels) {
  auto EndsFreely = [](const BasicBlock &Block) {
    return !Block.getTerminatingMustTailCall() &&
           !Block.getTerminatingDeoptimizeCall();
  };
  // A kernel's caller is the driver, whatever its linkage. That passes the
  // bytes of a double as it does those of an i64.
  auto KeepsBytes = [&](Type *T) {
    Type *Carrier = getCarrier(T, Types);
    return Carrier == T || (hasDoubleLanes(T) && Carrier == getBitsType(T));
  };
  bool SuitsCallers =
      F.getCallingConv() == CallingConv::SPIR_KERNEL
          ? RetypesKernels &&
                all_of(F.getFunctionType()->subtypes(), KeepsBytes)
          : F.hasLocalLinkage();
  return SuitsCallers && !F.isVarArg() && Types.getLayout().isLittleEndian() &&
         all_of(F.uses(), isPlainCall) && all_of(F, EndsFreely) &&
         all_of(F.getFunctionType()->subtypes(),
                [&](Type *T) { return fits(T, Types); });
}

/// Drops the attributes that speak of the values whose types change.
static AttributeList adapt(AttributeList List, FunctionType *Old,
                           FunctionType *New) {
  LLVMContext &C = Old->getContext();
  bool KeepsResult = Old->getReturnType() == New->getReturnType();
  SmallVector<AttributeSet> Parameters;
  for (unsigned Index = 0; Index != Old->getNumParams(); ++Index) {
    AttributeSet Own = List.getParamAttrs(Index);
    if (Old->getParamType(Index) != New->getParamType(Index))
      Own = {};
    Parameters.push_back(
        KeepsResult ? Own : Own.removeAttribute(C, Attribute::Returned));
  }
  return AttributeList::get(
      C, List.getFnAttrs().removeAttribute(C, Attribute::AllocSize),
      KeepsResult ? List.getRetAttrs() : AttributeSet(), Parameters);
}

static void redirect(CallInst &Old, Function &Callee, TypeInfo &Types) {
  IRBuilder<> B(&Old);
  SmallVector<Value *> Arguments;
  for (Value *Argument : Old.args())
    Arguments.push_back(pack(B, Argument, Types));
  SmallVector<OperandBundleDef> Bundles;
  Old.getOperandBundlesAsDefs(Bundles);
  CallInst *New = B.CreateCall(&Callee, Arguments, Bundles);
  New->setAttributes(adapt(Old.getAttributes(), Old.getFunctionType(),
                           Callee.getFunctionType()));
  New->setCallingConv(Old.getCallingConv());
  New->setTailCallKind(Old.getTailCallKind());
  if (New->getType() == Old.getType())
    New->copyMetadata(Old);
  New->takeName(&Old);
  if (!Old.getType()->isVoidTy())
    Old.replaceAllUsesWith(unpack(B, New, Old.getType(), Types));
  Old.eraseFromParent();
}

Function *IGC::retypeFunction(Function &F, TypeInfo &Types,
                              bool RetypesKernels) {
  if (!mayRetype(F, Types, RetypesKernels))
    return nullptr;
  SmallVector<Type *> Parameters;
  for (Type *T : F.getFunctionType()->params())
    Parameters.push_back(getCarrier(T, Types));
  auto *Signature = FunctionType::get(getCarrier(F.getReturnType(), Types),
                                      Parameters, /*isVarArg=*/false);
  Function *New =
      Function::Create(Signature, F.getLinkage(), F.getAddressSpace());
  F.getParent()->getFunctionList().insert(F.getIterator(), New);
  New->copyAttributesFrom(&F);
  New->setAttributes(adapt(F.getAttributes(), F.getFunctionType(), Signature));
  New->setComdat(F.getComdat());
  New->copyMetadata(&F, /*Offset=*/0);
  New->takeName(&F);
  compat::moveBlocks(F, *New);

  IRBuilder<> B(&getFirstPoint(New->getEntryBlock()));
  for (auto [Old, Parameter] : zip(F.args(), New->args())) {
    Parameter.takeName(&Old);
    Old.replaceAllUsesWith(unpack(B, &Parameter, Old.getType(), Types));
  }
  for (BasicBlock &Block : *New)
    if (auto *Return = dyn_cast<ReturnInst>(Block.getTerminator());
        Return && Return->getReturnValue()) {
      B.SetInsertPoint(Return);
      Return->setOperand(0, pack(B, Return->getReturnValue(), Types));
    }
  while (!F.use_empty())
    redirect(*cast<CallInst>(F.user_back()), *New, Types);
  return New;
}

Function *IGC::splitOffBody(Function &F) {
  if (!F.hasExternalLinkage() || F.isVarArg() ||
      F.getCallingConv() == CallingConv::SPIR_KERNEL ||
      none_of(F.uses(), isPlainCall) ||
      none_of(F.getFunctionType()->subtypes(), hasDoubleLanes))
    return nullptr;
  Function *Body = Function::Create(F.getFunctionType(), F.getLinkage(),
                                    F.getName() + ".body", F.getParent());
  Body->copyAttributesFrom(&F);
  Body->setLinkage(GlobalValue::InternalLinkage);
  Body->setSubprogram(F.getSubprogram());
  F.setSubprogram(nullptr);
  compat::moveBlocks(F, *Body);
  for (auto [Old, Parameter] : zip(F.args(), Body->args()))
    Old.replaceAllUsesWith(&Parameter);
  F.replaceUsesWithIf(Body, isPlainCall);

  IRBuilder<> B(BasicBlock::Create(F.getContext(), "", &F));
  CallInst *Call =
      B.CreateCall(Body, SmallVector<Value *>(make_pointer_range(F.args())));
  Call->setCallingConv(F.getCallingConv());
  Call->setAttributes(F.getAttributes().removeFnAttributes(F.getContext()));
  B.CreateRet(Call->getType()->isVoidTy() ? nullptr : Call);
  return Body;
}
