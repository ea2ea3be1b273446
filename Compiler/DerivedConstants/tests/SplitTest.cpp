// SplitTest.cpp - Division by a uniform, and sums and products with several.

#include "Compiler/DerivedConstants/tests/TestShader.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/FormatVariadic.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

#include <cmath>
#include <random>

using namespace llvm;
using namespace IGC;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

namespace {

/// Runs the transformed @f, with \p Buffer bound as buffer 0.
template <typename T>
uint64_t callWith(const TestShader &Shader, std::vector<T> Buffer,
                  ArrayRef<uint64_t> Arguments) {
  Outcome Bound = Shader.getOutcome();
  const auto *Bytes = reinterpret_cast<const uint8_t *>(Buffer.data());
  Bound.Machine.Constants[0].assign(Bytes, Bytes + sizeof(T) * Buffer.size());
  return Bound.call("f", Arguments);
}

std::string makeDivision(StringRef Operation, StringRef Type, unsigned Buffer,
                         StringRef Suffix = "") {
  return formatv(R"(
    define {1} @f({1} %x) {{
      %u = CB({1}, {2}, 0)
      %r = {0} {1} %x, %u {3}
      ret {1} %r
    })",
                 Operation, Type, Buffer, Suffix);
}

APInt divide(StringRef Operation, const APInt &X, const APInt &D) {
  if (Operation[0] == 'u')
    return Operation == "udiv" ? X.udiv(D) : X.urem(D);
  return Operation == "sdiv" ? X.sdiv(D) : X.srem(D);
}

/// Around each power of two, and of each length.
std::vector<APInt> listHardDivisors(unsigned Bits, std::mt19937_64 &Random) {
  std::vector<APInt> Divisors;
  for (unsigned Log = 0; Log < Bits; ++Log) {
    APInt Power = APInt::getOneBitSet(Bits, Log);
    APInt Any = APInt(64, Random()).zextOrTrunc(Bits).lshr(Log);
    // The estimate of a digit is at its worst for the last.
    Divisors.insert(Divisors.end(),
                    {Power, Power + 1, Power - 1, -Power, Any, -Any,
                     Power + Power.lshr(std::min(31U, Bits)) - 1});
  }
  erase_if(Divisors, [](const APInt &D) { return D.isZero(); });
  return Divisors;
}

TEST(SplitTest, IntegerDivisionIsExactForEveryDivisor) {
  std::mt19937_64 Random(1);
  for (unsigned Bits : {8, 32, 64})
    for (StringRef Operation : {"udiv", "sdiv", "urem", "srem"}) {
      SCOPED_TRACE(Operation.str() + utostr(Bits));
      TestShader Shader(makeDivision(Operation, "i" + utostr(Bits), 0));
      Shader.moveAndCheck();
      EXPECT_THAT(Shader.listOpcodes(), Not(Contains(Operation.str())));
      for (const APInt &D : listHardDivisors(Bits, Random)) {
        // A multiplier that is off shows first at the last multiple.
        APInt Top = Operation[0] == 'u' ? APInt::getMaxValue(Bits)
                                        : APInt::getSignedMaxValue(Bits);
        APInt Last = Top - Top.urem(Operation[0] == 'u' ? D : D.abs());
        for (const APInt &X : {Last, Last - 1, -Last, Top + 1}) {
          if (X.isMinSignedValue() && D.isAllOnes())
            continue;
          ASSERT_EQ(
              callWith<uint64_t>(Shader, {D.getZExtValue()}, X.getZExtValue()),
              divide(Operation, X, D).getZExtValue())
              << X.getZExtValue() << " by " << D.getZExtValue();
        }
      }
    }
}

TEST(SplitTest, VectorsDivideLaneByLane) {
  for (const std::string &Text : {makeDivision("srem", "<2 x i16>", 5),
                                  makeDivision("udiv", "<2 x i64>", 6),
                                  makeDivision("fdiv", "<3 x float>", 0),
                                  makeDivision("fdiv", "<2 x half>", 2)}) {
    TestShader Shader(Text);
    Shader.allowSplitting();
    EXPECT_TRUE(Shader.runPass(60));
    EXPECT_THAT(Shader.getRemarks(), Contains(HasSubstr("the uniform part")));
  }
}

TEST(SplitTest, FloatDivisionKeepsThePrecisionThatItAsksFor) {
  constexpr ShaderType Pixel = ShaderType::PIXEL_SHADER;
  constexpr ShaderType OpenCL = ShaderType::OPENCL_SHADER;
  constexpr char Loose[] = ", !fpmath !{float 2.5}";
  constexpr char Tight[] = ", !fpmath !{float 1.0}";
  const std::tuple<std::string, ShaderType, unsigned> DwordsOf[] = {
      {makeDivision("fdiv arcp", "float", 0), OpenCL, 1},
      {makeDivision("fdiv fast", "float", 0), Pixel, 1},
      {makeDivision("fdiv afn", "double", 3), OpenCL, 2},
      {makeDivision("fdiv", "float", 0), Pixel, 2},
      {makeDivision("fdiv nnan ninf", "float", 0), Pixel, 2},
      {makeDivision("fdiv", "float", 0, Loose), OpenCL, 2},
      {makeDivision("fdiv", "half", 2), Pixel, 1},
      {makeDivision("fdiv", "float", 0), OpenCL, 0},
      {makeDivision("fdiv", "half", 2), OpenCL, 0},
      {makeDivision("fdiv", "float", 0, Tight), Pixel, 0},
      {makeDivision("fdiv", "double", 3), Pixel, 0}};
  for (const auto &[Text, Type, Dwords] : DwordsOf)
    for (bool Retains : {false, true}) {
      SCOPED_TRACE(Text);
      TestShader Shader(Text, Type);
      Shader.derive({});
      Shader.allowSplitting();
      if (Retains)
        Shader.retainDenormals();
      EXPECT_EQ(Shader.runPass(Dwords ? 200 : 2), Dwords != 0);
      EXPECT_EQ(Shader.getProgram().getResultDwords(), Dwords);
    }
}

TEST(SplitTest, OpenCLDividesANumberByItselfExactly) {
  TestShader Shader(makeDivision("fdiv", "float", 0, ", !fpmath !{float 2.5}"),
                    ShaderType::OPENCL_SHADER);
  Shader.derive({});
  Shader.allowSplitting();
  Shader.moveAndCheck();
  unsigned WouldMiss = 0;
  for (int Whole = 1; Whole < 300; ++Whole) {
    float X = std::ldexp(float(Whole), Whole * 37 % 245 - 126);
    WouldMiss += X * (1 / X) != 1;
    ASSERT_EQ(callWith<float>(Shader, {X}, bit_cast<uint32_t>(X)), 0x3f800000U);
  }
  EXPECT_GT(WouldMiss, 10U);
}

TEST(SplitTest, DivisionStaysWithoutRoomForAllItsParts) {
  TestShader Shader(makeDivision("udiv", "i32", 1));
  Shader.leaveFreeDwords(2);
  EXPECT_FALSE(Shader.runPass());
}

TEST(SplitTest, RemainderTakesAComputedDivisorFromTheCPU) {
  const std::string Text = R"(
    define i16 @f(i16 %x) {
      %a = CB(float, 0, 0)
      %inverse = fdiv float 100.0, %a
      %u = fptosi float %inverse to i16
      %r = srem i16 %x, %u
      ret i16 %r
    })";
  TestShader Short(Text), Enough(Text);
  Short.leaveFreeDwords(3);
  Short.runUnchecked();
  EXPECT_THAT(Short.listOpcodes(), Contains("srem"));
  EXPECT_TRUE(Enough.runPass(60));
  EXPECT_THAT(Enough.listOpcodes(), Not(Contains("fdiv")));
  EXPECT_EQ(callWith<float>(Enough, {-14}, 30), 2U);
}

