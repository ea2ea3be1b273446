// FunctionsTest.cpp - Returns, constants, address spaces, lists and refusals.

#include "Compiler/Legalize/tests/LegalizationTest.h"

#include "Compiler/LegalizationPass.hpp"

#include "absl/strings/str_replace.h"
#include "llvm/Transforms/Utils.h"

namespace IGC {
namespace {

using testing::Not;

TEST_F(LegalizationTest, CaseFilesGiveTheirStatedValues) {
  for (const std::string &Path : listFiles("Compiler/Legalize/tests/cases"))
    for (PRODUCT_FAMILY Product : {IGFX_SKYLAKE, IGFX_TIGERLAKE_LP, IGFX_PVC}) {
      SCOPED_TRACE(Path);
      usePlatform(Product);
      legalizeIfNeeded(readFile(Path));
    }
}

TEST_F(LegalizationTest, ReturnsAreUnified) {
  legalizeEach(R"(
    define $T @f(i1 %c, $T %a) {
      br i1 %c, label %first, label %second
    first:
      ret $T %a
    second:
      ret $T zeroinitializer
    })",
               {"i32", "i1", "i77", "{ i1, i9 }"});
}

TEST_F(LegalizationTest, ReturnAfterASuspendStays) {
  expectUnchanged(R"(
    define i32 @f(i1 %c) {
      br i1 %c, label %suspend, label %finish
    suspend:
      call void @yield()
      ret i32 1
    finish:
      ret i32 0
    }
    declare void @yield() "igc-suspend")");
}

TEST_F(LegalizationTest, ReturnThatALoopPartsFromItsSuspendIsMerged) {
  EXPECT_THAT(legalize(R"(
    define float @f(i1 %c, float %x) {
      br i1 %c, label %suspend, label %finish
    suspend:
      call void @yield()
      %r = frem float %x, 3.0
      ret float %r
    finish:
      ret float 0.0
    }
    declare void @yield() "igc-suspend")"),
              HasOpcodeCount("ret", 1));
}

TEST_F(LegalizationTest, MergedReturnValueIsJudgedLikeAnyOther) {
  auto TwoReturns = [](const std::string &T) {
    return "define " + T + " @f(i1 %c, " + T +
           " %x) {\n br i1 %c, label %a, label %b\n" + "a: ret " + T +
           " %x\nb: ret " + T + " zeroinitializer\n}";
  };
  EXPECT_THAT(expectRefusal(TwoReturns("[1000000 x i1]")),
              HasError("4096 leaves"));
  EXPECT_THAT(expectRefusal(TwoReturns("<vscale x 2 x i24>")),
              HasError("scalable"));
  EXPECT_THAT(expectRefusal("target datalayout = \"E\"\n" + TwoReturns("i128")),
              HasError("little-endian"));
}

TEST_F(LegalizationTest, UnusedRemainderBuildsNoLoop) {
  EXPECT_THAT(legalize(R"(
    define void @f(float %x, i128 %n) {
      %a = frem float %x, 3.0
      %b = frem float %a, %x
      %c = udiv i128 %n, 7
      ret void
    })"),
              HasOpcodes("ret"));
}

TEST_F(LegalizationTest, UnreachableBlockGoesInTheFirstRun) {
  EXPECT_THAT(legalize(R"(
    define <2 x i8> @f(<2 x i8> %x) {
      %r = call <2 x i8> @llvm.uadd.sat.v2i8(<2 x i8> %x, <2 x i8> %x)
      ret <2 x i8> %r
    never:
      unreachable
    }
    declare <2 x i8> @llvm.uadd.sat.v2i8(<2 x i8>, <2 x i8>))"),
              HasOpcodeCount("unreachable", 0));
}

TEST_F(LegalizationTest, PhiKeepsItsReachableEdges) {
  legalize(R"(
    ; f(0) = 2
    ; f(1) = 4
    define i24 @f(i1 %c) {
    entry:
      br i1 %c, label %then, label %join
    dead:
      %self = add i24 %self, 1
      br i1 %c, label %join, label %join
    then:
      br label %join
    spin:
      %n = phi i24 [ %n, %spin ]
      br i1 %c, label %spin, label %join
    join:
      %r = phi i24 [ %self, %dead ], [ 2, %entry ], [ %self, %dead ],
                   [ 4, %then ], [ %n, %spin ]
      ret i24 %r
    })");
}

TEST_F(LegalizationTest, LegalCallDoesNotVouchForAnotherCallsOperands) {
  EXPECT_THAT(legalize(R"(
    @g = global i8 0
    declare void @use(i8)
    define void @f() {
      call void @use(i8 1)
      call void @use(i8 ptrtoint (i8* @g to i8))
      ret void
    })"),
              HasOpcodes("call", "ptrtoint", "call", "ret"));
}

TEST_F(LegalizationTest, SharedConstantExpressionIsBuiltOnce) {
  std::string Shared = "i64 ptrtoint (i8* @g to i64)";
  for (int Level = 0; Level != 4; ++Level)
    Shared = absl::StrReplaceAll("i64 add ($, $)", {{"$", Shared}});
  EXPECT_THAT(
      legalize("@g = global i8 0\ndefine i64 @f() { ret " + Shared + " }"),
      HasOpcodeCount("add", 4));
}

TEST_F(LegalizationTest, AssumeGoesWithItsCondition) {
  EXPECT_THAT(legalize(R"(
    define i8 @f(i8 %a) {
      %small = icmp ult i8 %a, 9
      call void @llvm.assume(i1 %small)
      ret i8 %a
    }
    declare void @llvm.assume(i1))"),
              HasOpcodes("ret"));
}

TEST_F(LegalizationTest, ConstantExpressionsAreExpanded) {
  legalize(R"(
    @g = global [4 x i8] zeroinitializer, align 4
    define i24 @f(i1 %c, { i8, i1 }* %p) {
    entry:
      store { i8, i1 } { i8 1, i1 ptrtoint ([4 x i8]* @g to i1) }, { i8, i1 }* %p
      switch i1 %c, label %done [ i1 true, label %done ]
    done:
      %x = phi i24 [ ptrtoint ([4 x i8]* @g to i24), %entry ],
                   [ ptrtoint ([4 x i8]* @g to i24), %entry ]
      %r = and i24 %x, 3
      ret i24 %r
    })");
}

TEST_F(LegalizationTest, ConstantAddressIsLeftAlone) {
  expectUnchanged("@g = global [4 x i8] c\"abcd\"\n" +
                  returning("i8",
                            "load i8, i8* getelementptr ([4 x i8], [4 x "
                            "i8]* @g, i32 0, i32 2)",
                            ""));
}

TEST_F(LegalizationTest, ResultOfAnInvokeIsConvertedOnItsEdge) {
  // The executor has no exceptions, so it runs the result with plain calls.
  // That leaves the pad unreachable, which a second run would tidy.
  ChecksBehavior = ChecksSecondRun = false;
  AllowsWarnings = true;
  for (const char *Type : {"i1", "i5", "i100"})
    run(absl::StrReplaceAll(R"(
      ; f(0, 1) = 0
      ; f(1, 1) = 1
      define internal $T @same($T %x) {
        ret $T %x
      }
      define i1 @f(i1 %c, i1 %a) personality i32 (...)* @personality {
      entry:
        %x = select i1 %a, $T 1, $T 0
        br i1 %c, label %call, label %done
      call:
        %y = invoke $T @same($T %x) to label %done unwind label %pad
      pad:
        %e = landingpad i32 cleanup
        br label %done
      done:
        %z = phi $T [ 0, %entry ], [ %y, %call ], [ 0, %pad ]
        %r = icmp ne $T %z, 0
        ret i1 %r
      }
      declare i32 @personality(...))",
                            {{"$T", Type}}),
        legacyPasses({createLegalizationPass, llvm::createLowerInvokePass}));
}

