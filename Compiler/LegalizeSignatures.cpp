// LegalizeSignatures.cpp - Runs Legalize/Declarations as a pass.

#include "Compiler/LegalizeSignatures.h"

#include "Compiler/InitializePasses.h"
#include "Compiler/LegalTarget.h"
#include "Compiler/Legalize/Declarations/Declarations.h"

using namespace llvm;
using namespace IGC;

static bool legalizeSignatures(Module &M, const PassEnvironment &Environment) {
  LegalizeOptions Options = getTargetOptions(M, Environment);
  TypeInfo Types(M.getDataLayout(), *Options.Back);
  // Such a back end refuses a whole module for one type that it lacks.
  bool IsExacting = !Options.Back->takes(BackEnd::AnyStructure);

  MapVector<Function *, Function *> Successors;
  for (Function *F : to_vector<16>(make_pointer_range(M))) {
    if (F->isDeclaration() || !hasForeignSignature(*F, Types))
      continue;
    if (Function *New = retypeFunction(*F, Types))
      Successors[F] = New;
    else if (IsExacting)
      Environment.getContext().EmitWarning(
          "the signature has a type that the back end lacks, and cannot change",
          F);
  }
  Environment.replaceFunctions(Successors);
  return (IsExacting && retypeGlobals(M, Types)) || !Successors.empty();
}

PreservedAnalyses LegalizeSignaturesPass::run(Module &M,
                                              ModuleAnalysisManager &) {
  return legalizeSignatures(M, PassEnvironment(Provider.get(M)))
             ? PreservedAnalyses::none()
             : PreservedAnalyses::all();
}

namespace {

struct LegalizeSignatures
    : LegacyPass<initializeLegalizeSignaturesPass, ModulePass> {
  bool runOnModule(Module &M) override {
    return legalizeSignatures(M, PassEnvironment(*this, M));
  }
};

} // namespace

void initializeLegalizeSignaturesPass(PassRegistry &Registry) {
  registerPass<LegalizeSignatures>(
      Registry, "igc-legalize-signatures",
      "Give internal functions the types that the back end has");
}

ModulePass *IGC::createLegalizeSignaturesPass() {
  return new LegalizeSignatures();
}
