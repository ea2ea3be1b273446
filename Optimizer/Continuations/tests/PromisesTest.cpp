// PromisesTest.cpp - What the pieces may still claim, and what they rely on.

#include "Optimizer/Continuations/SplitAsync.h"
#include "Optimizer/Continuations/tests/SplitFixture.h"

#include "llvm/IR/Instructions.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using testing::HasSubstr;
using testing::Not;

namespace IGC::continuations {
namespace {

using SplitPromisesTest = SplitFixture;

/// The resumed piece is the end of one iteration and the start of the next.
TEST_F(SplitPromisesTest, ScopesOfTwoIterationsAreNotConfused) {
  // The caller is only there to show a fault.
  AllowsWarnings = true;
  split(R"(
    declare void @llvm.experimental.noalias.scope.decl(metadata)
    define internal i32 @f(i32* %a, i64 %j) noinline {
    entry:
      br label %loop
    loop:
      %from = phi i32* [ %a, %entry ], [ %to, %more ]
      call void @llvm.experimental.noalias.scope.decl(metadata !0)
      call void @llvm.experimental.noalias.scope.decl(metadata !1)
      %at = getelementptr i32, i32* %from, i64 %j
      %x = load i32, i32* %at, !alias.scope !0, !noalias !1
      store i32 0, i32* %from, !alias.scope !0, !noalias !1
      %big = icmp sgt i32 %x, 30
      br i1 %big, label %done, label %more
    more:
      call void @quiet()
      %to = getelementptr i32, i32* %from, i64 1
      %y = add i32 %x, 10
      store i32 %y, i32* %to, !alias.scope !1, !noalias !0
      br label %loop
    done:
      ret i32 %x
    }
    define void @quiet() "igc-suspend" {
      ret void
    }

    @words = global [5 x i32] [i32 1, i32 99, i32 99, i32 99, i32 99]
    @zero = global i64 0
    ; main() = 31
    define i32 @main() {
      %j = load volatile i64, i64* @zero
      %first = getelementptr [5 x i32], [5 x i32]* @words, i32 0, i32 0
      %r = call i32 @f(i32* %first, i64 %j)
      ret i32 %r
    }
    !0 = !{!2}
    !1 = !{!3}
    !2 = distinct !{!2, !4, !"from"}
    !3 = distinct !{!3, !4, !"to"}
    !4 = distinct !{!4, !"step"})");
  EXPECT_THAT(print("f.resume.0"), Not(HasSubstr("noalias.scope")));
  EXPECT_THAT(print("f.resume.0"), Not(HasSubstr("!noalias")));
}

TEST_F(SplitPromisesTest, MemoryThatJoinsTheFrameIsNotInvariant) {
  // The caller is only there to show a fault.
  AllowsWarnings = true;
  for (StringRef Kind : {"invariant.load", "invariant.group"}) {
    split(formatv(R"(
      define internal i32 @f([4 x i32]* byval([4 x i32]) %p, i32 %i) {{
        %g = getelementptr [4 x i32], [4 x i32]* %p, i32 0, i32 %i
        call void @pause()
        %x = load i32, i32* %g, !{0} !0
        call void @pause()
        %y = mul i32 %x, %x
        ret i32 %y
      }
      @t = constant [4 x i32] [i32 2, i32 3, i32 5, i32 7]
      ; main() = 49
      define i32 @main() {{
        %r = call i32 @f([4 x i32]* byval([4 x i32]) @t, i32 3)
        ret i32 %r
      }
      !0 = !{{})",
                  Kind)
              .str());
    EXPECT_THAT(print(), Not(HasSubstr("invariant")));
  }
}

TEST_F(SplitPromisesTest, InvariantRangeOfAnAllocaEnds) {
  ChecksBehavior = false;
  split(R"(
    declare {}* @llvm.invariant.start.p0i8(i64, i8*)
    define i8 @f(i8 %x) {
      %a = alloca i8
      store i8 %x, i8* %a
      call {}* @llvm.invariant.start.p0i8(i64 1, i8* %a)
      call void @pause()
      %r = load i8, i8* %a
      ret i8 %r
    })");
  EXPECT_THAT(print("f.start"), Not(HasSubstr("invariant")));
}

TEST_F(SplitPromisesTest, OnlyKnownMetadataThatHoldsIsKept) {
  split(R"(
    @g = addrspace(1) global i32 3
    define i32 @f() {
      call void @pause()
      %x = load i32, i32 addrspace(1)* @g, !range !0, !invariant.load !1,
           !nontemporal !2, !llvm.access.group !3, !some.vendor.fact !1
      ret i32 %x
    }
    !0 = !{i32 0, i32 9}
    !1 = !{}
    !2 = !{i32 1}
    !3 = distinct !{})");
  std::string Piece = print("f.resume.0");
  for (const char *Kept : {"!range", "!invariant.load", "!nontemporal"})
    EXPECT_THAT(Piece, HasSubstr(Kept));
  for (const char *Dropped : {"!llvm.access.group", "!some.vendor.fact"})
    EXPECT_THAT(Piece, Not(HasSubstr(Dropped)));
}

/// Inlined, the callees would read and write the same bytes as two types.
TEST_F(SplitPromisesTest, AllocasThatTaggedCalleesSeeDoNotShareBytes) {
  auto WithTag = [&](StringRef Tag) {
    return split(formatv(R"(
      declare void @llvm.lifetime.start.p0i8(i64, i8*)
      declare void @llvm.lifetime.end.p0i8(i64, i8*)
      define internal void @fill(i8* nocapture %p) {{
        store i8 1, i8* %p{0}
        ret void
      }
      define i8 @f() {{
        %a = alloca i8
        %b = alloca i8
        call void @llvm.lifetime.start.p0i8(i64 1, i8* %a)
        call void @fill(i8* %a)
        call void @pause()
        %x = load i8, i8* %a
        call void @llvm.lifetime.end.p0i8(i64 1, i8* %a)
        %wide = zext i8 %x to i32
        call void @show(i32 %wide)
        call void @llvm.lifetime.start.p0i8(i64 1, i8* %b)
        call void @fill(i8* %b)
        call void @pause()
        %y = load i8, i8* %b
        call void @llvm.lifetime.end.p0i8(i64 1, i8* %b)
        ret i8 %y
      }
      !0 = !{{!1, !1, i64 0}
      !1 = !{{!"byte", !{{!"root"}})",
                         Tag)
                     .str());
  };
  EXPECT_EQ(WithTag(""), 1u);
  EXPECT_EQ(WithTag(", !tbaa !0"), 2u);
}

TEST_F(SplitPromisesTest, CallsOfADeclaredPieceMatchItsConvention) {
  ChecksBehavior = false;
  for (StringRef Own : {"spir_kernel", "fastcc", ""})
    for (StringRef Declared : {"spir_func", "fastcc", ""}) {
      split(formatv(R"(
        declare {1} {{i32} @f.start(i8*)
        define {{i32} @driver(i8* %frame) {{
          %r = call {1} {{i32} @f.start(i8* %frame)
          ret {{i32} %r
        }
        define {0} void @f() {{
          call void @pause()
          ret void
        })",
                    Own, Declared)
                .str());
      Function &Start = get("f.start");
      EXPECT_EQ(Start.getCallingConv(),
                Result.getOriginal().getFunction("f.start")->getCallingConv());
      EXPECT_EQ(Start.getNumUses(), 2u);
      for (User *U : Start.users())
        EXPECT_EQ(cast<CallInst>(U)->getCallingConv(), Start.getCallingConv());
    }
}

TEST_F(SplitPromisesTest, PieceDeclaredAsAnEntryPointIsRefused) {
  EXPECT_THAT(refuse(R"(
    declare amdgpu_cs {i32} @f.start(i8*)
    define void @f() {
      call void @pause()
      ret void
    })"),
              HasSubstr("calling convention"));
}

TEST_F(SplitPromisesTest, IntrinsicsTiedToTheFunctionAreRefused) {
  EXPECT_THAT(refuse(R"(
    declare i32 @llvm.experimental.deoptimize.i32(...)
    define i32 @f() {
      call void @pause()
      %r = call i32 (...) @llvm.experimental.deoptimize.i32() [ "deopt"() ]
      ret i32 %r
    })"),
              HasSubstr("tied to its function"));

  struct Use {
    StringRef Callee, Parameters, Arguments;
  };
  for (auto [Callee, Parameters, Arguments] :
       {Use{"i8* @llvm.frameaddress.p0i8", "i32", "i32 0"},
        Use{"i8* @llvm.returnaddress", "i32", "i32 0"},
        Use{"i8* @llvm.addressofreturnaddress.p0i8", "", ""},
        Use{"i8* @llvm.sponentry.p0i8", "", ""},
        Use{"i8* @llvm.localaddress", "", ""},
        Use{"i64 @llvm.get.dynamic.area.offset.i64", "", ""},
        Use{"i8* @llvm.eh.dwarf.cfa", "i32", "i32 0"},
        Use{"void @llvm.eh.unwind.init", "", ""},
        Use{"i8* @llvm.coro.frame", "", ""},
        Use{"i8* @llvm.genx.GenISA.StackAlloca", "i32", "i32 0"}})
    EXPECT_THAT(refuse(formatv(R"(
      declare {0}({1})
      define void @f() {{
        call void @pause()
        call {0}({2})
        ret void
      })",
                               Callee, Parameters, Arguments)
                           .str()),
                HasSubstr("tied to its function"))
        << Callee.str();
}

TEST_F(SplitPromisesTest, SpaceTwoIsConstantOnlyOnTheGPU) {
  auto Under = [&](StringRef Triple) {
    return split(formatv(R"(
      target triple = "{0}"
      target datalayout = "A5"
      declare void @pause() "igc-suspend"
      @cell = addrspace(2) global i32 1
      define i32 @f() {{
        %old = load i32, i32 addrspace(2)* @cell
        call void @pause()
        ret i32 %old
      })",
                         Triple)
                     .str());
  };
  EXPECT_EQ(Under("spir64"), 0u);
  for (StringRef Triple :
       {"x86_64-pc-linux-gnu", "amdgcn-amd-amdhsa", "nvptx64-nvidia-cuda"})
    EXPECT_EQ(Under(Triple), 4u) << Triple.str();
}

TEST_F(SplitPromisesTest, LegalCodeWithOddSignaturesStaysLegal) {
  ExpectsLegalOutput = true;
  for (StringRef Type : {"i24", "i1", "i100", "<3 x i1>", "{ i1, i9 }"})
    run(formatv(R"(
      declare {0} @swap({0}) "igc-suspend"
      declare i32 @yield(i32) "igc-suspend"
      define {0} @f({0} %a) {{
        call i32 @yield(i32 0)
        ret {0} %a
      }
      define {0} @g({0} %a) {{
        %r = call {0} @swap({0} %a)
        ret {0} %r
      })",
                Type)
            .str(),
        createSplitAsyncPass);
}

} // namespace
} // namespace IGC::continuations