/// Casts a local pointer, in a function whose last parameter is the start of
/// the local window if \p ArgumentId is 44.
std::string castLocal(const std::string &To, int ArgumentId,
                      const std::string &From = "%p") {
  std::string Type = "i8 addrspace(" + To + ")*";
  return returning(Type,
                   "addrspacecast i8 addrspace(3)* " + From + " to " + Type,
                   "i8 addrspace(3)* %p, i8 addrspace(1)* %window") +
         R"(
    !IGCMetadata = !{!0}
    !0 = !{!"ModuleMD", !{!"FuncMD", !1, !2}}
    !1 = !{!"FuncMDMap[0]", )" +
         Type + R"( (i8 addrspace(3)*, i8 addrspace(1)*)* @f}
    !2 = !{!"FuncMDValue[0]", !{!"implicitArgInfoList", !3}}
    !3 = !{!"implicitArgInfoListVec[0]", !{!"argId", i32 )" +
         std::to_string(ArgumentId) + "}}";
}

class LocalCastTest : public LegalizationTest {
protected:
  // The target gives these casts their meaning, and LLVM does not.
  LocalCastTest() { ChecksBehavior = false; }
};

TEST_F(LocalCastTest, GenericPointerIsAnOffsetInTheWindow) {
  EXPECT_EQ(legalize(castLocal("4", 44)).call("f", {0x10020, 0x500000}),
            0x500020u);
}

TEST_F(LocalCastTest, NullAndForeignSpacesGiveNull) {
  EXPECT_EQ(legalize(castLocal("4", 44, "null")).call("f", {0x20, 0x500000}),
            0u);
  EXPECT_EQ(legalize(castLocal("1", 44)).call("f", {0x20, 0x500000}), 0u);
}

TEST_F(LocalCastTest, StaysWithoutAWindowOrOutsideOpenCL) {
  expectUnchanged(castLocal("4", 43));
  expectUnchanged(castLocal("0", 44));
  Settings.Type = ShaderType::COMPUTE_SHADER;
  expectUnchanged(castLocal("4", 44));
}

TEST_F(LegalizationTest, UnlistedFunctionIsSkipped) {
  std::string Function = converting("trunc", "i8", "i1");
  expectUnchanged(Function + "!igc.functions = !{}");
  EXPECT_THAT(
      legalize(Function + "!igc.functions = !{!0}\n!0 = !{i1 (i8)* @f, !{}}"),
      Not(IsUnchanged()));
}

TEST_F(LegalizationTest, InstructionsAreRecounted) {
  for (const std::string &IR :
       {binary("fdiv", "float"), binary("frem", "float"), binary("mul", "i90"),
        binary("add", "i32")}) {
    Outcome Result = legalizeIfNeeded(IR);
    EXPECT_EQ(Result.getContext().m_instrTypes.numInsts,
              Result.getFunction().getInstructionCount());
  }
}

TEST_F(LegalizationTest, ValuesPastALimitAreRefused) {
  EXPECT_THAT(
      expectRefusal(binary("mul", "i1000000")),
      HasError(
          "in function 'f': cannot legalize: an integer exceeds the limit of "
          "4096 bits: %r = mul i1000000 %a, %b"));
  EXPECT_THAT(expectRefusal(binary("add", "i4097")), HasError("4096 bits"));
  EXPECT_THAT(expectRefusal(binary("fdiv", "<1025 x float>")),
              HasError("1024 lanes"));
  EXPECT_THAT(expectRefusal(binary("mul", "<1024 x i4096>")),
              HasError("131072 bits"));
  EXPECT_THAT(
      expectRefusal(returning("[100000000 x i1]", "freeze [100000000 x i1] %a",
                              "[100000000 x i1] %a")),
      HasError("4096 leaves"));
  std::string Deep = std::string(65, '{') + "i1" + std::string(65, '}');
  EXPECT_THAT(
      expectRefusal(returning(Deep, "freeze " + Deep + " %a", Deep + " %a")),
      HasError("64 levels"));
}

TEST_F(LegalizationTest, ValuesAtALimitAreLegalized) {
  Checks.NumInputs = 2;
  std::string Deep = std::string(64, '{') + "i1" + std::string(64, '}');
  legalizeEach(returning("$T", "select i1 %c, $T %a, $T zeroinitializer",
                         "i1 %c, $T %a"),
               {"<1024 x i1>", "[4096 x i1]", Deep});
}

TEST_F(LegalizationTest, LargeValueThatNeedsNoExpansionIsLeftAlone) {
  Settings.Back =
      BackEnd(*BackEnd::find("igc")).take(BackEnd::VectorArithmetic);
  ChecksBehavior = false; // Too large to run, and it does not change.
  expectUnchanged(binary("add", "<100000 x i32>"));
  expectUnchanged(calling("i1000000", "g", {"i1000000"}));
}

TEST_F(LegalizationTest, WhatTheTargetCannotDoIsRefused) {
  EXPECT_THAT(
      expectRefusal(returning(
          "i128", "load atomic i128, i128* %p acquire, align 16", "i128* %p")),
      HasError("no atomic access of this width"));
  EXPECT_THAT(
      expectRefusal("target datalayout = \"p:128:128\"\n" +
                    returning("i8*", "getelementptr i8, i8* %p, i128 %i",
                              "i8* %p, i128 %i")),
      HasError("no pointer wider"));
  EXPECT_THAT(
      expectRefusal(
          "@g = global i8 0\n" +
          returning("i8",
                    R"(call i8 asm "", "=r,i"(i64 ptrtoint (i8* @g to i64)))",
                    "")),
      HasError("inline assembly"));
  EXPECT_THAT(expectRefusal(binary("frem", "fp128")),
              HasError("wider than double"));
  EXPECT_THAT(expectRefusal(binary("add", "<vscale x 2 x i24>")),
              HasError("scalable"));
  EXPECT_THAT(expectRefusal(returning("i24", "va_arg i8* %p, i24", "i8* %p")),
              HasError("only for 8, 16, 32 and 64 bits"));
  EXPECT_THAT(expectRefusal("target datalayout = \"E\"\n" +
                            converting("bitcast", "<8 x i1>", "i8")),
              HasError("little-endian"));
  EXPECT_THAT(expectRefusal(R"(
    define i1 @f(i1 %c) {
      %d = icmp eq i1 %c, false
      br i1 %d, label %tail, label %plain
    tail:
      %r = musttail call i1 @f(i1 false)
      ret i1 %r
    plain:
      ret i1 true
    })"),
              HasError("musttail"));
}

} // namespace
} // namespace IGC
