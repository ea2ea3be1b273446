// PassEnvironment.cpp - What the host tells a pass about its module.

#include "Compiler/PassEnvironment.h"

#include "Compiler/CodeGenContextWrapper.hpp"
#include "Compiler/InitializePasses.h"
#include "Compiler/MetaDataUtilsWrapper.h"
#include "common/LLVMCompat/IR.h"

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

bool PassEnvironment::mayEmitGenISA(const Module &M) const {
  const std::optional<BackEnd> &Named = Context.getNamedBackEnd();
  return Context.platform.isIntel() &&
         (!Named || Named->takes(BackEnd::GenISA)) &&
         target::hasGPUAddressSpaces(M);
}

PlatformCapabilities PassEnvironment::getCapabilities(const Module &M) const {
  PlatformCapabilities GPU = Context.platform.getCapabilities();
  if (Context.platform.isDefault() && !mayEmitGenISA(M))
    GPU.HasFDiv = GPU.HasSamplerFP16Input = GPU.HasFP64 = GPU.HasFullI64 =
        GPU.HasByteALU = GPU.HasPureBF16 = GPU.HasRotate = true;
  GPU.HasFDiv &= !Context.getRegkeys().DisableFDIV;
  GPU.HasFP64 &= !Context.getRegkeys().ForceDPEmulation;
  return GPU;
}

const BackEnd &PassEnvironment::getBackEnd(const Module &M) const {
  const std::optional<BackEnd> &Named = Context.getNamedBackEnd();
  const BackEnd &Intel = BackEnd::getKnown().front();
  if (Named && !(*Named == Intel))
    return *Named;
  // Intel's emitter has only its own atomics, and its modules have a triple.
  static const BackEnd Elsewhere = BackEnd(Intel).take(BackEnd::Atomic);
  return mayEmitGenISA(M) && !compat::getTripleName(M).empty() ? Intel
                                                               : Elsewhere;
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

void PassEnvironment::replaceFunctions(
    const MapVector<Function *, Function *> &Successors) const {
  if (Successors.empty())
    return;
  auto Update = [&](IGCMD::MetaDataUtils &List, ModuleMetaData &MD) {
    for (auto [Old, New] : Successors)
      List.copyFunctionsInfoItem(Old, New);
    decltype(MD.FuncMD) Entries;
    for (auto &[F, Entry] : MD.FuncMD)
      Entries[Successors.count(F) ? Successors.lookup(F) : F] =
          std::move(Entry);
    MD.FuncMD = std::move(Entries);
  };
  Update(*Context.getMetaDataUtils(), *Context.getModuleMetaData());
  if (Wrapper)
    Update(*Wrapper->getMetaDataUtils(), *Wrapper->getModuleMetaData());
  for (auto [Old, New] : Successors) {
    if (Old->isUsedByMetadata())
      ValueAsMetadata::handleRAUW(Old, New);
    Old->eraseFromParent();
  }
}
