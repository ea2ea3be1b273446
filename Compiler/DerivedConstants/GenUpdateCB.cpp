// GenUpdateCB.cpp - Runs moveDerivedConstants under either pass manager.

#include "Compiler/GenUpdateCB.h"

#include "Compiler/DerivedConstants/DerivedConstants.h"
#include "Compiler/IGCPassSupport.h"
#include "Compiler/InitializePasses.h"

#include "llvm/IR/Dominators.h"
#include "llvm/InitializePasses.h"

using namespace llvm;
using namespace IGC;

char GenUpdateCB::ID;

void initializeGenUpdateCBPass(PassRegistry &Registry) {
  initializeCodeGenContextWrapperPass(Registry);
  initializeDominatorTreeWrapperPassPass(Registry);
  registerPass<GenUpdateCB>(Registry, "GenUpdateCB", "GenUpdateCB");
}

GenUpdateCB::GenUpdateCB() : FunctionPass(ID) {
  initializeGenUpdateCBPass(*PassRegistry::getPassRegistry());
}

void GenUpdateCB::getAnalysisUsage(AnalysisUsage &Usage) const {
  Usage.addRequired<CodeGenContextWrapper>();
  Usage.addRequired<DominatorTreeWrapperPass>();
  Usage.setPreservesCFG();
}

bool GenUpdateCB::runOnFunction(Function &F) {
  if (skipFunction(F))
    return false;
  return moveDerivedConstants(
      F, getAnalysis<CodeGenContextWrapper>().getContextFor(*F.getParent()),
      getAnalysis<DominatorTreeWrapperPass>().getDomTree());
}

PreservedAnalyses GenUpdateCBPass::run(Function &F,
                                       FunctionAnalysisManager &Analyses) {
  if (F.hasOptNone() ||
      !moveDerivedConstants(F, Provider.get(*F.getParent()),
                            Analyses.getResult<DominatorTreeAnalysis>(F)))
    return PreservedAnalyses::all();
  PreservedAnalyses Preserved;
  Preserved.preserveSet<CFGAnalyses>();
  return Preserved;
}
