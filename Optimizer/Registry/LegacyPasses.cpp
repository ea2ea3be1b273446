// LegacyPasses.cpp - The passes and the pipeline, for the legacy pass manager.

#include "Optimizer/Registry/Passes.h"

#include "Compiler/CodeGenContextWrapper.hpp"
#include "Compiler/InitializePasses.h"
#include "Compiler/MetaDataUtilsWrapper.h"

#include "llvm/IR/LegacyPassManager.h"

using namespace llvm;
using namespace IGC;

void IGC::initializePasses(PassRegistry &Registry) {
  initializeCodeGenContextWrapperPass(Registry);
  initializeMetaDataUtilsWrapperPass(Registry);
  initializeVerifyLegalPass(Registry);
}

void IGC::addContextWrappers(legacy::PassManagerBase &PM,
                             CodeGenContext &Context) {
  PM.add(new CodeGenContextWrapper(&Context));
  PM.add(new MetaDataUtilsWrapper(Context.getMetaDataUtils(),
                                  Context.getModuleMetaData()));
}
