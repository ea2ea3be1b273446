// PowerOfTwoDivisions.cpp - A driver's own pass, written as IGC's passes are.

#include "examples/own_pass/PowerOfTwoDivisions.h"

#include "Compiler/CodeGenPublic.h"
#include "Compiler/IGCPassSupport.h"

using namespace llvm;
using namespace IGC;

#define PASS_FLAG "power-of-two-divisions"
#define PASS_DESCRIPTION "Multiply by the inverse of a power of two"
IGC_INITIALIZE_PASS_BEGIN(PowerOfTwoDivisions, PASS_FLAG, PASS_DESCRIPTION,
                          false, false)
IGC_INITIALIZE_PASS_DEPENDENCY(CodeGenContextWrapper)
IGC_INITIALIZE_PASS_DEPENDENCY(MetaDataUtilsWrapper)
IGC_INITIALIZE_PASS_END(PowerOfTwoDivisions, PASS_FLAG, PASS_DESCRIPTION, false,
                        false)

char PowerOfTwoDivisions::ID;

PowerOfTwoDivisions::PowerOfTwoDivisions() : FunctionPass(ID) {
  initializePowerOfTwoDivisionsPass(*PassRegistry::getPassRegistry());
}

bool PowerOfTwoDivisions::runOnFunction(Function &F) {
  CodeGenContext *Context =
      getAnalysis<CodeGenContextWrapper>().getCodeGenContext();
  IGCMD::MetaDataUtils *List =
      getAnalysis<MetaDataUtilsWrapper>().getMetaDataUtils();
  if (Context->platform.hasFDIV() ||
      List->findFunctionsInfoItem(&F) == List->end_FunctionsInfo())
    return false;
  Changed = false;
  visit(F);
  return Changed;
}

// fdiv %x, 4.0 --> fmul %x, 0.25
void PowerOfTwoDivisions::visitFDiv(BinaryOperator &Division) {
  auto *Divisor = dyn_cast<ConstantFP>(Division.getOperand(1));
  APFloat Inverse(0.0);
  if (!Divisor || !Divisor->getValue().getExactInverse(&Inverse))
    return;
  IRBuilder<> Builder(&Division);
  Division.replaceAllUsesWith(Builder.CreateFMulFMF(
      Division.getOperand(0), ConstantFP::get(Division.getType(), Inverse),
      &Division));
  Division.eraseFromParent();
  Changed = true;
}
