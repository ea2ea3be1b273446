// Wrappers.cpp - The two immutable passes that carry a driver's state.

#include "Compiler/CodeGenContextWrapper.hpp"
#include "Compiler/IGCPassSupport.h"
#include "Compiler/InitializePasses.h"
#include "Compiler/MetaDataUtilsWrapper.h"

using namespace llvm;
using namespace IGC;

static constexpr StringLiteral ContextName = "CodeGen Context Wrapper";
static constexpr StringLiteral MetaDataName = "MetaData Utils Wrapper";

IGC_INITIALIZE_PASS(CodeGenContextWrapper, "igc-code-gen-context-wrapper",
                    ContextName, false, true)

IGC_INITIALIZE_PASS(MetaDataUtilsWrapper, "igc-metadata-utils-wrapper",
                    MetaDataName, false, true)

char CodeGenContextWrapper::ID;

CodeGenContextWrapper::CodeGenContextWrapper()
    : CodeGenContextWrapper(ContextProvider()) {}

CodeGenContextWrapper::CodeGenContextWrapper(CodeGenContext *Context)
    : CodeGenContextWrapper(Context ? ContextProvider(*Context)
                                    : ContextProvider()) {}

CodeGenContextWrapper::CodeGenContextWrapper(ContextProvider Provider)
    : ImmutablePass(ID), Provider(std::move(Provider)) {
  initializeCodeGenContextWrapperPass(*PassRegistry::getPassRegistry());
}

bool CodeGenContextWrapper::doInitialization(Module &M) {
  Provider.get(M);
  return false;
}

StringRef CodeGenContextWrapper::getPassName() const { return ContextName; }

char MetaDataUtilsWrapper::ID;

MetaDataUtilsWrapper::MetaDataUtilsWrapper() : MetaDataUtilsWrapper(nullptr) {}

MetaDataUtilsWrapper::MetaDataUtilsWrapper(IGCMD::MetaDataUtils *Utils,
                                           ModuleMetaData *MetaData)
    : ImmutablePass(ID), Utils(Utils ? Utils : &OwnUtils),
      MetaData(MetaData ? MetaData : &OwnMetaData) {
  initializeMetaDataUtilsWrapperPass(*PassRegistry::getPassRegistry());
}

StringRef MetaDataUtilsWrapper::getPassName() const { return MetaDataName; }