TEST(SplitTest, OneThatOverfillsTheProgramLeavesTheRestRight) {
  std::string Chain =
      "%c0 = insertelement <512 x float> poison, float %y, i32 0\n";
  for (unsigned I = 0; I < 140; ++I) {
    Chain += formatv("%c{0} = fsub fast <512 x float> <", I + 1);
    for (unsigned Lane = 0; Lane < 512; ++Lane)
      Chain += formatv("{0}float {1}.0", Lane ? ", " : "", 512 * I + Lane);
    Chain += formatv(">, %c{0}\n", I);
  }
  for (const std::string &Large :
       {Chain + "USE(<512 x float> %c140)", std::string(R"(
          %u = CB(<1024 x i64>, 0, 0)
          %v = insertelement <1024 x i64> poison, i64 0, i32 %x
          %q = sdiv <1024 x i64> %v, %u
          USE(<1024 x i64> %q))")}) {
    TestShader Shader(wrapInFunction(R"(
      %a = CB(i32, 0, 0)
      %square = mul i32 %a, %a
      %small = icmp ult i32 %square, 10
      %tiny = icmp ult i32 %square, 2
      USE(i1 %small)
      USE(i1 %tiny)
    )" + Large));
    Shader.skipSecondRun();
    EXPECT_TRUE(Shader.runUnchecked());
    EXPECT_THAT(Shader.evaluate(3), ElementsAre(1));
    EXPECT_THAT(Shader.evaluate(1), ElementsAre(3));
  }
}

TEST(RegroupTest, DivisionsShareOneReciprocal) {
  std::string Body = "%u = CB(float, 0, 0)\n";
  for (unsigned I = 0; I < 3; ++I)
    Body += formatv("%q{0} = fdiv fast float %y, %u\n"
                    "%p{0} = fmul fast float %q{0}, {0}.5\nUSE(float %p{0})\n",
                    I);
  TestShader Shader(wrapInFunction(Body));
  Shader.allowSplitting();
  Shader.leaveFreeDwords(1);
  Shader.moveAndCheck();
  EXPECT_THAT(Shader.listOpcodes(), Not(Contains("fdiv")));
}

TEST(SplitTest, UndefinedDividendStillGivesARemainder) {
  TestShader Shader(R"(
    define i1 @f(i1 %known) {
      %u = CB(i32, 1, 0)
      %x = select i1 %known, i32 7, i32 undef
      %r = urem i32 %x, %u
      %small = icmp ult i32 %r, %u
      ret i1 %small
    })");
  EXPECT_TRUE(Shader.runUnchecked());
  EXPECT_THAT(Shader.listOpcodes(), Contains("freeze"));
}

TEST(RegroupTest, RandomExpressionsKeepTheirValueAndLoseTheirUniforms) {
  std::mt19937 Random(1);
  // With powers of two, every grouping is exact.
  const std::vector<float> Uniforms = {2, -4, 0.5, 8, 16, -0.25};
  for (unsigned Round = 0; Round < 60; ++Round) {
    bool IsSum = Round % 2;
    std::string Body;
    std::vector<std::pair<std::string, float>> Pending = {{"%x", 32}};
    for (unsigned I = 0; I < Uniforms.size(); ++I)
      Body += formatv("%u{0} = CB(float, 0, {1})\n%y{0} = freeze float %y\n", I,
                      4 * I);
    for (unsigned I = 0; I < Uniforms.size(); ++I) {
      auto [Left, A] = Pending.back();
      auto [Right, B] = std::pair("%u" + utostr(I), Uniforms[I]);
      if (Random() % 4 == 0)
        std::tie(Right, B) = std::pair("%y" + utostr(I), -64);
      if (Random() % 3 == 0) {
        std::swap(Left, Right);
        std::swap(A, B);
      }
      bool Inverts = Random() % 2;
      const char *Names[2][2] = {{"fmul", "fdiv"}, {"fadd", "fsub"}};
      const float Values[2][2] = {{A * B, A / B}, {A + B, A - B}};
      Pending.emplace_back("%v" + utostr(I), Values[IsSum][Inverts]);
      Body += formatv("{0} = {1} fast float {2}, {3}\n", Pending.back().first,
                      Names[IsSum][Inverts], Left, Right);
    }
    SCOPED_TRACE(Body);
    TestShader Shader("define float @f(float %x, float %y) {\n" + Body +
                      "ret float %v5\n}");
    if (!Shader.runUnchecked()) {
      // Only `u - x` and `u / x` cannot go.
      EXPECT_LE(StringRef(Body).count(", %u"), 1U);
      continue;
    }
    EXPECT_EQ(Shader.getProgram().getResultDwords(), 1U);
    EXPECT_EQ(callWith(Shader, Uniforms,
                       {bit_cast<uint32_t>(32.F), bit_cast<uint32_t>(-64.F)}),
              bit_cast<uint32_t>(Pending.back().second));
  }
}

TEST(RegroupTest, NeedsTheFlagsOnEveryOperationAndNoOtherUse) {
  const std::pair<const char *, const char *> Cases[] = {
      {"reassoc nsz", ""},
      {"reassoc", ""},
      {"", ""},
      {"fast", "USE(float %p)"}};
  for (auto [Flags, Use] : Cases) {
    TestShader Shader(wrapInFunction(formatv(R"(
      %a = CB(float, 0, 0)
      %b = CB(float, 0, 4)
      %p = fmul {0} float %y, %a
      %r = fmul fast float %p, %b
      {1}
      USE(float %r))",
                                             Flags, Use)
                                         .str()));
    Shader.allowSplitting();
    bool Regroups = StringRef(Flags) == "reassoc nsz";
    ASSERT_EQ(Shader.runPass(), Regroups) << Flags;
    if (Regroups)
      EXPECT_THAT(Shader.listOpcodes(), ElementsAre("payload[0]", "fmul"));
  }
}

} // namespace
