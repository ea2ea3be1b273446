// PipelineTest.cpp - The passes together: in every order, and on a small stack.

#include "Optimizer/Registry/Passes.h"
#include "tests/support/PassTest.h"
#include "tools/check/generate/Generator.h"
#include "tools/check/shapes/Shapes.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/SourceMgr.h"

namespace IGC {
namespace {

using namespace llvm;

PassFactory named(StringRef Name) {
  PassRegistry &Registry = *PassRegistry::getPassRegistry();
  initializePasses(Registry);
  return [Info = Registry.getPassInfo(Name)] { return Info->createPass(); };
}

std::string generate(uint64_t Seed) {
  LLVMContext Context;
  std::string Text;
  raw_string_ostream(Text) << *check::generateProgram(Context, Seed);
  return Text;
}

class PipelineTest : public PassTest {
protected:
  PipelineTest() {
    Settings.Type = ShaderType::PIXEL_SHADER;
    Settings.RetainDenormals = true;
    Checks.NumInputs = 6;
    Checks.Fixed.BufferBytes = check::ProgramBufferBytes;
    Checks.Machine.MaxSteps = 20'000'000;
    Checks.AllowsInexactDivision = true;
    // A later pass can make work for an earlier one.
    ChecksSecondRun = false;
  }
};

TEST_F(PipelineTest, EveryTwoPassesComposeInEitherOrder) {
  std::vector<StringRef> Transforms = getPassNames();
  Transforms.erase(find(Transforms, "igc-verify-legal"));
  uint64_t Seed = 1000;
  Checks.ProbesPerInput = 4;
  AllowsWarnings = true;
  for (StringRef First : Transforms)
    for (StringRef Second : Transforms)
      for (int Round = 0; Round != 3; ++Round) {
        SCOPED_TRACE((First + ", " + Second + ", seed " + Twine(++Seed)).str());
        Outcome Result =
            run(generate(Seed), legacyPasses({named(First), named(Second)}));
        // A suspend function can take a double, which the device lacks, and a
        // function that suspends can have a caller.
        StringRef Warnings = Result.Warnings;
        EXPECT_EQ(Warnings.count('\n'), Warnings.count("no emulation of") +
                                            Warnings.count(", which suspends,"))
            << Result.Warnings;
      }
}

TEST_F(PipelineTest, LongInputNeedsNoLargeStack) {
  // Without optimization the largest size takes minutes. A fifth of the stack
  // overflows at a fifth of the depth.
#ifdef NDEBUG
  constexpr unsigned Scale = 10;
#else
  constexpr unsigned Scale = 2;
#endif
  constexpr unsigned StackBytes = Scale * 50 * 1024;
  for (const check::Shape &S : check::getAllShapes()) {
    LLVMContext Context;
    SMDiagnostic Problem;
    std::unique_ptr<Module> M =
        parseAssemblyString(S.Write(Scale * S.Size), Problem, Context);
    ASSERT_TRUE(M) << S.Name << ": " << Problem.getMessage().str();
    ContextProvider Provider(Settings);
    legacy::PassManager PM;
    addStandardPipeline(PM, Provider.get(*M));
    EXPECT_TRUE(CrashRecoveryContext().RunSafelyOnThread([&] { PM.run(*M); },
                                                         StackBytes));
    EXPECT_EQ(Provider.get(*M).GetError(), "") << S.Name;
  }
}

} // namespace
} // namespace IGC
