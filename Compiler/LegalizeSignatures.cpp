// LegalizeSignatures.cpp - Runs Legalize/Declarations as a pass.

#include "Compiler/LegalizeSignatures.h"

#include "Compiler/InitializePasses.h"
#include "Compiler/LegalTarget.h"
#include "Compiler/Legalize/Declarations/Declarations.h"
#include "common/ResourceAddrSpace.h"

using namespace llvm;
using namespace IGC;

/// In SPIR-V, private memory exists only inside a function.
static bool movePrivateGlobals(Module &M, CodeGenContext &Context) {
  bool Changed = false;
  for (GlobalVariable &G : make_early_inc_range(M.globals())) {
    if (G.getAddressSpace() != ADDRESS_SPACE_PRIVATE ||
        G.hasAppendingLinkage() || G.getSection() == "llvm.metadata")
      continue;
    if (moveToGlobalMemory(G))
      Changed = true;
    else
      Context.EmitWarning("variable '" + G.getName() +
                              "' is in private memory, and cannot move",
                          &G);
  }
  return Changed;
}

static void warnOfLackedTypes(Module &M, const BackEnd &Back,
                              CodeGenContext &Context) {
  TypeInfo Types(M.getDataLayout(), Back);
  for (GlobalObject &G : M.global_objects()) {
    auto *F = dyn_cast<Function>(&G);
    bool IsDropped =
        G.isDeclaration() && (G.use_empty() || (F && F->isIntrinsic()));
    if (!IsDropped && mentionsLackedType(G.getValueType(), Types))
      Context.EmitWarning(
          (F ? "the signature" : "variable '" + G.getName().str() + "'") +
              " has a type that the back end lacks, and cannot change",
          &G);
  }
}

static bool legalizeSignatures(Module &M, const PassEnvironment &Environment) {
  LegalizeOptions Options = getTargetOptions(M, Environment);
  // A signature keeps its i64.
  Options.Target.HasInt64 = true;
  TypeInfo Types(M.getDataLayout(), *Options.Back, Options.Target);
  // An OpenCL driver without FP64 refuses even a bitcast of a parameter.
  bool IsForDriver = !Options.Back->takes(BackEnd::AnyStructure);

  // It drops what no kernel calls, so a helper may keep its doubles for export.
  SmallVector<Function *> Bodies;
  if (IsForDriver && !Options.Target.HasFP64)
    for (Function *F : to_vector<16>(make_pointer_range(M)))
      if (!F->isDeclaration() && Environment.isListed(*F))
        if (Function *Body = splitOffBody(*F))
          Bodies.push_back(Body);
  Environment.listAsCallees(Bodies);

  MapVector<Function *, Function *> Successors;
  for (Function *F : to_vector<16>(make_pointer_range(M))) {
    if (!F->isDeclaration() && hasForeignSignature(*F, Types))
      if (Function *New = retypeFunction(*F, Types, IsForDriver))
        Successors[F] = New;
  }
  Environment.replaceFunctions(Successors);
  bool Changed = !Successors.empty() || !Bodies.empty();
  // Intel has laid its variables out by now. NVPTX misprints packed lanes.
  if (!Options.Back->takes(BackEnd::GenISA))
    Changed |= retypeGlobals(M, Types);
  // Such a back end refuses a whole module for one declaration.
  if (IsForDriver) {
    Changed |= movePrivateGlobals(M, Environment.getContext());
    warnOfLackedTypes(M, *Options.Back, Environment.getContext());
  }
  return Changed;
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

IGC_INITIALIZE_PASS(LegalizeSignatures, "igc-legalize-signatures",
                    "Give internal functions the types that the back end has",
                    false, false)

ModulePass *IGC::createLegalizeSignaturesPass() {
  return new LegalizeSignatures();
}
