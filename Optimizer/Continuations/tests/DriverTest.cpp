// DriverTest.cpp - The options of a driver, and where a piece meets its frame.

#include "Optimizer/Continuations/SplitAsync.h"
#include "Optimizer/Continuations/tests/SplitFixture.h"
#include "tools/check/generate/Generator.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using testing::HasSubstr;
using testing::Not;

namespace IGC::continuations {
namespace {

using FrameSpaceTest = SplitFixture;

TEST_F(FrameSpaceTest, AllocaAndItsPointersMoveWithoutACast) {
  Settings.Continuations.FrameAddressSpace = 1;
  // The array, and 8 bytes for a pointer that took 4.
  EXPECT_EQ(split(R"(
    target datalayout = "e-p5:32:32-A5"
    declare i32 @yield(i32) "igc-suspend"
    declare void @llvm.memset.p5i8.i32(i8 addrspace(5)*, i8, i32, i1)
    define i32 @f(i1 %c, i32 %a) {
    entry:
      %array = alloca [2 x i32], addrspace(5)
      %bytes = bitcast [2 x i32] addrspace(5)* %array to i8 addrspace(5)*
      call void @llvm.memset.p5i8.i32(i8 addrspace(5)* %bytes, i8 1, i32 8, i1 false)
      %first = bitcast i8 addrspace(5)* %bytes to i32 addrspace(5)*
      br i1 %c, label %other, label %join
    other:
      %second = getelementptr i32, i32 addrspace(5)* %first, i32 1
      br label %join
    join:
      %p = phi i32 addrspace(5)* [ %first, %entry ], [ %second, %other ]
      store i32 %a, i32 addrspace(5)* %p
      %got = call i32 @yield(i32 0)
      %same = icmp eq i32 addrspace(5)* %p, %first
      %old = load i32, i32 addrspace(5)* %first
      %r = select i1 %same, i32 %got, i32 %old
      ret i32 %r
    })"),
            16u);
  EXPECT_THAT(print(), Not(HasSubstr("addrspacecast")));
  EXPECT_EQ(get("f.start").getArg(0)->getType()->getPointerAddressSpace(), 1u);
}

TEST_F(FrameSpaceTest, PrivatePointerThatEscapesGetsAWarning) {
  Settings.Continuations.FrameAddressSpace = 1;
  AllowsWarnings = true;
  for (unsigned Space : {0, 4}) {
    split(formatv(R"(
      target triple = "spir64"
      declare void @trace(i32 addrspace({0})*) "igc-suspend"
      define i32 @f() {{
        %payload = alloca i32
        store i32 1, i32* %payload
        %p = {1} i32* %payload to i32 addrspace({0})*
        call void @trace(i32 addrspace({0})* %p)
        %r = load i32, i32* %payload
        ret i32 %r
      })",
                  Space, Space ? "addrspacecast" : "bitcast")
              .str());
    EXPECT_EQ(StringRef(Result.Warnings).contains("cannot reach the frame"),
              Space == 0);
  }
}

TEST_F(FrameSpaceTest, GetterOfAnotherTypeIsRefused) {
  Settings.Continuations.FrameAddressSpace = 1;
  EXPECT_THAT(refuse(R"(
    declare i32 @__igc_get_frame()
    define void @f() {
      call void @pause()
      ret void
    })"),
              HasSubstr("'__igc_get_frame' must take two i64"));
}

using RepeatTest = SplitFixture;

TEST_F(RepeatTest, InvariantLoadIsRepeatedUnlessItsMemoryIsTheGroups) {
  for (auto [Space, Bytes] : {std::pair(1, 0u), {3, 4u}})
    EXPECT_EQ(split(formatv(R"(
      @g = external addrspace({0}) constant i32
      define void @f() {{
        %u = load i32, i32 addrspace({0})* @g, !invariant.load !{{}
        call void @show(i32 %u)
        call void @pause()
        call void @show(i32 %u)
        ret void
      })",
                            Space)
                        .str()),
              Bytes);
}

TEST_F(RepeatTest, DriverHasTheLastWord) {
  constexpr StringRef Text = R"(
    declare i32 @ray_id() nounwind readnone willreturn
    define i32 @f(i32 %a) {
      %id = call i32 @ray_id()
      %square = mul i32 %a, %a
      call void @pause()
      call void @show(i32 %id)
      call void @show(i32 %square)
      ret i32 %a
    })";
  EXPECT_EQ(split(Text), 8u);
  for (bool Answer : {true, false}) {
    Settings.Continuations.MayRepeat = [=](const Instruction &) {
      return Answer;
    };
    EXPECT_EQ(split(Text), Answer ? 4u : 12u);
  }
}

using PlacementTest = SplitFixture;

TEST_F(PlacementTest, NeighboursMoveTogetherWhereTheyAreUsed) {
  split(R"(
    declare void @use(float, i32, float, float)
    define void @f(float %a, i32 %b, float %c, float %d) {
      %hit = call i32 @yield(i32 0)
      %is = icmp slt i32 %hit, 0
      br i1 %is, label %rare, label %done
    rare:
      call void @use(float %a, i32 %b, float %c, float %d)
      br label %done
    done:
      ret void
    })");
  EXPECT_EQ(count("f.start", Instruction::Store), 1u);
  EXPECT_EQ(count("f.resume.0", Instruction::Load), 1u);
  for (Instruction &I : get("f.resume.0").getEntryBlock())
    EXPECT_FALSE(isa<LoadInst>(I));
}

TEST_F(PlacementTest, WhatMayBePoisonIsLoadedAlone) {
  for (auto [Make, Loads] :
       {std::pair("call i64 @get()", 2u), std::pair("freeze i64 %y", 1u)}) {
    split(std::string(R"(
    declare void @use(i64, i64)
    declare i64 @get()
    define void @f(i64 %x, i64 %y) {
      %a = freeze i64 %x
      %b = )") +
          Make + R"(
      call void @pause()
      call void @use(i64 %a, i64 %b)
      ret void
    })");
    EXPECT_EQ(count("f.resume.0", Instruction::Load), Loads);
  }
}

TEST_F(PlacementTest, PoisonDoesNotOutliveItsSlot) {
  EXPECT_EQ(split(R"(
    declare void @use(double)
    declare i16 @get()
    define i16 @f(double %a) {
      call void @pause()
      call void @use(double %a)
      %b = call i16 @get()
      call void @pause()
      ret i16 %b
    })"),
            8u);
  EXPECT_EQ(count("f.start", Instruction::Freeze), 1u);
}

TEST_F(PlacementTest, LoadFollowsOtherWorkButEntersNoLoop) {
  split(R"(
    define void @f(i32 %a) {
    entry:
      call void @pause()
      call void @show(i32 0)
      br label %loop
    loop:
      %i = phi i32 [ 0, %entry ], [ %next, %loop ]
      call void @show(i32 %a)
      %next = add i32 %i, 1
      %more = icmp ult i32 %next, 3
      br i1 %more, label %loop, label %done
    done:
      ret void
    })");
  BasicBlock &Entry = get("f.resume.0").getEntryBlock();
  EXPECT_TRUE(isa<CallInst>(Entry.front()));
  EXPECT_TRUE(isa<LoadInst>(Entry.getTerminator()->getPrevNode()));
}

TEST_F(PlacementTest, LoadStaysAboveWhatReusesItsSlot) {
  // First a value takes the slot of %a, and then an alloca that of %b.
  EXPECT_EQ(split(R"(
    define i32 @f(i32 %a) {
      %p = alloca i32
      call void @pause()
      %b = call i32 @fetch(i32 0)
      %c = call i32 @yield(i32 %a)
      store i32 %c, i32* %p
      call void @show(i32 %b)
      call void @pause()
      %r = load i32, i32* %p
      ret i32 %r
    })"),
            4u);
}

using CallersTest = SplitFixture;

constexpr StringRef Callees = R"(
  define internal i32 @leaf(i32 %x) {
    %a = call i32 @yield(i32 %x)
    call void @pause()
    %b = call i32 @yield(i32 %a)
    %r = add i32 %x, %b
    ret i32 %r
  }
  define internal i32 @middle(i32 %x) {
    %kept = call i32 @fetch(i32 1)
    %a = call i32 @leaf(i32 %x)
    %b = call i32 @leaf(i32 %a)
    %r = xor i32 %kept, %b
    ret i32 %r
  }
  define i32 @f(i32 %x) {
    %kept = call i32 @fetch(i32 2)
    %a = call i32 @middle(i32 %x)
    %r = mul i32 %kept, %a
    ret i32 %r
  })";

TEST_F(CallersTest, EachCallerGetsAWarning) {
  AllowsWarnings = true;
  reset(Callees);
  apply(Result, legacyPasses({createSplitAsyncPass}));
  EXPECT_THAT(Result.Warnings, HasSubstr("'middle': what is live across a call "
                                         "of @leaf"));
  EXPECT_THAT(Result.Warnings, HasSubstr("'f': what is live across a call of "
                                         "@middle"));
  EXPECT_EQ(M->getFunction("f.start"), nullptr);
}

TEST_F(CallersTest, CalleesFrameLiesWithinItsCallers) {
  Settings.Continuations.SplitsCallers = true;
  for (std::optional<unsigned> Space : {std::optional<unsigned>(), {1}}) {
    Settings.Continuations.FrameAddressSpace = Space;
    // The leaf has 8 bytes, which both calls use. Each caller adds a value and
    // the number of the next piece, and is padded for the next.
    EXPECT_LE(split(Callees), 8u + 5 + 3 + 5);
    for (StringRef Scheduler : {"leaf", "middle"})
      EXPECT_EQ(countCalls(Scheduler), 0u);
    EXPECT_EQ(get("f.start").getReturnType(),
              get("leaf.start").getReturnType());
    EXPECT_THAT(print(), Not(HasSubstr("igc-relay")));
  }
}

TEST_F(CallersTest, RecursionAndSuspendIntrinsicsAreRefused) {
  Settings.Continuations.SplitsCallers = true;
  EXPECT_THAT(refuse(R"(
    define void @f() {
      call void @pause()
      call void @g()
      ret void
    }
    define void @g() {
      call void @f()
      ret void
    })"),
              HasSubstr("its call of @g leads to a recursion"));
  reset(R"(
    declare void @llvm.genx.GenISA.TraceRayAsyncHL(i32, i8*)
    define void @g() {
      call void @llvm.genx.GenISA.TraceRayAsyncHL(i32 0, i8* null)
      ret void
    }
    define void @f() {
      call void @g()
      ret void
    })");
  runPass();
  EXPECT_THAT(context().GetError(), HasSubstr("@g cannot name a piece"));
  EXPECT_EQ(countCalls("g"), 1u);
}

using PayloadTest = SplitFixture;

/// Of 32 bytes, the shader reads 4 afterwards.
std::string makeRay(StringRef Attributes, StringRef Extra = "") {
  return formatv(R"(
    declare void @trace(i8* {0}) "igc-suspend"
    declare void @keep(i8*)
    declare void @llvm.memset.p0i8.i32(i8*, i8, i32, i1)
    define float @f(i32 %a) {{
      %payload = alloca [8 x i32]
      %bytes = bitcast [8 x i32]* %payload to i8*
      call void @llvm.memset.p0i8.i32(i8* %bytes, i8 63, i32 32, i1 false)
      %word = getelementptr [8 x i32], [8 x i32]* %payload, i32 0, i32 2
      store i32 %a, i32* %word
      {1}
      call void @trace(i8* {0} %bytes)
      %float = bitcast i32* %word to float*
      %r = load float, float* %float
      ret float %r
    })",
                 Attributes, Extra);
}

TEST_F(PayloadTest, KeepsOnlyWhatIsReadLaterIfTheCallAllowsIt) {
  EXPECT_EQ(split(makeRay("")), 32u);
  EXPECT_EQ(split(makeRay("nocapture")), 32u);
  EXPECT_EQ(split(makeRay("\"igc-payload\"")), 4u);
  EXPECT_EQ(split(makeRay("byval(i8)")), 4u);
  Settings.Continuations.CopiesPayloads = true;
  EXPECT_EQ(split(makeRay("nocapture")), 4u);
  EXPECT_THAT(print(), Not(HasSubstr("igc.before.cut")));
}

TEST_F(PayloadTest, StaysWholeIfOthersSeeItOrItIsAllNeeded) {
  Settings.Continuations.CopiesPayloads = true;
  for (StringRef Extra :
       {"call void @keep(i8* %bytes)", "store volatile i32 1, i32* %word",
        "%low = bitcast i32* %word to i16*\nstore i16 1, i16* %low",
        "call void @trace(i8* nocapture %bytes)"}) {
    EXPECT_EQ(split(makeRay("nocapture", Extra)), 32u) << Extra.str();
    EXPECT_EQ(count("f.start", Instruction::Alloca), 0u);
  }
}

TEST_F(PayloadTest, FlagThatComesBackSharesItsByte) {
  EXPECT_EQ(split(R"(
    declare void @trace(i32* nocapture "igc-payload") "igc-suspend"
    define i1 @f(i1 %a) {
      %payload = alloca i32
      store i32 0, i32* %payload
      call void @trace(i32* %payload)
      %word = load i32, i32* %payload
      %hit = icmp slt i32 %word, 0
      %r = xor i1 %a, %hit
      ret i1 %r
    })"),
            1u);
}

using SplitLimitsTest = SplitFixture;

TEST_F(SplitLimitsTest, TooManyTypesOfResultAreRefused) {
  std::string Declarations, Body;
  for (unsigned I = 1; I <= 257; ++I) {
    Declarations += formatv("declare i{0} @g{0}() \"igc-suspend\"\n", I);
    Body += formatv("call i{0} @g{0}()\n", I);
  }
  EXPECT_THAT(refuse(Declarations + "define void @f() {" + Body + "ret void }"),
              HasSubstr("more than 256 types of result"));
}

using RandomDriverTest = SplitFixture;

TEST_F(RandomDriverTest, CallersOfRandomFunctionsKeepTheirMeaning) {
  ComparesEveryInput = false;
  Checks.NumInputs = 4;
  unsigned NumGlobal = 0;
  for (uint64_t Seed = 0; Seed != 24 && !HasFailure(); ++Seed) {
    auto Load = [&](std::optional<unsigned> Space) {
      Settings.Continuations = {Space, /*SplitsCallers=*/true};
      reset(check::writeProgram(
          Seed, check::getSuspendRecipe({40, 8, true, Seed % 2 == 0})));
      Function &Callee = get();
      Callee.setName("callee");
      Function *Caller = Function::Create(Callee.getFunctionType(),
                                          Function::ExternalLinkage, "f", M);
      Caller->setAttributes(Callee.getAttributes());
      IRBuilder<> B(BasicBlock::Create(M->getContext(), "", Caller));
      SmallVector<Value *> Arguments(make_pointer_range(Caller->args()));
      B.CreateCall(&Callee, Arguments);
      B.CreateRet(B.CreateCall(&Callee, Arguments));
    };
    // A program whose private pointers escape cannot have a global frame.
    Load(1);
    runPass();
    bool IsGlobal = !context().HasWarning();
    NumGlobal += IsGlobal;
    Load(IsGlobal ? std::optional(1u) : std::nullopt);
    split();
  }
  EXPECT_GE(NumGlobal, 8u);
}

} // namespace
} // namespace IGC::continuations
