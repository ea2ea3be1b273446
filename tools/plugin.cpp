// plugin.cpp - The passes for a stock opt, clang or any other host of LLVM.

#include "common/LLVMCompat/Plugin.h"
#include "Compiler/CodeGenContextWrapper.hpp"
#include "Optimizer/Registry/Passes.h"
#include "tools/driver/ContextFlags.h"

#include "llvm/PassInfo.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace IGC;

static cl::opt<std::string> PassesAtEnd(
    nameFlag("igc-passes"), cl::init("igc-pipeline"),
    cl::value_desc("pipeline"),
    cl::desc("What to run at the end of a default pipeline, such as clang's"),
    cl::cat(getPassFlags()));

/// The host never asks a context for its errors, so they go the way of LLVM's.
static ContextProvider createProvider() {
  ContextSettings Settings = getSettingsFromFlags();
  Settings.Errors = UnhandledErrors::Fatal;
  return Settings;
}

/// `opt -load` calls no function, so this runs as the library loads.
[[maybe_unused]] static const bool IsRegistered = [] {
  PassRegistry &Registry = *PassRegistry::getPassRegistry();
  // First, so that a wrapper which the host did not add follows the flags.
  static const PassInfo Wrapper(
      "CodeGen Context Wrapper", "igc-code-gen-context-wrapper",
      &CodeGenContextWrapper::ID,
      []() -> Pass * { return new CodeGenContextWrapper(createProvider()); },
      /*isCFGOnly=*/false, /*is_analysis=*/true);
  Registry.registerPass(Wrapper);
  initializePasses(Registry);
  return true;
}();

static void registerCallbacks(PassBuilder &Builder) {
  registerPassNames(Builder, createProvider());
  Builder.registerOptimizerLastEPCallback([&Builder](ModulePassManager &PM,
                                                     auto...) {
    if (!PassesAtEnd.empty())
      ExitOnError("-igc-passes: ")(Builder.parsePassPipeline(PM, PassesAtEnd));
  });
}

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "igc", LLVM_VERSION_STRING,
          registerCallbacks};
}
