// CostTest.cpp - What is worth moving, and in how many dwords.

#include "Compiler/DerivedConstants/tests/TestShader.h"

#include "llvm/ADT/bit.h"
#include "llvm/Support/FormatVariadic.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace IGC;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

namespace {

TEST(CostTest, MovesNothingThatSavesNothing) {
  TestShader Shader(wrapInFunction(R"(
    %v = CB(<2 x i32>, 0, 0)
    %lane = extractelement <2 x i32> %v, i32 1
    %float = bitcast i32 %lane to float
    %literal = add i32 1, 2
    %unused = mul i32 %lane, %lane
    USE(float %float)
    USE(i32 %literal))"));
  EXPECT_FALSE(Shader.runPass());
  EXPECT_THAT(
      Shader.getRemarks(),
      Contains("bitcast %float stays on the GPU: moving it saves nothing"));
}

TEST(CostTest, EqualValuesAndLanesShareADword) {
  TestShader Shader(wrapInFunction(R"(
    %a = CB(float, 0, 0)
    %again = CB(float, 0, 0)
    %first = fmul float %a, %a
    %second = fmul float %again, %a
    %bits = bitcast float %second to i32
    %one = insertelement <2 x float> zeroinitializer, float %first, i32 0
    %mixed = shufflevector <2 x float> %one, <2 x float> poison, <3 x i32> <i32 0, i32 1, i32 0>
    USE(<3 x float> %mixed)
    USE(float %second)
    USE(i32 %bits))"));
  Shader.moveAndCheck();
  EXPECT_EQ(Shader.getProgram().getResultDwords(), 1U);
  EXPECT_THAT(Shader.listOpcodes(), Not(Contains("fmul")));
}

TEST(CostTest, EqualValuesWinADwordTogether) {
  TestShader Shader(wrapInFunction(R"(
    %a = CB(float, 0, 0)
    %b = CB(float, 0, 4)
    %rival = fdiv float 1.0, %b
    %raised = fadd float %rival, 1.0
    %scaled = fmul float %raised, 3.0
    %first = fdiv float 1.0, %a
    %second = fdiv float 1.0, %a
    %sum = fadd float %second, 1.0
    USE(float %scaled)
    USE(float %first)
    USE(float %sum))"));
  Shader.leaveFreeDwords(1);
  Shader.moveAndCheck();
  EXPECT_THAT(Shader.listOpcodes(),
              ElementsAre("load", "fdiv", "fadd", "fmul", "payload[127]",
                          "payload[127]", "fadd"));
}

TEST(CostTest, PrefersWorkInLoops) {
  TestShader Shader(wrapInFunction(R"(
  entry:
    %a = CB(float, 0, 0)
    %outside = fdiv float 1.0, %a
    USE(float %outside)
    br label %loop
  loop:
    %i = phi i32 [ 0, %entry ], [ %next, %loop ]
    %inside = fadd float %a, 1.0
    USE(float %inside)
    %next = add i32 %i, 1
    %more = icmp ult i32 %next, 3
    br i1 %more, label %loop, label %exit
  exit:)"));
  Shader.leaveFreeDwords(1);
  Shader.moveAndCheck();
  EXPECT_THAT(
      Shader.getRemarks(),
      ElementsAre(
          "fdiv %outside stays on the GPU: the payload has no room for it",
          "fadd %inside moves to the CPU, dword 127"));
}

TEST(CostTest, WideValueNeedsBothItsDwords) {
  const std::string Text = wrapInFunction(R"(
    %a = CB(double, 3, 0)
    %r = fdiv double 1.0, %a
    USE(double %r))");
  TestShader Short(Text), Enough(Text);
  Short.leaveFreeDwords(1);
  EXPECT_FALSE(Short.runPass());
  Enough.leaveFreeDwords(2);
  Enough.moveAndCheck();
  EXPECT_THAT(
      Enough.print(),
      HasSubstr(
          "%r = call double @llvm.genx.GenISA.RuntimeValue.f64(i32 126)"));
}

TEST(CostTest, BytesShareTheDwordThatTheyComeFrom) {
  TestShader Shader(wrapInFunction(R"(
    %a = CB(i32, 0, 0)
    %sum = add i32 %a, 1
    %bytes = bitcast i32 %sum to <4 x i8>
    USE(<4 x i8> %bytes))"));
  Shader.moveAndCheck();
  EXPECT_THAT(Shader.listOpcodes(), ElementsAre("payload[0]", "bitcast"));
  EXPECT_THAT(Shader.evaluate(0x010203ff), ElementsAre(0x01020400));
}

TEST(CostTest, FreeInstructionsMoveOnlyAsFarAsSavesDwords) {
  const std::string Vectors = R"(
    %a = CB(<4 x i32>, 1, 0)
    %dwords = add <4 x i32> %a, %a
    %b = CB(<4 x i8>, 4, 0)
    %bytes = add <4 x i8> %b, %b
    %first = extractelement <4 x i32> %dwords, i32 0
    %second = extractelement <4 x i32> %dwords, i32 1
    %split = bitcast i32 %first to <4 x i8>
    %joined = bitcast <4 x i8> %bytes to i32
  )";
  const std::pair<const char *, unsigned> Cases[] = {
      {R"(%r = bitcast <4 x i32> %dwords to <128 x i1>
          USE(<128 x i1> %r))",
       4},
      {R"(%r = bitcast i32 %joined to <32 x i1>
          USE(<32 x i1> %r))",
       1},
      {R"(%low = extractelement <4 x i8> %split, i32 0
          %high = extractelement <4 x i8> %split, i32 3
          %last = extractelement <4 x i32> %dwords, i32 3
          USE(i8 %low)
          USE(i8 %high)
          USE(i32 %last))",
       2},
      {R"(%other = bitcast i32 %second to <4 x i8>
          %r = shufflevector <4 x i8> %split, <4 x i8> %other, <4 x i32> <i32 0, i32 1, i32 4, i32 5>
          USE(<4 x i8> %r))",
       2},
      {R"(%float = bitcast <4 x i8> %bytes to float
          USE(float %float)
          USE(i32 %joined)
          USE(<4 x i8> %split))",
       3}};
  for (auto [Uses, Dwords] : Cases) {
    SCOPED_TRACE(Uses);
    TestShader Shader(wrapInFunction(Vectors + Uses));
    Shader.moveAndCheck();
    EXPECT_EQ(Shader.getProgram().getResultDwords(), Dwords);
    EXPECT_THAT(Shader.listOpcodes(), Not(Contains("add")));
  }
}

