// FormsTest.cpp - The forms that Intel's emitter drops or gets wrong.

#include "Compiler/Legalize/tests/LegalizationTest.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"

using namespace llvm;
using namespace IGC;
using absl::StrCat;
using absl::Substitute;
using testing::Not;

namespace {

TEST_F(LegalizationTest, VectorArithmeticGoesByLanes) {
  EXPECT_THAT(legalize(binary("add nsw", "<3 x i32>")),
              HasOpcodeCount("add", 3));
  EXPECT_THAT(legalize(converting("sitofp", "<2 x i8>", "<2 x float>")),
              HasOpcodeCount("sitofp", 2));
  EXPECT_THAT(
      legalize(calling("<2 x float>", "llvm.sqrt.v2f32", {"<2 x float>"})),
      HasText("call float @llvm.sqrt.f32"));
  EXPECT_THAT(
      legalize(calling("<4 x i8>", "llvm.bitreverse.v4i8", {"<4 x i8>"})),
      HasOpcodeCount("lshr", 4));
  expectUnchanged(returning("<2 x float>",
                            "fmul <2 x float> %a, %a, !vectorized !{}",
                            "<2 x float> %a"));
}

TEST_F(LegalizationTest, LanesPassStraightFromOneOperationToTheNext) {
  EXPECT_THAT(legalize(R"(
    define i32 @f(<2 x i32> %a) {
      %sum = add <2 x i32> %a, <i32 1, i32 2>
      %big = icmp ugt <2 x i32> %sum, <i32 5, i32 9>
      %chosen = select <2 x i1> %big, <2 x i32> %sum, <2 x i32> zeroinitializer
      %r = extractelement <2 x i32> %chosen, i32 1
      ret i32 %r
    })"),
              HasOpcodes("extractelement", "add", "icmp", "select", "ret"));
}

TEST_F(LegalizationTest, ConvertedHalvesAreLoadedUnalignedOnAHost) {
  std::string IR = R"(
    define <8 x float> @f(<8 x half>* %p) {
      %v = load <8 x half>, <8 x half>* %p, align 16
      %r = fpext <8 x half> %v to <8 x float>
      ret <8 x float> %r
    })";
  EXPECT_THAT(legalize(IR), HasText("%p, align 16"));
  EXPECT_THAT(legalize("target triple = \"x86_64\"" + IR),
              HasText("%p, align 2"));
}

TEST_F(LegalizationTest, BitOfPackedBooleansIsItsLane) {
  EXPECT_THAT(legalize(R"(
    define i1 @f(<4 x i1> %v) {
      %bits = bitcast <4 x i1> %v to i4
      %high = lshr i4 %bits, 2
      %lane = trunc i4 %high to i1
      ret i1 %lane
    })"),
              HasOpcodes("extractelement", "ret"));
}

TEST_F(LegalizationTest, ConditionThatLeavesItsBlockStaysInAnInteger) {
  EXPECT_THAT(legalize(R"(
    define i1 @f(i1 %a, i1 %b) {
      %both = select i1 %a, i1 %b, i1 false
      br label %next
    next:
      ret i1 %both
    })"),
              HasOpcodes("sext", "select", "icmp", "br", "ret"));
}

TEST_F(LegalizationTest, AccessIsCutIntoSizesThatExist) {
  for (auto [Type, Count] : {std::pair("<3 x i8>", 2),
                             {"<3 x half>", 2},
                             {"i72", 2},
                             {"<7 x i8>", 3},
                             {"<17 x float>", 3},
                             {"{ i8, [2 x float] }", 3}})
    for (const char *Kind : {"", "volatile"}) {
      Outcome Result = legalize(Substitute(R"(
        define void @f($0* %p, $0* %q) {
          %v = load $1 $0, $0* %p, align 4
          store $1 $0 %v, $0* %q, align 2
          ret void
        })",
                                           Type, Kind));
      if (!*Kind)
        EXPECT_THAT(Result, HasOpcodeCount("store", Count)) << Type;
    }
  for (const char *Type :
       {"<2 x i8>", "<6 x i16>", "<7 x float>", "<4 x double>"})
    expectUnchanged(returning(Type, Substitute("load $0, $0* %p", Type),
                              StrCat(Type, "* %p")));
}

