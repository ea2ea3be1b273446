// NewPasses.cpp - The passes and the pipeline, for the new pass manager.

#include "Optimizer/Registry/Passes.h"

#include "Optimizer/Registry/PassList.h"

#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace IGC;

template <typename TwinT>
static constexpr bool IsFunctionPass =
    std::is_invocable_v<decltype(&TwinT::run), TwinT, Function &,
                        FunctionAnalysisManager &>;

template <typename TwinT> static TwinT create(const ContextProvider &Provider) {
  if constexpr (std::is_constructible_v<TwinT, ContextProvider>)
    return TwinT(Provider);
  else
    return TwinT();
}

/// Returns false if \p PM cannot hold the pass.
template <typename TwinT>
static bool add(FunctionPassManager &PM, const ContextProvider &Provider) {
  if constexpr (IsFunctionPass<TwinT>)
    PM.addPass(create<TwinT>(Provider));
  return IsFunctionPass<TwinT>;
}

template <typename TwinT>
static bool add(ModulePassManager &PM, const ContextProvider &Provider) {
  if constexpr (IsFunctionPass<TwinT>)
    PM.addPass(createModuleToFunctionPassAdaptor(create<TwinT>(Provider)));
  else
    PM.addPass(create<TwinT>(Provider));
  return true;
}

template <typename ManagerT>
static bool addByName(StringRef Name, ManagerT &PM,
                      const ContextProvider &Provider) {
  bool IsAdded = false;
  forEachPass([&](auto Entry) {
    if (Entry.Name == Name)
      IsAdded = add<typename decltype(Entry)::Twin>(PM, Provider);
  });
  return IsAdded;
}

void IGC::addStandardPipeline(ModulePassManager &PM,
                              const ContextProvider &Provider) {
  forEachPass([&](auto Entry) {
    if (Entry.isInPipeline(Provider.getCurrent()))
      add<typename decltype(Entry)::Twin>(PM, Provider);
  });
}

void IGC::registerPassNames(PassBuilder &Builder,
                            const ContextProvider &Provider) {
  using Nested = ArrayRef<PassBuilder::PipelineElement>;
  Builder.registerPipelineParsingCallback(
      [Provider](StringRef Name, FunctionPassManager &PM, Nested) {
        return addByName(Name, PM, Provider);
      });
  Builder.registerPipelineParsingCallback(
      [Provider](StringRef Name, ModulePassManager &PM, Nested) {
        if (Name != "igc-pipeline")
          return addByName(Name, PM, Provider);
        addStandardPipeline(PM, Provider);
        return true;
      });
}
