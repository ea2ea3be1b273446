// OwnPassTest.cpp - Runs a driver's own pass beside this project's.

#include "Compiler/LegalizationPass.hpp"
#include "examples/own_pass/PowerOfTwoDivisions.h"
#include "tests/support/PassTest.h"

#include "llvm/PassInfo.h"

using namespace llvm;
using namespace IGC;
using testing::AllOf;

namespace {

using OwnPassTest = PassTest;

constexpr const char *Shader = R"(
  define float @listed(float %x, i8 %flags) {
    %quarter = fdiv float %x, 4.0
    %is.small = trunc i8 %flags to i1
    %r = select i1 %is.small, float %quarter, float %x
    ret float %r
  }
  define float @unlisted(float %x) {
    %half = fdiv float %x, 2.0
    ret float %half
  }
  !igc.functions = !{!0}
  !0 = !{float (float, i8)* @listed, !{}})";

Pass *createOwnPass() { return new PowerOfTwoDivisions(); }

TEST_F(OwnPassTest, RunsBeforeLegalizationOnTheListedFunctions) {
  EXPECT_THAT(
      run(Shader, legacyPasses({createOwnPass, createLegalizationPass})),
      AllOf(HasText("fmul float %x, 2.5"), Not(HasText("trunc")),
            HasText("fdiv float %x, 2.0")));
}

TEST_F(OwnPassTest, AsksTheContextForThePlatform) {
  EXPECT_THAT(run(Shader, createOwnPass), HasOpcodeCount("fmul", 1));
  Settings.Platform = PLATFORM{IGFX_SKYLAKE, IGFX_GEN9_CORE, 0};
  EXPECT_THAT(run(Shader, createOwnPass), IsUnchanged());
}

TEST_F(OwnPassTest, IsRegisteredUnderItsFlag) {
  PassRegistry &Registry = *PassRegistry::getPassRegistry();
  initializePowerOfTwoDivisionsPass(Registry);
  const PassInfo *Info =
      Registry.getPassInfo(StringRef("power-of-two-divisions"));
  ASSERT_TRUE(Info);
  EXPECT_TRUE(Registry.getPassInfo(&MetaDataUtilsWrapper::ID));
  EXPECT_THAT(run(Shader, [&] { return Info->createPass(); }),
              HasOpcodeCount("fmul", 1));
}

} // namespace
