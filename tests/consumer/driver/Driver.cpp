// Driver.cpp - Compiles a pixel shader, and evaluates its constants for a draw.

#include "Compiler/CodeGenPublic.h"
#include "Compiler/DerivedConstants/Runtime/Program.h"
#include "Compiler/GenUpdateCB.h"
#include "Compiler/LegalizationPass.hpp"
#include "Optimizer/Registry/Passes.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Scalar.h"
#include "llvm/Transforms/Utils.h"

static void compile(IGC::CodeGenContext &Context) {
  llvm::legacy::PassManager PM;
  IGC::addContextWrappers(PM, Context);
  PM.add(llvm::createPromoteMemoryToRegisterPass());
  PM.add(new IGC::GenUpdateCB());
  PM.add(llvm::createEarlyCSEPass());
  PM.add(new IGC::Legalization(/*PreserveNaN=*/true));
  PM.run(*Context.getModule());
}

static void draw(const IGC::DerivedConstantsProgram &Program) {
  const float Light[] = {/*Power=*/18, /*Distance=*/3};
  IGC::DrawBindings Bindings;
  Bindings.Buffers[0] = {Light, sizeof(Light)};

  std::vector<uint32_t> Dwords(Program.getResultDwords());
  Program.evaluate(Bindings, Dwords.data());
  for (uint32_t Dword : Dwords)
    llvm::outs() << "; derived: " << llvm::format_hex(Dword, 10) << '\n';
}

static int fail(const llvm::Twine &Message) {
  llvm::errs() << "driver: " << Message << '\n';
  return 1;
}

int main(int Argc, char **Argv) {
  if (Argc != 2)
    return fail("expected the path of one shader");

  // This GPU is not one of Intel's.
  IGC::PlatformCapabilities Gpu;
  Gpu.HasFP64 = true;
  Gpu.RegisterBudget = 128;

  IGC::CDriverInfo DriverInfo;
  IGC::CodeGenContext Context(ShaderType::PIXEL_SHADER, nullptr,
                              IGC::CPlatform(Gpu), DriverInfo);
  llvm::SMDiagnostic Diagnostic;
  auto Shader =
      llvm::parseIRFile(Argv[1], Diagnostic, *Context.getLLVMContext());
  if (!Shader)
    return fail(Diagnostic.getMessage());
  Context.setModule(Shader.release());

  compile(Context);
  if (Context.HasError())
    return fail(Context.GetError());
  llvm::outs() << "; LLVM " << LLVM_VERSION_MAJOR << '\n'
               << *Context.getModule();
  if (!Context.m_ConstantBufferReplaceShaderPatterns)
    return 0;

  std::string Error;
  auto Program = IGC::DerivedConstantsProgram::decode(
      Context.m_ConstantBufferReplaceShaderPatterns,
      Context.m_ConstantBufferReplaceShaderPatternsSize, Error);
  if (!Program)
    return fail(Error);
  draw(*Program);
  return 0;
}
