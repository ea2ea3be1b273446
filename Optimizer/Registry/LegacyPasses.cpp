// LegacyPasses.cpp - The passes and the pipeline, for the legacy pass manager.

#include "Optimizer/Registry/Passes.h"

#include "Compiler/IGCPassSupport.h"
#include "Optimizer/Registry/PassList.h"

#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/IR/LegacyPassManager.h"

using namespace llvm;
using namespace IGC;

namespace {

/// The standard pipeline as one pass, so that a command line can name it.
class Pipeline : public ModulePass {
public:
  static char ID;

  Pipeline() : ModulePass(ID) {}

  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.addRequired<CodeGenContextWrapper>();
  }

  bool runOnModule(Module &M) override {
    legacy::PassManager PM;
    addStandardPipeline(PM,
                        getAnalysis<CodeGenContextWrapper>().getContextFor(M));
    return PM.run(M);
  }
};

char Pipeline::ID;

IGC_INITIALIZE_PASS(Pipeline, "igc-pipeline",
                    "Every pass that applies, in a sound order", false, false)

} // namespace

void IGC::initializePasses(PassRegistry &Registry) {
  forEachPass([&](auto Entry) { Entry.Initialize(Registry); });
  initializePipelinePass(Registry);
}

std::vector<StringRef> IGC::getPassNames() {
  std::vector<StringRef> Names;
  forEachPass([&](auto Entry) { Names.push_back(Entry.Name); });
  return Names;
}

void IGC::addContextWrappers(legacy::PassManagerBase &PM,
                             CodeGenContext &Context) {
  PM.add(new CodeGenContextWrapper(&Context));
  PM.add(new MetaDataUtilsWrapper(Context.getMetaDataUtils(),
                                  Context.getModuleMetaData()));
}

void IGC::addStandardPipeline(legacy::PassManagerBase &PM,
                              CodeGenContext &Context) {
  initializePasses(*PassRegistry::getPassRegistry());
  addContextWrappers(PM, Context);
  // The new pass manager consults these two by default.
  PM.add(createTypeBasedAAWrapperPass());
  PM.add(createScopedNoAliasAAWrapperPass());
  forEachPass([&](auto Entry) {
    // Not by name: in a process that also has IGC, a name may be Intel's pass.
    if (Entry.isInPipeline(Context))
      PM.add(Entry.Create());
  });
}
