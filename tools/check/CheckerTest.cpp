// CheckerTest.cpp - The checker catches wrong transforms, and passes right
// ones.

#include "tools/check/Checker.h"

#include "tools/check/generate/Generator.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/SourceMgr.h"
#include "gmock/gmock.h"

#include <csignal>
#include <unistd.h>

using namespace llvm;
using namespace IGC;
using namespace IGC::check;
using testing::HasSubstr;

namespace {

class CheckerTest : public testing::Test {
protected:
  CheckerTest() {
    Steps.Apply = [](Module &, CodeGenContext &) {};
    Steps.UsesOrc = false;
    Steps.Options.Machine.MaxSteps = 1000;
  }

  /// Returns the log, and then the tally.
  std::string check(const std::string &IR) {
    SMDiagnostic Problem;
    std::unique_ptr<Module> M = parseAssemblyString(IR, Problem, Context);
    if (!M)
      return "unreadable: " + Problem.getMessage().str();
    Findings Result = checkModule(*M, Steps);
    raw_string_ostream(Result.Log) << Result.Counts;
    return Result.Log;
  }

  /// Checks the transform that turns one body of @f into another.
  std::string rewrite(const std::string &Before, const std::string &After) {
    Steps.Only = "f";
    Steps.Apply = [](Module &M, CodeGenContext &) {
      Function *Old = M.getFunction("f");
      Old->setName("old");
      M.getFunction("new")->setName("f");
    };
    std::string Parameters = "(i32 %a, i32 %b, i32* %p) {\n";
    return check("declare void @yield(i32) \"igc-suspend\"\n"
                 "define i32 @f" +
                 Parameters + Before + "}\ndefine i32 @new" + Parameters +
                 After + "}");
  }

  /// Checks the transform that replaces a float division by `Build(x, y)`.
  std::string divideBy(Value *(*Build)(IRBuilder<> &, Value *, Value *)) {
    Steps.Options.AllowsInexactDivision = true;
    Steps.Options.NumInputs = 400;
    Steps.Apply = [Build](Module &M, CodeGenContext &) {
      Instruction &Division = M.begin()->front().front();
      IRBuilder<> B(&Division);
      Division.replaceAllUsesWith(
          Build(B, Division.getOperand(0), Division.getOperand(1)));
      Division.eraseFromParent();
    };
    return check(R"(define i32 @f(float %x, float %y) {
      %q = fdiv float %x, %y
      %bits = bitcast float %q to i32
      %hash = mul i32 %bits, 40503
      ret i32 %hash
    })");
  }

  LLVMContext Context;
  Plan Steps;
};

constexpr const char *Passed = "1 passed, 0 failed, 0 not run";
constexpr const char *Trivial = "define i8 @f(i8 %a) { ret i8 %a }";

TEST_F(CheckerTest, CatchesWrongValue) {
  EXPECT_THAT(rewrite("%r = ashr i32 %a, 1  ret i32 %r",
                      "%r = sdiv i32 %a, 2  ret i32 %r"),
              HasSubstr("the result differs\n  before: 0x"));
}

TEST_F(CheckerTest, PoisonMayBeRemovedButNotAdded) {
  const char *Plain = "%r = add i32 %a, %b  ret i32 %r";
  const char *Flagged = "%r = add nsw i32 %a, %b  ret i32 %r";
  EXPECT_EQ(rewrite(Flagged, Plain), Passed);
  EXPECT_THAT(rewrite(Plain, Flagged), HasSubstr("after:  poison"));
}

TEST_F(CheckerTest, FreezeMayChooseButNotVanish) {
  const char *Frozen = "%r = freeze i32 poison  ret i32 %r";
  EXPECT_EQ(rewrite(Frozen, "ret i32 7"), Passed);
  EXPECT_THAT(rewrite(Frozen, "ret i32 undef"), HasSubstr("after:  undef"));
  EXPECT_THAT(rewrite("ret i32 0", Frozen), HasSubstr("the result differs"));
}

TEST_F(CheckerTest, UndefBitsMustBeMasked) {
  const char *Before = "%r = add i32 %a, 1  %m = and i32 %r, 255  ret i32 %m";
  std::string Garbage = "%high = shl i32 undef, 8  %x = xor i32 %a, %high "
                        "%r = add i32 %x, 1  %m = and i32 %r, ";
  EXPECT_EQ(rewrite(Before, Garbage + "255  ret i32 %m"), Passed);
  EXPECT_THAT(rewrite(Before, Garbage + "511  ret i32 %m"), HasSubstr("0x?"));
}

TEST_F(CheckerTest, CatchesWrongMemory) {
  EXPECT_THAT(rewrite("store i32 %a, i32* %p  ret i32 0",
                      "store i32 %b, i32* %p  ret i32 0"),
              HasSubstr("memory at byte 0 of argument 2 differs"));
}

TEST_F(CheckerTest, CatchesWiderAccesses) {
  Steps.Options.Allowed.AllowsNewReads = false;
  std::string Narrow = "%q = bitcast i32* %p to i24*  %v = load i24, i24* %q ";
  std::string Wide = "%v = load i32, i32* %p ";
  EXPECT_THAT(rewrite(Narrow + "store i24 %v, i24* %q  ret i32 0",
                      Wide + "store i32 %v, i32* %p  ret i32 0"),
              HasSubstr("byte 3 of argument 2 is written only after"));
  EXPECT_THAT(rewrite(Narrow + "ret i32 0", Wide + "ret i32 0"),
              HasSubstr("byte 3 of argument 2 is read only after"));
}

