// LICM.cpp - The pass that moves invariant code within a register budget.

#include "Optimizer/Loops/LICM.h"

#include "Compiler/PassEnvironment.h"
#include "Optimizer/Loops/Invariants/MoveInvariants.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/IR/Dominators.h"
#include "llvm/InitializePasses.h"

using namespace llvm;
using namespace IGC;

static licm::Options getOptions(const PassEnvironment &Environment,
                                const Function &F) {
  const CodeGenContext &Context = Environment.getContext();
  PlatformCapabilities GPU = Environment.getCapabilities(*F.getParent());
  std::optional<unsigned> Budget;
  if (Context.hasRegisterBudget() || GPU.MinLanes >= GPU.MaxLanes)
    Budget = Context.getRegisterBudget();
  return {Budget, GPU, Environment.getAddressSpaces(*F.getParent())};
}

PreservedAnalyses IGC::LICMPass::run(Function &F,
                                     FunctionAnalysisManager &Analyses) {
  licm::Change Result = licm::moveInvariants(
      F, Analyses.getResult<DominatorTreeAnalysis>(F),
      Analyses.getResult<AAManager>(F),
      getOptions(PassEnvironment(Provider.get(*F.getParent())), F));
  if (Result == licm::Change::None)
    return PreservedAnalyses::all();
  PreservedAnalyses Preserved;
  Preserved.preserve<DominatorTreeAnalysis>();
  if (Result == licm::Change::Instructions)
    Preserved.preserveSet<CFGAnalyses>();
  return Preserved;
}

namespace {

struct IGCLICM : LegacyPass<initializeIGCLICMPass> {
  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    PassEnvironment::require(Usage);
    Usage.addRequired<DominatorTreeWrapperPass>();
    Usage.addRequired<AAResultsWrapperPass>();
    Usage.addPreserved<DominatorTreeWrapperPass>();
  }

  bool runOnFunction(Function &F) override {
    if (skipFunction(F))
      return false;
    PassEnvironment Environment(*this, *F.getParent());
    return licm::moveInvariants(
               F, getAnalysis<DominatorTreeWrapperPass>().getDomTree(),
               getAnalysis<AAResultsWrapperPass>().getAAResults(),
               getOptions(Environment, F)) != licm::Change::None;
  }
};

} // namespace

IGC_INITIALIZE_PASS_BEGIN(IGCLICM, "igc-licm",
                          "Move loop invariants within a register budget",
                          false, false)
IGC_INITIALIZE_PASS_DEPENDENCY(DominatorTreeWrapperPass)
IGC_INITIALIZE_PASS_DEPENDENCY(AAResultsWrapperPass)
IGC_INITIALIZE_PASS_END(IGCLICM, "igc-licm",
                        "Move loop invariants within a register budget", false,
                        false)

FunctionPass *IGC::createLICMPass() { return new IGCLICM(); }
