// ContextTest.cpp - What GenUpdateCB leaves in the context, over several runs.

#include "Compiler/DerivedConstants/tests/TestShader.h"
#include "Compiler/GenUpdateCB.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/PassInstrumentation.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

#include <cstring>

using namespace llvm;
using namespace IGC;
using testing::ElementsAre;
using testing::HasSubstr;

namespace {

constexpr StringRef Square = R"(
  %a = CB(float, 0, 4)
  %square = fmul float %a, %a
  USE(float %square))";

TEST(ContextTest, FillsEveryField) {
  TestShader Shader(wrapInFunction(R"(
    %a = CB(<4 x i16>, 0, 8)
    %b = CB(i64, 14, 16)
    %unmoved = CB(i32, 5, 0)
    %lane = extractelement <4 x i16> %a, i32 1
    %narrow = sub i16 0, %lane
    %wide = mul i64 %b, %b
    USE(i32 %unmoved)
    USE(i16 %narrow)
    USE(i64 %wide))"));
  CodeGenContext &Context = Shader.getContext();
  Context.m_constantPayloadNextAvailableGRFOffset = 22;
  Shader.moveAndCheck();
  // Dword 7 is padding.
  EXPECT_THAT(Shader.listOpcodes(),
              ElementsAre("load", "payload[6]", "payload[8]"));
  EXPECT_EQ(reinterpret_cast<uintptr_t>(
                Context.m_ConstantBufferReplaceShaderPatterns) %
                16,
            0U);
  EXPECT_EQ(Context.m_ConstantBufferUsageMask, 0x4001U);
  EXPECT_THAT(Context.m_ConstantBufferBytesRead,
              ElementsAre(12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 24));
  EXPECT_EQ(Context.m_ConstantBufferReplaceSize, 2U);
  EXPECT_EQ(Context.m_constantPayloadOffsets.DerivedConstantsOffset, 24);
  EXPECT_EQ(Context.m_constantPayloadNextAvailableGRFOffset, 40U);
}

TEST(ContextTest, NothingMovesWhereItMayNot) {
  EXPECT_FALSE(
      TestShader(wrapInFunction(Square), ShaderType::OPENCL_SHADER).runPass());
  EXPECT_FALSE(TestShader(wrapInFunction(Square, "target datalayout = \"E\""))
                   .runUnchecked());
  for (unsigned Offset : {509U, 512U, 4096U, UINT32_MAX}) {
    TestShader Shader(wrapInFunction(Square));
    Shader.getContext().m_constantPayloadNextAvailableGRFOffset = Offset;
    EXPECT_FALSE(Shader.runPass());
    EXPECT_EQ(
        Shader.getContext().m_constantPayloadOffsets.DerivedConstantsOffset,
        -1);
  }
}

TEST(ContextTest, AvoidsDwordsThatTheModuleReads) {
  TestShader Shader(
      wrapInFunction((Square + R"(
    %pushed = call i64 @llvm.genx.GenISA.RuntimeValue.i64(i32 1)
    USE(i64 %pushed))")
                         .str(),
                     "declare i64 @llvm.genx.GenISA.RuntimeValue.i64(i32)"));
  Shader.moveAndCheck();
  EXPECT_THAT(Shader.listOpcodes(), ElementsAre("payload[3]", "payload[1]"));
}

TEST(ContextTest, ScansTheModuleOnlyForAValueThatFits) {
  TestShader Shader(
      wrapInFunction(R"(
    %a = CB(i64, 6, 0)
    %wide = udiv i64 %a, 3
    %pushed = call i32 @llvm.genx.GenISA.RuntimeValue.i32(i32 127)
    USE(i64 %wide)
    USE(i32 %pushed))",
                     "declare i32 @llvm.genx.GenISA.RuntimeValue.i32(i32)"));
  Shader.leaveFreeDwords(1);
  EXPECT_FALSE(Shader.runPass());
  EXPECT_EQ(Shader.getContext().m_constantPayloadNextAvailableGRFOffset, 508U);
}

