// ContextTest.cpp - What a driver says through the context, and hears from it.

#include "Optimizer/Registry/Passes.h"
#include "tests/integration/Host.h"

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/PassInfo.h"

#include "gmock/gmock.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::host;
using testing::HasSubstr;
using testing::Not;

namespace {

constexpr char Division[] = R"(
  define float @f(float %x, float %y) {
    %q = fdiv float %x, %y
    ret float %q
  })";

constexpr char OddAtomic[] = R"(
  define i128 @refused(i128* %p) {
    %v = load atomic i128, i128* %p seq_cst, align 16
    ret i128 %v
  })";

std::string compileFor(const PlatformCapabilities &Gpu) {
  Compilation Job(Division, CPlatform(Gpu));
  legacy::PassManager PM;
  addStandardPipeline(PM, Job.Context);
  PM.run(Job.getModule());
  EXPECT_EQ(Job.Context.GetError(), "");
  return print(Job.getModule());
}

TEST(ContextTest, CapabilitiesOfAnotherGpuDecideWhatIsLegal) {
  PlatformCapabilities Gpu;
  EXPECT_THAT(compileFor(Gpu), Not(HasSubstr("fdiv float %x, %y")));
  Gpu.HasFDiv = true;
  EXPECT_THAT(compileFor(Gpu), HasSubstr("fdiv float %x, %y"));
}

// Intel's library registers its passes under the same names as ours.
TEST(ContextTest, PipelineHasOurPassesWhoeverHasTheirNames) {
  PassRegistry &Registry = *PassRegistry::getPassRegistry();
  initializePasses(Registry);
  static char ID;
  static const PassInfo Intels("VISA Legalizer", "igc-legalization", &ID,
                               nullptr, false, false);
  EXPECT_EXIT(
      {
        Registry.registerPass(Intels);
        std::_Exit(StringRef(compileFor({})).contains("fdiv float %x, %y"));
      },
      testing::ExitedWithCode(0), "");
}

TEST(ContextTest, ErrorWaitsInTheContextAndTheNextShaderCompiles) {
  Compilation Legacy(OddAtomic), Twin(OddAtomic);
  std::string Before = print(Legacy.getModule());
  testing::internal::CaptureStderr();
  Legacy.runLegacy("igc-pipeline");
  Twin.runNew("igc-pipeline");
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");

  EXPECT_THAT(Legacy.Context.GetError(), HasSubstr("in function 'refused'"));
  EXPECT_THAT(Legacy.Context.GetError(), HasSubstr("no atomic access"));
  EXPECT_EQ(Twin.Context.GetError(), Legacy.Context.GetError());
  EXPECT_EQ(print(Legacy.getModule()), Before);

  Compilation Next(Division);
  EXPECT_TRUE(Next.runLegacy("igc-pipeline"));
  EXPECT_FALSE(Next.Context.HasError());
}

TEST(ContextTest, ErrorAlsoReachesTheHostsDiagnosticHandler) {
  struct Counter : DiagnosticHandler {
    bool handleDiagnostics(const DiagnosticInfo &Info) override {
      Errors += Info.getSeverity() == DS_Error;
      return true;
    }
    unsigned Errors = 0;
  };
  Compilation Job(OddAtomic);
  auto Handler = std::make_unique<Counter>();
  const Counter &Seen = *Handler;
  Job.getModule().getContext().setDiagnosticHandler(std::move(Handler));
  Job.runLegacy("igc-legalization");
  EXPECT_EQ(Seen.Errors, 1u);
}

TEST(ContextTest, ErrorIsPrintedWhenTheHostGivesNoContext) {
  LLVMContext Context;
  std::unique_ptr<Module> M = parse(OddAtomic, Context);
  legacy::PassManager PM;
  PM.add(createPass("igc-legalization"));
  testing::internal::CaptureStderr();
  PM.run(*M);
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              HasSubstr("no atomic access"));
}

} // namespace
