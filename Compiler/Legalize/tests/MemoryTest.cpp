// MemoryTest.cpp - Loads, stores, allocas and aggregates.

#include "Compiler/Legalize/tests/LegalizationTest.h"

#include "Compiler/LegalizationPass.hpp"

namespace IGC {
namespace {

using testing::Not;

using testing::AllOf;

const std::vector<std::string> IrregularTypes = {
    "i1",
    "i7",
    "i21",
    "i24",
    "i48",
    "i65",
    "i128",
    "i1000",
    "<3 x i1>",
    "<16 x i1>",
    "<37 x i1>",
    "<3 x i5>",
    "<3 x i24>",
    "<2 x i100>",
    "{ i1, i32 }",
    "[3 x i24]",
    "{ i8, [2 x { i1, <2 x i12> }], float, {} }",
    "<{ i1, i40 }>"};

// The fixture compares every byte that is read or written.
TEST_F(LegalizationTest, AccessesTouchExactlyTheirBytes) {
  std::string Exchange = R"(
    define $T @f($T* %p, $T %new) {
      %q = getelementptr $T, $T* %p, i32 1
      store $T %new, $T* %q, align 1
      %r = load $T, $T* %q, align 1
      store $T %r, $T* %p, align 1
      ret $T %r
    })";
  legalizeEach(Exchange, IrregularTypes);
  legalizeEach(GPULayout + Exchange, IrregularTypes);
}

TEST_F(LegalizationTest, AllocasKeepTheirLayout) {
  legalizeEach(R"(
    define i64 @f($T %v, $T* %out, i2 %index) {
      %p = alloca { i8, [4 x $T], i1 }, i3 2, align 32
      %i = zext i2 %index to i5
      %q = getelementptr { i8, [4 x $T], i1 }, { i8, [4 x $T], i1 }* %p, i1 0, i32 1, i5 %i
      store $T %v, $T* %q, align 1
      %w = load $T, $T* %q, align 1
      store $T %w, $T* %out, align 1
      %next = getelementptr { i8, [4 x $T], i1 }, { i8, [4 x $T], i1 }* %p, i32 1, i32 2
      store i1 true, i1* %next
      %from = ptrtoint $T* %q to i64
      %to = ptrtoint i1* %next to i64
      %r = sub i64 %to, %from
      ret i64 %r
    })",
               IrregularTypes);
}

TEST_F(LegalizationTest, AllocaOfBoolsHoldsBytes) {
  EXPECT_THAT(legalize(R"(
    define i1 @f(i1 %v) {
      %p = alloca { i32, [4 x i1] }, align 16
      %q = getelementptr { i32, [4 x i1] }, { i32, [4 x i1] }* %p, i32 0, i32 1, i32 2
      store i1 %v, i1* %q
      %r = load i1, i1* %q
      ret i1 %r
    })"),
              HasText("%p = alloca { i32, [4 x i8] }, align 16"));
}

TEST_F(LegalizationTest, PoisonLaneDoesNotSpreadThroughMemory) {
  legalizeEach(R"(
    define $T @f($T %a) {
      %p = alloca <4 x $T>
      %v = insertelement <4 x $T> poison, $T %a, i32 1
      store <4 x $T> %v, <4 x $T>* %p
      %w = load <4 x $T>, <4 x $T>* %p
      %r = extractelement <4 x $T> %w, i32 1
      ret $T %r
    })",
               {"i1", "i3", "i24", "i72"});
}

TEST_F(LegalizationTest, VolatileAccessStaysOneAccessIfItsSizeExists) {
  Settings.Back = BackEnd(*BackEnd::find("igc")).take(BackEnd::AnyAccessSize);
  Outcome Result = legalize(R"(
    define void @f(i24* %p, i24* %q) {
      %v = load volatile i24, i24* %p, align 4, !nontemporal !0, !range !1
      store volatile i24 %v, i24* %q, align 2
      ret void
    }
    !0 = !{i32 1}
    !1 = !{i24 0, i24 -1})");
  EXPECT_THAT(
      Result,
      AllOf(HasOpcodeCount("load", 1), HasOpcodeCount("store", 1),
            HasText("load volatile <3 x i8>"), HasText("align 4, !nontemporal"),
            HasText("store volatile <3 x i8>"), Not(HasText("!range"))));
}

TEST_F(LegalizationTest, VolatileAggregateStaysOneAccess) {
  EXPECT_THAT(legalize(R"(
    define void @f({ i1, i24 }* %p, { i1, i24 }* %q) {
      %v = load volatile { i1, i24 }, { i1, i24 }* %p
      store volatile { i1, i24 } %v, { i1, i24 }* %q
      ret void
    })"),
              AllOf(HasText("load volatile <8 x i8>"),
                    HasText("store volatile <8 x i8>")));
}

std::string store64(const std::string &Kind, const std::string &Ordering = "") {
  return "define void @f(i64* %p, i64 %v) {\n store " + Kind +
         " i64 %v, i64* %p " + Ordering + ", align 8\n ret void\n}";
}

TEST_F(LegalizationTest, NonNativeStoreBecomesAVector) {
  EXPECT_THAT(legalize(GPULayout + store64("")), HasText("store <2 x i32>"));
}