TEST_F(LegalizationTest, PlainAggregateIsSplit) {
  EXPECT_THAT(
      legalize(returning("{ i32, float }",
                         "select i1 %c, { i32, float } %a, { i32, float } %b",
                         "i1 %c, { i32, float } %a, { i32, float } %b")),
      HasOpcodeCount("select", 2));
}

/// The cases go to three blocks, two of them straight into the phi.
std::string switching(const std::vector<int> &Labels, const char *Default) {
  std::string Cases, Edges;
  for (int Label : Labels) {
    const char *To = Label % 7 == 0 ? "done" : Label % 8 < 4 ? "low" : "high";
    absl::StrAppend(&Cases, "i8 ", Label, ", label %", To, "\n");
    Edges += Label % 7 == 0 ? ", [ 1, %entry ]" : "";
  }
  return Substitute(R"(
    define i8 @f(i8 %x) {
    entry:
      switch i8 %x, label %$0 [ $1 ]
    never:
      unreachable
    other:
      br label %done
    low:
      br label %done
    high:
      br label %done
    done:
      %r = phi i8 [ 2, %low ], [ 3, %high ], [ 4, %other ] $2
      ret i8 %r
    })",
                    Default, Cases, Edges);
}

TEST_F(LegalizationTest, SwitchBecomesBranches) {
  std::vector<int> Many;
  for (int Label = -128; Label < 128; Label += 1 + (Label & 4) / 2)
    Many.push_back(Label);
  for (const std::vector<int> &Labels :
       {{7}, {0, 1, 2, 3, 14}, {127, -128, -1, 0}, Many})
    for (const char *Default : {"other", "never"})
      EXPECT_THAT(legalize(switching(Labels, Default)),
                  HasOpcodeCount("switch", 0));
  legalize(switching({}, "other"));
  EXPECT_THAT(legalize(switching({1, 2, 3}, "other")),
              HasOpcodeCount("icmp", 1));
  EXPECT_THAT(legalize(switching({1, 5}, "never")), HasOpcodeCount("icmp", 1));
}

TEST_F(LegalizationTest, SwitchThatClosesALoopKeepsItsHints) {
  EXPECT_THAT(legalize(R"(
    define i8 @f(i8 %n) {
    entry:
      br label %loop
    loop:
      %i = phi i8 [ %n, %entry ], [ %next, %loop ], [ %next, %loop ]
      %next = add i8 %i, 2
      switch i8 %i, label %done [ i8 1, label %loop  i8 3, label %loop ], !llvm.loop !0
    done:
      ret i8 %i
    }
    !0 = distinct !{!0})"),
              HasText("label %loop, label %done, !llvm.loop"));
}

/// Works within one buffer, so that the blocks overlap in either direction.
std::string accessingBlock(const std::string &Name, const std::string &Length) {
  bool IsSet = Name == "memset";
  return Substitute(R"(
    declare void @llvm.$0.p1i8$1.i32(i8 addrspace(1)*, $2, i32, i1)
    define void @f(i8 addrspace(1)* %p, i8 %x, i8 %n) {
      %offset = and i8 %x, 15
      %to = getelementptr i8, i8 addrspace(1)* %p, i8 %offset
      %from = getelementptr i8, i8 addrspace(1)* %p, i32 $5
      %length = zext i8 %n to i32
      call void @llvm.$0.p1i8$1.i32(i8 addrspace(1)* %to, $2 $3, i32 $4, i1 false)
      ret void
    })",
                    Name, IsSet ? "" : ".p1i8",
                    IsSet ? "i8" : "i8 addrspace(1)*", IsSet ? "%x" : "%from",
                    Length, Name == "memcpy" ? 512 : 8);
}

