// PassEnvironment.cpp - What the host tells a pass about its module.

#include "Compiler/PassEnvironment.h"

#include "Compiler/CodeGenContextWrapper.hpp"
#include "Compiler/InitializePasses.h"
#include "Compiler/MetaDataUtilsWrapper.h"

using namespace llvm;
using namespace IGC;

PassEnvironment::PassEnvironment(Pass &P, Module &M)
    : Context(P.getAnalysis<CodeGenContextWrapper>().getContextFor(M)),
      Wrapper(&P.getAnalysis<MetaDataUtilsWrapper>()) {}

void PassEnvironment::require(AnalysisUsage &Usage) {
  // The pass manager creates a missing wrapper by looking it up here.
  initializeCodeGenContextWrapperPass(*PassRegistry::getPassRegistry());
  initializeMetaDataUtilsWrapperPass(*PassRegistry::getPassRegistry());
  Usage.addRequired<MetaDataUtilsWrapper>();
  Usage.addRequired<CodeGenContextWrapper>();
}

bool PassEnvironment::isListed(Function &F) const {
  bool HasList = false;
  for (IGCMD::MetaDataUtils *List :
       {Wrapper ? Wrapper->getMetaDataUtils() : nullptr,
        Context.getMetaDataUtils()}) {
    if (!List || !List->hasFunctionsInfo())
      continue;
    if (List->findFunctionsInfoItem(&F) != List->end_FunctionsInfo())
      return true;
    HasList = true;
  }
  return !HasList;
}

bool PassEnvironment::hasOption(bool CompOptions::*Option) const {
  return Context.getCompilerOption().*Option ||
         (Wrapper && Wrapper->getModuleMetaData()->compOpt.*Option);
}

PlatformCapabilities PassEnvironment::getCapabilities() const {
  PlatformCapabilities GPU = Context.platform.getCapabilities();
  GPU.HasFP64 &= !Context.getRegkeys().ForceDPEmulation;
  return GPU;
}

target::AddressSpaces PassEnvironment::getAddressSpaces(const Module &M) const {
  auto Has = [&](bool ModuleMetaData::*Flag) {
    return Context.getModuleMetaData()->*Flag ||
           (Wrapper && Wrapper->getModuleMetaData()->*Flag);
  };
  return {M, Has(&ModuleMetaData::statefulResourcesNotAliased),
          Has(&ModuleMetaData::genericAccessesResolved)};
}

Argument *PassEnvironment::findImplicitArgument(Function &F, int Id) const {
  ModuleMetaData *MD = Context.getModuleMetaData();
  if (Wrapper && Wrapper->getModuleMetaData()->FuncMD.count(&F))
    MD = Wrapper->getModuleMetaData();
  auto Entry = MD->FuncMD.find(&F);
  if (Entry == MD->FuncMD.end())
    return nullptr;
  const std::vector<ArgInfoMD> &List = Entry->second.implicitArgInfoList;
  auto Info = find_if(List, [&](const ArgInfoMD &A) { return A.argId == Id; });
  if (Info == List.end() || List.size() > F.arg_size())
    return nullptr;
  return F.getArg(F.arg_size() - (List.end() - Info));
}