TEST_F(LegalizationTest, StoreStaysWholeIfNativeOrAtomicOrExempt) {
  expectUnchanged(store64(""));
  expectUnchanged(GPULayout + store64("atomic", "release"));
  Settings.Keys.EnableTestSplitI64 = true;
  expectUnchanged(GPULayout + store64(""));
}

TEST_F(LegalizationTest, AggregatesFlowThroughPhisAndSelects) {
  legalizeEach(R"(
    define $T @f($T %a, $T %b, i1 %c, i2 %n) {
    entry:
      br label %loop
    loop:
      %x = phi $T [ %a, %entry ], [ %y, %loop ]
      %y = phi $T [ %b, %entry ], [ %s, %loop ]
      %i = phi i2 [ 0, %entry ], [ %next, %loop ]
      %z = freeze $T %x
      %s = select i1 %c, $T %z, $T zeroinitializer
      %next = add i2 %i, 1
      %more = icmp ne i2 %i, %n
      br i1 %more, label %loop, label %done
    done:
      ret $T %y
    })",
               {"{ i32, i1 }", "[2 x { i70, <2 x i1> }]", "i100", "<3 x i9>"});
}

TEST_F(LegalizationTest, NestedInsertsAndExtractsAreForwarded) {
  EXPECT_THAT(legalize(R"(
    define i8 @f(i8 %a, i8 %b) {
      %inner = insertvalue { i24, i8 } zeroinitializer, i8 %a, 1
      %outer = insertvalue { i8, { i24, i8 } } undef, { i24, i8 } %inner, 1
      %edited = insertvalue { i8, { i24, i8 } } %outer, i24 5, 1, 0
      %unused = insertvalue { i8, { i24, i8 } } %edited, i8 %b, 0
      %part = extractvalue { i8, { i24, i8 } } %edited, 1
      %r = extractvalue { i24, i8 } %part, 1
      ret i8 %r
    })"),
              HasOpcodes("ret"));
}

TEST_F(LegalizationTest, LastWriteOfALeafWinsAtAnyDepth) {
  legalize(R"(
    ; f(1) = 0x752
    %T = type { { i24, i24 }, { i24, i24 } }
    define i24 @f(i24 %a) {
      %s1 = insertvalue %T zeroinitializer, i24 %a, 0, 0
      %s2 = insertvalue %T %s1, { i24, i24 } { i24 2, i24 3 }, 0
      %s3 = insertvalue %T %s2, i24 80, 0, 1
      %s4 = insertvalue %T %s3, i24 1792, 1, 0
      %x = extractvalue %T %s4, 0, 0
      %y = extractvalue %T %s4, 0, 1
      %z = extractvalue %T %s4, 1, 0
      %none = extractvalue %T %s3, 1, 0
      %xy = add i24 %x, %y
      %xyz = add i24 %xy, %z
      %r = add i24 %xyz, %none
      ret i24 %r
    })");
}

TEST_F(LegalizationTest, RegularAggregatesAreLeftToABackEndThatTakesThem) {
  Settings.Back = BackEnd(*BackEnd::find("igc")).take(BackEnd::Aggregate);
  expectUnchanged(returning("{ i8, float }",
                            "load { i8, float }, { i8, float }* %p",
                            "{ i8, float }* %p"));
}

class OptLegalizerTest : public PassTest {
protected:
  Outcome rewrite(const std::string &Body) {
    return run("define i32 @f(i24* %p, i24* %q, i32 %x) {\n" + Body + "\n}",
               createGenOptLegalizer);
  }
};

TEST_F(OptLegalizerTest, ExtendedLoadReadsThreeBytes) {
  EXPECT_THAT(
      rewrite(R"(
    %v = load volatile i24, i24* %p
    store i24 0, i24* %p
    %r = zext i24 %v to i32
    ret i32 %r)"),
      AllOf(HasText("load volatile <3 x i8>"), HasOpcodeCount("load", 1)));
}

TEST_F(OptLegalizerTest, CopyMovesThreeBytes) {
  EXPECT_THAT(rewrite(R"(
    %v = load i24, i24* %p
    store i24 %v, i24* %q
    ret i32 0)"),
              AllOf(HasText("load <3 x i8>"), HasText("store <3 x i8>")));
}

TEST_F(OptLegalizerTest, TruncatedStoreWritesThreeBytes) {
  EXPECT_THAT(rewrite(R"(
    %v = trunc i32 %x to i24
    store i24 %v, i24* %q
    ret i32 0)"),
              AllOf(HasText("store <3 x i8>"), HasOpcodeCount("trunc", 0)));
}

TEST_F(OptLegalizerTest, LoadWithTwoUsesIsLeftAlone) {
  EXPECT_THAT(rewrite(R"(
    %v = load i24, i24* %p
    store i24 %v, i24* %q
    %r = zext i24 %v to i32
    ret i32 %r)"),
              IsUnchanged());
}

TEST_F(LegalizationTest, AddressIsComputedOnARegularType) {
  EXPECT_THAT(legalize(R"(
    define i32 @f({ i1, i24, i32 }* %p) {
      %q = getelementptr { i1, i24, i32 }, { i1, i24, i32 }* %p, i32 1, i32 2
      %r = load i32, i32* %q
      ret i32 %r
    })"),
              HasText("getelementptr { i8, i32, i32 }"));
}

} // namespace
} // namespace IGC
