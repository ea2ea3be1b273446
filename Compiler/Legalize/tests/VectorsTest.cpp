// VectorsTest.cpp - Shuffles, selects, constants and bitcasts of vectors.

#include "Compiler/Legalize/tests/LegalizationTest.h"

#include "Compiler/LegalizationPass.hpp"

namespace IGC {
namespace {

using testing::Not;

std::string shuffle(const std::string &Type, const std::string &Mask) {
  return returning(Type, "shufflevector <4 x i16> %a, <4 x i16> %b, " + Mask,
                   "<4 x i16> %a, <4 x i16> %b");
}

TEST_F(LegalizationTest, ShuffleKeepsTheLanesThatAreInPlace) {
  EXPECT_THAT(
      legalize(shuffle("<4 x i16>", "<4 x i32> <i32 4, i32 5, i32 0, i32 7>")),
      HasOpcodes("extractelement", "insertelement", "ret"));
}

TEST_F(LegalizationTest, ShuffleSkipsUnsetLanes) {
  EXPECT_THAT(
      legalize(shuffle("<3 x i16>", "<3 x i32> <i32 7, i32 undef, i32 1>")),
      HasOpcodeCount("insertelement", 2));
}

TEST_F(LegalizationTest, SplatTakesItsLaneFromTheInsert) {
  EXPECT_THAT(legalize(R"(
    define <2 x float> @f(float %x) {
      %v = insertelement <4 x float> poison, float %x, i32 0
      %r = shufflevector <4 x float> %v, <4 x float> poison, <2 x i32> zeroinitializer
      ret <2 x float> %r
    })"),
              HasOpcodes("insertelement", "insertelement", "ret"));
}

TEST_F(LegalizationTest, ShuffleOfItselfInUnreachableCodeEnds) {
  legalize(R"(
    define i8 @f(i8 %a) {
      ret i8 %a
    never:
      %v = shufflevector <2 x i8> %v, <2 x i8> undef, <2 x i32> <i32 0, i32 1>
      %w = insertelement <2 x i8> %w, i8 1, i32 0
      %x = shufflevector <2 x i8> %w, <2 x i8> %v, <2 x i32> <i32 1, i32 2>
      br label %never
    })");
}

TEST_F(LegalizationTest, VectorSelectIsScalarized) {
  for (std::string Condition : {"i1 %c", "<2 x i1> %c"})
    EXPECT_THAT(legalize(returning(
                    "<2 x float>",
                    "select " + Condition + ", <2 x float> %a, <2 x float> %b",
                    Condition + ", <2 x float> %a, <2 x float> %b")),
                HasOpcodeCount("select", 2));
}

TEST_F(LegalizationTest, VectorizedSelectStaysOnlyForDwords) {
  auto Select = [](const std::string &T) {
    return returning(
        T, "select i1 %c, " + T + " %a, " + T + " %b, !vectorized !{}",
        "i1 %c, " + T + " %a, " + T + " %b");
  };
  expectUnchanged(Select("<2 x i32>"));
  EXPECT_THAT(legalize(Select("<2 x i16>")), HasOpcodeCount("select", 2));
}

TEST_F(LegalizationTest, StoredConstantVectorIsSpelledOut) {
  Settings.Back = BackEnd(*BackEnd::find("igc")).take(BackEnd::AnyAccessSize);
  EXPECT_THAT(legalize(R"(
    define void @f(<3 x i8>* %p) {
      store <3 x i8> <i8 1, i8 undef, i8 3>, <3 x i8>* %p
      ret void
    })"),
              HasOpcodes("insertelement", "insertelement", "store", "ret"));
}

TEST_F(LegalizationTest, ConstantBaseOfAnInsertIsSpelledOut) {
  EXPECT_THAT(
      legalize(returning("<2 x i8>",
                         "insertelement <2 x i8> zeroinitializer, i8 %a, i1 %i",
                         "i8 %a, i1 %i")),
      HasOpcodeCount("insertelement", 3));
}

TEST_F(LegalizationTest, ConstantVectorInArithmeticIsLeftAlone) {
  Settings.Back =
      BackEnd(*BackEnd::find("igc")).take(BackEnd::VectorArithmetic);
  expectUnchanged(
      returning("<2 x i8>", "add <2 x i8> %a, <i8 1, i8 2>", "<2 x i8> %a"));
}

TEST_F(LegalizationTest, ConstantHalvesFoldIntoADouble) {
  Outcome Result = legalize(returning(
      "double", "bitcast <2 x float> <float 0.0, float 1.875> to double", ""));
  EXPECT_THAT(Result, HasText("ret double 1.0"));
  expectUnchanged(converting("bitcast", "<2 x float>", "double"));
}

/// Reads \p Result from bit \p Shift of a vector, through a wide integer.
std::string slice(const std::string &Vector, const std::string &Wide, int Shift,
                  const std::string &Result) {
  return GPULayout + ("define " + Result + " @f(" + Vector + " %v) {\n") +
         ("%w = bitcast " + Vector + " %v to " + Wide + "\n") +
         ("%s = lshr " + Wide + " %w, " + std::to_string(Shift) + "\n") +
         ("%r = trunc " + Wide + " %s to " + Result + "\n") +
         ("ret " + Result + " %r\n}");
}

/// The rows that Legalization and GenOptLegalizer share.
class SliceTest
    : public LegalizationTest,
      public testing::WithParamInterface<llvm::FunctionPass *(*)()> {
protected:
  Outcome rewrite(const std::string &IR) { return run(IR, GetParam()); }
};

INSTANTIATE_TEST_SUITE_P(BothPasses, SliceTest,
                         testing::Values(createLegalizationPass,
                                         createGenOptLegalizer));

TEST_P(SliceTest, LaneIsExtracted) {
  EXPECT_THAT(rewrite(slice("<4 x i32>", "i128", 64, "i32")),
              HasOpcodes("extractelement", "ret"));
  EXPECT_THAT(rewrite(slice("<2 x i32>", "i64", 32, "i32")),
              HasOpcodes("extractelement", "ret"));
}

TEST_P(SliceTest, OtherSizeRegroupsTheVector) {
  EXPECT_THAT(rewrite(slice("<3 x float>", "i96", 48, "i16")),
              HasOpcodes("bitcast", "extractelement", "ret"));
}

TEST_P(SliceTest, WordOfThreeHalvesIsJoined) {
  EXPECT_THAT(rewrite(slice("<3 x i16>", "i48", 16, "i32")),
              HasOpcodeCount("extractelement", 2));
  EXPECT_THAT(rewrite(slice("<3 x i16>", "i48", 32, "i32")),
              HasOpcodes("extractelement", "zext", "ret"));
}

TEST_P(SliceTest, UnalignedSliceOfANativeWidthIsLeftAlone) {
  EXPECT_THAT(rewrite(slice("<2 x i32>", "i64", 5, "i32")), IsUnchanged());
  EXPECT_THAT(rewrite(slice("<2 x i16>", "i32", 16, "i16")), IsUnchanged());
}

TEST_P(SliceTest, FloatLaneSkipsTheInteger) {
  EXPECT_THAT(rewrite(R"(
    define float @f(<4 x float> %v) {
      %w = bitcast <4 x float> %v to i128
      %t = trunc i128 %w to i32
      %r = bitcast i32 %t to float
      ret float %r
    })"),
              HasOpcodes("extractelement", "ret"));
}

TEST_P(SliceTest, ShorterVectorReadsTheOriginal) {
  EXPECT_THAT(rewrite(R"(
    define float @f(<4 x i32> %v, i8 %i) {
      %w = bitcast <4 x i32> %v to i128
      %t = trunc i128 %w to i96
      %u = bitcast i96 %t to <3 x float>
      %r = extractelement <3 x float> %u, i8 %i
      ret float %r
    })"),
              HasOpcodes("extractelement", "bitcast", "ret"));
}

TEST_F(LegalizationTest, ThreeBytesOfAWordAreItsLanes) {
  EXPECT_THAT(legalize(R"(
    define <3 x i8> @f(i32 %x) {
      %t = trunc i32 %x to i24
      %r = bitcast i24 %t to <3 x i8>
      ret <3 x i8> %r
    })"),
              testing::AllOf(HasText("to <4 x i8>"), Not(HasText("lshr"))));
}

TEST_F(LegalizationTest, CompareOfATruncWorksOnTheSource) {
  auto Compare = [](const std::string &Predicate) {
    return "define i1 @f(i8 %x) {\n %t = trunc i8 %x to i4\n %r = icmp " +
           Predicate + " i4 %t, -3\n ret i1 %r\n}";
  };
  EXPECT_THAT(legalize(Compare("ult")), HasOpcodes("and", "icmp", "ret"));
  EXPECT_THAT(legalize(Compare("slt")),
              HasOpcodes("shl", "ashr", "icmp", "ret"));
}

} // namespace
} // namespace IGC
