// BackEndsTest.cpp - The choice of a back end, and what it changes.

#include "Compiler/Legalize/tests/LegalizationTest.h"

#include "Compiler/LegalizationPass.hpp"
#include "Compiler/VerifyLegal.h"

#include "tools/check/generate/Generator.h"

#include "absl/strings/str_replace.h"

using namespace llvm;
using namespace IGC;
using testing::HasSubstr;
using testing::Not;

namespace {

class EachBackEndTest : public LegalizationTest,
                        public testing::WithParamInterface<const char *> {
protected:
  EachBackEndTest() { useBackEnd(GetParam()); }
};

INSTANTIATE_TEST_SUITE_P(, EachBackEndTest,
                         testing::Values("llvm", "spirv", "bare"),
                         [](const auto &Info) { return Info.param; });

TEST_P(EachBackEndTest, RandomProgramsKeepTheirValues) {
  Checks.NumInputs = 6;
  Checks.ProbesPerInput = 4;
  Checks.Fixed.BufferBytes = check::ProgramBufferBytes;
  // The others need intrinsics or atomics, of which "bare" has none.
  SmallVector<check::Family> Families;
  copy_if(check::getFamilies(), std::back_inserter(Families), [](auto &Each) {
    return is_contained(ArrayRef<StringRef>{"integers", "intrinsics",
                                            "booleans", "vectors", "aggregates",
                                            "branches", "calls"},
                        Each.Name);
  });
  for (uint64_t Seed = 1; Seed <= 12; ++Seed) {
    LLVMContext Context;
    std::string Text;
    raw_string_ostream(Text)
        << *check::generateProgram(Context, Seed, Families);
    SCOPED_TRACE(Seed);
    EXPECT_THAT(legalizeIfNeeded(Text), Not(HasText("call i32 @llvm.genx")));
  }
}

TEST_P(EachBackEndTest, BFloatBecomesIntegers) {
  Outcome Result = legalize(R"(
    define i16 @f(bfloat* %p, i1 %c, i16 %bits) {
    entry:
      %x = load bfloat, bfloat* %p
      %y = bitcast i16 %bits to bfloat
      br i1 %c, label %scale, label %done
    scale:
      %product = fmul bfloat %x, %y
      %less = fcmp olt bfloat %product, %y
      %least = select i1 %less, bfloat %product, bfloat %y
      br label %done
    done:
      %z = phi bfloat [ %least, %scale ], [ 0xR3F80, %entry ]
      store bfloat %z, bfloat* %p
      %r = bitcast bfloat %x to i16
      ret i16 %r
    })");
  EXPECT_THAT(Result, Not(HasText(" bfloat ")));
}

TEST_P(EachBackEndTest, RelaxedQuotientOfBFloatsLeavesNoBFloat) {
  usePlatform(IGFX_TIGERLAKE_LP);
  Checks.NumInputs = 400;
  EXPECT_THAT(legalize(R"(
    define i16 @f(i16 %bits) {
      %y = bitcast i16 %bits to bfloat
      %q = fdiv arcp bfloat 0xR0000, %y
      %r = bitcast bfloat %q to i16
      ret i16 %r
    })"),
              Not(HasText(" bfloat ")));
}

TEST_P(EachBackEndTest, RoundingToBFloatIsToNearestEven) {
  Outcome Result = legalize(R"(
    define i16 @f(float %x) {
      %y = fptrunc float %x to bfloat
      %r = bitcast bfloat %y to i16
      ret i16 %r
    }
    ; f(0x3f808000) = 0x3f80
    ; f(0x3f818000) = 0x3f82
    ; f(0x3f808001) = 0x3f81
    ; f(0x7f7f8000) = 0x7f80
    ; f(0x7f800001) = 0x7fc0
  )");
  EXPECT_THAT(Result, HasOpcodeCount("fptrunc", 0));
}

TEST_P(EachBackEndTest, IntelsArithmeticIsSpelledOut) {
  for (const std::string &IR :
       {calling("i32", "llvm.genx.GenISA.umulH.i32", {"i32", "i32"}),
        calling("i16", "llvm.genx.GenISA.imulH.i16", {"i16", "i16"}),
        calling("i32", "llvm.genx.GenISA.bfrev.i32", {"i32"}),
        calling("float", "llvm.genx.GenISA.ROUNDNE.f32", {"float"}),
        calling("float", "llvm.genx.GenISA.fsat.f32", {"float"})})
    legalize(IR);
  EXPECT_THAT(expectRefusal(calling("i16", "llvm.genx.GenISA.simdLaneId", {})),
              HasError("has no llvm.genx.GenISA.simdLaneId"));
}

TEST_F(LegalizationTest, BareBackEndNeedsNoIntrinsic) {
  useBackEnd("bare");
  for (const char *Type : {"i16", "i32", "i64"}) {
    auto Name = [&](const char *Base) {
      return std::string(Base) + "." + Type;
    };
    for (const std::string &IR :
         {calling(Type, Name("llvm.ctpop"), {Type}),
          calling(Type, Name("llvm.bswap"), {Type}),
          calling(Type, Name("llvm.bitreverse"), {Type}),
          calling(Type, Name("llvm.ctlz"), {Type}, "i1 0"),
          calling(Type, Name("llvm.cttz"), {Type}, "i1 0"),
          calling(Type, Name("llvm.abs"), {Type}, "i1 0")})
      EXPECT_THAT(legalize(IR), HasOpcodeCount("call", 0));
  }
  for (const char *Name : {"fabs", "floor", "ceil", "trunc", "round"})
    EXPECT_THAT(legalize(calling("float", std::string("llvm.") + Name + ".f32",
                                 {"float"})),
                HasOpcodeCount("call", 0));
  legalize(calling("float", "llvm.minnum.f32", {"float", "float"}));
  legalize(calling("float", "llvm.fmuladd.f32", {"float", "float", "float"}));
  EXPECT_THAT(expectRefusal(calling("float", "llvm.exp.f32", {"float"})),
              HasError("back end 'bare' has no llvm.exp.f32"));
}

TEST_F(LegalizationTest, DriverAdjustsAKnownTable) {
  Settings.Back = BackEnd(*BackEnd::find("igc"))
                      .take(BackEnd::Switch)
                      .drop("ctpop")
                      .take("exp", BackEnd::F32);
  expectUnchanged(calling("float", "llvm.exp.f32", {"float"}));
  legalize(calling("half", "llvm.exp.f16", {"half"}));
  legalize(calling("i32", "llvm.ctpop.i32", {"i32"}));
  expectUnchanged(
      "define i8 @f(i8 %x) {\n switch i8 %x, label %a []\na:\n ret i8 %x }");
}

TEST_F(LegalizationTest, LLVMKeepsWhatItsGeneratorsHandle) {
  useBackEnd("llvm");
  for (const std::string &IR :
       {binary("add", "<5 x i16>"), binary("udiv", "i64"),
        binary("fdiv", "float"), calling("i32", "llvm.bitreverse.i32", {"i32"}),
        calling("{ i32, i1 }", "llvm.umul.with.overflow.i32", {"i32", "i32"}),
        returning("i1", "fcmp ult float %a, %b", "float %a, float %b"),
        returning(
            "<2 x i8>",
            "shufflevector <2 x i8> %a, <2 x i8> %a, <2 x i32> <i32 1, i32 0>",
            "<2 x i8> %a")})
    expectUnchanged(IR);
}

TEST_F(LegalizationTest, GenISAIsOnlyForIntel) {
  std::string IR = calling("i32", "llvm.bitreverse.i32", {"i32"});
  EXPECT_THAT(legalize(IR), HasText("GenISA"));
  EXPECT_THAT(legalize("target triple = \"spir64\"\n" + IR), HasText("GenISA"));
  for (const std::string &Form :
       {IR, calling("{ i32, i1 }", "llvm.smul.with.overflow.i32",
                    {"i32", "i32"})}) {
    Settings.Platform = CPlatform::getDefault();
    EXPECT_THAT(legalize("target triple = \"amdgcn-amd-amdhsa\"\n" + Form),
                Not(HasText("GenISA")));
    Settings.Platform = CPlatform(PlatformCapabilities());
    EXPECT_THAT(legalize(Form), Not(HasText("GenISA")));
  }
}

TEST_F(LegalizationTest, UnnamedDeviceOfAnotherTargetHasEveryCapability) {
  std::string IR = binary("fdiv", "float");
  std::string ForX86 = "target triple = \"x86_64-unknown-linux\"\n" + IR;
  expectUnchanged(ForX86);
  useBackEnd("spirv");
  expectUnchanged(IR);
  usePlatform(IGFX_TIGERLAKE_LP);
  legalize(IR);
  Settings.Back.reset();
  legalize(ForX86);
}

TEST_F(LegalizationTest, OnlyTheModulesOwnTargetIntrinsicsPass) {
  ChecksBehavior = false;
  useBackEnd("llvm");
  std::string IR = calling("i32", "llvm.amdgcn.workitem.id.x", {});
  expectUnchanged("target triple = \"amdgcn-amd-amdhsa\"\n" + IR);
  EXPECT_THAT(expectRefusal("target triple = \"nvptx64\"\n" + IR),
              HasError("has no llvm.amdgcn.workitem.id.x"));
}

TEST_F(LegalizationTest, WhatCannotBeLoweredIsAWarningUnlessTheBackEndIsNamed) {
  ChecksBehavior = false;
  AllowsWarnings = true;
  for (const auto &[IR, Cause] :
       std::vector<std::pair<std::string, std::string>>{
           {calling("double", "llvm.sin.f64", {"double"}),
            "has no llvm.sin.f64"},
           {calling("i32", "llvm.made.up", {}), "has no llvm.made.up"},
           {binary("fadd", "fp128"), "has no such operation"},
           {binary("add", "<vscale x 2 x i32>"), "has no such operation"},
           {binary("add", "<100000 x i32>"), "exceeds the limit"},
           {returning("[5000 x i8]", "load [5000 x i8], [5000 x i8]* %p",
                      "[5000 x i8]* %p"),
            "exceeds the limit"}}) {
    Settings.Back.reset();
    Outcome Result =
        run(IR, legacyPasses({createLegalizationPass, createVerifyLegalPass}));
    EXPECT_THAT(Result, IsUnchanged());
    EXPECT_THAT(Result.Warnings, HasSubstr(Cause));
    EXPECT_THAT(Result.Warnings, HasSubstr("in function 'f'"));
    EXPECT_EQ(count(Result.Warnings, '\n'), 1) << Result.Warnings;

    useBackEnd("igc");
    EXPECT_THAT(expectRefusal(IR), HasError(Cause));
    EXPECT_THAT(runExpectingError(IR, createVerifyLegalPass),
                HasError("illegal"));
  }
}

TEST_F(LegalizationTest, RestOfAFunctionIsLoweredAroundWhatStays) {
  AllowsWarnings = true;
  Outcome Result = legalize(R"(
    declare double @llvm.sin.f64(double)
    define i1 @f(double %x) {
      %s = call double @llvm.sin.f64(double %x)
      %r = fcmp one double %s, %x
      ret i1 %r
    })");
  EXPECT_THAT(Result.Warnings, HasSubstr("llvm.sin.f64: call %s"));
}

TEST_F(LegalizationTest, VerifierRefusesWhatCouldHaveBeenLowered) {
  using Row = std::tuple<const char *, std::string, const char *>;
  for (const auto &[Name, IR, Rule] : std::vector<Row>{
           {"", binary("add", "<2 x i32>"), "vector arithmetic"},
           {"", binary("udiv", "i64"), "64-bit division"},
           {"", binary("fadd", "bfloat"), "bfloat arithmetic"},
           {"", calling("float", "llvm.exp.f32", {"float"}), "llvm.exp"},
           {"",
            returning("<3 x i8>", "load <3 x i8>, <3 x i8>* %p",
                      "<3 x i8>* %p"),
            "size of access"},
           {"", returning("{ i8 }", "load { i8 }, { i8 }* %p", "{ i8 }* %p"),
            "access of a struct"},
           {"",
            returning("i8", "atomicrmw add i8* %p, i8 1 monotonic", "i8* %p"),
            "atomic access of 8"},
           {"",
            "define void @f() {\n switch i8 0, label %a []\na:\n ret void }",
            "switch"},
           {"spirv", returning("i8", "freeze i8 %a", "i8 %a"), "freeze"},
           {"spirv", binary("add", "<5 x i32>"), "kind of vector"},
           {"spirv",
            "define void @f() {\n br label %a\nb:\n ret void\na:\n br label %b "
            "}",
            "block out of the order"},
           {"llvm", calling("i32", "llvm.genx.GenISA.bfrev.i32", {"i32"}),
            "GenISA"}}) {
    if (*Name)
      useBackEnd(Name);
    EXPECT_THAT(runExpectingError(IR, createVerifyLegalPass),
                HasError(std::string("illegal ") + Rule));
  }
}

class SPIRVTest : public LegalizationTest {
protected:
  SPIRVTest() { useBackEnd("spirv"); }
};

TEST_F(SPIRVTest, NothingIsFrozen) {
  expectUnchanged(
      returning("i1", "select i1 %a, i1 %b, i1 false", "i1 %a, i1 %b"));
  EXPECT_THAT(legalize(binary("udiv", "i100")), HasOpcodeCount("freeze", 0));
  EXPECT_THAT(
      legalize(returning("<2 x i8>", "freeze <2 x i8> <i8 1, i8 undef>", "")),
      HasText("ret <2 x i8> <i8 1, i8 0>"));
}

TEST_F(SPIRVTest, BlocksAllocasAndEdgesAreTidied) {
  Outcome Result = legalize(R"(
    define i32 @f(i8 %k, i32 %x) {
    entry:
      %y = add i32 %x, 1
      %slots = alloca i32, i32 2
      store i32 %y, i32* %slots
      br label %choose
    done:
      %r = phi i32 [ %x, %choose ], [ %x, %choose ], [ %z, %other ], [ %z, %other ], [ 0, %dead ]
      ret i32 %r
    dead:
      br label %done
    other:
      %z = load i32, i32* %slots
      %c = fcmp true float 0.0, 1.0
      br i1 %c, label %done, label %done
    choose:
      switch i8 %k, label %other [ i8 1, label %done  i8 7, label %done ]
    })");
  EXPECT_THAT(Result, HasOpcodeCount("switch", 1));
  EXPECT_THAT(Result, HasText("alloca [2 x i32]"));
  EXPECT_THAT(expectRefusal(returning("i8*", "alloca i8, i32 %n", "i32 %n")),
              HasError("alloca"));
}

TEST_F(SPIRVTest, ConstantMemoryIsNotCastToGeneric) {
  EXPECT_THAT(legalize(R"(
    declare void @llvm.memmove.p4i8.p2i8.i8(i8 addrspace(4)*, i8 addrspace(2)*, i8, i1)
    define void @f(i8 addrspace(4)* %to, i8 addrspace(2)* %from, i8 %n) {
      call void @llvm.memmove.p4i8.p2i8.i8(i8 addrspace(4)* %to, i8 addrspace(2)* %from, i8 %n, i1 false)
      ret void
    })"),
              HasOpcodeCount("addrspacecast", 0));
}

TEST_F(SPIRVTest, LanesAreNotRegroupedInABigEndianLayout) {
  EXPECT_THAT(expectRefusal("target datalayout = \"E\"\n" +
                            converting("bitcast", "<3 x i32>", "<6 x i16>")),
              HasError("little-endian"));
}

TEST_F(SPIRVTest, IndexIsAnIntegerInRange) {
  legalize(returning("i8", "extractelement <2 x i8> %v, i1 %i",
                     "<2 x i8> %v, i1 %i"));
  legalize(R"(
    define i8 @f(<2 x i8> %v, i1 %c) {
      %none = extractelement <2 x i8> %v, i32 7
      %r = select i1 %c, i8 %none, i8 3
      ret i8 %r
    })");
}

TEST_F(SPIRVTest, VectorOfAnOddLengthIsSplit) {
  for (const char *Type : {"<1 x i32>", "<5 x i16>", "<19 x i8>", "<6 x i1>"}) {
    Outcome Result = legalize(absl::StrReplaceAll(
        R"(
      define void @f($T* %p, $T* %q, i2 %i, i1 %twice) {
      entry:
        %v = load $T, $T* %p
        br label %loop
      loop:
        %sum = phi $T [ %v, %entry ], [ %next, %loop ]
        %again = phi i1 [ %twice, %entry ], [ false, %loop ]
        %lane = extractelement $T %sum, i2 %i
        %set = insertelement $T %v, $E %lane, i1 %again
        %next = sub $T %set, %sum
        br i1 %again, label %loop, label %done
      done:
        store $T %next, $T* %q
        ret void
      })",
        {{"$T", Type},
         {"$E", StringRef(Type).rsplit(' ').second.drop_back().str()}}));
    EXPECT_THAT(Result, Not(HasText(std::string(Type) + " %")));
  }
  legalize(R"(
    define i16 @f(<3 x i32> %v, i32 %i) {
      %halves = bitcast <3 x i32> %v to <6 x i16>
      %r = extractelement <6 x i16> %halves, i32 %i
      ret i16 %r
    })");
}

} // namespace
