// LanesTest.cpp - What depends on the lane, its neighbours or its thread.

#include "Optimizer/Continuations/tests/SplitFixture.h"

#include "llvm/IR/Instructions.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using testing::HasSubstr;

namespace IGC::continuations {
namespace {

class SplitLanesTest : public SplitFixture {
protected:
  /// Counts the copies of a call that lanes reach with or without a suspend.
  unsigned countCopies(StringRef Callee, StringRef Attributes,
                       StringRef Convention = "") {
    split(formatv(R"(
      declare float @{0}(float) {1}
      define {2} void @f(i1 %c, float %x) convergent {{
        br i1 %c, label %trace, label %both
      trace:
        call void @pause()
        br label %both
      both:
        %r = call float @{0}(float %x)
        %bits = bitcast float %r to i32
        call void @show(i32 %bits)
        ret void
      })",
                  Callee, Attributes, Convention)
              .str());
    return countCalls(Callee);
  }

  /// Whether a result that is needed after a suspend is computed again there.
  bool isRepeated(StringRef Callee, StringRef Attributes = "") {
    return split(formatv(R"(
      declare i32 @{0}() nounwind readnone willreturn {1}
      define i32 @f() {{
        %r = call i32 @{0}()
        call void @pause()
        ret i32 %r
      })",
                         Callee, Attributes)
                     .str()) == 0;
  }
};

TEST_F(SplitLanesTest, NoDuplicateCallIsNeverCopied) {
  EXPECT_EQ(countCopies("plain", ""), 2u);
  EXPECT_EQ(countCopies("barrier", "convergent noduplicate"), 1u);
  EXPECT_TRUE(get("f.join.1").cannotDuplicate());
  EXPECT_EQ(countCopies("once", "noduplicate", "spir_kernel"), 1u);
}

TEST_F(SplitLanesTest, LanesThatWorkTogetherAreNotParted) {
  EXPECT_EQ(countCopies("vote", "convergent"), 1u);
  EXPECT_TRUE(get("f.join.1").isConvergent());
  for (StringRef Name : {"GradientX.f32", "GradientYfine.f32", "NewThing"})
    EXPECT_EQ(countCopies(("llvm.genx.GenISA." + Name).str(), "readnone"), 1u)
        << Name.str();
}

/// A kernel's arguments are the same in all lanes, so all take one path.
TEST_F(SplitLanesTest, ConvergentCallIsCopiedUnderUniformFlow) {
  EXPECT_EQ(countCopies("vote", "convergent", "spir_kernel"), 2u);
}

TEST_F(SplitLanesTest, WhatTheThreadKnowsIsStored) {
  EXPECT_TRUE(isRepeated("llvm.genx.GenISA.DispatchRayIndex"));
  EXPECT_FALSE(isRepeated("llvm.genx.GenISA.DispatchRayIndex", "convergent"));
  EXPECT_FALSE(isRepeated("llvm.genx.GenISA.DispatchRayIndex", "noduplicate"));
  for (StringRef Name : {"simdLaneId", "hw.thread.id", "eu.id", "AsyncStackID",
                         "DCL.SystemValue.i32", "NewThing"})
    EXPECT_FALSE(isRepeated(("llvm.genx.GenISA." + Name).str())) << Name.str();
  EXPECT_FALSE(isRepeated("get_sub_group_local_id"));
}

constexpr StringLiteral Tokens = R"(
  declare token @llvm.experimental.convergence.entry()
  declare token @llvm.experimental.convergence.anchor()
  declare token @llvm.experimental.convergence.loop()
  declare i32 @wave(i32) convergent
  declare void @use(i32*))";

TEST_F(SplitLanesTest, EntryTokenStillHeadsTheStart) {
  ChecksBehavior = false;
  split((Tokens + R"(
    define i32 @f(i32 %x) convergent {
      %e = call token @llvm.experimental.convergence.entry()
      %a = alloca i32
      %w = call i32 @wave(i32 %x) [ "convergencectrl"(token %e) ]
      store i32 %w, i32* %a
      call void @use(i32* %a)
      call void @pause()
      %r = load i32, i32* %a
      %s = add i32 %r, %x
      ret i32 %s
    })")
            .str());
  EXPECT_TRUE(get("f.start").front().front().getType()->isTokenTy());
}

TEST_F(SplitLanesTest, LoopTokenStillHeadsItsLoop) {
  ChecksBehavior = false;
  split((Tokens + R"(
    define i32 @f(i32 %x) convergent {
      call void @pause()
      br label %before
    before:
      %a = call token @llvm.experimental.convergence.anchor()
      br label %loop
    loop:
      %l = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %a) ]
      %w = call i32 @wave(i32 %x) [ "convergencectrl"(token %l) ]
      %more = icmp eq i32 %w, 0
      br i1 %more, label %loop, label %done
    done:
      ret i32 %w
    })")
            .str());
  auto *Heart =
      cast<CallInst>(get("llvm.experimental.convergence.loop").user_back());
  EXPECT_EQ(Heart, &Heart->getParent()->front());
}

TEST_F(SplitLanesTest, TokenThatSpansASuspendIsRefused) {
  EXPECT_THAT(refuse((Tokens + R"(
    define i32 @f(i32 %x) convergent {
      %e = call token @llvm.experimental.convergence.entry()
      call void @pause()
      %w = call i32 @wave(i32 %x) [ "convergencectrl"(token %e) ]
      ret i32 %w
    })")
                         .str()),
              HasSubstr("token"));
}

} // namespace
} // namespace IGC::continuations
