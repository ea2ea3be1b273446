// DriverTest.cpp - What holds whichever rule fires.

#include "Compiler/Legalize/tests/LegalizationTest.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace IGC;

namespace {

TEST_F(LegalizationTest, RemarksNameTheRulesInTurn) {
  EXPECT_THAT(
      legalize(R"(
    define i1 @f(float %a, float %b, i1 %c, i1 %d) {
      %differ = fcmp one float %a, %b
      %r = select i1 %c, i1 %differ, i1 %d
      ret i1 %r
    })")
          .Remarks,
      testing::ElementsAre(
          testing::HasSubstr("fcmp %differ rewritten by rule float-compare"),
          testing::HasSubstr("select %r rewritten by rule bool-select")));
  EXPECT_THAT(legalize(binary("fdiv arcp", "float")),
              HasRemark("rule division"));
  EXPECT_THAT(legalize(binary("mul", "i90")), HasRemark("rule odd-widths"));
}

constexpr char Tokens[] = R"(
  declare token @llvm.experimental.convergence.entry()
  declare token @llvm.experimental.convergence.loop()
)";

/// Returns the block of the one call of a convergence intrinsic.
BasicBlock &getBlockOf(const Outcome &Result, const std::string &Token) {
  auto *Call = cast<CallInst>(
      Result.getFunction("llvm.experimental.convergence." + Token).user_back());
  return *Call->getParent();
}

TEST_F(LegalizationTest, ConvertedPhiFollowsTheLoopToken) {
  AllowsWarnings = true; // Intel's back end has no tokens.
  ChecksBehavior = false;
  for (const char *Type : {"i1", "i24", "i100", "{ i1, i9 }", "<2 x i1>"}) {
    Outcome Result = legalize(Tokens + formatv(R"(
      declare {0} @wave({0}) convergent
      define void @f(i1 %more) convergent {{
      entry:
        %outer = call token @llvm.experimental.convergence.entry()
        br label %loop
      loop:
        %b = phi {0} [ zeroinitializer, %entry ], [ %c, %loop ]
        %inner = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %outer) ]
        %c = call {0} @wave({0} %b) [ "convergencectrl"(token %inner) ]
        br i1 %more, label %loop, label %done
      done:
        ret void
      })",
                                               Type)
                                           .str());
    for (Instruction &I : getBlockOf(Result, "loop"))
      if (!isa<PHINode>(I)) {
        EXPECT_EQ(I.getName(), "inner") << Result.Text;
        break;
      }
  }
}

bool isValid(const std::string &IR) {
  LLVMContext Context;
  SMDiagnostic Problem;
  return !verifyModule(*parseAssemblyString(IR, Problem, Context));
}

TEST_F(LegalizationTest, NewLoopDoesNotCutOffTheEntryToken) {
  AllowsWarnings = true; // Intel's back end has no tokens.
  ChecksBehavior = false;
  for (auto [Type, Operator] :
       {std::pair("float", "frem"), std::pair("i100", "udiv")}) {
    std::string Work = formatv("%r = {0} {1} %x, %y\n", Operator, Type);
    std::string Token =
        "%t = call token @llvm.experimental.convergence.entry()\n";
    auto With = [Type = Type](const std::string &First) {
      return Tokens + formatv(R"(
        declare void @wave({0}) convergent
        define void @f({0} %x, {0} %y) convergent {{
          {1}
          call void @wave({0} %r) [ "convergencectrl"(token %t) ]
          ret void
        })",
                              Type, First)
                          .str();
    };
    // Only some releases of LLVM let other code come first.
    std::string IR = With(Work + Token);
    Outcome Result = legalize(isValid(IR) ? IR : With(Token + Work));
    EXPECT_GT(Result.getFunction().size(), 1u);
    EXPECT_TRUE(getBlockOf(Result, "entry").isEntryBlock());
  }
}

TEST_F(LegalizationTest, SplitAccessKeepsOnlyKnownMetadataThatHolds) {
  Outcome Result = legalize(R"(
    define i24 @f(i24* %p) {
      %r = load i24, i24* %p, !nontemporal !0, !range !1, !some.vendor.fact !0
      ret i24 %r
    }
    !0 = !{i32 1}
    !1 = !{i24 0, i24 -1})");
  EXPECT_THAT(Result, HasText("!nontemporal"));
  EXPECT_THAT(Result, testing::Not(HasText("!range")));
  EXPECT_THAT(Result, testing::Not(HasText("!some.vendor.fact")));
}

} // namespace
