// PassTestTest.cpp - Each of the fixture's checks can fail.

#include "tests/support/PassTest.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "gtest/gtest-spi.h"

using namespace llvm;
using namespace IGC;

namespace {

constexpr const char *AddOne = R"(
  ; f(0x2) = 0x3
  define i8 @f(i8 %a) {
    %r = add i8 %a, 1
    ret i8 %r
  })";

Instruction &getFirst(Module &M) { return M.begin()->front().front(); }

bool doNothing(Module &, CodeGenContext &) { return false; }

bool swapOperands(Module &M, CodeGenContext &) {
  return !cast<BinaryOperator>(getFirst(M)).swapOperands();
}

TEST_F(PassTest, OutcomeDescribesTheOutput) {
  Outcome Result = run(AddOne, doNothing);
  EXPECT_THAT(Result, IsUnchanged());
  EXPECT_THAT(Result, HasOpcodes("add", "ret"));
  EXPECT_THAT(Result, HasOpcodeCount("add", 1));
  EXPECT_THAT(Result, testing::Not(HasText("sub")));
  EXPECT_EQ(Result.call("f", {255}), 0u);
}

TEST_F(PassTest, InvalidOutputFails) {
  auto Break = [](Module &M, CodeGenContext &) {
    getFirst(M).setOperand(0, &getFirst(M));
    return true;
  };
  EXPECT_NONFATAL_FAILURE(run(AddOne, Break), "the output is invalid");
}

TEST_F(PassTest, IllegalOutputFails) {
  ExpectsLegalOutput = true;
  const char *IR = "define i1 @f(i8 %a) { %r = trunc i8 %a to i1  ret i1 %r }";
  EXPECT_NONFATAL_FAILURE(run(IR, doNothing), "illegal");
}

TEST_F(PassTest, AddedPoisonFails) {
  auto AddFlag = [](Module &M, CodeGenContext &) {
    bool HadFlag = getFirst(M).hasNoSignedWrap();
    getFirst(M).setHasNoSignedWrap();
    return !HadFlag;
  };
  EXPECT_NONFATAL_FAILURE(run(AddOne, AddFlag), "@f(0x7f): the result differs");
}

TEST_F(PassTest, FalsePromiseFailsOnceItIsOptimized) {
  auto Promise = [](Module &M, CodeGenContext &) {
    // The interpreter does not know this promise.
    for (Instruction *I :
         {&getFirst(M), getFirst(M).getNextNode()->getNextNode()})
      I->setMetadata(LLVMContext::MD_invariant_group,
                     MDNode::get(M.getContext(), {}));
    return true;
  };
  ChecksSecondRun = false;
  EXPECT_NONFATAL_FAILURE(run(R"(
    define i8 @f(i8* %p, i8* %q) {
      store i8 1, i8* %p
      store i8 2, i8* %q
      %r = load i8, i8* %p
      ret i8 %r
    })",
                              Promise),
                          "after -O2");
}

TEST_F(PassTest, FunctionThatIsNeverDefinedFails) {
  EXPECT_NONFATAL_FAILURE(run("define void @f() { unreachable }", doNothing),
                          "was not run");
}

TEST_F(PassTest, HelpersAloneDoNotPass) {
  std::string Helper = "define internal void @g() { unreachable }";
  EXPECT_NONFATAL_FAILURE(run(Helper, doNothing), "nothing was compared");
  EXPECT_THAT(run(Helper + AddOne, doNothing), IsUnchanged());
}

TEST_F(PassTest, FalseChangedFlagFails) {
  ChecksSecondRun = false;
  auto Lie = [](Module &, CodeGenContext &) { return true; };
  EXPECT_NONFATAL_FAILURE(run(AddOne, Lie), "the changed flag lies");
}

TEST_F(PassTest, ChangeOnSecondRunFails) {
  auto Restless = [Runs = 0](Module &M, CodeGenContext &Context) mutable {
    return swapOperands(M, Context) && ++Runs == 1;
  };
  EXPECT_NONFATAL_FAILURE(run(AddOne, Restless), "a second run changes");
}

TEST_F(PassTest, WrongStatedValueFails) {
  EXPECT_NONFATAL_FAILURE(run(std::string("; f(1) = 5\n") + AddOne, doNothing),
                          "got 0x2");
}

TEST_F(PassTest, MalformedCommentFails) {
  for (std::string Line :
       {"; f(1) = -1", "; @f(1) = 2", "; f(1) = 2, of course", ";f(1)=2",
        ";; f(1) == 2", "; cb0 : 1", "declare void @g() ; f(1) = 2"})
    EXPECT_NONFATAL_FAILURE(run(Line + AddOne, doNothing), "malformed");
  EXPECT_THAT(run(std::string("; f(x) = x + 1") + AddOne, doNothing),
              IsUnchanged());
}

TEST_F(PassTest, ErrorMustBeExpected) {
  auto Refuse = [](Module &M, CodeGenContext &Context) {
    Context.EmitError("too large", &getFirst(M));
    return false;
  };
  EXPECT_THAT(runExpectingError(AddOne, Refuse), HasError("too large"));
  EXPECT_NONFATAL_FAILURE(run(AddOne, Refuse), "too large");
  EXPECT_NONFATAL_FAILURE(runExpectingError(AddOne, doNothing), "HasError");
}

} // namespace
