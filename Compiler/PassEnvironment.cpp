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

SmallVector<IGCMD::MetaDataUtils *, 2> PassEnvironment::getLists() const {
  SmallVector<IGCMD::MetaDataUtils *, 2> Lists;
  for (IGCMD::MetaDataUtils *List :
       {Wrapper ? Wrapper->getMetaDataUtils() : nullptr,
        Context.getMetaDataUtils()})
    if (List && List->hasFunctionsInfo())
      Lists.push_back(List);
  return Lists;
}

bool PassEnvironment::isListed(Function &F) const {
  SmallVector<IGCMD::MetaDataUtils *, 2> Lists = getLists();
  return Lists.empty() || any_of(Lists, [&](IGCMD::MetaDataUtils *List) {
           return List->findFunctionsInfoItem(&F) != List->end_FunctionsInfo();
         });
}

void PassEnvironment::listAsCallees(ArrayRef<Function *> Functions) const {
  if (Functions.empty())
    return;
  for (IGCMD::MetaDataUtils *List : getLists()) {
    for (Function *F : Functions)
      List->getOrInsertFunctionsInfoItem(F)->setType(UserFunction);
    List->save(Functions.front()->getContext());
  }
}

bool PassEnvironment::asksForCorrectRounding() const {
  // Intel's front end states this in an option, and graphics APIs never ask.
  bool ByDefault =
      Context.type == ShaderType::OPENCL_SHADER && !hasFunctionList();
  return (ByDefault || hasOption(&CompOptions::CorrectlyRoundedDivSqrt)) &&
         !hasOption(&CompOptions::FastRelaxedMath);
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
  const CPlatform &Platform = Context.platform;
  PlatformCapabilities GPU = Platform.isDefault() && !mayEmitGenISA(M)
                                 ? Platform.getCapabilitiesElsewhere()
                                 : Platform.getCapabilities();
  GPU.HasFullI64 &= GPU.HasInt64;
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
