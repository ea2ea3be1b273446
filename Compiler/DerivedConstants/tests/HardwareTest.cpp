// HardwareTest.cpp - The CPU computes, and lays out, as the GPU would.

#include "Compiler/DerivedConstants/tests/TestShader.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace IGC;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

namespace {

TEST(DenormalsTest, ConversionsAndHalfMathKeepThem) {
  TestShader Shader(wrapInFunction(R"(
    %h = CB(half, 0, 0)
    %wide = fpext half %h to float
    %scaled = fmul float %wide, 16384.0
    %s = CB(float, 0, 4)
    %narrow = fptrunc float %s to half
    %root = call half @llvm.sqrt.f16(half %h)
    %sum = fadd half %h, %h
    USE(float %scaled)
    USE(half %narrow)
    USE(half %root)
    USE(half %sum))",
                                   "declare half @llvm.sqrt.f16(half)"));
  Shader.moveAndCheck();
  // 2^-15, and 3e-5. Only the addition flushes.
  EXPECT_THAT(Shader.evaluate({0x0200, 0x37fba882}),
              ElementsAre(0x3f000000, 0x01f7, 0x1da8, 0));
}

/// The square of 1e-20, in a function with \p Attributes.
std::string squaring(StringRef Attributes, StringRef After = "") {
  return formatv(R"(
    define void @f() {0} {{
      %x = CB(float, 0, 0)
      %square = fmul float %x, %x
      USE(float %square)
      ret void
    }
    {1})",
                 Attributes, After);
}

uint32_t square(const std::string &Text) {
  TestShader Shader(Text);
  Shader.moveAndCheck();
  return Shader.evaluate(0x1e3ce508).at(0);
}

TEST(DenormalsTest, AttributeCountsWithoutIGCMetadata) {
  constexpr uint32_t Denormal = 0x000116c2;
  StringRef IEEE = R"("denormal-fp-math"="ieee,ieee")";
  EXPECT_EQ(square(squaring("")), 0u);
  EXPECT_EQ(square(squaring(IEEE)), Denormal);
  EXPECT_EQ(square(squaring(R"("denormal-fp-math-f32"="ieee,ieee")")),
            Denormal);
  EXPECT_EQ(square(squaring(R"("denormal-fp-math"="ieee,ieee"
                     "denormal-fp-math-f32"="preserve-sign,preserve-sign")")),
            0u);
  EXPECT_EQ(square(squaring(IEEE, R"(!IGCMetadata = !{!0}
                                     !0 = !{!"ModuleMD"})")),
            0u);
}

TEST(DenormalsTest, FunctionsOfOneModuleMayDiffer) {
  TestShader Shader(squaring(R"("denormal-fp-math"="ieee,ieee")", R"(
    define void @g() {
      %x = CB(float, 0, 0)
      %square = fmul float %x, %x
      USE(float %square)
      ret void
    })"));
  Shader.moveAndCheck();
  EXPECT_THAT(Shader.evaluate(0x1e3ce508), ElementsAre(0x000116c2, 0));
}

TEST(DenormalsTest, ModeThatTheEvaluatorLacksStaysInTheShader) {
  for (StringRef Mode : {"positive-zero,positive-zero", "preserve-sign,ieee"}) {
    TestShader Shader(
        squaring(formatv(R"("denormal-fp-math"="{0}")", Mode).str()));
    EXPECT_FALSE(Shader.runPass());
    EXPECT_THAT(Shader.getRemarks(), Contains(HasSubstr("denormal mode")));
  }
}

constexpr StringLiteral Roundings = R"(
  %in = CB(float, 0, 0)
  %n = CB(i32, 1, 0)
  %product = fmul float %in, %in
  %float = sitofp i32 %n to float
  %half = fptrunc float %in to half
  %int = fptosi float %in to i32
  %wide = fpext float %in to double
  %floor = call float @llvm.floor.f32(float %in)
  %square = mul i32 %n, %n
  USE(float %product)
  USE(float %float)
  USE(half %half)
  USE(i32 %int)
  USE(double %wide)
  USE(float %floor)
  USE(i32 %square))";

std::vector<std::string> listWhatStays(StringRef Option, unsigned Mode) {
  TestShader Shader(wrapInFunction(Roundings, formatv(R"(
    declare float @llvm.floor.f32(float)
    !IGCMetadata = !{{!0}
    !0 = !{{!"ModuleMD", !{{!"compOpt", !{{!"{0}", i32 {1}}}})",
                                                      Option, Mode)
                                                  .str()));
  Shader.moveAndCheck();
  std::vector<std::string> Opcodes = Shader.listOpcodes();
  erase_if(Opcodes, [](StringRef Name) {
    return Name == "load" || Name.contains("payload");
  });
  return Opcodes;
}

TEST(RoundingTest, WhatDependsOnAnotherModeStaysInTheShader) {
  EXPECT_THAT(listWhatStays("FloatRoundingMode", ROUND_TO_NEAREST_EVEN),
              ElementsAre());
  for (unsigned Mode : {ROUND_TO_POSITIVE, ROUND_TO_NEGATIVE, ROUND_TO_ZERO})
    EXPECT_THAT(listWhatStays("FloatRoundingMode", Mode),
                ElementsAre("fmul", "sitofp", "fptrunc"));
  EXPECT_THAT(listWhatStays("FloatCvtIntRoundingMode", ROUND_TO_NEAREST_EVEN),
              ElementsAre("fptosi"));
}

TEST(PayloadTest, WideResultIsEvenAndABooleanIsAWord) {
  TestShader Shader(wrapInFunction(R"(
    %in = CB(float, 0, 0)
    %a = fdiv float 1.0, %in
    %d = CB(double, 3, 8)
    %b = fdiv double 1.0, %d
    %s = fmul float %in, %in
    %c = fcmp olt float %s, 2.0
    USE(float %a)
    USE(double %b)
    USE(i1 %c))"));
  Shader.moveAndCheck();
  EXPECT_THAT(Shader.listOpcodes(),
              ElementsAre("payload[0]", "payload[2]", "payload[1]", "icmp"));
  EXPECT_THAT(Shader.print(), Not(HasSubstr("RuntimeValue.i1")));
}

TEST(PayloadTest, WideResultIsEvenWhereverThePayloadStarts) {
  for (unsigned Free : {2, 3, 4, 5}) {
    TestShader Shader(wrapInFunction(R"(
      %n = CB(i64, 6, 0)
      %square = mul i64 %n, %n
      USE(i64 %square))"));
    Shader.leaveFreeDwords(Free);
    Shader.moveAndCheck();
    EXPECT_THAT(Shader.listOpcodes(),
                ElementsAre(Free < 4 ? "payload[126]" : "payload[124]"));
  }
}

TEST(PayloadTest, AnotherTargetHasNoConstantBuffers) {
  EXPECT_FALSE(TestShader("target triple = \"amdgcn--amdpal\"" + squaring(""))
                   .runPass());
}

} // namespace
