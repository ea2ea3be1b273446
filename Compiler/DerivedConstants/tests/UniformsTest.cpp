// UniformsTest.cpp - Each spelling of a uniform, and the driver's policy.

#include "Compiler/DerivedConstants/tests/TestShader.h"
#include "common/LLVMCompat/Semantics.h"
#include "examples/uniforms/ScalarBuffers.h"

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

using Options = DerivedConstantsOptions;

constexpr StringRef Intrinsics = R"(
  declare i32 @llvm.genx.GenISA.RuntimeValue.i32(i32) nounwind readnone
  declare i64 @llvm.genx.GenISA.RuntimeValue.i64(i32) nounwind readnone
  declare i32 @llvm.genx.GenISA.ldraw.indexed.i32(i8 addrspace(458752)*, i32, i32, i1) readonly
  declare <2 x i32> @llvm.genx.GenISA.ldrawvector.indexed.v2i32(i8 addrspace(2555909)*, i32, i32, i1) readonly
  declare i32 @llvm.genx.GenISA.ldraw.indexed.uav(i8 addrspace(393216)*, i32, i32, i1) readonly
)";

testing::Matcher<const TestShader &> Says(const std::string &Part) {
  return testing::Property(&TestShader::getRemarks, Contains(HasSubstr(Part)));
}

TEST(UniformsTest, PushConstantsMoveOnlyIfChosen) {
  const std::string Text = wrapInFunction(R"(
    %a = call i32 @llvm.genx.GenISA.RuntimeValue.i32(i32 1)
    %b = call i64 @llvm.genx.GenISA.RuntimeValue.i64(i32 2)
    %c = trunc i64 %b to i32
    %r = mul i32 %a, %c
    USE(i32 %r))",
                                          Intrinsics);
  TestShader Default(Text), Chosen(Text);
  EXPECT_FALSE(Default.runPass());
  EXPECT_THAT(Default, Says("do not include 'push-constants'"));
  Chosen.derive({Options::PushConstants});
  Chosen.moveAndCheck();
  EXPECT_THAT(Chosen.listOpcodes(), ElementsAre("payload[4]"));

  uint32_t Payload[] = {0, 6, 7, 9, 0};
  DrawBindings Bindings;
  Bindings.PushConstants = {Payload, sizeof(Payload)};
  Chosen.getProgram().evaluate(Bindings, Payload + 4);
  EXPECT_EQ(Payload[4], 42U);
}

TEST(UniformsTest, ResultsAreNotPushConstants) {
  TestShader Shader(wrapInFunction(R"(
    %a = CB(i32, 1, 0)
    %b = mul i32 %a, %a
    %pushed = call i32 @llvm.genx.GenISA.RuntimeValue.i32(i32 0)
    %r = xor i32 %b, %pushed
    USE(i32 %r))",
                                   Intrinsics));
  Shader.moveAndCheck();
  Shader.derive({Options::PushConstants});
  EXPECT_FALSE(Shader.runUnchecked());
  EXPECT_THAT(Shader.listOpcodes(),
              ElementsAre("payload[1]", "payload[0]", "xor"));
}

TEST(UniformsTest, BindlessBuffersHaveAConstantOrAPushedHandle) {
  TestShader Shader(wrapInFunction(R"(
    %a = call i32 @llvm.genx.GenISA.ldraw.indexed.i32(i8 addrspace(458752)* inttoptr (i32 64 to i8 addrspace(458752)*), i32 8, i32 4, i1 false)
    %table = call i32 @llvm.genx.GenISA.RuntimeValue.i32(i32 3)
    %entry = add i32 %table, 128
    %handle = inttoptr i32 %entry to i8 addrspace(2555909)*
    %v = call <2 x i32> @llvm.genx.GenISA.ldrawvector.indexed.v2i32(i8 addrspace(2555909)* %handle, i32 16, i32 4, i1 false)
    %b = extractelement <2 x i32> %v, i32 1
    %r = mul i32 %a, %b
    USE(i32 %r))",
                                   Intrinsics));
  Shader.derive({Options::Bindless});
  Shader.moveAndCheck();
  EXPECT_THAT(Shader.listOpcodes(), Not(Contains("call")));
  EXPECT_THAT(Shader.getProgram().print(), HasSubstr("bindless(64)[8]"));
  EXPECT_THAT(Shader.getProgram().print(),
              HasSubstr("bindless(push[12] + 128)[20]"));
}

