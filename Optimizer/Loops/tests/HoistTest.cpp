// HoistTest.cpp - What -igc-licm hoists and sinks, and what it must not.

#include "Optimizer/Loops/tests/LICMTest.h"

using namespace llvm;
using namespace IGC;
using testing::Not;

TEST_F(LICMTest, ChainIsHoisted) {
  EXPECT_THAT(licm(loop("i32 %a, i32 %b", R"(
    %out.1 = mul i32 %a, %b
    %out.2 = udiv i32 %out.1, %a
    %in = xor i32 %out.2, %i
    %v = add i32 %in, 1)")),
              HasRemark("udiv %out.2 hoisted"));
}

TEST_F(LICMTest, GuardedDivisionStays) {
  Outcome Result =
      licm(readFile("Optimizer/Loops/tests/cases/guarded_division.ll"));
  EXPECT_THAT(Result, HasRemark("sdiv %q not hoisted: it may fault"));
  EXPECT_THAT(Result, HasRemark("icmp %safe hoisted"));
}

TEST_F(LICMTest, DivisionStaysBelowACallThatMayNotReturn) {
  licm(loop("i32 %a, i32 %b", R"(
    call void @opaque()
    %in = udiv i32 %a, %b
    %out = udiv i32 %a, 3
    %v = add i32 %in, %i
    store i32 %out, i32* %slot)",
            "%slot = alloca i32"));
}

