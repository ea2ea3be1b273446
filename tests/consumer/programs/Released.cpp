// Released.cpp - A driver written against the release b5fbc50.
//
//   Released light.ll
//
// It must build and pass with every later release, so it is never edited.

struct PLATFORM; // As a header of the driver's own would have it.

#include "AdaptorCommon/RayTracing/SplitAsyncUtils.h"
#include "Compiler/GenUpdateCB.h"
#include "Compiler/InitializePasses.h"
#include "Compiler/LegalizationPass.hpp"
#include "Compiler/VerifyLegal.h"
#include "Optimizer/BreakStructPhiNodes/BreakStructPhiNodes.h"
#include "Optimizer/Continuations/SplitAsync.h"
#include "Optimizer/Loops/LICM.h"
#include "Optimizer/Loops/LoopUtils.h"
#include "Optimizer/Registry/Passes.h"

#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/ValueSymbolTable.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Utils.h"

using namespace llvm;
using namespace IGC;

static void require(bool Holds, const char *Claim) {
  if (Holds)
    return;
  errs() << "it is not so that " << Claim << '\n';
  std::exit(1);
}

namespace {

struct CountingLegalization : Legalization {
  explicit CountingLegalization(unsigned &Runs)
      : Legalization(true), Runs(Runs) {}

  bool runOnFunction(Function &F) override {
    ++Runs;
    return Legalization::runOnFunction(F);
  }

  unsigned &Runs;
};

} // namespace

static Module &load(CodeGenContext &Context, const char *Path) {
  SMDiagnostic Problem;
  Context.setModule(
      parseIRFile(Path, Problem, *Context.getLLVMContext()).release());
  require(Context.getModule(), "the shader is read");
  return *Context.getModule();
}

static void runEachPass(CodeGenContext &Context, Module &M) {
  unsigned Runs = 0;
  initializeLegalizationPass(*PassRegistry::getPassRegistry());
  legacy::PassManager PM;
  PM.add(new CodeGenContextWrapper(&Context));
  PM.add(new MetaDataUtilsWrapper(Context.getMetaDataUtils(),
                                  Context.getModuleMetaData()));
  PM.add(createPromoteMemoryToRegisterPass());
  PM.add(createGenOptLegalizer());
  PM.add(new GenUpdateCB());
  PM.add(createGenFDIVEmulation());
  PM.add(IGC::createLICMPass());
  PM.add(createBreakStructPhiNodesPass());
  PM.add(createSplitAsyncPass());
  PM.add(new CountingLegalization(Runs));
  PM.add(createVerifyLegalPass());
  PM.run(M);
  require(Runs == 1 && !Context.HasError(), "the shader is legalized");
}

static void evaluate(CodeGenContext &Context) {
  require(Context.m_ConstantBufferUsageMask == 1, "buffer 0 is read");
  float Light[] = {18, 3};
  void *Buffers[15] = {Light};
  uint Results[8] = {};
  FoldDerivedConstant(
      static_cast<char *>(Context.m_ConstantBufferReplaceShaderPatterns),
      Context.m_ConstantBufferReplaceShaderPatternsSize, Buffers, nullptr,
      Results);
  require(Results[0] == 0x40000000, "18 / 3^2 is 2");
}

int main(int, char **Argv) {
  const ::PLATFORM Info = {IGFX_DG2, IGFX_XE_HPG_CORE, REVISION_B};
  const CPlatform Platform = Info;
  const PLATFORM *Kept = &Platform.getPlatformInfo();
  PRODUCT_FAMILY Product = Kept->eProductFamily;
  require(Product == IGFX_DG2 && Platform.hasNoFP64Inst(), "dg2 is known");

  USC::SShaderStageBTLayout Table;
  CDriverInfo Driver;
  CodeGenContext Context(ShaderType::PIXEL_SHADER, CBTILayout(&Table), Platform,
                         Driver);
  Regkeys Keys;
  require(!Keys.parse("EnableGenUpdateCB,RematThreshold=4"), "regkeys parse");
  Context.setRegkeys(Keys);

  Module &M = load(Context, Argv[1]);
  deserialize(*Context.getModuleMetaData(), &M);
  Value *Lit = M.getFunction("main")->getValueSymbolTable()->lookup("lit");
  require(!RematChecker(Context, RematStage::MID)
               .canFullyRemat(cast<Instruction>(Lit), 6),
          "an argument cannot be computed again");
  runEachPass(Context, M);
  evaluate(Context);

  ContextSettings Settings = {ShaderType::PIXEL_SHADER, Info};
  ContextProvider Provider(Settings);
  Module &Second = load(Context, Argv[1]);
  legacy::PassManager PM;
  addStandardPipeline(PM, Provider.get(Second));
  require(PM.run(Second) && !Provider.getCurrent().HasError(),
          "the pipeline runs");
  return 0;
}
