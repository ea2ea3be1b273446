// FloatsTest.cpp - Float compares, conversions, rounding and remainders.

#include "Compiler/Legalize/tests/LegalizationTest.h"

#include "Compiler/LegalizationPass.hpp"

namespace IGC {
namespace {

constexpr uint64_t NaN = 0x7fc00000;
constexpr uint64_t One = 0x3f800000;

std::string compare(const std::string &Predicate,
                    const std::string &RHS = "%b") {
  return returning("i1", "fcmp " + Predicate + " float %a, " + RHS,
                   "float %a, float %b");
}

std::string withOption(const std::string &Name) {
  return R"(
    !IGCMetadata = !{!0}
    !0 = !{!"ModuleMD", !1}
    !1 = !{!"compOpt", !2}
    !2 = !{!")" +
         Name + "\", i1 true}\n";
}

TEST_F(LegalizationTest, MissingPredicatesAreExactForNaNs) {
  Checks.NumInputs = 256;
  for (std::string Predicate :
       {"ord", "uno", "one", "ueq", "ugt", "uge", "ult", "ule"}) {
    EXPECT_EQ(legalize(compare(Predicate)).call("f", {NaN, One}),
              Predicate[0] == 'u');
    legalize(compare(Predicate, "1.0"));
    legalize(compare(Predicate, "0x7FF8000000000000"));
    legalize(returning("<2 x i1>", "fcmp " + Predicate + " <2 x half> %a, %b",
                       "<2 x half> %a, <2 x half> %b"));
  }
}

TEST_F(LegalizationTest, NativePredicatesAreLeftAlone) {
  for (const char *Predicate : {"une", "oeq", "ogt", "oge", "olt", "ole"})
    expectUnchanged(compare(Predicate));
}

TEST_F(LegalizationTest, SelectSwapsItsArmsInsteadOfNegating) {
  EXPECT_THAT(legalize(R"(
    define float @f(float %a, float %b) {
      %c = fcmp ult float %a, %b
      %r = select i1 %c, float %a, float %b, !prof !{!"branch_weights", i32 1, i32 9}
      ret float %r
    })"),
              testing::AllOf(HasOpcodes("fcmp", "select", "ret"),
                             HasText("i32 9, i32 1")));
}

TEST_F(LegalizationTest, ConditionThatIsAlsoAnArmIsNegatedThere) {
  legalize(R"(
    define i1 @f(float %a, float %b, i1 %other) {
      %c = fcmp uge float %a, %b
      %r = select i1 %c, i1 %other, i1 %c
      ret i1 %r
    })");
}

class NaNModeTest : public LegalizationTest {
protected:
  NaNModeTest() { ChecksBehavior = false; }

  /// Returns what `ult` and the test for NaN say of a NaN.
  std::pair<bool, bool> seeNaN(const PassFactory &Create,
                               const std::string &Metadata = "") {
    Outcome Less = run(compare("ult") + Metadata, Create);
    EXPECT_EQ(Less.call("f", {0, One}), 1u);
    EXPECT_EQ(Less.call("f", {One, 0}), 0u);
    return {Less.call("f", {NaN, One}),
            run(compare("uno", "0.0") + Metadata, Create).call("f", {NaN, 0})};
  }

  const std::pair<bool, bool> Preserved = {true, true};
  const std::pair<bool, bool> OnlyTested = {false, true};
  const std::pair<bool, bool> Ignored = {false, false};
};

TEST_F(NaNModeTest, ConstructorDecides) {
  EXPECT_EQ(seeNaN([] { return new Legalization(); }), Ignored);
  EXPECT_EQ(seeNaN([] { return new Legalization(true); }), Preserved);
  EXPECT_EQ(seeNaN([] { return new Legalization(true); }, withOption("NoNaNs")),
            Preserved);
}

TEST_F(NaNModeTest, PassByNameFollowsTheModule) {
  EXPECT_EQ(seeNaN(createLegalizationPass), Preserved);
  EXPECT_EQ(seeNaN(createLegalizationPass, withOption("NoNaNs")), Ignored);
  EXPECT_EQ(seeNaN(createLegalizationPass, withOption("FiniteMathOnly")),
            OnlyTested);
}

TEST_F(NaNModeTest, FlagOverridesTheModule) {
  Settings.PreserveNaN = true;
  EXPECT_EQ(seeNaN(createLegalizationPass, withOption("FiniteMathOnly")),
            Preserved);
  Settings.PreserveNaN = false;
  EXPECT_EQ(seeNaN(createLegalizationPass), Ignored);
}

TEST_F(LegalizationTest, FastCompareIsOrderedAndKeepsItsFlags) {
  EXPECT_THAT(legalize(compare("fast ugt")), HasText("fcmp fast ogt"));
  EXPECT_THAT(legalize(compare("fast one")), HasText("fcmp fast une"));
  EXPECT_THAT(legalize(compare("fast ueq")), HasText("fcmp fast oeq"));
  EXPECT_THAT(legalize(compare("fast ord")), HasText("ret i1 true"));
}

TEST_F(LegalizationTest, RemainderIsExact) {
  Checks.NumInputs = 400;
  legalizeEach(binary("frem", "$T"),
               {"half", "bfloat", "float", "double", "<2 x float>"});
}

TEST_F(LegalizationTest, RemainderKeepsAllocasStatic) {
  EXPECT_THAT(legalize(R"(
    define float @f(float %a, float %b) {
      %x = frem float %a, %b
      %p = alloca float
      store float %x, float* %p
      %y = load float, float* %p
      %r = frem float %b, %y
      ret float %r
    })")
                  .getFunction()
                  .getEntryBlock(),
              testing::ResultOf(
                  [](const llvm::BasicBlock &Entry) {
                    return llvm::count_if(
                        Entry, [](const llvm::Instruction &I) {
                          return llvm::isa<llvm::AllocaInst>(I);
                        });
                  },
                  1));
}

TEST_F(LegalizationTest, RemainderIsShortOnlyIfAllowed) {
  // 7.5 rem 2 is 1.5.
  std::string Value = "; f(0x40f00000, 0x40000000) = 0x3fc00000\n";
  EXPECT_THAT(legalize(Value + binary("frem afn", "float")),
              HasOpcodeCount("br", 0));
  EXPECT_THAT(
      legalize(Value + binary("frem", "float") + withOption("FastRelaxedMath")),
      HasOpcodeCount("br", 0));
  EXPECT_THAT(legalize(Value + binary("frem arcp", "float")),
              HasOpcodeCount("br", 2));
}

TEST_F(LegalizationTest, CopySignMovesOneBit) {
  legalizeEach(calling("$T", "llvm.copysign", {"$T", "$T"}),
               {"half", "bfloat", "float", "double", "<3 x float>"});
}

TEST_F(LegalizationTest, RoundingOfOtherTypesThanFloatIsLowered) {
  Checks.NumInputs = 1000;
  for (std::string Name : {"llvm.floor", "llvm.ceil", "llvm.trunc"}) {
    EXPECT_THAT(legalize(calling("double", Name, {"double"})),
                HasOpcodeCount("call", 0));
    EXPECT_THAT(legalize(calling("half", Name, {"half"})),
                HasText(Name + ".f32"));
    EXPECT_THAT(legalize(calling("bfloat", Name, {"bfloat"})),
                HasText(Name + ".f32"));
    expectUnchanged(calling("float", Name, {"float"}));
  }
}

TEST_F(LegalizationTest, MinAndMaxOfBFloatUseFloat) {
  for (std::string Name : {"llvm.minnum", "llvm.maxnum"}) {
    EXPECT_THAT(legalize(calling("bfloat", Name, {"bfloat", "bfloat"})),
                HasText(Name + ".f32"));
    expectUnchanged(calling("half", Name, {"half", "half"}));
  }
}

TEST_F(LegalizationTest, BFloatIsNegatedOnlyWhereTheTargetCan) {
  std::string Negation = returning("bfloat", "fneg bfloat %a", "bfloat %a");
  EXPECT_THAT(legalize(Negation), HasOpcodeCount("fneg", 0));
  usePlatform(IGFX_CRI);
  expectUnchanged(Negation);
}

TEST_F(LegalizationTest, BFloatIsRoundedOnlyOnce) {
  // Each lies just above a tie, and a float would round it down onto the tie.
  legalize("; f(0x40400001) = 0x4e81\n" +
           converting("uitofp", "i32", "bfloat"));
  legalize("; f(0x3ff0100000000001) = 0x3f81\n" +
           converting("fptrunc", "double", "bfloat"));
}

TEST_F(LegalizationTest, BFloatConstantsKeepTheirType) {
  for (const char *Three :
       {"fdiv bfloat 0xR40C0, 0xR4000", "frem afn bfloat 0xR4040, 0xR4080",
        "sitofp i8 3 to bfloat", "fptrunc double 3.0 to bfloat"})
    legalize("; f() = 0x4040\n" + returning("bfloat", Three, ""));
}

TEST_F(LegalizationTest, DenormalDoubleIsAZeroBFloatBeforeAndAfter) {
  std::string IR =
      "; f(0x100000000001) = 0\n" + converting("fptrunc", "double", "bfloat");
  legalize(IR);
  ExpectsLegalOutput = false;
  EXPECT_THAT(run(IR, createGenOptLegalizer), IsUnchanged());
}

TEST_F(LegalizationTest, BFloatConvertsThroughFloat) {
  Checks.NumInputs = 300;
  legalizeEach(converting("sitofp", "$T", "bfloat"),
               {"i1", "i16", "i32", "i64"});
  legalizeEach(converting("fptosi", "bfloat", "$T"), {"i16", "i64"});
  EXPECT_THAT(legalize(converting("fpext", "bfloat", "double")),
              HasOpcodeCount("fpext", 2));
  expectUnchanged(converting("fpext", "bfloat", "float"));
}

TEST_F(LegalizationTest, FloatsConvertToAndFromAnyWidth) {
  for (std::string Float : {"half", "bfloat", "float", "double"})
    for (std::string Integer :
         {"i1", "i13", "i50", "i65", "i128", "i300", "i1100"}) {
      for (const char *Cast : {"sitofp", "uitofp"})
        legalizeIfNeeded(converting(Cast, Integer, Float));
      for (std::string Cast : {"fptosi", "fptoui"}) {
        legalizeIfNeeded(converting(Cast, Float, Integer));
        legalize(calling(Integer, "llvm." + Cast + ".sat", {Float}));
      }
    }
  legalize(converting("sitofp", "<2 x i90>", "<2 x float>"));
  legalize(converting("fptosi", "<2 x float>", "<2 x i90>"));
}

TEST_F(LegalizationTest, WideIntegerRoundsOnItsLastBit) {
  // 2^100 + 2^76 is a tie, and one more breaks it.
  std::string Convert = R"(
    ; f(0) = 0x71800000
    ; f(1) = 0x71800001
    define float @f(i1 %last) {
      %low = zext i1 %last to i128
      %x = or i128 %low, u0x10000010000000000000000000
      %r = uitofp i128 %x to float
      ret float %r
    })";
  legalize(Convert);
}

TEST_F(LegalizationTest, DoubleIsSelectedInHalvesWithoutFP64) {
  usePlatform(IGFX_TIGERLAKE_LP);
  std::string Select = returning(
      "double", "select i1 %c, double %a, double 1.5", "i1 %c, double %a");
  EXPECT_THAT(legalize(Select), HasOpcodeCount("select", 2));
  usePlatform(IGFX_PVC);
  expectUnchanged(Select);
  Settings.Keys.ForceDPEmulation = true;
  EXPECT_THAT(legalize(Select), HasOpcodeCount("select", 2));
}

TEST_F(LegalizationTest, HiddenOperatorBecomesPlain) {
  auto Hidden = [](const std::string &Code) {
    return calling("float", "llvm.genx.GenISA.FPBinaryOperator.f32",
                   {"float", "float"}, "i32 " + Code);
  };
  usePlatform(IGFX_SKYLAKE);
  EXPECT_THAT(legalize(Hidden("1")), HasText("%r = fadd"));
  EXPECT_THAT(legalize(Hidden("2")), HasText("%r = fsub"));
  EXPECT_THAT(legalize(Hidden("4")), HasText("%r = fmul"));
  EXPECT_THAT(legalize(Hidden("8")), HasText("%r = fdiv"));
  ChecksBehavior = false; // The code means nothing, so there is none to check.
  expectUnchanged(Hidden("3"));
}

constexpr const char *TwoSamples = R"(
  define <4 x float> @f(half %u, half %v) {
    %a = call <4 x float> @llvm.genx.GenISA.sampleptr.v4f32.f16(half %u, half %v, i32 1)
    %b = call <4 x float> @llvm.genx.GenISA.gather4Cptr.v4f32.f16(half %u, half %u, i32 2)
    %r = fadd <4 x float> %a, %b
    ret <4 x float> %r
  }
  declare <4 x float> @llvm.genx.GenISA.sampleptr.v4f32.f16(half, half, i32) readnone
  declare <4 x float> @llvm.genx.GenISA.gather4Cptr.v4f32.f16(half, half, i32) readnone)";

TEST_F(LegalizationTest, HalfCoordinatesAreExtendedOncePerBlock) {
  Settings.Back =
      BackEnd(*BackEnd::find("igc")).take(BackEnd::VectorArithmetic);
  expectUnchanged(TwoSamples);
  usePlatform(IGFX_SKYLAKE);
  EXPECT_THAT(legalize(TwoSamples),
              testing::AllOf(HasOpcodeCount("fpext", 2),
                             HasText("sampleptr.v4f32.f32(float"),
                             HasText("gather4Cptr.v4f32.f32(float")));
}

} // namespace
} // namespace IGC
