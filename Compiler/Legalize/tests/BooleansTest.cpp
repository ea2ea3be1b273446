// BooleansTest.cpp - Operations on i1 and on vectors of it.

#include "Compiler/Legalize/tests/LegalizationTest.h"

namespace IGC {
namespace {

TEST_F(LegalizationTest, BoolSelectIsWidened) {
  EXPECT_THAT(legalize(returning("i1", "select i1 %c, i1 %a, i1 %b",
                                 "i1 %c, i1 %a, i1 %b")),
              HasOpcodes("sext", "sext", "select", "icmp", "ret"));
}

TEST_F(LegalizationTest, IntegerSelectIsLeftAlone) {
  expectUnchanged(
      returning("i8", "select i1 %c, i8 %a, i8 %b", "i1 %c, i8 %a, i8 %b"));
}

TEST_F(LegalizationTest, LogicalAndDoesNotLeakPoison) {
  EXPECT_THAT(legalize(R"(
    ; f(40) = 0
    define i1 @f(i8 %n) {
      %fits = icmp ult i8 %n, 8
      %bit = lshr i8 -86, %n
      %set = icmp ne i8 %bit, 0
      %r = select i1 %fits, i1 %set, i1 false
      ret i1 %r
    })"),
              HasOpcodes("icmp", "lshr", "icmp", "freeze", "and", "ret"));
}

TEST_F(LegalizationTest, LogicalOrOfDefinedValuesNeedsNoFreeze) {
  EXPECT_THAT(legalize(returning("i1", "select i1 %a, i1 true, i1 %b",
                                 "i1 %a, i1 noundef %b")),
              HasOpcodes("or", "ret"));
}

TEST_F(LegalizationTest, BoolPhiInALoopIsWidened) {
  legalizeEach(R"(
    define $T @f($T %start, $T %flip, i3 %count) {
    entry:
      br label %loop
    loop:
      %flag = phi $T [ %start, %entry ], [ %next, %loop ]
      %i = phi i3 [ 0, %entry ], [ %i.next, %loop ]
      %next = xor $T %flag, %flip
      %i.next = add i3 %i, 1
      %more = icmp ult i3 %i, %count
      br i1 %more, label %loop, label %done
    done:
      ret $T %flag
    })",
               {"i1", "<3 x i1>"});
}

TEST_F(LegalizationTest, TruncToBoolTestsTheLowBit) {
  EXPECT_THAT(legalize(converting("trunc", "i8", "i1")),
              HasOpcodes("and", "icmp", "ret"));
  legalizeEach(converting("trunc", "$T", "i1"), {"i5", "i64", "i200"});
}

TEST_F(LegalizationTest, LogicAndExtensionsOfBoolsAreLeftAlone) {
  for (const char *Operator : {"and", "or", "xor"})
    expectUnchanged(binary(Operator, "i1"));
  expectUnchanged(converting("sext", "i1", "i64"));
  expectUnchanged(converting("uitofp", "i1", "float"));
}

TEST_F(LegalizationTest, TwoNotsInAConditionCancel) {
  for (std::string Operator : {"and", "or"})
    EXPECT_THAT(legalize(R"(
      define i8 @f(i1 %a, i1 %b) {
        %na = xor i1 %a, true
        %nb = xor i1 %b, true
        %c = )" + Operator +
                         R"( i1 %na, %nb
        %s = select i1 %c, i8 1, i8 2
        br i1 %c, label %yes, label %done
      yes:
        br label %done
      done:
        %r = phi i8 [ %s, %0 ], [ 7, %yes ]
        ret i8 %r
      })"),
                HasOpcodeCount("xor", 0));
}

TEST_F(LegalizationTest, TwoNotsInAValueStay) {
  expectUnchanged(R"(
    define i1 @f(i1 %a, i1 %b) {
      %na = xor i1 %a, true
      %nb = xor i1 %b, true
      %c = and i1 %na, %nb
      ret i1 %c
    })");
}

TEST_F(LegalizationTest, BoolVectorTakesVariableIndices) {
  Checks.ExhaustiveBits = 9;
  legalize(R"(
    define i1 @f(<4 x i1> %v, i1 %lane, i2 %to, i2 %from) {
      %w = insertelement <4 x i1> %v, i1 %lane, i2 %to
      %r = extractelement <4 x i1> %w, i2 %from
      ret i1 %r
    })");
}

TEST_F(LegalizationTest, ChainOfBoolInsertsFoldsIntoItsExtract) {
  EXPECT_THAT(legalize(R"(
    define i1 @f(i1 %a, i1 %b) {
      %v = insertelement <2 x i1> undef, i1 %a, i32 0
      %w = insertelement <2 x i1> %v, i1 %b, i32 1
      %r = extractelement <2 x i1> %w, i32 0
      ret i1 %r
    })"),
              HasOpcodes("ret"));
}

TEST_F(LegalizationTest, ConstantLaneOfABoolVectorIsLeftAlone) {
  expectUnchanged(
      returning("i1", "extractelement <4 x i1> %v, i32 2", "<4 x i1> %v"));
}

TEST_F(LegalizationTest, BoolVectorsAreSelectedComparedAndShuffled) {
  std::string Operands = "<3 x i1> %a, <3 x i1> %b, <3 x i1> %c";
  Checks.ExhaustiveBits = 9;
  for (const char *Expression : {"select <3 x i1> %c, <3 x i1> %a, <3 x i1> %b",
                                 "icmp slt <3 x i1> %a, %b",
                                 "shufflevector <3 x i1> %a, <3 x i1> %b, <3 x "
                                 "i32> <i32 4, i32 0, i32 2>"})
    legalize(returning("<3 x i1>", Expression, Operands));
}

TEST_F(LegalizationTest, BoolVectorsPackIntoBitCasts) {
  legalize("; f(1, 0, 1, 1, 0, 0, 0, 0) = 0xd\n" +
           converting("bitcast", "<8 x i1>", "i8"));
  for (auto [Bools, Other] : {std::pair{"<5 x i1>", "i5"},
                              {"<32 x i1>", "float"},
                              {"<48 x i1>", "<3 x i16>"},
                              {"<70 x i1>", "<2 x i35>"},
                              {"<1 x i1>", "i1"}}) {
    legalize(converting("bitcast", Bools, Other));
    legalize(converting("bitcast", Other, Bools));
  }
}

TEST_F(LegalizationTest, OneBitOfAVectorIsShiftedOut) {
  EXPECT_THAT(legalize(R"(
    define i1 @f(<4 x i32> %v) {
      %bits = bitcast <4 x i32> %v to <128 x i1>
      %r = extractelement <128 x i1> %bits, i32 69
      ret i1 %r
    })"),
              HasOpcodes("extractelement", "lshr", "and", "icmp", "ret"));
}

TEST_F(LegalizationTest, BoolArithmeticBecomesLogic) {
  Settings.Back =
      BackEnd(*BackEnd::find("igc")).take(BackEnd::VectorArithmetic);
  for (const char *Type : {"i1", "<2 x i1>"}) {
    EXPECT_THAT(legalize(binary("add", Type)), HasOpcodes("xor", "ret"));
    EXPECT_THAT(legalize(binary("sub", Type)), HasOpcodes("xor", "ret"));
    EXPECT_THAT(legalize(binary("mul", Type)), HasOpcodes("and", "ret"));
    for (const char *Operator :
         {"udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr"})
      EXPECT_THAT(legalize(binary(Operator, Type)), HasOpcodes("ret"));
  }
}

} // namespace
} // namespace IGC
