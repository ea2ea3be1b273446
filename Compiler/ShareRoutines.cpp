// ShareRoutines.cpp - Runs shareRoutines as a pass, under either pass manager.

#include "Compiler/ShareRoutines.h"

#include "Compiler/InitializePasses.h"
#include "Compiler/LegalTarget.h"

using namespace llvm;
using namespace IGC;

static bool runSharing(Module &M, const PassEnvironment &Environment) {
  LegalizeOptions Options = getTargetOptions(M, Environment);
  // Once Intel's front end has listed the functions, it has also settled which
  // of them are subroutines.
  if (!Options.Back->takes(BackEnd::Subroutine) ||
      (Options.EmitsGenISA && Environment.hasFunctionList()))
    return false;
  SmallVector<Function *> Functions;
  for (Function &F : M)
    if (!F.isDeclaration() && Environment.isListed(F))
      Functions.push_back(&F);
  SharingResult Result = shareRoutines(Functions, Options);
  Environment.listAsCallees(Result.Routines);
  return Result.Changed;
}

PreservedAnalyses ShareRoutinesPass::run(Module &M, ModuleAnalysisManager &) {
  return runSharing(M, PassEnvironment(Provider.get(M)))
             ? PreservedAnalyses::none()
             : PreservedAnalyses::all();
}

namespace {

struct ShareRoutines : LegacyPass<initializeShareRoutinesPass, ModulePass> {
  bool runOnModule(Module &M) override {
    return runSharing(M, PassEnvironment(*this, M));
  }
};

} // namespace

IGC_INITIALIZE_PASS(ShareRoutines, "igc-share-routines",
                    "Give repeated emulated operations one routine", false,
                    false)

ModulePass *IGC::createShareRoutinesPass() { return new ShareRoutines(); }
