// Host.cpp - What a host does around the passes, for the tests that play one.

#include "tests/integration/Host.h"

#include "Optimizer/Registry/Passes.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Pass.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::host;

std::vector<std::string> host::readShaders() {
  std::vector<std::string> Shaders;
  for (const char *Path :
       {"examples/shaders/blur.ll", "examples/shaders/lighting.ll",
        "examples/shaders/tone_mapping.ll", "tests/integration/every_pass.ll"})
    Shaders.emplace_back(
        cantFail(errorOrToExpected(MemoryBuffer::getFile(Path)))->getBuffer());
  return Shaders;
}

std::unique_ptr<Module> host::parse(StringRef IR, LLVMContext &Context) {
  SMDiagnostic Error;
  std::unique_ptr<Module> M = parseAssemblyString(IR, Error, Context);
  if (!M)
    Error.print("test", errs());
  if (!M || verifyModule(*M, &errs()))
    report_fatal_error("the test's IR is not valid");
  return M;
}

std::string host::print(const Module &M) {
  std::string Text;
  raw_string_ostream(Text) << M;
  return Text;
}

Pass *host::createPass(StringRef Name) {
  PassRegistry &Registry = *PassRegistry::getPassRegistry();
  initializePasses(Registry);
  return Registry.getPassInfo(Name)->createPass();
}

Compilation::Compilation(StringRef IR, const CPlatform &Platform)
    : Context(ShaderType::PIXEL_SHADER, nullptr, Platform, DriverInfo) {
  Context.setModule(parse(IR, *Context.getLLVMContext()).release());
}

bool Compilation::runLegacy(StringRef Name) {
  legacy::PassManager PM;
  addContextWrappers(PM, Context);
  PM.add(createPass(Name));
  return PM.run(getModule());
}

void Compilation::runNew(StringRef Name) {
  NewPassManager(Context).run(Name, getModule());
}

std::string Compilation::getBytes() const {
  std::string Bytes;
  raw_string_ostream OS(Bytes);
  WriteBitcodeToFile(getModule(), OS);
  OS << StringRef(
      static_cast<const char *>(Context.m_ConstantBufferReplaceShaderPatterns),
      Context.m_ConstantBufferReplaceShaderPatternsSize);
  return OS.str();
}

NewPassManager::NewPassManager(const ContextProvider &Provider) {
  registerPassNames(Builder, Provider);
  Builder.registerLoopAnalyses(Loops);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerCGSCCAnalyses(Components);
  Builder.registerModuleAnalyses(Modules);
  Builder.crossRegisterProxies(Loops, Functions, Components, Modules);
}

void NewPassManager::run(StringRef Pipeline, Module &M) {
  ModulePassManager PM;
  ExitOnError("pipeline: ")(Builder.parsePassPipeline(PM, Pipeline));
  PM.run(M, Modules);
}