TEST(ContextTest, ChoosesAgainWhenTheModuleLeavesLessRoom) {
  TestShader Shader(
      wrapInFunction((Square + R"(
    %b = CB(i64, 6, 0)
    %costly = udiv i64 %b, 3
    %pushed = call i32 @llvm.genx.GenISA.RuntimeValue.i32(i32 126)
    USE(i64 %costly)
    USE(i32 %pushed))")
                         .str(),
                     "declare i32 @llvm.genx.GenISA.RuntimeValue.i32(i32)"));
  Shader.moveAndCheck();
  EXPECT_THAT(Shader.listOpcodes(),
              ElementsAre("payload[127]", "load", "udiv", "payload[126]"));
}

TEST(ContextTest, FunctionWithNothingToMoveDoesNotDecodeTheProgram) {
  TestShader Shader(wrapInFunction("%a = CB(i32, 0, 0)\nUSE(i32 %a)"));
  CodeGenContext &Context = Shader.getContext();
  const uint8_t Undecodable[] = {1, 2, 3};
  Context.setDerivedConstantsProgram(Undecodable);
  Context.m_constantPayloadOffsets.DerivedConstantsOffset = 0;
  EXPECT_FALSE(Shader.runPass());
  EXPECT_FALSE(Context.HasError());
}

/// The pass skips @late until it loses its attribute.
class TwoRunsTest : public testing::Test {
protected:
  void SetUp() override {
    Context.m_constantPayloadNextAvailableGRFOffset = 8;
    Shader.moveAndCheck();
    Context.getModule()->getFunction("late")->removeFnAttr(
        Attribute::OptimizeNone);
  }

  TestShader Shader{wrapInFunction(Square) + R"(
    define i32 @g() {
      %a = CB(i32, 1, 0)
      %r = xor i32 %a, 5
      ret i32 %r
    }
    define float @late() noinline optnone {
      %a = CB(float, 0, 4)
      %square = fmul float %a, %a
      %b = CB(float, 7, 0)
      %r = fadd float %square, %b
      USE(float %square)
      ret float %r
    })"};
  CodeGenContext &Context = Shader.getContext();
};

TEST_F(TwoRunsTest, FunctionsAndRunsExtendOneProgram) {
  Shader.moveAndCheck();
  EXPECT_THAT(Shader.listOpcodes("f"), ElementsAre("payload[2]"));
  EXPECT_THAT(Shader.listOpcodes("g"), ElementsAre("payload[3]"));
  EXPECT_THAT(Shader.listOpcodes("late"),
              ElementsAre("payload[2]", "payload[4]"));
  EXPECT_EQ(Context.m_ConstantBufferUsageMask, 0x83U);
  EXPECT_EQ(Context.m_constantPayloadOffsets.DerivedConstantsOffset, 8);
  EXPECT_EQ(Context.m_constantPayloadNextAvailableGRFOffset, 20U);
}

TEST_F(TwoRunsTest, DwordsThatTheDriverTookBetweenAreLeftAlone) {
  Context.m_constantPayloadNextAvailableGRFOffset = 32;
  Shader.moveAndCheck();
  EXPECT_THAT(Shader.listOpcodes("late"),
              ElementsAre("payload[2]", "load", "fadd"));
  EXPECT_EQ(Context.m_constantPayloadNextAvailableGRFOffset, 32U);
}