TEST_F(CheckerTest, CatchesLostQualifiers) {
  const char *Plain = "store i32 %a, i32* %p  ret i32 0";
  EXPECT_THAT(rewrite("store volatile i32 %a, i32* %p  ret i32 0", Plain),
              HasSubstr("loses its volatile"));
  EXPECT_THAT(
      rewrite("store atomic i32 %a, i32* %p seq_cst, align 4  ret i32 0",
              Plain),
      HasSubstr("loses its atomic"));
}

TEST_F(CheckerTest, CatchesAddedUndefinedBehavior) {
  for (std::string Added :
       {"%r = udiv i32 %a, %b", "%r = load i32, i32* %p",
        "%s = alloca i32, align 4  store i32 0, i32* %s, align 8",
        "br i1 poison, label %x, label %x  x:"})
    EXPECT_THAT(rewrite("ret i32 0", Added + " ret i32 0"),
                HasSubstr("undefined behavior"))
        << Added;
}

TEST_F(CheckerTest, CatchesEndlessLoop) {
  EXPECT_THAT(rewrite("ret i32 0", "br label %l  l: br label %l"),
              HasSubstr("the new code does not finish"));
}

TEST_F(CheckerTest, CatchesChangedSuspendCalls) {
  const char *Before = "call void @yield(i32 %a)  ret i32 0";
  EXPECT_THAT(rewrite(Before, "ret i32 0"), HasSubstr("after:  no call"));
  EXPECT_THAT(rewrite(Before, "call void @yield(i32 %b)  ret i32 0"),
              HasSubstr("external call 0 differs"));
}

TEST_F(CheckerTest, SurvivesPassThatCrashesOrHangs) {
  Steps.Apply = [](Module &, CodeGenContext &) { std::raise(SIGSEGV); };
  EXPECT_THAT(check(Trivial), HasSubstr("FAILED: the passes crashed"));
  Steps.Apply = [](Module &, CodeGenContext &) { _exit(0); };
  EXPECT_THAT(check(Trivial), HasSubstr("FAILED: the passes exited"));
  Steps.Seconds = 1;
  Steps.Apply = [](Module &, CodeGenContext &) { pause(); };
  EXPECT_THAT(check(Trivial), HasSubstr("FAILED: the passes did not finish"));
}

TEST_F(CheckerTest, CatchesIllegalOutput) {
  Steps.Legalizes = true;
  EXPECT_THAT(check("define i1 @f(i8 %a) { %r = trunc i8 %a to i1 ret i1 %r }"),
              HasSubstr("FAILED: @f: illegal"));
}

TEST_F(CheckerTest, NamesWhatItCannotRun) {
  std::string Log = check(R"(
    declare void @mystery()
    define void @f() { call void @mystery()  ret void }
    define void @g() { br label %l  l: br label %l })");
  EXPECT_THAT(Log, HasSubstr("not run: @f: @mystery has no model"));
  EXPECT_THAT(Log, HasSubstr("not run: @g: no input could be compared"));
  EXPECT_THAT(Log, HasSubstr("0 passed, 0 failed, 2 not run"));
}

/// Returns the quotient moved \p Ulps away from zero, where that is normal.
template <int Ulps> Value *divideAndNudge(IRBuilder<> &B, Value *X, Value *Y) {
  Value *Quotient = B.CreateFDiv(X, Y);
  Value *Bits = B.CreateBitCast(Quotient, B.getInt32Ty());
  Value *Moved =
      B.CreateBitCast(B.CreateAdd(Bits, B.getInt32(Ulps)), X->getType());
  Value *IsOrdinary = B.CreateICmpULT(B.CreateSub(Bits, B.getInt32(0x30000000)),
                                      B.getInt32(0x20000000));
  return B.CreateSelect(IsOrdinary, Moved, Quotient);
}

TEST_F(CheckerTest, DivisionIsHeldToItsBounds) {
  EXPECT_EQ(divideBy(divideAndNudge<1>), Passed);
  EXPECT_THAT(divideBy(divideAndNudge<4>), HasSubstr("out of bounds"));
  EXPECT_THAT(divideBy([](IRBuilder<> &B, Value *X, Value *Y) {
                Value *One = ConstantFP::get(X->getType(), 1);
                return B.CreateFMul(X, B.CreateFDiv(One, Y));
              }),
              HasSubstr("out of bounds"));
}

TEST_F(CheckerTest, LocalMemoryMayBeAddressedByOffset) {
  std::string Store = "store i32 %a, i32 addrspace(3)* inttoptr (i32 ";
  std::string End = " to i32 addrspace(3)*)  ret i32 0";
  EXPECT_EQ(rewrite(Store + "8" + End, Store + "8" + End), Passed);
  EXPECT_THAT(rewrite(Store + "8" + End, Store + "4" + End),
              HasSubstr("byte 4 of addrspace(3)"));
}

TEST_F(CheckerTest, RandomProgramsAreDefinedAndAgreeWithOrc) {
  constexpr unsigned Count = 60;
  Steps.UsesOrc = true;
  Steps.Only = "f";
  Steps.Options = CheckOptions();
  Steps.Options.NumInputs = 16;
  Steps.Options.Machine.StandsInForAll = true;
  Tally Total;
  for (unsigned Seed = 0; Seed < Count; ++Seed) {
    Findings Result = checkModule(*generateProgram(Context, Seed), Steps);
    EXPECT_EQ(Result.Log, "") << "seed " << Seed;
    Total += Result.Counts;
  }
  EXPECT_EQ(Total.Passed, Count);
  EXPECT_GE(Total.Native, Count / 10);
}

} // namespace