TEST_F(LegalizationTest, BlockAccessBecomesLoadsAndStores) {
  for (const char *Name : {"memcpy", "memmove", "memset"})
    for (auto [Length, Blocks] : {std::pair("1", 1u),
                                  {"7", 1},
                                  {"70", 1},
                                  {"160", 3},
                                  {"171", 3},
                                  {"%length", 5}}) {
      Outcome Result = legalize(accessingBlock(Name, Length));
      EXPECT_THAT(Result, HasOpcodeCount("call", 0));
      EXPECT_EQ(Result.getFunction().size(), Blocks) << Name << Length;
    }
}

TEST_F(LegalizationTest, HugeBlockCostsOneLoop) {
  ChecksBehavior = false;
  EXPECT_LT(
      legalize(accessingBlock("memset", "2000000000")).getOpcodes().size(),
      30u);
}

TEST_F(LegalizationTest, MoveFromGenericMemoryComparesLikeWithLike) {
  legalize(R"(
    declare void @llvm.memmove.p1i8.p4i8.i8(i8 addrspace(1)*, i8 addrspace(4)*, i8, i1)
    define void @f(i8 addrspace(1)* %p, i8 %n) {
      %to = getelementptr i8, i8 addrspace(1)* %p, i32 3
      %from = addrspacecast i8 addrspace(1)* %p to i8 addrspace(4)*
      call void @llvm.memmove.p1i8.p4i8.i8(i8 addrspace(1)* %to, i8 addrspace(4)* %from, i8 %n, i1 true)
      ret void
    })");
}

TEST_F(LegalizationTest, DivisionOf64BitsIsALoop) {
  for (const char *Operator : {"udiv", "sdiv", "urem", "srem"})
    EXPECT_THAT(legalize(binary(Operator, "i64")), HasOpcodeCount(Operator, 0));
  legalize(binary("udiv", "i64") + R"(
    ; f(0xffffffffffffffff, 1) = 0xffffffffffffffff
    ; f(0xffffffffffffffff, 0x8000000000000001) = 1
    ; f(5, 0xffffffffffffffff) = 0
    ; f(0, 3) = 0)");
  expectUnchanged(binary("udiv", "i32"));
}

TEST_F(LegalizationTest, DivisionWithoutADividerIsExactWithAnyReciprocal) {
  usePlatform(IGFX_DG2);
  Checks.NumInputs = 400;
  for (auto Rounding :
       {check::Reciprocal::RoundedUp, check::Reciprocal::RoundedDown}) {
    Checks.Machine.Floats.Reciprocals = Rounding;
    for (const char *Operator : {"udiv", "sdiv", "urem", "srem"})
      for (const char *Type : {"i8", "i32"})
        EXPECT_THAT(legalize(binary(Operator, Type)),
                    HasOpcodeCount(Operator, 0));
  }
}

TEST_F(LegalizationTest, BFloatArithmeticIsDoneInFloat) {
  for (const char *Operator : {"fadd", "fsub", "fmul", "fdiv arcp"})
    EXPECT_THAT(legalize(binary(Operator, "bfloat")),
                HasOpcodeCount("fptrunc", 1));
  legalize(returning("i1", "fcmp ult bfloat %a, %b", "bfloat %a, bfloat %b"));
  legalize(calling("bfloat", "llvm.sqrt.bf16", {"bfloat"}));
  usePlatform(IGFX_CRI);
  expectUnchanged(binary("fmul", "bfloat"));
}

TEST_F(LegalizationTest, BFloatMultiplyAddRoundsOnce) {
  // 17 * 17 lies half way between two values, and the addend decides.
  legalize(calling("bfloat", "llvm.fma.bf16", {"bfloat", "bfloat", "bfloat"}) +
           R"(
    ; f(0x4188, 0x4188, 0x0000) = 0x4390
    ; f(0x4188, 0x4188, 0x2000) = 0x4391
    ; f(0x4188, 0x4188, 0xa000) = 0x4390
    ; f(0xc188, 0x4188, 0xa000) = 0xc391
    ; f(0x7f7f, 0x4000, 0xff7f) = 0x7f7f)");
}

