// GenISACalls.cpp - The GenISA intrinsics that some targets lack.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "Compiler/Legalize/Lanes.h"
#include "Compiler/Target/GenISA.h"
#include "common/IR/Promises.h"

using namespace llvm;
using namespace IGC;

// A module can declare an intrinsic with any type. A call that does not have
// the documented one is left for the back end to judge.

// FPBinaryOperator(%a, %b, 1)
//   --> fadd %a, %b
Value *IGC::lowerFPBinaryOperator(CallInst &I, Rewriter &R) {
  std::optional<Instruction::BinaryOps> Opcode = getHiddenOpcode(I);
  if (!Opcode)
    return nullptr;
  // The intrinsic hides an operation from the optimizer, which has now run.
  IRBuilderBase &B = R.getBuilder();
  B.setFastMathFlags(I.getFastMathFlags());
  return B.CreateBinOp(*Opcode, I.getArgOperand(0), I.getArgOperand(1), "",
                       I.getMetadata(LLVMContext::MD_fpmath));
}

/// Sums the four products of halves. No partial sum overflows.
static Value *expandMulHigh(IRBuilderBase &B, Value *X, Value *Y,
                            bool IsSigned) {
  unsigned Half = X->getType()->getScalarSizeInBits() / 2;
  auto Low = [&](Value *V) {
    return B.CreateAnd(V, maskTrailingOnes<uint64_t>(Half));
  };
  auto High = [&](Value *V) {
    return IsSigned ? B.CreateAShr(V, Half) : B.CreateLShr(V, Half);
  };
  Value *XLow = Low(X);
  Value *XHigh = High(X);
  Value *YLow = Low(Y);
  Value *YHigh = High(Y);
  Value *Carry = B.CreateLShr(B.CreateMul(XLow, YLow), Half);
  Value *First = B.CreateAdd(B.CreateMul(XHigh, YLow), Carry);
  Value *Second = B.CreateMul(XLow, YHigh);
  Second = B.CreateAdd(Second, Low(First));
  Value *Result = B.CreateMul(XHigh, YHigh);
  Result = B.CreateAdd(Result, High(First));
  return B.CreateAdd(Result, High(Second));
}

Value *IGC::callGenISA(GenISA Kind, ArrayRef<Value *> Operands, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Type *T = Operands.front()->getType(), *Lane = T->getScalarType();
  SmallVector<Type *, 2> Parameters(Operands.size(), Lane);
  Function *Callee = declareGenISA(
      *R.getFunction().getParent(), Kind,
      FunctionType::get(Lane, Parameters, /*isVarArg=*/false), {Lane});
  return buildLanes(B, T, [&](unsigned Index) {
    SmallVector<Value *, 2> Lanes;
    for (Value *Operand : Operands)
      Lanes.push_back(getLane(B, Operand, Index));
    return B.CreateCall(Callee, Lanes);
  });
}

Value *IGC::buildMulHigh(Value *X, Value *Y, bool IsSigned, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  unsigned Bits = X->getType()->getScalarSizeInBits();
  if (Bits == 32 && R.getOptions().EmitsGenISA)
    return callGenISA(IsSigned ? GenISA::IMulH : GenISA::UMulH, {X, Y}, R);
  Type *Wide = withIntegerLanes(X->getType(), 2 * Bits);
  if (Bits == 64 || R.getTypes().isEmulated(Wide))
    return expandMulHigh(B, X, Y, IsSigned);
  Value *Factor = B.CreateIntCast(X, Wide, IsSigned);
  Value *Product = B.CreateMul(Factor, B.CreateIntCast(Y, Wide, IsSigned));
  return B.CreateTrunc(B.CreateLShr(Product, Bits), X->getType());
}

bool IGC::isPlainArithmetic(const CallInst &I) {
  GenISA Kind = getCheckedGenISA(I);
  return Kind == GenISA::BFRev || Kind == GenISA::FSat ||
         Kind == GenISA::RoundNE;
}

// fsat(%x)
//   --> %x, clamped to 0 and 1, with 0 for a NaN. Likewise bfrev and ROUNDNE
//       become what LLVM has for them.
Value *IGC::lowerPlainArithmetic(CallInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  GenISA Kind = getCalledGenISA(I);
  if (Kind != GenISA::FSat)
    return B.CreateUnaryIntrinsic(Kind == GenISA::BFRev ? Intrinsic::bitreverse
                                                        : Intrinsic::roundeven,
                                  I.getArgOperand(0));
  Value *X = R.freeze(I.getArgOperand(0));
  Value *Zero = ConstantFP::get(I.getType(), 0);
  Value *One = ConstantFP::get(I.getType(), 1);
  X = B.CreateSelect(B.CreateFCmpOGT(X, Zero), X, Zero);
  return B.CreateSelect(B.CreateFCmpOLT(X, One), X, One);
}

bool IGC::isHighProduct(const CallInst &I) {
  GenISA Kind = getCheckedGenISA(I);
  return Kind == GenISA::IMulH || Kind == GenISA::UMulH;
}

// umulH(i64 %x, i64 %y)
//   --> four products of halves
Value *IGC::lowerMulHigh(CallInst &I, Rewriter &R) {
  Value *X = R.freeze(I.getArgOperand(0));
  return buildMulHigh(X, R.freeze(I.getArgOperand(1)),
                      getCalledGenISA(I) == GenISA::IMulH, R);
}

bool IGC::isHalfSample(const CallInst &I) {
  return I.getOperand(0)->getType()->isHalfTy() && findOperand(I, 't');
}

/// \p Extended holds the coordinates that an earlier call extended.
static Value *promoteSample(CallInst &I, IRBuilderBase &B,
                            DenseMap<Value *, Value *> &Extended) {
  SmallVector<Value *> Arguments;
  SmallVector<Type *> Parameters;
  // The name spells the result, the coordinates and each resource.
  SmallVector<Type *> Overloads = {I.getType(), B.getFloatTy()};
  for (Value *Argument : I.args()) {
    if (Argument->getType()->isHalfTy()) {
      Value *&Float = Extended[Argument];
      if (!Float)
        Float = B.CreateFPExt(Argument, B.getFloatTy());
      Argument = Float;
    } else if (Argument->getType()->isPointerTy()) {
      Overloads.push_back(Argument->getType());
    }
    Arguments.push_back(Argument);
    Parameters.push_back(Argument->getType());
  }
  Function *Callee = redeclareGenISA(
      *I.getCalledFunction(),
      FunctionType::get(I.getType(), Parameters, /*isVarArg=*/false),
      Overloads);
  SmallVector<OperandBundleDef> Bundles;
  I.getOperandBundlesAsDefs(Bundles);
  CallInst *Call = B.CreateCall(Callee, Arguments, Bundles);
  Call->setAttributes(withoutParameters(I.getAttributes(), I.getContext()));
  Call->setCallingConv(I.getCallingConv());
  Call->copyIRFlags(&I);
  Call->copyMetadata(I);
  return Call;
}

// sample(half %u, half %v, ...)
//   --> sample(fpext %u, fpext %v, ...), each extended once for its block
void IGC::promoteHalfSamples(ArrayRef<Instruction *> Samples, Rewriter &R) {
  DenseMap<Value *, Value *> Extended;
  BasicBlock *Block = nullptr;
  for (Instruction *I : Samples) {
    if (std::exchange(Block, I->getParent()) != I->getParent())
      Extended.clear();
    R.apply(cast<CallInst>(*I), [&](CallInst &Sample, Rewriter &) {
      return promoteSample(Sample, R.getBuilder(), Extended);
    });
  }
}