TEST(UniformsTest, OtherRawLoadsStay) {
  const std::pair<const char *, const char *> Cases[] = {
      {"i32(i8 addrspace(458752)* null, i32 0, i32 4, i1 true)", "volatile"},
      {"i32(i8 addrspace(458752)* null, i32 %x, i32 4, i1 false)", "offset"},
      {"i32(i8 addrspace(458752)* null, i32 -4, i32 4, i1 false)", "range"},
      {"i32(i8 addrspace(458752)* %any, i32 0, i32 4, i1 false)", "handle"},
      {"i32(i8 addrspace(458752)* %far, i32 0, i32 4, i1 false)", "name"},
      {"uav(i8 addrspace(393216)* null, i32 0, i32 4, i1 false)",
       "no uniform"}};
  for (auto [Call, Reason] : Cases) {
    TestShader Shader(wrapInFunction(formatv(R"(
      %any = inttoptr i32 %x to i8 addrspace(458752)*
      %far = inttoptr i32 4194304 to i8 addrspace(458752)*
      %a = call i32 @llvm.genx.GenISA.ldraw.indexed.{0}
      %r = mul i32 %a, %a
      USE(i32 %r))",
                                             Call)
                                         .str(),
                                     Intrinsics));
    Shader.derive({Options::Bindless});
    EXPECT_FALSE(Shader.runUnchecked());
    EXPECT_THAT(Shader, Says(Reason));
  }
}

