// GenUpdateCB.cpp - Runs moveDerivedConstants as either pass, in either
// manager.

#include "Compiler/GenUpdateCB.h"

#include "Compiler/DeriveConstants.h"
#include "Compiler/DerivedConstants/DerivedConstants.h"
#include "Compiler/InitializePasses.h"
#include "Compiler/PassEnvironment.h"

#include "llvm/IR/Dominators.h"
#include "llvm/InitializePasses.h"

using namespace llvm;
using namespace IGC;

char GenUpdateCB::ID;

IGC_INITIALIZE_PASS_BEGIN(GenUpdateCB, "GenUpdateCB", "GenUpdateCB", false,
                          false)
IGC_INITIALIZE_PASS_DEPENDENCY(CodeGenContextWrapper)
IGC_INITIALIZE_PASS_DEPENDENCY(DominatorTreeWrapperPass)
IGC_INITIALIZE_PASS_END(GenUpdateCB, "GenUpdateCB", "GenUpdateCB", false, false)

GenUpdateCB::GenUpdateCB() : FunctionPass(ID) {
  initializeGenUpdateCBPass(*PassRegistry::getPassRegistry());
}

void GenUpdateCB::getAnalysisUsage(AnalysisUsage &Usage) const {
  PassEnvironment::require(Usage);
  Usage.addRequired<DominatorTreeWrapperPass>();
  Usage.setPreservesCFG();
}

bool GenUpdateCB::runOnFunction(Function &F) {
  // The transform gives optnone a remark.
  if (!F.hasOptNone() && skipFunction(F))
    return false;
  return moveDerivedConstants(
      F, PassEnvironment(*this, *F.getParent()),
      getAnalysis<DominatorTreeWrapperPass>().getDomTree());
}

PreservedAnalyses GenUpdateCBPass::run(Function &F,
                                       FunctionAnalysisManager &Analyses) {
  if (!moveDerivedConstants(F, PassEnvironment(Provider.get(*F.getParent())),
                            Analyses.getResult<DominatorTreeAnalysis>(F)))
    return PreservedAnalyses::all();
  PreservedAnalyses Preserved;
  Preserved.preserveSet<CFGAnalyses>();
  return Preserved;
}

namespace {

struct DeriveConstants : LegacyPass<initializeDeriveConstantsPass, ModulePass> {
  bool runOnModule(Module &M) override {
    return !skipModule(M) && moveDerivedConstants(M, PassEnvironment(*this, M));
  }
};

} // namespace

IGC_INITIALIZE_PASS(DeriveConstants, "igc-derive-constants",
                    "Move arithmetic on uniforms to the host", false, false)

ModulePass *IGC::createDeriveConstantsPass() { return new DeriveConstants(); }

PreservedAnalyses DeriveConstantsPass::run(Module &M, ModuleAnalysisManager &) {
  return moveDerivedConstants(M, PassEnvironment(Provider.get(M)))
             ? PreservedAnalyses::none()
             : PreservedAnalyses::all();
}
