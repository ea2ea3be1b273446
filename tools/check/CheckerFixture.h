// CheckerFixture.h - Runs the checker on IR, with a transform that a test
// picks.

#pragma once

#include "tools/check/Checker.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/SourceMgr.h"
#include "gmock/gmock.h"

namespace IGC::check {

constexpr const char *Declarations = R"(
  @shared = global i32 0
  declare void @yield(i32) "igc-suspend"
  declare void @send(i32*, i32*) "igc-suspend"
  declare void @barrier() convergent
  declare void @unknown()
  declare void @log() inaccessiblememonly
  declare void @touch(i32*) argmemonly
  declare void @take(float*) "igc-suspend"
  declare void @copy(i32* byval(i32)) "igc-suspend"
  declare i32 @blend(float, float) readnone
  declare void @llvm.memset.p0i8.i32(i8*, i8, i32, i1)
  declare void @llvm.memcpy.p0i8.p0i8.i32(i8*, i8*, i32, i1)
  declare i32 @pure(i32, i32) readnone
  declare float @llvm.ceil.f32(float)
  declare double @llvm.ceil.f64(double)
  declare double @llvm.floor.f64(double)
  declare float @llvm.fma.f32(float, float, float)
  declare float @llvm.fmuladd.f32(float, float, float)
)";

class CheckerTest : public testing::Test {
protected:
  CheckerTest() {
    Steps.Apply = [](llvm::Module &, CodeGenContext &) {};
    Steps.UsesOrc = false;
    Steps.Options.Machine.MaxSteps = 1000;
  }

  /// Returns the log, and then the tally.
  std::string check(const std::string &IR) {
    llvm::SMDiagnostic Problem;
    std::unique_ptr<llvm::Module> M =
        llvm::parseAssemblyString(IR, Problem, Context);
    if (!M)
      return "unreadable: " + Problem.getMessage().str();
    Findings Result = checkModule(*M, Steps);
    Notes = Result.Notes;
    llvm::raw_string_ostream(Result.Log) << Result.Counts;
    return Result.Log;
  }

  /// Checks the transform that turns one body of @f into another.
  std::string rewrite(const std::string &Before, const std::string &After) {
    Steps.Only = "f";
    Steps.Apply = [](llvm::Module &M, CodeGenContext &) {
      llvm::Function *Old = M.getFunction("f");
      Old->setName("old");
      M.getFunction("new")->setName("f");
    };
    return check(Declarations + ("define i32 @f" + Parameters) + "{" + Before +
                 "} define i32 @new" + Parameters + "{" + After + "}");
  }

  llvm::LLVMContext Context;
  Plan Steps;
  std::string Notes;
  std::string Parameters = "(i32 %a, i32 %b, i32* %p)";
};

constexpr const char *Passed = "1 passed, 0 failed, 0 not run";
constexpr const char *Trivial = "define i8 @f(i8 %a) { ret i8 %a }";

} // namespace IGC::check