std::string makeHLSL(unsigned Space, unsigned Register) {
  return formatv(R"(
    target triple = "dxilv1.6-pc-shadermodel6.6-library"
    %layout = type <{{ float, target("dx.Padding", 12), float, <2 x float> }>
    @C.cb = global target("dx.CBuffer", %layout) poison
    @a = external addrspace(2) global float
    @v = external addrspace(2) global <2 x float>
    ; The checker fills the buffer from these, so -O2 must keep them.
    @kept = constant {{ ptr addrspace(2), ptr addrspace(2), ptr } {{ ptr addrspace(2) @a, ptr addrspace(2) @v, ptr @bind }
    define float @f() {{
      %a = load float, ptr addrspace(2) @a
      %y = load float, ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @v, i32 4)
      %r = fsub float %y, %a
      ret float %r
    }
    define float @g() {{
      %a = load float, ptr addrspace(2) @a
      %fraction = call float @llvm.dx.frac(float %a)
      %root = call float @llvm.dx.rsqrt(float %fraction)
      %r = call float @llvm.dx.lerp(float %a, float 0.0, float %root)
      ret float %r
    }
    define internal void @bind() {{
      %h = call target("dx.CBuffer", %layout) @llvm.dx.resource.handlefrombinding(i32 {0}, i32 {1}, i32 1, i32 0, ptr null)
      store target("dx.CBuffer", %layout) %h, ptr @C.cb
      ret void
    }
    !hlsl.cbs = !{{!0}
    !0 = !{{ptr @C.cb, ptr addrspace(2) @a, null, ptr addrspace(2) @v})",
                 Space, Register);
}

TEST(UniformsTest, ClangsMembersAreAtTheirOffsetsInTheirRegister) {
  if (!compat::HasHLSLBuffers)
    GTEST_SKIP() << "this release cannot read what clang writes";
  TestShader Shader(makeHLSL(0, 0));
  Shader.derive({Options::HLSL});
  ASSERT_TRUE(Shader.runUnchecked());
  auto Bits = [](float F) { return bit_cast<uint32_t>(F); };
  EXPECT_THAT(Shader.evaluate({Bits(1.25), 0, 0, 0, 0, 0, Bits(8)}),
              ElementsAre(Bits(6.75), Bits(-1.25)));

  TestShader Checked(makeHLSL(0, 3));
  Checked.getContext().getModule()->getFunction("g")->eraseFromParent();
  Checked.derive({Options::HLSL});
  Checked.moveAndCheck();
  EXPECT_EQ(Checked.getContext().m_ConstantBufferUsageMask, 8U);
}

TEST(UniformsTest, HLSLsIntegerFunctionsKeepTheirSigns) {
  if (!compat::HasHLSLBuffers)
    GTEST_SKIP() << "this release cannot read what clang writes";
  TestShader Shader(wrapInFunction(R"(
    %a = CB(i32, 0, 0)
    %signed = call i32 @llvm.dx.sclamp(i32 %a, i32 1, i32 9)
    %unsigned = call i32 @llvm.spv.uclamp(i32 %a, i32 1, i32 9)
    %sum = call i32 @llvm.dx.imad(i32 %a, i32 1073741824, i32 5)
    USE(i32 %signed)
    USE(i32 %unsigned)
    USE(i32 %sum))"));
  ASSERT_TRUE(Shader.runUnchecked());
  EXPECT_THAT(Shader.evaluate(-1), ElementsAre(1, 9, 0xc0000005));
}

TEST(UniformsTest, ClangsBufferNeedsOneOfTheFirstRegisters) {
  if (!compat::HasHLSLBuffers)
    GTEST_SKIP() << "this release cannot read what clang writes";
  for (const std::string &Text : {makeHLSL(1, 0), makeHLSL(0, 15)}) {
    TestShader Shader(Text);
    Shader.derive({Options::HLSL});
    EXPECT_FALSE(Shader.runUnchecked());
  }
}

TEST(UniformsTest, DriverAddsScalarBufferLoads) {
  TestShader Shader(R"(
    target triple = "amdgcn--amdpal"
    declare float @llvm.amdgcn.s.buffer.load.f32(<4 x i32>, i32, i32)
    define float @f(<4 x i32> inreg %first, <4 x i32> inreg %second, <4 x i32> inreg %results) {
      %a = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %first, i32 4, i32 0)
      %b = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %second, i32 0, i32 0)
      %r = fdiv float %a, %b
      ret float %r
    })");
  Shader.derive(example::getOptions());
  ASSERT_TRUE(Shader.runUnchecked());
  EXPECT_THAT(Shader.print(), HasSubstr("(<4 x i32> %results, i32 0, i32 0)"));
  EXPECT_THAT(Shader.listOpcodes(), ElementsAre("call", "bitcast"));

  const float First[] = {0, 6}, Second[] = {4};
  DrawBindings Bindings;
  Bindings.Buffers[0] = {First, sizeof(First)};
  Bindings.Buffers[1] = {Second, sizeof(Second)};
  uint32_t Result = 0;
  Shader.getProgram().evaluate(Bindings, &Result);
  EXPECT_EQ(bit_cast<float>(Result), 1.5F);
}

TEST(PolicyTest, NearFreeWorkStays) {
  TestShader Shader(wrapInFunction(R"(
    %u = CB(i32, 1, 0)
    %a = icmp eq i32 %u, 1
    %bit = and i32 %u, 4
    %b = icmp ne i32 %bit, 0
    %float = uitofp i32 %u to float
    USE(i1 %a)
    USE(i1 %b)
    USE(float %float))"));
  Shader.moveAndCheck();
  EXPECT_THAT(Shader.listOpcodes(),
              ElementsAre("load", "icmp", "and", "icmp", "payload[0]"));
}

TEST(PolicyTest, BooleansShareADword) {
  for (auto [Count, Dwords] : {std::pair(3U, 1U), {32, 1}, {33, 2}, {64, 2}}) {
    std::string Body = "%u = CB(i32, 1, 0)\n";
    for (unsigned I = 0; I < Count; ++I)
      Body += formatv("%p{0} = mul i32 %u, {1}\n%b{0} = icmp slt i32 %p{0}, 0\n"
                      "USE(i1 %b{0})\n",
                      I, 2 * I + 3);
    TestShader Shader(wrapInFunction(Body));
    Shader.leaveFreeDwords(Dwords);
    Shader.moveAndCheck();
    EXPECT_EQ(Shader.getProgram().getResultDwords(), Dwords);
    EXPECT_THAT(Shader.listOpcodes(), Not(Contains("mul")));
  }
}

constexpr StringRef ThreeCosts = R"(
  %a = CB(float, 0, 0)
  %b = CB(float, 7, 0)
  %cheap = fmul float %a, %a
  %costly = fdiv float 1.0, %b
  %d = CB(double, 3, 0)
  %wide = fdiv double 1.0, %d
  USE(float %cheap)
  USE(float %costly)
  USE(double %wide))";

TEST(PolicyTest, DwordMustSaveTheLeastGain) {
  TestShader Shader(wrapInFunction(ThreeCosts));
  Options Policy;
  Policy.LeastGain = 4;
  Shader.derive(Policy);
  Shader.moveAndCheck();
  EXPECT_THAT(Shader.listOpcodes(),
              ElementsAre("load", "fmul", "payload[0]", "payload[2]"));
  EXPECT_THAT(Shader, Says("%cheap stays on the GPU: it is not worth"));
}

TEST(PolicyTest, ResultsEndWithThePayload) {
  for (unsigned First = 0; First < 3; ++First)
    for (unsigned Size = 0; Size < 7; ++Size) {
      TestShader Shader(wrapInFunction(ThreeCosts));
      Options Policy;
      Policy.PayloadDwords = Size;
      Shader.derive(Policy);
      // A dword that was kept for padding may then be left for a second run.
      if (First % 2 && Size % 2)
        Shader.skipSecondRun();
      unsigned &Next =
          Shader.getContext().m_constantPayloadNextAvailableGRFOffset;
      Next = 4 * First;
      EXPECT_EQ(Shader.runPass(2), Size > First) << First << " " << Size;
      EXPECT_LE(Next, 4 * std::max(First, Size));
    }
}

TEST(PolicyTest, ProgramReadsOnlyWhatItMay) {
  TestShader Shader(wrapInFunction(ThreeCosts));
  Options Policy;
  Policy.MayRead = [](const UniformBlock &Block) { return Block.Id == 7; };
  Shader.derive(Policy);
  Shader.moveAndCheck();
  EXPECT_EQ(Shader.getContext().m_ConstantBufferUsageMask, 1U << 7);
  EXPECT_THAT(Shader, Says("does not let a program read it"));
}

TEST(PolicyTest, ProtectedResultKeepsAllThatItDependsOn) {
  for (bool UsesMetadata : {false, true}) {
    TestShader Shader(
        wrapInFunction(formatv(R"(
    entry:
      %slot = alloca float
      %a = CB(float, 0, 0)
      %stored = fdiv float 1.0, %a
      store float %stored, float* %slot
      %square = fmul float %a, %a
      %condition = fcmp olt float %square, 2.0
      br i1 %condition, label %then, label %join
    then:
      %quotient = fdiv arcp float %y, %a
      br label %join
    join:
      %phi = phi float [ %y, %entry ], [ %quotient, %then ]
      %loaded = load float, float* %slot
      %inner = fadd reassoc nsz float %phi, %a
      %position = fadd reassoc nsz float %inner, %loaded {0}
      %outer = fadd reassoc nsz float %position, %a
      %color = fadd float %a, 1.0
      USE(float %outer)
      USE(float %color))",
                               UsesMetadata ? ", !igc.invariant !{}" : "")
                           .str()));
    Options Policy;
    if (!UsesMetadata)
      Policy.IsProtected = [](auto &I) { return I.getName() == "position"; };
    Shader.derive(Policy);
    Shader.moveAndCheck();
    EXPECT_THAT(Shader.listOpcodes(),
                ElementsAre("alloca", "load", "fdiv", "fmul", "fcmp", "fdiv",
                            "phi", "load", "fadd", "fadd", "fadd",
                            "payload[0]"));
  }
}

TEST(PolicyTest, RemarkSaysWhyNothingMoves) {
  TestShader Off(wrapInFunction(ThreeCosts), ShaderType::OPENCL_SHADER);
  EXPECT_FALSE(Off.runPass());
  EXPECT_THAT(Off, Says("out of @f: GenUpdateCB is off for this kind"));
  Off.derive({});
  Off.moveAndCheck();

  TestShader Plain(wrapInFunction("USE(i32 %x)"));
  EXPECT_FALSE(Plain.runPass());
  EXPECT_THAT(Plain, Says("it reads no uniform"));
  TestShader Full(wrapInFunction(ThreeCosts));
  Full.leaveFreeDwords(0);
  EXPECT_FALSE(Full.runPass());
  EXPECT_THAT(Full, Says("nothing that fits"));
}

} // namespace
