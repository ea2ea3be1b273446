// DivisionTest.cpp - The expansion of fdiv, and its bounds.

#include "Compiler/Legalize/tests/LegalizationTest.h"

#include "Compiler/LegalizationPass.hpp"
#include "tools/check/measure/DivisionError.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"

#include "absl/strings/str_format.h"

#include <random>

namespace IGC {
namespace {

using testing::Not;

std::string divideBy(const std::string &Divisor) {
  return returning("float", "fdiv float %a, " + Divisor, "float %a");
}

/// Gives each division OpenCL's default bound, as clang does.
std::string allowingError(llvm::StringRef IR) {
  std::string Marked;
  for (llvm::StringRef Line : llvm::split(IR, '\n'))
    Marked += Line.str() +
              (Line.contains("= fdiv ") ? ", !fpmath !{float 2.5}\n" : "\n");
  return Marked;
}

class DivisionTest : public LegalizationTest {
protected:
  Outcome estimate(const std::string &IR) {
    return legalize(allowingError(IR));
  }
};

TEST(DivisionBounds, HoldWithAnInexactReciprocal) {
  for (const DivisionCase &Case : getDivisionCases()) {
    SCOPED_TRACE(Case.Name);
    EXPECT_LE(measureWorstUlps(Case, /*Samples=*/4000), Case.Bound);
  }
}

TEST_F(DivisionTest, DivisionIsExpandedForEveryShortType) {
  legalizeEach(allowingError(binary("fdiv", "$T")),
               {"half", "bfloat", "float", "<3 x float>", "<2 x half>"});
}

TEST_F(DivisionTest, EqualOperandsGiveOneButZeroAndInfinityGiveNaN) {
  Outcome Result = estimate(binary("fdiv", "float"));
  for (auto Side :
       {check::Reciprocal::RoundedUp, check::Reciprocal::RoundedDown}) {
    Result.Machine.Floats.Reciprocals = Side;
    for (uint64_t X = 0x00800000; X < 0x7f800000; X += 0x1234ab)
      EXPECT_EQ(Result.call("f", {X, X}), 0x3f800000u) << X;
  }
  estimate(R"(
    ; f(0x0) = 1
    ; f(0x7f800000) = 1
    ; f(0x42240000) = 0
    define i1 @f(float %a) {
      %q = fdiv float %a, %a
      %r = fcmp uno float %q, 0.0
      ret i1 %r
    })");
  estimate("; f(0x42240000) = 0x3f800000\n" +
           returning("float", "fdiv float 41.0, %a", "float %a"));
}

TEST_F(DivisionTest, CommonDivisorKeepsEqualOperandsExact) {
  Outcome Result = estimate(R"(
    ; f(0x40000000, 0x42240000) = 0x3f800000
    define float @f(float %a, float %y) {
      %p = fdiv float %a, %y
      %q = fdiv float %y, %y
      %r = call float @llvm.maxnum.f32(float %p, float %q)
      ret float %r
    }
    declare float @llvm.maxnum.f32(float, float))");
  // Two for each quotient, one for the divisor, and one for y / y.
  EXPECT_THAT(Result, HasOpcodeCount("fmul", 6));
}

TEST_F(DivisionTest, OnlyOpenCLPaysForEqualOperands) {
  EXPECT_THAT(estimate(binary("fdiv", "float")), HasOpcodeCount("select", 1));
  Settings.Type = ShaderType::PIXEL_SHADER;
  EXPECT_THAT(estimate(binary("fdiv", "float")), HasOpcodeCount("select", 0));
}

TEST_F(DivisionTest, ReciprocalIsMarkedUnlessItCanOnlyBeAnEstimate) {
  EXPECT_THAT(estimate(binary("fdiv", "float")), HasText("!fpmath"));
  Settings.Type = ShaderType::PIXEL_SHADER;
  EXPECT_THAT(estimate(binary("fdiv", "float")), Not(HasText("!fpmath")));
  Settings.Back = *BackEnd::find("llvm");
  Settings.Platform = Settings.Platform.without(&PlatformCapabilities::HasFDiv);
  EXPECT_THAT(estimate(binary("fdiv", "float")), HasText("!fpmath"));
}

TEST_F(DivisionTest, ConstantDivisorIsFolded) {
  EXPECT_THAT(estimate(divideBy("3.0")), HasOpcodes("fmul", "ret"));
  // Their reciprocals are not normal.
  for (const char *Extreme : {"0x47EFFFFFE0000000", "0x36A0000000000000"})
    EXPECT_THAT(estimate(divideBy(Extreme)), HasOpcodes("fmul", "fmul", "ret"));
}

TEST_F(DivisionTest, FoldedReciprocalIsRoundedToNearest) {
  std::vector<uint32_t> Divisors = {0x00800000, 0x00800001, 0x3f7fffff,
                                    0x3f800000, 0x3f800001, 0xfe7fffff};
  std::mt19937 Random(1);
  while (Divisors.size() != 64)
    Divisors.push_back((0x00800000 + Random() % 0x7e000000) | Random() << 31);
  for (uint32_t Bits : Divisors) {
    llvm::APFloat Y(llvm::APFloat::IEEEsingle(), llvm::APInt(32, Bits));
    Outcome Result =
        estimate(divideBy(absl::StrFormat("bitcast (i32 %u to float)", Bits)));
    auto *Factor = llvm::cast<llvm::ConstantFP>(
        Result.getFunction().front().front().getOperand(1));
    EXPECT_TRUE(Factor->isExactlyValue(llvm::APFloat(1.0F) / Y)) << Bits;
  }
}

TEST_F(DivisionTest, QuotientsKeepTheirNamesAndFeedEachOther) {
  EXPECT_THAT(estimate(R"(
    ; f(0x40c00000) = 0x3fc00000
    define float @f(float %a) {
      %two = fdiv float 8.0, 4.0
      %half = fdiv float %a, %two
      %quarter = fdiv float %half, %two
      ret float %quarter
    })"),
              HasText("%quarter = fmul float %half, 5.000000e-01"));
}

TEST_F(DivisionTest, DivisorOfKnownRangeIsNotScaled) {
  EXPECT_THAT(estimate(R"(
    define float @f(float %a, i32 %n) {
      %y = sitofp i32 %n to float
      %r = fdiv float %a, %y
      ret float %r
    })"),
              Not(HasText("bitcast")));
}

TEST_F(DivisionTest, CommonDivisorHasOneReciprocalInEachBlock) {
  EXPECT_THAT(estimate(R"(
    define float @f(float %a, float %b, float %y, i1 %c) {
    entry:
      br i1 %c, label %two, label %done
    two:
      %p = fdiv float %a, %y
      %q = fdiv float %b, %y
      %s = fsub float %p, %q
      br label %done
    done:
      %x = phi float [ %a, %entry ], [ %s, %two ]
      %r = fdiv float %x, %y
      ret float %r
    })"),
              HasOpcodeCount("fdiv", 2));
}

TEST_F(DivisionTest, RelaxedDivisionIsPlainAndKeepsItsFlags) {
  for (std::string Flag : {"arcp", "afn"})
    EXPECT_THAT(estimate(binary("fdiv " + Flag, "float")),
                testing::AllOf(HasOpcodes("fdiv", "fmul", "ret"),
                               HasText("%r = fmul " + Flag)));
}

TEST_F(DivisionTest, NoInfinitiesFlagAddsNoPoison) {
  // 0 / 0 is not infinite, but its reciprocal is.
  Checks.NumInputs = 1000;
  estimate(binary("fdiv ninf", "float"));

  // The quotient is the largest float, and the product is infinite.
  Outcome Result = estimate(binary("fdiv nnan ninf", "float"));
  EXPECT_THAT(Result.call("f", {0x7f7ffffe, 0x3f7fffff}),
              testing::AnyOf(0x7f7ffffeU, 0x7f7fffffU, 0x7f800000U));
  for (std::string T : {"half", "bfloat", "<2 x float>"})
    EXPECT_THAT(estimate(binary("fdiv nnan ninf", T)), Not(HasText("ninf")));
}

TEST_F(DivisionTest, DivisionThatTheTargetHasIsLeftAlone) {
  expectUnchanged(binary("fdiv", "double"));
  expectUnchanged(
      allowingError(returning("float", "fdiv float 1.0, %a", "float %a")));
  usePlatform(IGFX_SKYLAKE);
  expectUnchanged(binary("fdiv", "float"));
  Settings.Keys.DisableFDIV = true;
  EXPECT_THAT(estimate(binary("fdiv", "float")), Not(IsUnchanged()));
}

TEST_F(DivisionTest, EmulationExpandsOnEveryPlatform) {
  usePlatform(IGFX_SKYLAKE);
  Checks.AllowsInexactDivision = true;
  EXPECT_THAT(run(binary("fdiv", "float") + "!igc.functions = !{}",
                  createGenFDIVEmulation),
              HasText("fdiv float 1.0"));
  EXPECT_THAT(run(binary("fdiv", "double"), createGenFDIVEmulation),
              IsUnchanged());
}

} // namespace
} // namespace IGC
