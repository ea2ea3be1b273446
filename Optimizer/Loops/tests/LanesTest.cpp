// LanesTest.cpp - What depends on the lane, its neighbours or its thread.

#include "Optimizer/Loops/tests/LICMTest.h"

using namespace llvm;
using namespace IGC;

namespace {

class LanesTest : public LICMTest {
protected:
  /// Whether a call that only the exit uses leaves the loop for it.
  bool sinks(const std::string &Callee) {
    return !countInLoops<CallInst>(licm("declare float @" + Callee + R"((float)
        nounwind willreturn readnone
      define float @f(float %u) {
      entry:
        br label %loop
      loop:
        %i = phi i32 [ 0, %entry ], [ %next, %loop ]
        %x = phi float [ %u, %entry ], [ %y, %loop ]
        %d = call float @)" + Callee + R"((float %x)
        %y = fmul float %x, 2.0
        %next = add i32 %i, 1
        %more = icmp ult i32 %next, 3
        br i1 %more, label %loop, label %done
      done:
        ret float %d
      })"));
  }

  /// Whether a call, and dear work on it, leave a loop that runs \p Beside.
  Outcome hoisting(const std::string &Callee, const std::string &Beside) {
    return licm("declare i32 @" + Callee +
                "() nounwind willreturn readnone speculatable\n" +
                loop("i32 %k", "%id = call i32 @" + Callee + R"(()
      %odd = or i32 %id, 1
      %q = udiv i32 %k, %odd
      %v = urem i32 %q, %odd
      )" + Beside));
  }
};

} // namespace

TEST_F(LanesTest, DerivativesStayWithTheirQuad) {
  EXPECT_TRUE(sinks("llvm.fabs.f32"));
  EXPECT_TRUE(sinks("llvm.genx.GenISA.fsat.f32"));
  for (std::string Name :
       {"GradientX", "GradientY", "GradientXfine", "GradientYfine", "sampleptr",
        "sampleBptr", "sampleCptr", "lodptr", "gather4Iptr", "NewThing"})
    EXPECT_FALSE(sinks("llvm.genx.GenISA." + Name + ".f32")) << Name;
  // A front end's own name for a derivative tells nothing.
  EXPECT_FALSE(sinks("_Z4dFdxf"));
}

TEST_F(LanesTest, WhatTheThreadKnowsDoesNotCrossASuspend) {
  std::string Suspend = "call void @suspend()";
  EXPECT_THAT(hoisting("llvm.genx.GenISA.DispatchRayIndex", Suspend),
              HasRemark("call %id hoisted"));
  for (std::string Callee :
       {"llvm.genx.GenISA.simdLaneId", "llvm.genx.GenISA.hw.thread.id",
        "get_sub_group_local_id"}) {
    EXPECT_THAT(hoisting(Callee, ""), HasRemark("call %id hoisted"));
    EXPECT_THAT(hoisting(Callee, Suspend),
                HasRemark("call %id not hoisted: it depends on the thread"));
  }
}

TEST_F(LanesTest, NoDuplicateCallIsNotCopiedToTheExits) {
  licm(R"(
    declare i32 @llvm.genx.GenISA.bfrev.i32(i32) nounwind willreturn readnone
    define i32 @f(i32 %n) {
    entry:
      br label %loop
    loop:
      %i = phi i32 [ 0, %entry ], [ %next, %latch ]
      %in = call i32 @llvm.genx.GenISA.bfrev.i32(i32 %i) noduplicate
      %found = icmp eq i32 %i, %n
      br i1 %found, label %early, label %latch
    latch:
      %next = add i32 %i, 1
      %more = icmp ult i32 %next, 3
      br i1 %more, label %loop, label %late
    early:
      ret i32 %in
    late:
      ret i32 %in
    })");
}

/// The exit of one loop is the heart of the next.
TEST_F(LanesTest, NothingGoesBeforeALoopToken) {
  ChecksBehavior = false;
  Outcome Result = licm(R"(
    declare token @llvm.experimental.convergence.entry()
    declare token @llvm.experimental.convergence.loop()
    define i32 @f(i32* noalias %p) convergent {
    entry:
      %e = call token @llvm.experimental.convergence.entry()
      br label %loop
    loop:
      %i = phi i32 [ 0, %entry ], [ %next, %loop ]
      %out = mul i32 %i, %i
      store i32 %i, i32* %p
      %next = add i32 %i, 1
      %more = icmp ult i32 %next, 3
      br i1 %more, label %loop, label %done
    done:
      %l = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %e) ]
      ret i32 %out
    })");
  EXPECT_THAT(Result, HasOpcodes("call", "br", "phi", "add", "icmp", "br",
                                 "call", "store", "mul", "ret"));
}
