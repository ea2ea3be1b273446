// RandomProgramsTest.cpp - The loop and phi passes on random programs.
//
// --gtest_repeat=N --gtest_shuffle tries other programs each time.

#include "Optimizer/BreakStructPhiNodes/BreakStructPhiNodes.h"
#include "Optimizer/Loops/LICM.h"
#include "tests/support/PassTest.h"
#include "tools/check/generate/Generator.h"
#include "tools/check/measure/Loops.h"

#include "llvm/Transforms/Scalar.h"

using namespace llvm;
using namespace IGC;

namespace {

class RandomProgramsTest : public PassTest {
protected:
  RandomProgramsTest() { Checks.NumInputs = 8; }

  static void forEachProgram(function_ref<void(const std::string &)> Test) {
    constexpr unsigned Count = 40;
    uint64_t First = GTEST_FLAG_GET(shuffle)
                         ? testing::UnitTest::GetInstance()->random_seed()
                         : 0;
    for (uint64_t Seed = First * Count; Seed != (First + 1) * Count; ++Seed) {
      SCOPED_TRACE("seed " + std::to_string(Seed));
      Test(check::writeProgram(Seed, check::getLoopRecipe()));
    }
  }

  unsigned countLeftBy(const std::string &IR, const PassFactory &Create) {
    return check::measureLoops(run(IR, Create).getModule()).Instructions;
  }
};

} // namespace

TEST_F(RandomProgramsTest, UnderTheBudgetAsMuchMovesAsWithLLVM) {
  Settings.RegisterBudget = 10000;
  unsigned Ours = 0, LLVMs = 0;
  forEachProgram([&](const std::string &IR) {
    ChecksBehavior = ChecksSecondRun = true;
    Ours += countLeftBy(IR, IGC::createLICMPass);
    ChecksBehavior = ChecksSecondRun = false;
    LLVMs += countLeftBy(IR, [] { return llvm::createLICMPass(); });
  });
  RecordProperty("ours", Ours);
  RecordProperty("llvm", LLVMs);
  EXPECT_LE(Ours, 1.10 * LLVMs);
}

TEST_F(RandomProgramsTest, NoLoopIsPushedOverTheBudget) {
  unsigned Slack = 0;
  forEachProgram([&](const std::string &IR) {
    std::optional<unsigned> Budget;
    run(IR, Transform([&](Module &M, CodeGenContext &Context) {
          check::LoopFigures Before = check::measureLoops(M);
          // The budget is tight for one of the loops.
          if (!Budget)
            Budget = Before.Peaks.back().second + Slack++ % 6;
          Context.setRegisterBudget(*Budget);
          bool Changed = legacyPasses({IGC::createLICMPass})(M, Context);
          EXPECT_EQ(check::measureLoops(M).countPushedOver(Before, *Budget), 0u)
              << "budget " << *Budget;
          return Changed;
        }));
  });
}

TEST_F(RandomProgramsTest, AggregatePhisAreSplit) {
  forEachProgram([&](const std::string &IR) {
    EXPECT_THAT(run(IR, createBreakStructPhiNodesPass),
                testing::Not(HasText("phi {")));
  });
}

TEST_F(RandomProgramsTest, PassesCompose) {
  // Each may leave the other something new to do.
  ChecksSecondRun = false;
  forEachProgram([&](const std::string &IR) {
    run(IR, legacyPasses({IGC::createLICMPass, createBreakStructPhiNodesPass,
                          IGC::createLICMPass}));
  });
}