TEST_F(TwoRunsTest, ExtendsAProgramThatTheDriverPutInPlaceOfTheFirst) {
  // The same size and place, but the square is of another float.
  TestShader Other(wrapInFunction(R"(
    %a = CB(float, 0, 0)
    %square = fmul float %a, %a
    %b = CB(i32, 1, 0)
    %r = xor i32 %b, 5
    USE(float %square)
    USE(i32 %r))"));
  Other.moveAndCheck();
  uint Size = Other.getContext().m_ConstantBufferReplaceShaderPatternsSize;
  ASSERT_EQ(Context.m_ConstantBufferReplaceShaderPatternsSize, Size);
  std::memcpy(Context.m_ConstantBufferReplaceShaderPatterns,
              Other.getContext().m_ConstantBufferReplaceShaderPatterns, Size);

  EXPECT_TRUE(Shader.runUnchecked());
  EXPECT_THAT(Shader.listOpcodes("late"),
              ElementsAre("payload[4]", "payload[5]"));
  // The squares of 2 and 3 are 4 and 9.
  EXPECT_THAT(Shader.evaluate({0x40000000, 0x40400000}),
              ElementsAre(0x40800000, 5, 0x41100000, 0x41100000));
}

TEST_F(TwoRunsTest, StartsAfreshWhenTheDriverDropsTheProgram) {
  Context.m_ConstantBufferReplaceShaderPatterns = nullptr;
  EXPECT_TRUE(Shader.runUnchecked());
  EXPECT_THAT(Shader.listOpcodes("late"),
              ElementsAre("payload[4]", "payload[5]"));
  EXPECT_EQ(Context.m_constantPayloadOffsets.DerivedConstantsOffset, 16);
  EXPECT_EQ(Shader.getProgram().getResultDwords(), 2U);
}

TEST_F(TwoRunsTest, ChangedDenormalModesAreAnError) {
  Shader.retainDenormals();
  EXPECT_THAT(Shader.runExpectingError(),
              HasSubstr("denormal modes have changed"));
}

TEST_F(TwoRunsTest, DamagedProgramIsAnErrorAndFoldsToNothing) {
  auto *Bytes =
      static_cast<char *>(Context.m_ConstantBufferReplaceShaderPatterns);
  uint Size = Context.m_ConstantBufferReplaceShaderPatternsSize;
  void *Unbound[NumConstantBuffers] = {};
  uint Results[] = {9, 9, 9};
  FoldDerivedConstant(Bytes, Size - 1, Unbound, nullptr, Results);
  FoldDerivedConstant(nullptr, 0, Unbound, nullptr, Results);
  EXPECT_THAT(Results, ElementsAre(9, 9, 9));
  FoldDerivedConstant(Bytes, Size, Unbound, nullptr, Results);
  EXPECT_THAT(Results, ElementsAre(0, 5, 9));

  Bytes[Size / 2] ^= 1;
  EXPECT_THAT(Shader.runExpectingError(), HasSubstr("checksum"));
}

PreservedAnalyses runNewPass(TestShader &Shader) {
  FunctionAnalysisManager Analyses;
  Analyses.registerPass([] { return DominatorTreeAnalysis(); });
  Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  Function &F = *Shader.getContext().getModule()->getFunction("f");
  return GenUpdateCBPass(Shader.getContext()).run(F, Analyses);
}

TEST(NewPassManagerTest, SkipsOptNone) {
  TestShader Shader(
      ("define void @f() noinline optnone {" + Square + "\nret void }").str());
  EXPECT_TRUE(runNewPass(Shader).areAllPreserved());
  EXPECT_THAT(Shader.listOpcodes(), ElementsAre("load", "fmul"));
}

TEST(NewPassManagerTest, GivesTheSameBytesAndKeepsTheCFG) {
  TestShader Legacy(wrapInFunction(Square)), New(wrapInFunction(Square));
  Legacy.moveAndCheck();
  PreservedAnalyses Preserved = runNewPass(New);
  EXPECT_FALSE(Preserved.areAllPreserved());
  EXPECT_TRUE(Preserved.allAnalysesInSetPreserved<CFGAnalyses>());
  EXPECT_TRUE(runNewPass(New).areAllPreserved());
  EXPECT_EQ(New.print(), Legacy.print());
  EXPECT_EQ(New.getProgram().print(), Legacy.getProgram().print());
}

} // namespace
