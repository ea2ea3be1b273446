// BesideIGC.cpp - Takes turns with Intel's compiler, on one libLLVM.
//
//   BesideIGC SHADER.ll KERNEL.cl

#include "Compiler/LegalizationPass.hpp"
#include "Optimizer/Registry/Passes.h"

#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"

#include <dlfcn.h>
#include <ocloc_api.h>

using namespace llvm;

static std::string compileWithOurs(const char *Path) {
  LLVMContext Context;
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseIRFile(Path, Problem, Context);
  IGC::ContextProvider Provider;
  legacy::PassManager PM;
  IGC::addStandardPipeline(PM, Provider.get(*M));
  std::string Text;
  if (PM.run(*M) && !Provider.getCurrent().HasError())
    raw_string_ostream(Text) << *M;
  return Text;
}

static bool compileWithIntels(const char *Path) {
  const char *Command[] = {"ocloc", "compile", "-device",
                           "tgllp", "-file",   Path};
  return oclocInvoke(std::size(Command), Command, 0, nullptr, nullptr, nullptr,
                     0, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr,
                     nullptr) == 0;
}

static int fail(const char *Message) {
  errs() << Message << '\n';
  return 1;
}

int main(int, char **Argv) {
  // As a runtime does. Unloaded, it would leave its passes in LLVM's registry.
  if (!dlopen("libigc.so.1", RTLD_LAZY | RTLD_LOCAL))
    return fail(dlerror());
  std::string Before = compileWithOurs(Argv[1]);
  if (!compileWithIntels(Argv[2]))
    return fail("Intel's compiler failed");
  const PassInfo *Named = PassRegistry::getPassRegistry()->getPassInfo(
      StringRef("igc-legalization"));
  if (Named->getTypeInfo() == &IGC::Legalization::ID)
    return fail(
        "Intel's compiler did not take the name, so this shows nothing");
  if (Before.empty() || compileWithOurs(Argv[1]) != Before)
    return fail("our passes changed");
  return compileWithIntels(Argv[2])
             ? 0
             : fail("Intel's compiler failed the second time");
}
