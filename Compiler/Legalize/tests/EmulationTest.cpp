// EmulationTest.cpp - Doubles, i64 and correct rounding, on a device without.

#include "Compiler/Legalize/tests/LegalizationTest.h"

#include "Compiler/LegalizationPass.hpp"
#include "Compiler/LegalizeSignatures.h"
#include "Compiler/ShareRoutines.h"
#include "tools/check/generate/Generator.h"
#include "tools/check/measure/Exactness.h"
#include "tools/check/shapes/Shapes.h"

#include "absl/strings/str_cat.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace IGC;
using absl::StrCat;
using testing::HasSubstr;
using testing::Not;

namespace {

constexpr Capability FP64 = &PlatformCapabilities::HasFP64,
                     Int64 = &PlatformCapabilities::HasInt64,
                     FDiv = &PlatformCapabilities::HasFDiv;

void expectHostsResults(bool HasInt64) {
  ContextSettings Settings;
  Settings.Errors = UnhandledErrors::Recorded;
  Settings.Platform = CPlatform::getDefault().without(FP64).without(FDiv);
  if (!HasInt64)
    Settings.Platform = Settings.Platform.without(Int64);
  for (const ExactOperation &Operation : getExactOperations())
    if (!HasInt64 || !Operation.NeedsOnlyInt64)
      EXPECT_EQ(measureExactness(Operation, Settings, 30'000).First, "")
          << Operation.Name;
}

TEST(Exactness, HoldsOnHardOperands) { expectHostsResults(true); }
TEST(Exactness, HoldsWithoutInt64) { expectHostsResults(false); }

TEST(Exactness, NoticesAnEstimate) {
  ContextSettings Settings;
  Settings.Type = ShaderType::PIXEL_SHADER;
  Settings.Platform = CPlatform::getDefault().without(FDiv);
  std::vector<ExactOperation> All = getExactOperations();
  auto Division =
      find_if(All, [](auto &Each) { return Each.Name == "fdiv float"; });
  EXPECT_GT(measureExactness(*Division, Settings, 1000).Wrong, 100u);
}

class EmulationTest : public LegalizationTest {
protected:
  EmulationTest() {
    Settings.Platform = CPlatform::getDefault().without(FP64).without(FDiv);
    Checks.NumInputs = 24;
  }

  void dropInt64() { Settings.Platform = Settings.Platform.without(Int64); }

  Outcome runPipeline(const std::string &IR) {
    return run(
        IR, legacyPasses({createShareRoutinesPass, createLegalizeSignaturesPass,
                          createLegalizationPass}));
  }
};

class EmulationEverywhereTest
    : public EmulationTest,
      public testing::WithParamInterface<const char *> {
protected:
  EmulationEverywhereTest() { useBackEnd(GetParam()); }
};

INSTANTIATE_TEST_SUITE_P(, EmulationEverywhereTest,
                         testing::Values("igc", "llvm", "spirv"),
                         [](const auto &Info) { return Info.param; });

//===----------------------------------------------------------------------===//
// Precision
//===----------------------------------------------------------------------===//

constexpr char Exact[] = "ctlz";

std::string divideWithin(const char *Ulps, const char *Dividend = "%a") {
  return returning("float", StrCat("fdiv float ", Dividend, ", %b, !fpmath !0"),
                   "float %a, float %b") +
         StrCat("!0 = !{float ", Ulps, "}\n");
}

TEST_F(EmulationTest, DivisionIsAsExactAsItsMarksAsk) {
  for (auto Side :
       {check::Reciprocal::RoundedUp, check::Reciprocal::RoundedDown}) {
    Checks.Machine.Floats.Reciprocals = Side;
    legalize("; f(0x42a40000, 0x42240000) = 0x40000000\n"
             "; f(0x40a00000, 0x40400000) = 0x3fd55555\n"
             "; f(0x00000003, 0x40000000) = 0x00000002\n" +
             binary("fdiv", "float"));
  }
  EXPECT_THAT(legalize(divideWithin("1.0")), HasText(Exact));
  EXPECT_THAT(legalize(divideWithin("2.5")), Not(HasText(Exact)));
  EXPECT_THAT(legalize(divideWithin("0.5", "1.0")), HasText(Exact));
  expectUnchanged(divideWithin("1.0", "1.0"));
  EXPECT_THAT(legalize(binary("fdiv nnan nsz", "float")), HasText(Exact));
  EXPECT_THAT(legalize(binary("fdiv arcp", "float")), Not(HasText(Exact)));
  legalizeEach(binary("fdiv", "$T"), {"half", "bfloat", "<2 x float>"});
  EXPECT_THAT(legalize(returning("float", "fdiv float %a, 8.0", "float %a")),
              HasOpcodes("fmul", "ret"));
}

TEST_F(EmulationTest, EachRootHasItsOwnAccuracy) {
  Outcome Result = legalize(R"(
    define float @f(float %a) {
      %x = call afn float @llvm.sqrt.f32(float %a)
      %y = call float @llvm.sqrt.f32(float %x), !fpmath !0
      %z = call float @llvm.sqrt.f32(float %y)
      ret float %z
    }
    declare float @llvm.sqrt.f32(float)
    !0 = !{float 3.0})");
  EXPECT_THAT(Result, HasText("%y = call float @llvm.sqrt.f32(float %x)"));
  EXPECT_THAT(Result, HasText("%z = bitcast"));
}

TEST_F(EmulationTest, ShadersAndIntelsModulesKeepTheirBounds) {
  std::string Plain = binary("fdiv", "float");
  std::string Listed = Plain + R"(
    !igc.functions = !{!0}
    !0 = !{float (float, float)* @f, !{}}
  )";
  EXPECT_THAT(legalize(Listed), Not(HasText(Exact)));
  EXPECT_THAT(legalize(Listed + R"(
    !IGCMetadata = !{!1}
    !1 = !{!"ModuleMD", !{!"compOpt", !{!"CorrectlyRoundedDivSqrt", i1 true}}})"),
              HasText(Exact));

  Checks.AllowsInexactDivision = true;
  Outcome Early = run(
      Plain, legacyPasses({createGenFDIVEmulation, createLegalizationPass}));
  EXPECT_THAT(Early, Not(HasText(Exact)));
  EXPECT_THAT(Early, HasText("!{float 1.000000e+00}"));
  Settings.Type = ShaderType::PIXEL_SHADER;
  EXPECT_THAT(legalize(Plain), Not(HasText(Exact)));
}

//===----------------------------------------------------------------------===//
// Doubles
//===----------------------------------------------------------------------===//

TEST_P(EmulationEverywhereTest, NoDoubleIsLeft) {
  Outcome Result = legalize(R"(
    define void @f(i8* %bytes, i8 %n, i64 %bits) {
    entry:
      %p = bitcast i8* %bytes to <2 x double>*
      %pair = load <2 x double>, <2 x double>* %p
      %slot = alloca { i32, double }
      %field = getelementptr { i32, double }, { i32, double }* %slot, i32 0, i32 1
      %start = bitcast i64 %bits to double
      store double %start, double* %field
      br label %loop
    loop:
      %i = phi i8 [ 0, %entry ], [ %next, %loop ]
      %sum = phi <2 x double> [ %pair, %entry ], [ %larger, %loop ]
      %x = load double, double* %field
      %step = insertelement <2 x double> <double 0.5, double 0.5>, double %x, i8 1
      %added = fadd <2 x double> %sum, %step
      %grew = fcmp ogt <2 x double> %added, %sum
      %larger = select <2 x i1> %grew, <2 x double> %added, <2 x double> %sum
      %next = add i8 %i, 1
      %last = and i8 %n, 3
      %again = icmp ule i8 %next, %last
      br i1 %again, label %loop, label %done
    done:
      store <2 x double> %larger, <2 x double>* %p
      ret void
    })");
  // A typed pointer may still name one.
  for (const Instruction &I : instructions(Result.getFunction()))
    EXPECT_FALSE(I.getType()->getScalarType()->isDoubleTy()) << Result.Text;
}

TEST_F(EmulationTest, EveryPredicate) {
  for (unsigned P = CmpInst::FIRST_FCMP_PREDICATE;
       P <= CmpInst::LAST_FCMP_PREDICATE; ++P)
    legalize(returning(
        "i1",
        StrCat("fcmp ", CmpInst::getPredicateName(CmpInst::Predicate(P)).str(),
               " double %a, %b"),
        "double %a, double %b"));
}

TEST_F(EmulationTest, ConversionsOfEveryWidth) {
  for (const char *Integer : {"i1", "i8", "i24", "i48", "i100"})
    for (const char *Sign : {"s", "u"}) {
      legalize(converting(StrCat(Sign, "itofp"), Integer, "double"));
      legalize(converting(StrCat("fpto", Sign, "i"), "double", Integer));
    }
  legalize(converting("fptrunc", "<3 x double>", "<3 x half>"));
}

TEST_P(EmulationEverywhereTest, AtomicOfADoubleIsASwapOfItsBits) {
  EXPECT_THAT(legalize(returning("double",
                                 "atomicrmw fadd double addrspace(1)* %p, "
                                 "double %x monotonic",
                                 "double addrspace(1)* %p, double %x")),
              HasText("cmpxchg"));
}

std::string callingBuiltin(const std::string &Type, const std::string &Name,
                           const std::string &Mangling,
                           const std::vector<std::string> &Parameters) {
  std::string IR =
      calling(Type, StrCat("_Z", Name.size(), Name, Mangling), Parameters);
  return IR + " readnone\n";
}

TEST_F(EmulationTest, OpenCLBuiltins) {
  const std::string D = "double", V = "<2 x double>";
  for (const char *Name :
       {"sqrt", "fabs", "floor", "ceil", "trunc", "rint", "round"})
    legalize(callingBuiltin(D, Name, "d", {D}));
  for (const char *Name : {"copysign", "fmod", "fmin", "fmax", "min", "max"})
    legalize(callingBuiltin(V, Name, "Dv2_dd", {V, D}));
  for (const char *Name : {"fma", "mad", "clamp"})
    legalize(callingBuiltin(D, Name, "ddd", {D, D, D}));
  for (const char *Name :
       {"isequal", "isnotequal", "isgreater", "isgreaterequal", "isless",
        "islessequal", "islessgreater", "isordered", "isunordered"})
    legalize(callingBuiltin("<2 x i64>", Name, "Dv2_dS_", {V, V}));
  for (const char *Name : {"signbit", "isnan", "isinf", "isfinite", "isnormal"})
    legalize(callingBuiltin("i32", Name, "d", {D}));
  for (const char *Mode : {"", "_rte", "_rtz", "_rtp", "_rtn"}) {
    legalize(callingBuiltin("i8", StrCat("convert_uchar_sat", Mode), "d", {D}));
    legalize(callingBuiltin("<2 x float>", StrCat("convert_float2", Mode),
                            "Dv2_d", {V}));
    for (const char *Integer : {"l", "m"})
      legalize(
          callingBuiltin(D, StrCat("convert_double", Mode), Integer, {"i64"}));
  }
  legalize(R"(
    define void @f(double* %p) {
      %v = call spir_func <3 x double> @_Z6vload3mPKd(i64 1, double* %p)
      call spir_func void @_Z7vstore3Dv3_dmPd(<3 x double> %v, i64 2, double* %p)
      ret void
    }
    declare spir_func <3 x double> @_Z6vload3mPKd(i64, double*)
    declare spir_func void @_Z7vstore3Dv3_dmPd(<3 x double>, i64, double*))");
}

TEST_F(EmulationTest, WhatIsNotEmulatedIsReported) {
  std::string Intrinsic = calling("double", "llvm.sin.f64", {"double"});
  AllowsWarnings = true;
  EXPECT_THAT(legalizeIfNeeded(Intrinsic).Warnings,
              HasSubstr("has no llvm.sin.f64"));
  useBackEnd("llvm");
  EXPECT_THAT(expectRefusal(Intrinsic),
              HasError("no doubles, and no emulation of llvm.sin.f64"));
  // The second has the name of a builtin, and not its type.
  for (const std::string &Call :
       {callingBuiltin("double", "sin", "d", {"double"}),
        callingBuiltin("float", "sqrt", "d", {"double"})}) {
    Outcome Result = legalizeIfNeeded(Call);
    EXPECT_THAT(Result, IsUnchanged());
    EXPECT_THAT(Result.Warnings, HasSubstr("no emulation of _Z"));
  }
}

TEST_F(EmulationTest, CallThatStaysStillLosesItsConstantExpressions) {
  useBackEnd("spirv");
  AllowsWarnings = true;
  EXPECT_THAT(legalize(R"(
    @format = addrspace(2) constant [4 x i8] c" %f\00"
    define void @f(double %x) {
      call void (i8 addrspace(2)*, ...) @print(i8 addrspace(2)* getelementptr (
          [4 x i8], [4 x i8] addrspace(2)* @format, i32 0, i32 1), double %x)
      ret void
    }
    declare void @print(i8 addrspace(2)*, ...))")
                  .Warnings,
              HasSubstr("no emulation of print"));
}

TEST_F(EmulationTest, RemarkCountsTheLanes) {
  EXPECT_THAT(legalize(binary("fmul", "<3 x double>")),
              HasRemark("@f emulates operations on doubles: 3; it now has"));
}

TEST_F(EmulationTest, KernelTakesTheBytesOfADoubleOnlyForADriver) {
  std::string Kernel = R"(
    define spir_kernel void @f(i64 addrspace(1)* %out, double %a) {
      %twice = fadd double %a, %a
      %bits = bitcast double %twice to i64
      store i64 %bits, i64 addrspace(1)* %out
      ret void
    })";
  EXPECT_THAT(runPipeline(Kernel), HasText("%out, double %a)"));
  useBackEnd("spirv");
  EXPECT_THAT(runPipeline(Kernel), Not(HasText("double")));
}

TEST_F(EmulationTest, ExportedHelperIsCalledWithoutDoublesForADriver) {
  useBackEnd("spirv");
  Outcome Result = runPipeline(R"(
    define spir_func double @twice(double noundef %x) noinline {
      %r = fadd double %x, %x
      ret double %r
    }
    define i64 @f(i64 noundef %bits) {
      %x = bitcast i64 %bits to double
      %y = call spir_func double @twice(double %x)
      %r = bitcast double %y to i64
      ret i64 %r
    })");
  EXPECT_THAT(Result, HasOpcodes("call", "ret"));
  EXPECT_EQ(Result.call("twice", {0x3ff0000000000000}), 0x4000000000000000u);
}

//===----------------------------------------------------------------------===//
// Shared routines
//===----------------------------------------------------------------------===//

std::string writeHorner(unsigned Steps) {
  return "define <2 x double> @f(<2 x double> %x0) {" +
         check::repeat(R"(
           %p$K = fmul <2 x double> %x$P, %x0
           %s$K = call <2 x double> @_Z4sqrtDv2_d(<2 x double> %p$K)
           %x$K = fadd <2 x double> %s$K, <double $K.0, double 0.25>)",
                       Steps) +
         check::fill(R"(
           ret <2 x double> %x$K
         }
         declare <2 x double> @_Z4sqrtDv2_d(<2 x double>) readnone
         )",
                     Steps);
}

