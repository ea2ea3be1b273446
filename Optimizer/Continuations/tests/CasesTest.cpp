// CasesTest.cpp - Inputs that splitters get wrong, with their right results.

#include "Optimizer/Continuations/SplitAsync.h"
#include "tests/support/PassTest.h"

#include "llvm/Pass.h"

using namespace llvm;

namespace IGC {
namespace {

class SuspendCasesTest : public PassTest {
protected:
  SuspendCasesTest() {
    // The results in the files are for a yield that returns x ^ 99.
    Checks.Machine.Models["yield"] = [](ArrayRef<check::Lanes> In,
                                        check::Memory &) -> check::Lanes {
      return {In[0][0].Bits ^ 99};
    };
  }

  /// Returns the size of the frame.
  std::string split(const std::string &Name) {
    Outcome Result =
        run(readFile("Optimizer/Continuations/tests/cases/" + Name),
            createSplitAsyncPass);
    Attribute Size = Result.getFunction().getFnAttribute("igc-frame-size");
    return Size.getValueAsString().str();
  }
};

TEST_F(SuspendCasesTest, EscapedAlloca) {
  EXPECT_EQ(split("escaped_alloca.ll"), "16");
}

TEST_F(SuspendCasesTest, RecomputingCostsMore) {
  EXPECT_EQ(split("recompute_costs_more.ll"), "8");
}

} // namespace
} // namespace IGC
