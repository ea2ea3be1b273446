// CheckerTest.cpp - The checker catches wrong transforms, and passes right
// ones.

#include "tools/check/CheckerFixture.h"
#include "tools/check/generate/Generator.h"

#include <csignal>
#include <unistd.h>

using namespace llvm;
using namespace IGC;
using namespace IGC::check;
using testing::AllOf;
using testing::HasSubstr;

namespace {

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

TEST_F(CheckerTest, UndefMayNotBecomePoison) {
  auto Return = [](const std::string &Value) {
    return "store i32 %a, i32* @shared  ret i32 " + Value;
  };
  auto Store = [](const std::string &Value) {
    return "store i32 " + Value + ", i32* @shared  ret i32 0";
  };
  auto Pass = [](const std::string &Value) {
    return "call void @yield(i32 " + Value + ")  ret i32 0";
  };
  Parameters = "(i32 noundef %a, i32 %b)";
  for (auto Use : {+Return, +Store, +Pass}) {
    EXPECT_EQ(rewrite(Use("poison"), Use("undef")), Passed);
    EXPECT_EQ(rewrite(Use("undef"), Use("%a")), Passed);
    EXPECT_THAT(rewrite(Use("undef"), Use("%b")), HasSubstr("poison"));
    EXPECT_THAT(rewrite(Use("undef"), Use("poison")), HasSubstr("poison"));
  }
}

TEST_F(CheckerTest, OnlyRoundingOfADoubleNeedNotFlush) {
  Steps.Options.Machine.Floats.flushAllDenormals();
  auto Round = [](const std::string &Call, const std::string &T) {
    return "store i32 %a, i32* %p  %x = call " + T + " @llvm." + Call +
           "  %r = fptosi " + T + " %x to i16  %w = sext i16 %r to i32 " +
           "ret i32 %w";
  };
  std::string Return = "store i32 %a, i32* %p  ret i32 ";
  std::string Up = Round("ceil.f64(double 0x1)", "double");
  std::string Down = Round("floor.f64(double 0x8000000000000001)", "double");
  EXPECT_EQ(rewrite(Up, Return + "0"), Passed);
  EXPECT_EQ(rewrite(Up, Return + "1"), Passed);
  EXPECT_EQ(rewrite(Down, Return + "-1"), Passed);

  auto Differs = HasSubstr("the result differs");
  EXPECT_THAT(rewrite(Round("ceil.f64(double 0.5)", "double"), Return + "0"),
              Differs);
  EXPECT_THAT(rewrite(Round("ceil.f32(float 0x36A0000000000000)", "float"),
                      Return + "1"),
              Differs);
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

TEST_F(CheckerTest, EndlessLoopIsStoppedBeforeItsRecordsFillMemory) {
  Steps.Options.Machine.MaxSteps = 100'000;
  for (std::string Body : {"call void @yield(i32 0)", "fence seq_cst",
                           "store volatile i32 0, i32* @shared"})
    EXPECT_THAT(
        rewrite("ret i32 0", "br label %l  l: " + Body + " br label %l"),
        AllOf(HasSubstr("the new code does not finish"),
              HasSubstr("far more calls or accesses")))
        << Body;
}

TEST_F(CheckerTest, StandInKnowsWhereUndefAndNaNAre) {
  auto Call = [](const std::string &X, const std::string &Y) {
    return "%r = call i32 @blend(float " + X + ", float " + Y + ")  ret i32 %r";
  };
  std::string NaN = "0x7FF8000000000000";
  auto Differs = HasSubstr("the result differs");
  EXPECT_EQ(rewrite(Call("1.0", NaN), Call("1.0", "0xFFF8000000000000")),
            Passed);
  EXPECT_THAT(rewrite(Call("1.0", "undef"), Call("undef", "1.0")), Differs);
  EXPECT_THAT(rewrite(Call("1.0", NaN), Call(NaN, "1.0")), Differs);
  EXPECT_THAT(rewrite(Call("1.0", NaN), Call("1.0", "undef")), Differs);
}

TEST_F(CheckerTest, UndefOperandDoesNotBlindStandIn) {
  auto Call = [](const std::string &Operands) {
    return "%r = call i32 @pure(" + Operands + ")  ret i32 %r";
  };
  std::string Open = Call("i32 %a, i32 undef"), Zero = Call("i32 %a, i32 0");
  EXPECT_EQ(rewrite(Open, Zero), Passed);
  EXPECT_THAT(rewrite(Zero, Open), HasSubstr("the result differs"));
  EXPECT_THAT(rewrite(Open, Call("i32 %b, i32 undef")),
              HasSubstr("the result differs"));
}

TEST_F(CheckerTest, PoisonAloneIsNotCompared) {
  for (const char *Body :
       {"ret i32 poison", "store i32 poison, i32* @shared  ret i32 undef"})
    EXPECT_THAT(rewrite(Body, Body), HasSubstr("outputs are undef or poison"));
  const char *Stores = "store i32 %a, i32* @shared  ret i32 poison";
  EXPECT_EQ(rewrite(Stores, Stores), Passed);
}

TEST_F(CheckerTest, PoisonLaneSparesTheRestOfItsByte) {
  auto Reload = [](const std::string &Lane) {
    return "%s = alloca <2 x i4>  store <2 x i4> <i4 poison, i4 5>, "
           "<2 x i4>* %s  %v = load <2 x i4>, <2 x i4>* %s "
           "%e = extractelement <2 x i4> %v, i32 " +
           Lane + " %r = zext i4 %e to i32  ret i32 %r";
  };
  EXPECT_EQ(rewrite(Reload("1"), "ret i32 5"), Passed);
  EXPECT_THAT(rewrite(Reload("1"), Reload("0")), HasSubstr("after:  poison"));
}

TEST_F(CheckerTest, EachSmallArgumentMeetsEachFlavor) {
  Steps.Options.NumInputs = 1000;
  Parameters = "(i2 %k, i32* %p)";
  for (std::string Value : {"0", "1", "2", "3"})
    EXPECT_THAT(rewrite("%null = icmp eq i32* %p, null  %is = icmp eq i2 %k, " +
                            Value +
                            " %both = and i1 %null, %is"
                            " %r = zext i1 %both to i32  ret i32 %r",
                        "ret i32 0"),
                HasSubstr("@f(0x" + Value + ", 0x0): the result differs"));
}

TEST_F(CheckerTest, SkippedInputsAreReported) {
  EXPECT_EQ(check(Trivial), Passed);
  EXPECT_EQ(Notes, "");
  EXPECT_EQ(check("define i8 @f(i8 %a) { %r = udiv i8 1, %a  ret i8 %r }"),
            Passed);
  EXPECT_THAT(Notes, HasSubstr("@f: compared 255 of 256 inputs; first skip: a "
                               "division overflows or is by zero"));
}

TEST_F(CheckerTest, AddressesGoByName) {
  auto Address = [](const std::string &Name) {
    return " ptrtoint void ()* @" + Name + " to i32 ";
  };
  std::string Plain = "%r =" + Address("log") + "ret i32 %r";
  EXPECT_EQ(rewrite("%dead =" + Address("unknown") + Plain, Plain), Passed);
  EXPECT_THAT(rewrite("%r =" + Address("unknown") + "ret i32 %r", Plain),
              HasSubstr("the result differs"));

  Steps.Apply = [](Module &M, CodeGenContext &) {
    M.getNamedGlobal("unused")->eraseFromParent();
    M.getNamedGlobal("g")->setAlignment(Align(64));
  };
  EXPECT_EQ(check("@unused = internal global i32 0  @g = global i32 0 "
                  "define i32* @f() { ret i32* @g }"),
            Passed);
}

TEST_F(CheckerTest, UnnamedGlobalsAreFollowed) {
  const char *IR = R"(
    @0 = internal global i8 1
    @1 = global i8 2
    @2 = global i8 2
    declare void @3()
    declare void @4()
    declare void @5()
    define void ()* @f() {
      store i8 7, i8* @0
      store i8 8, i8* @1
      call void @4()
      ret void ()* @4
    })";
  Steps.Options.Machine.StandsInForAll = true;
  Steps.Apply = [](Module &M, CodeGenContext &) {
    M.getFunction("f")->front().front().eraseFromParent();
    M.global_begin()->eraseFromParent();
    M.begin()->eraseFromParent();
  };
  EXPECT_EQ(check(IR), Passed);

  Steps.Apply = [](Module &M, CodeGenContext &) {
    Instruction *Store = M.getFunction("f")->front().front().getNextNode();
    Store->setOperand(1, &*std::prev(M.global_end()));
  };
  EXPECT_THAT(check(IR), HasSubstr("byte 0 of @#1 differs"));

  Steps.Apply = [](Module &M, CodeGenContext &) {
    Instruction *Call = M.getFunction("f")->front().back().getPrevNode();
    cast<CallInst>(Call)->setCalledFunction(&*M.begin());
  };
  EXPECT_THAT(check(IR), HasSubstr("before: #4()\n  after:  #3()"));
}

TEST_F(CheckerTest, GlobalMayGoOnlyIfNothingCanReadIt) {
  Steps.Only = "f";
  Steps.Apply = [](Module &M, CodeGenContext &) {
    GlobalVariable *G = M.getNamedGlobal("g");
    while (!G->use_empty())
      cast<Instruction>(G->user_back())->eraseFromParent();
    G->eraseFromParent();
  };
  std::string Rest = "global i8 0 "
                     "define void @f() { store i8 1, i8* @g  ret void }";
  EXPECT_EQ(check("@g = internal " + Rest), Passed);
  EXPECT_THAT(check("@g = " + Rest), HasSubstr("written only before"));
  EXPECT_THAT(check("@g = internal " + Rest +
                    "define void @h() { load i8, i8* @g  ret void }"),
              HasSubstr("written only before"));
}

TEST_F(CheckerTest, MultiplyAddMayBeFusedButFmaNotSplit) {
  Parameters = "(float %x, float %y, float %z)";
  auto Call = [](const std::string &Name) {
    return "%v = call float @llvm." + Name +
           ".f32(float %x, float %y, float %z)"
           " %i = bitcast float %v to i32"
           " %ok = fcmp ord float %v, %v"
           " %s = select i1 %ok, i32 %i, i32 0  ret i32 %s";
  };
  Steps.Options.NumInputs = 200;
  EXPECT_EQ(rewrite(Call("fmuladd"), Call("fma")), Passed);
  EXPECT_THAT(rewrite(Call("fma"), Call("fmuladd")), HasSubstr("differs"));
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

TEST_F(CheckerTest, WhatHasNoModelStopsOnlyItsUsers) {
  std::string Log = check(R"(
    @wide = global x86_fp80 0xK3FFF8000000000000000
    define i8 @f() {
      %r = load i8, i8* bitcast (x86_fp80* @wide to i8*)
      ret i8 %r
    }
    define void @g(i8* dereferenceable(4611686018427387904) %p) { ret void }
    define i8 @h(i8 %a) { ret i8 %a })");
  EXPECT_THAT(Log, HasSubstr("@f: the value of @wide has no model"));
  EXPECT_THAT(Log, HasSubstr("@g: the arguments need too much memory"));
  EXPECT_THAT(Log, HasSubstr("1 passed, 0 failed, 2 not run"));
}

TEST_F(CheckerTest, BlockOperationCostsStepsByItsSize) {
  Steps.Options.NumInputs = 1;
  EXPECT_THAT(check(R"(
    declare void @llvm.memset.p0i8.i32(i8*, i8, i32, i1)
    define void @f(i8* dereferenceable(100000) %p) {
      call void @llvm.memset.p0i8.i32(i8* %p, i8 0, i32 100000, i1 false)
      ret void
    })"),
              AllOf(HasSubstr("does not end within 1000 steps"),
                    HasSubstr("cut the limit to 251 steps")));
}

TEST_F(CheckerTest, OwnCrashIsNotBlamedOnThePasses) {
  Steps.Options.Machine.Models["g"] = [](auto, auto &) -> Lanes { abort(); };
  EXPECT_THAT(
      check("declare void @g()  define void @f() { call void @g()  ret void }"),
      HasSubstr("FAILED: the checker itself crashed"));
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
  Steps.Options.Fixed.BufferBytes = ProgramBufferBytes;
  Steps.Options.Machine.StandsInForAll = true;
  Tally Total;
  for (unsigned Seed = 0; Seed < Count; ++Seed) {
    Findings Result = checkModule(*generateProgram(Context, Seed), Steps);
    EXPECT_EQ(Result.Log, "") << "seed " << Seed;
    Total += Result.Counts;
  }
  EXPECT_EQ(Total.Passed, Count);
  EXPECT_EQ(Total.InputsCompared, Total.InputsTried);
  EXPECT_GE(Total.Native, Count / 10);
}

} // namespace