TEST_P(EmulationEverywhereTest, RepeatedOperationsShareOneRoutine) {
  Checks.NumInputs = 6;
  Outcome Few = runPipeline(writeHorner(1));
  Outcome Many = runPipeline(writeHorner(5));
  // Each step has six calls, and takes the two lanes of %x0 as integers.
  EXPECT_EQ(Many.getModule().getInstructionCount() -
                Few.getModule().getInstructionCount(),
            4 * 10u)
      << Many.Text;
  EXPECT_THAT(Many, HasRemark("calls of shared routines: 30"));
}

TEST_F(EmulationTest, RoutinesAreOnlyForWhoTakesThem) {
  Checks.NumInputs = 6;
  EXPECT_THAT(runPipeline(binary("fadd", "double")), Not(HasText("@igc.")));
  std::string Listed = writeHorner(1) + R"(
    !igc.functions = !{!0}
    !0 = !{<2 x double> (<2 x double>)* @f, !{}})";
  EXPECT_THAT(runPipeline(Listed), Not(HasText("@igc.")));
  useBackEnd("llvm");
  Outcome Shared = runPipeline(Listed);
  EXPECT_THAT(Shared, HasText("define internal i64 @igc.fadd(i64"));
  EXPECT_THAT(Shared, Not(HasText("fadd double")));
  Settings.Back->drop(BackEnd::Subroutine);
  EXPECT_THAT(runPipeline(Listed), Not(HasText("@igc.")));
}

