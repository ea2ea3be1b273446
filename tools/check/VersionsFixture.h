// VersionsFixture.h - Compares two modules that are written as one text.

#pragma once

#include "tools/check/Checker.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"
#include "gmock/gmock.h"

namespace IGC::check {

/// In a text, `[[old|new]]` is `old` in the first version and `new` in the
/// second. The settings are those that igc_check has by default.
class VersionsTest : public testing::Test {
protected:
  VersionsTest() {
    Steps.UsesOrc = false;
    Steps.Only = "f";
    Steps.Options.NumInputs = 32;
    Steps.Options.ProbesPerInput = 24;
    Steps.Options.Allowed.AllowsNewReads = true;
    Steps.Options.Machine.MaxSteps = 1'000'000;
  }

  Findings compare(llvm::StringRef Text, bool IsChanged = true) {
    llvm::LLVMContext Context;
    std::unique_ptr<llvm::Module> Before = parse(Text, false, Context);
    std::unique_ptr<llvm::Module> After = parse(Text, IsChanged, Context);
    return Before && After ? compareModules(*Before, *After, Steps)
                           : Findings();
  }

  /// The first version must also pass against itself.
  void expectCaught(const std::string &Text, const std::string &Report) {
    SCOPED_TRACE(Text);
    EXPECT_THAT(compare(Text).Log, testing::AllOf(testing::StartsWith("FAILED"),
                                                  testing::HasSubstr(Report)));
    Findings Same = compare(Text, /*IsChanged=*/false);
    EXPECT_EQ(Same.Counts.Passed, 1u) << Same.Log;
  }

  void expectPasses(const std::string &Text) {
    Findings Result = compare(Text);
    EXPECT_EQ(Result.Counts.Passed, 1u) << Result.Log << Text;
  }

  Plan Steps;

private:
  static std::unique_ptr<llvm::Module> parse(llvm::StringRef Text, bool IsNew,
                                             llvm::LLVMContext &Context) {
    std::string IR;
    while (!Text.empty()) {
      auto [Shared, Rest] = Text.split("[[");
      auto [Choice, Tail] = Rest.split("]]");
      IR += Shared;
      IR += IsNew ? Choice.split('|').second : Choice.split('|').first;
      Text = Tail;
    }
    llvm::SMDiagnostic Problem;
    auto M = llvm::parseAssemblyString(IR, Problem, Context);
    EXPECT_TRUE(M && !llvm::verifyModule(*M, &llvm::errs()))
        << Problem.getMessage().str() << '\n'
        << Problem.getLineContents().str();
    return M;
  }
};

} // namespace IGC::check