TEST_F(LICMTest, DivisionPassesOnlyASubloopThatEnds) {
  auto After =
      [&](const std::string &Name, const std::string &Step) {
        licm(loop("i32 %a, i32 %b", R"(
      br label %inner
    inner:
      %j = phi i32 [ %i, %loop ], [ %j.next, %inner ]
      %j.next = add i32 %j, )" + Step + R"(
      %again = icmp ne i32 %j.next, 8
      br i1 %again, label %inner, label %after
    after:
      %)" + Name + R"( = udiv i32 %a, %b
      %v = add i32 %i, %)" + Name));
      };
  Checks.Machine.MaxSteps = 1000;
  After("out", "1");
  After("in", "2");
}

TEST_F(LICMTest, FirstTestOfAWhileLoopIsFolded) {
  for (auto [Name, Bound] : {std::pair("%out", "3"), std::pair("%in", "%a")})
    licm(loop("i32 %a, i32 %b", std::string(R"(
      %go = icmp ult i32 %i, )") + Bound +
                                    R"(
      br i1 %go, label %body, label %early
    early:
      ret i32 0
    body:
      )" + Name + R"( = udiv i32 %a, %b
      %v = add i32 %i, )" + Name));
}

TEST_F(LICMTest, SpeculatedLoadLosesItsPromises) {
  ChecksBehavior = false; // The executor has no pointers to put in memory.
  Outcome Result = licm(loop("i32** align 8 dereferenceable(8) %pp", R"(
    %odd = trunc i32 %i to i1
    br i1 %odd, label %then, label %join
  then:
    %out = load i32*, i32** %pp, align 8, !dereferenceable !0, !align !0
    %in = load i32, i32* %out, align 4
    br label %join
  join:
    %v = phi i32 [ %in, %then ], [ 0, %loop ])") +
                        "!0 = !{i64 4}");
  EXPECT_THAT(Result, Not(HasText("!dereferenceable")));
}

TEST_F(LICMTest, MovedLoadKeepsOnlyKnownMetadataThatHolds) {
  Outcome Result = licm(loop("i32* %p", R"(
    call void @llvm.experimental.noalias.scope.decl(metadata !2)
    %out = load i32, i32* %p, !nontemporal !0, !alias.scope !2,
           !llvm.access.group !1, !some.vendor.fact !0
    %v = add i32 %out, %i)") +
                        R"(
    declare void @llvm.experimental.noalias.scope.decl(metadata)
    !0 = !{i32 1}
    !1 = distinct !{}
    !2 = !{!3}
    !3 = distinct !{!3, !4}
    !4 = distinct !{!4})");
  EXPECT_THAT(Result, HasText("!nontemporal"));
  for (const char *Kind :
       {"!alias.scope", "!llvm.access.group", "!some.vendor"})
    EXPECT_THAT(Result, testing::Not(HasText(Kind)));
}

TEST_F(LICMTest, ConvergentCallStays) {
  Outcome Result = licm(loop("i32 %a", R"(
    %in = call i32 @ballot(i32 %a)
    %out = call i32 @pure(i32 %a)
    %x = add i32 %in, %i
    %v = add i32 %x, %out)") +
                        R"(
    declare i32 @ballot(i32) convergent readnone nounwind willreturn
    declare i32 @pure(i32) readnone nounwind willreturn)");
  EXPECT_THAT(Result, HasRemark("%in not hoisted: it is convergent"));
}

TEST_F(LICMTest, OnlyDearWorkCrossesASuspend) {
  Outcome Result = licm(loop("i32 %a, i32 %b", R"(
    %out = udiv i32 %a, %b
    %in.cheap = add i32 %a, %b
    %in.x = xor i32 %a, %i
    %in.y = xor i32 %b, %in.x
    %in.z = add i32 %in.y, %out
    %v = add i32 %in.z, %in.cheap
    call void @suspend())"));
  EXPECT_THAT(Result,
              HasRemark("%in.cheap not hoisted: it would grow the frame"));
}

TEST_F(LICMTest, CheapWorkThatShrinksTheFrameCrossesASuspend) {
  licm(loop("i32 %a, i32 %b", R"(
    call void @suspend()
    %out = add i32 %a, %b
    %v = xor i32 %out, %i)"));
}

TEST_F(LICMTest, DisabledLoopKeepsItsCodeFromItsParentToo) {
  Outcome Result = licm(loop("i32 %a", R"(
    %out = mul i32 %a, 5
    br label %inner
  inner:
    %j = phi i32 [ %out, %loop ], [ %v, %inner ]
    %in = mul i32 %a, 3
    %v = or i32 %j, %in
    %again = icmp ne i32 %v, %j
    br i1 %again, label %inner, label %after, !llvm.loop !0
  after:)") + R"(
    !0 = distinct !{!0, !1}
    !1 = !{!"llvm.licm.disable"})");
  EXPECT_THAT(Result, HasRemark("loop %inner left alone"));
}

TEST_F(LICMTest, NewLatchKeepsTheLoopsMetadata) {
  Outcome Result = licm(R"(
    define void @f(i32* %p, i32 %a) {
    entry:
      br label %outer
    outer:
      %i = phi i32 [ 0, %entry ], [ %j.next, %inner ]
      %in = mul i32 %a, 3
      %more = icmp ult i32 %i, 9
      br i1 %more, label %inner, label %done
    inner:
      %j = phi i32 [ %i, %outer ], [ %j.next, %back ]
      store i32 %in, i32* %p
      %j.next = add i32 %j, 1
      %odd = trunc i32 %j to i1
      br i1 %odd, label %outer, label %back, !llvm.loop !0
    back:
      br label %inner
    done:
      ret void
    }
    !0 = distinct !{!0, !1}
    !1 = !{!"llvm.licm.disable"})");
  EXPECT_THAT(Result, HasRemark("loop %outer left alone"));
}

TEST_F(LICMTest, LoopWithNothingToMoveKeepsItsBlocks) {
  EXPECT_THAT(licm(R"(
    define i8 @f(i8 %n) {
    entry:
      %skip = icmp eq i8 %n, 0
      br i1 %skip, label %done, label %loop
    loop:
      %i = phi i8 [ 0, %entry ], [ %next, %loop ]
      %next = add i8 %i, 1
      %more = icmp ult i8 %next, %n
      br i1 %more, label %loop, label %done
    done:
      ret i8 %n
    })"),
              IsUnchanged());
}

TEST_F(LICMTest, LoopsThatShareAnExitEachGetTheirOwn) {
  Outcome Result = licm(R"(
    define i32 @f(i32 %a, i32 %n, i32* %p) {
    entry:
      %mode = and i32 %n, 7
      %skip = icmp eq i32 %mode, 7
      br i1 %skip, label %exit, label %first
    first:
      %i = phi i32 [ 0, %entry ], [ %i.next, %first.end ]
      br label %nested
    nested:
      %j = phi i32 [ 0, %first ], [ %j.next, %nested.end ]
      %out.1 = mul i32 %j, %a
      %key = add i32 %j, %mode
      store i32 %key, i32* %p
      switch i32 %key, label %nested.end [ i32 4, label %exit
                                           i32 6, label %exit ]
    nested.end:
      %j.next = add i32 %j, 1
      %j.more = icmp ult i32 %j, %i
      br i1 %j.more, label %nested, label %first.end
    first.end:
      %i.next = add i32 %i, 1
      switch i32 %i, label %first [ i32 1, label %second ]
    second:
      %k = phi i32 [ 0, %first.end ], [ %k.next, %second.end ]
      %out.2 = mul i32 %a, %a
      %k.next = add i32 %k, 1
      %found = icmp eq i32 %k.next, %mode
      br i1 %found, label %exit, label %second.end
    second.end:
      %k.more = icmp ult i32 %k, 1
      br i1 %k.more, label %second, label %exit
    exit:
      %r = phi i32 [ %n, %entry ], [ %out.1, %nested ], [ %out.1, %nested ],
                   [ %out.2, %second ], [ %k, %second.end ]
      ret i32 %r
    })");
  DominatorTree DT(Result.getFunction());
  LoopInfo LI(DT);
  for (Loop *L : LI.getLoopsInPreorder())
    EXPECT_TRUE(L->hasDedicatedExits()) << Result.Text;
  EXPECT_THAT(Result, HasRemark("store promoted"));
}

TEST_F(LICMTest, ValuesSinkToEachExitThatUsesThem) {
  Outcome Result = licm(R"(
    define i32 @f(i32 %n, i32 %a, i32* %p) {
    entry:
      br label %loop
    loop:
      %i = phi i32 [ 0, %entry ], [ %next, %latch ]
      %at = getelementptr i32, i32* %p, i32 %i
      %out.load = load i32, i32* %at
      %out.mul = mul i32 %out.load, %a
      %in = call i32 @ballot(i32 %i)
      %found = icmp eq i32 %i, %n
      br i1 %found, label %early, label %latch
    latch:
      %next = add i32 %i, 1
      %more = icmp ult i32 %next, 5
      br i1 %more, label %loop, label %done
    early:
      %closed = phi i32 [ %out.mul, %loop ]
      ret i32 %closed
    done:
      %r = add i32 %out.mul, %in
      ret i32 %r
    }
    declare i32 @ballot(i32) convergent readnone nounwind willreturn)");
  EXPECT_THAT(Result, HasOpcodeCount("mul", 2));
}

TEST_F(LICMTest, LoadDoesNotSinkBelowAStore) {
  licm(R"(
    define i32 @f(i32* %p) {
    entry:
      br label %loop
    loop:
      %i = phi i32 [ 0, %entry ], [ %next, %loop ]
      %at = getelementptr i32, i32* %p, i32 %i
      %in = load i32, i32* %at
      store i32 %i, i32* %at
      %next = add i32 %i, 1
      %more = icmp ult i32 %next, 5
      br i1 %more, label %loop, label %done
    done:
      ret i32 %in
    })");
}

TEST_F(LICMTest, InvariantLeavesAnyDepthOfNest) {
  constexpr int Depth = 40;
  auto Label = [](const char *Kind, int K) { return Kind + std::to_string(K); };
  std::string IR = "define void @f(i32 %a, i32* %p) {\nhead0:\n";
  for (int K = 1; K <= Depth; ++K)
    IR += Label("br label %head", K) + Label("\nhead", K) + ":\n";
  IR += "%out = mul i32 %a, 3\nstore volatile i32 %out, i32* %p\n";
  for (int K = Depth; K >= 1; --K)
    IR += Label("br i1 false, label %head", K) + Label(", label %tail", K) +
          Label("\ntail", K) + ":\n";
  EXPECT_THAT(licm(IR + "ret void\n}"), HasRemark("too many levels"));
}