//===----------------------------------------------------------------------===//
// 64-bit integers
//===----------------------------------------------------------------------===//

TEST_P(EmulationEverywhereTest, Int64Operators) {
  dropInt64();
  for (const char *Operator :
       {"add", "sub", "mul", "and", "xor", "shl", "ashr", "udiv", "srem"})
    legalizeEach(binary(Operator, "$T"), {"i64", "<3 x i64>"});
  for (const char *Name : {"smax", "uadd.sat"})
    legalize(calling("i64", StrCat("llvm.", Name, ".i64"), {"i64", "i64"}));
  legalize(calling("i64", "llvm.ctlz.i64", {"i64"}, "i1 0"));
  legalize(binary("mul", "i128"));
}

TEST_F(EmulationTest, KnownOrUnusedHighWordsCostNothing) {
  dropInt64();
  useBackEnd("spirv");
  auto Computing = [](const char *Body) {
    return StrCat("define i32 @f(i32 %a, i32 %b) {\n%x = zext i32 %a to i64\n"
                  "%y = zext i32 %b to i64\n",
                  Body, "\n%r = trunc i64 %z to i32\nret i32 %r }");
  };
  EXPECT_THAT(legalize(Computing("%z = mul i64 %x, %y")),
              HasOpcodes("mul", "ret"));
  EXPECT_THAT(legalize(Computing("%z = udiv i64 %x, %y")),
              HasOpcodes("udiv", "ret"));
  EXPECT_THAT(legalize(Computing("%c = icmp slt i64 %x, %y\n"
                                 "%z = select i1 %c, i64 %x, i64 %y")),
              HasOpcodes("icmp", "select", "ret"));
}