TEST(CostTest, LongChainLeavesNoDwordEmpty) {
  std::string Body = "%a = CB(i32, 0, 0)\n%shared = urem i32 %a, 1000\n";
  for (unsigned I = 0; I < 200; ++I)
    Body += formatv("%u{0} = add i32 %shared, {0}\nUSE(i32 %u{0})\n", I);
  Body += "%c0 = CB(i32, 0, 4)\n";
  for (unsigned I = 0; I < 300; ++I)
    Body += formatv("%d{0} = sub i32 1, %c{0}\n%c{1} = xor i32 %c{0}, %d{0}\n",
                    I, I + 1);
  TestShader Shader(wrapInFunction(Body + "USE(i32 %c300)"));
  Shader.moveAndCheck();
  std::vector<std::string> Left = Shader.listOpcodes();
  EXPECT_EQ(count(Left, "add"), 200 - 126);
  EXPECT_EQ(Left.size(), 200U - 126 + 128);
}

/// Expects a call to win the last dword from three additions, and to give
/// \p Result for operands of 0.5. Those that this LLVM lacks must stay.
void expectCostlyCall(StringRef Name, StringRef Parameters, StringRef Arguments,
                      float Result) {
  SCOPED_TRACE(Name.str());
  std::string Callee = ("llvm." + Name + ".f32").str();
  TestShader Shader(wrapInFunction(
      formatv(R"(
    %a = CB(float, 0, 0)
    %call = call float @{0}({1})
    %b = fadd float %a, %a
    %c = fadd float %b, %a
    %d = fadd float %c, %a
    USE(float %call)
    USE(float %d))",
              Callee, Arguments)
          .str(),
      formatv("declare float @{0}({1})", Callee, Parameters).str()));
  Shader.leaveFreeDwords(1);
  ASSERT_TRUE(Shader.runUnchecked());
  bool IsKnown = Name.contains("GenISA") ||
                 Shader.getOriginal().getFunction(Callee)->getIntrinsicID();
  EXPECT_FLOAT_EQ(bit_cast<float>(Shader.evaluate(0x3f000000).at(0)),
                  IsKnown ? Result : 2);
}

TEST(CostTest, MathCostsMoreThanAnAddition) {
  const std::pair<StringRef, float> Unary[] = {
      {"sqrt", 0.70710678F}, {"tan", 0.54630249F},  {"asin", 0.52359878F},
      {"acos", 1.04719755F}, {"atan", 0.46364761F}, {"sinh", 0.52109531F},
      {"cosh", 1.12762597F}, {"tanh", 0.46211716F}, {"exp10", 3.16227766F}};
  for (auto [Name, Result] : Unary)
    expectCostlyCall(Name, "float", "float %a", Result);
  expectCostlyCall("atan2", "float, float", "float %a, float %a", 0.78539816F);
  expectCostlyCall("genx.GenISA.FPBinaryOperator", "float, float, i32",
                   "float %a, float %a, i32 8", 1);
}

} // namespace
