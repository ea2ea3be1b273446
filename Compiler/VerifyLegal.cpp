// VerifyLegal.cpp - The pass that reports each illegal instruction as an error.

#include "Compiler/VerifyLegal.h"

#include "Compiler/InitializePasses.h"
#include "Compiler/LegalTarget.h"

using namespace llvm;
using namespace IGC;

static void verifyLegal(Function &F, const PassEnvironment &Environment) {
  if (!Environment.isListed(F))
    return;
  CodeGenContext &Context = Environment.getContext();
  SmallVector<CodeGenContext::LocatedError> Errors;
  Shortfalls Found =
      findShortfalls(F, getTargetOptions(*F.getParent(), Environment));
  warnOf(Found.Warnings, Context);
  for (auto [I, Rule] : Found.Errors)
    Errors.push_back({("illegal " + Rule).str(), I});
  Context.emitErrors(Errors);
}

PreservedAnalyses VerifyLegalPass::run(Function &F, FunctionAnalysisManager &) {
  verifyLegal(F, PassEnvironment(Provider.get(*F.getParent())));
  return PreservedAnalyses::all();
}

namespace {

struct VerifyLegal : LegacyPass<initializeVerifyLegalPass> {
  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    PassEnvironment::require(Usage);
    Usage.setPreservesAll();
  }

  bool runOnFunction(Function &F) override {
    verifyLegal(F, PassEnvironment(*this, *F.getParent()));
    return false;
  }
};

} // namespace

IGC_INITIALIZE_PASS(VerifyLegal, "igc-verify-legal",
                    "List the instructions that the back end rejects", false,
                    false)

FunctionPass *IGC::createVerifyLegalPass() { return new VerifyLegal(); }