TEST_F(EmulationTest, Int64StaysOnlyInSignaturesAndAddresses) {
  dropInt64();
  useBackEnd("spirv");
  Outcome Result = legalize(R"(
    define i64 @f(i64* %p, i8 %n) {
    entry:
      %count = zext i8 %n to i64
      br label %loop
    loop:
      %i = phi i64 [ 0, %entry ], [ %next, %loop ]
      %sum = phi i64 [ 0, %entry ], [ %total, %loop ]
      %at = getelementptr i64, i64* %p, i64 %i
      %x = load i64, i64* %at
      %total = add i64 %sum, %x
      %next = add i64 %i, 1
      %again = icmp ult i64 %next, %count
      br i1 %again, label %loop, label %done
    done:
      ret i64 %total
    })");
  // The two words of the index and of the result, and the two that are loaded.
  EXPECT_THAT(Result, HasOpcodeCount("insertelement", 4));
  EXPECT_THAT(Result, HasOpcodeCount("extractelement", 2));
  EXPECT_THAT(expectRefusal(returning(
                  "i64", "atomicrmw add i64* %p, i64 1 monotonic", "i64* %p")),
              HasError("has no such atomic operation"));
}

TEST_F(EmulationTest, SizesInHintsAreNoArithmetic) {
  dropInt64();
  useBackEnd("llvm");
  expectUnchanged(R"(
    define i8 @f(i8* align 16 %p) {
      %slot = alloca i8
      call void @llvm.lifetime.start.p0i8(i64 1, i8* %slot)
      call void @llvm.assume(i1 true) ["align"(i8* %p, i64 16)]
      %r = load i8, i8* %p
      ret i8 %r
    }
    declare void @llvm.lifetime.start.p0i8(i64, i8*)
    declare void @llvm.assume(i1))");
}

TEST_P(EmulationEverywhereTest, RandomProgramsNeedNoDoubleOrInt64) {
  dropInt64();
  Checks.NumInputs = 4;
  Checks.Fixed.BufferBytes = check::ProgramBufferBytes;
  Checks.Machine.MaxSteps = 5'000'000;
  SmallVector<check::Family> Families;
  copy_if(check::getFamilies(), std::back_inserter(Families), [](auto &Each) {
    return is_contained(ArrayRef<StringRef>{"integers", "intrinsics",
                                            "division", "floats", "vectors",
                                            "aggregates", "branches", "loops"},
                        Each.Name);
  });
  for (uint64_t Seed = 1; Seed <= 6; ++Seed) {
    LLVMContext Context;
    std::string Text;
    raw_string_ostream(Text)
        << *check::generateProgram(Context, Seed, Families);
    SCOPED_TRACE(Seed);
    run(Text, legacyPasses({createShareRoutinesPass, createLegalizationPass}));
  }
}

} // namespace