TEST_F(LegalizationTest, FloatIntrinsicsKeepTheirValues) {
  Checks.NumInputs = 200;
  for (auto [Type, Suffix] : {std::pair("half", ".f16"),
                              {"bfloat", ".bf16"},
                              {"float", ".f32"},
                              {"double", ".f64"}}) {
    auto Lower = [&, Type = Type, Suffix = Suffix](const char *Name,
                                                   unsigned Count) {
      Outcome Result = legalize(calling(Type, StrCat("llvm.", Name, Suffix),
                                        std::vector<std::string>(Count, Type)));
      EXPECT_THAT(Result,
                  Not(HasText(StrCat("= call ", Type, " @llvm.", Name, "."))));
    };
    for (const char *Name : {"rint", "nearbyint", "roundeven", "round"})
      Lower(Name, 1);
    Lower("minimum", 2);
    Lower("maximum", 2);
    Lower("fmuladd", 3);
    if (Type != StringRef("double"))
      for (const char *Name : {"exp", "log", "log10"})
        Lower(Name, 1);
  }
  legalize(calling("float", "llvm.vector.reduce.fadd.v3f32",
                   {"float", "<3 x float>"}));
  legalize(calling("float", "llvm.vector.reduce.fmax.v4f32", {"<4 x float>"}));
}

TEST_F(LegalizationTest, IntegerIntrinsicsKeepTheirValues) {
  for (const char *Type : {"i8", "i64"}) {
    legalize(calling(Type, StrCat("llvm.ctpop.", Type), {Type}));
    legalize(calling(Type, StrCat("llvm.ctlz.", Type), {Type}, "i1 0"));
    legalize(calling(Type, StrCat("llvm.sshl.sat.", Type), {Type, Type}));
    legalize(
        calling(Type, StrCat("llvm.fptosi.sat.", Type, ".f32"), {"float"}));
  }
  legalize(calling("i32", "llvm.cttz.i32", {"i32"}, "i1 0"));
  legalize(calling("i64", "llvm.umax.i64", {"i64", "i64"}));
  legalize(calling("i64", "llvm.bswap.i64", {"i64"}));
  legalize(calling("i32", "llvm.vector.reduce.mul.v4i32", {"<4 x i32>"}));
  legalize(calling("i8*", "llvm.ptrmask.p0i8.i64", {"i8*"}, "i64 -4"));
}

TEST_F(LegalizationTest, OnlyARotationStaysAFunnelShift) {
  std::string Both = R"(
    declare i32 @llvm.fshl.i32(i32, i32, i32)
    define i32 @f(i32 %a, i32 %n) {
      %b = call i32 @llvm.fshl.i32(i32 %a, i32 %a, i32 %n)
      %c = call i32 @llvm.fshl.i32(i32 %a, i32 %b, i32 %n)
      %r = call i32 @llvm.fshl.i32(i32 %c, i32 %b, i32 37)
      ret i32 %r
    })";
  EXPECT_THAT(legalize(Both), HasOpcodeCount("call", 1));
  usePlatform(IGFX_SKYLAKE);
  EXPECT_THAT(legalize(Both), HasOpcodeCount("call", 0));
}

TEST_F(LegalizationTest, QueriesGetTheAnswerThatIsAlwaysRight) {
  ChecksBehavior = false;
  EXPECT_EQ(
      legalize(calling("i1", "llvm.is.constant.i32", {"i32"})).call("f", {1}),
      0u);
  for (auto [Least, Size] : {std::pair("true", "0"), {"false", "-1"}})
    EXPECT_THAT(legalize(Substitute(R"(
      declare i32 @llvm.objectsize.i32.p0i8(i8*, i1, i1, i1)
      define i32 @f(i8* %p) {
        %r = call i32 @llvm.objectsize.i32.p0i8(i8* %p, i1 $0, i1 false, i1 false)
        ret i32 %r
      })",
                                    Least)),
                HasText(StrCat("ret i32 ", Size)));
}

} // namespace
