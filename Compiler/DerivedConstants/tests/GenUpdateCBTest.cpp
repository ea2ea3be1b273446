// GenUpdateCBTest.cpp - What moves and what stays, and why.

#include "Compiler/DerivedConstants/tests/TestShader.h"

#include "llvm/IR/Instructions.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/thread.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace IGC;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

namespace {

constexpr StringRef ResInfo =
    "declare <4 x i32> @llvm.genx.GenISA.resinfoptr.t(i8 addrspace(196610)*, "
    "i32)\n"
    "declare <4 x i32> @llvm.genx.GenISA.resinfoptr.u(i8 addrspace(131077)*, "
    "i32)\n"
    "declare <4 x i32> @llvm.genx.GenISA.resinfoptr.i(i8 addrspace(2293762)*, "
    "i32)";

/// \p Definition defines %a, whose square must stay for \p Reason.
void expectRefusal(StringRef Definition, StringRef Reason) {
  TestShader Shader(wrapInFunction(
      (Definition + "\n%r = mul i32 %a, %a\nUSE(i32 %r)").str(), ResInfo));
  Shader.getContext().getModuleMetaData()->pushInfo.inlineConstantBufferSlot =
      9;
  EXPECT_FALSE(Shader.runUnchecked()) << Definition.str();
  EXPECT_THAT(Shader.getRemarks(), Contains(HasSubstr(Reason.str())));
  EXPECT_EQ(Shader.getContext().m_ConstantBufferReplaceShaderPatterns, nullptr);
}

TEST(RootsTest, FollowsGEPsAndCasts) {
  TestShader Shader(wrapInFunction(R"(
    %base = inttoptr i64 24 to i8 addrspace(65539)*
    %back = getelementptr i8, i8 addrspace(65539)* %base, i32 -8
    %record = bitcast i8 addrspace(65539)* %back to {i32, [4 x i16]} addrspace(65539)*
    %field = getelementptr {i32, [4 x i16]}, {i32, [4 x i16]} addrspace(65539)* %record, i32 1, i32 1, i32 2
    %a = load i16, i16 addrspace(65539)* %field
    %r = mul i16 %a, 3
    USE(i16 %r))"));
  Shader.moveAndCheck();
  EXPECT_THAT(Shader.listOpcodes(), ElementsAre("payload[0]"));
  EXPECT_THAT(Shader.getProgram().print(), HasSubstr("load i16 cb3[36]"));
}

/// Adds 1 to the dword at \p Step bytes from \p Address.
std::string makeSteppedLoad(StringRef PointerLayout, uint64_t Address,
                            int64_t Step) {
  return wrapInFunction(
      formatv(R"(
    %base = inttoptr i64 {0} to i8 addrspace(65536)*
    %byte = getelementptr i8, i8 addrspace(65536)* %base, i64 {1}
    %dword = bitcast i8 addrspace(65536)* %byte to i32 addrspace(65536)*
    %a = load i32, i32 addrspace(65536)* %dword
    %r = add i32 %a, 1
    USE(i32 %r))",
              Address, Step)
          .str(),
      formatv("target datalayout = \"e-p65536:{0}\"", PointerLayout).str());
}

TEST(RootsTest, AddressBitsAboveTheIndexAreNotLost) {
  for (const std::string &Text :
       {makeSteppedLoad("32:32:32:16", 0x10004, 0),
        makeSteppedLoad("32:32:32:16", 0x1fffc, 8),
        makeSteppedLoad("32:32:32:16", 0x10000, -0xfffc),
        makeSteppedLoad("32:32:32:16", 0xfffc, 8),
        makeSteppedLoad("64:64:64:32", 0x100000004, 0)}) {
    TestShader Shader(Text);
    EXPECT_FALSE(Shader.runUnchecked()) << Text;
    EXPECT_THAT(Shader.getRemarks(), Contains(HasSubstr("out of range")));
  }
}

TEST(RootsTest, AddressWrapsAsAPointerAndStepAsAnIndex) {
  for (const std::string &Text :
       {makeSteppedLoad("32:32:32:16", 0x100000004, 0),
        makeSteppedLoad("32:32:32:16", 12, -8),
        makeSteppedLoad("32:32:32:32", 0xfffffffc, 8),
        makeSteppedLoad("64:64:64:32", 0, 0x100000004)}) {
    SCOPED_TRACE(Text);
    TestShader Shader(Text);
    Shader.moveAndCheck();
    EXPECT_THAT(Shader.evaluate({10, 20, 30}), ElementsAre(21));
  }
}

TEST(RootsTest, OtherLoadsStay) {
  expectRefusal("%a = load volatile i32, i32 addrspace(65536)* null",
                "volatile");
  expectRefusal(
      "%a = load atomic i32, i32 addrspace(65536)* null unordered, align 4",
      "atomic");
  expectRefusal("%a = load i32, i32 addrspace(2162688)* null", "indirect");
  expectRefusal("%a = CB(i32, 9, 0)", "inline");
  expectRefusal("%a = CB(i32, 15, 0)", "first 15");
  expectRefusal("%a = CB(i32, 0, -4)", "out of range");
  expectRefusal(R"(%p = inttoptr i32 %x to i32 addrspace(65536)*
                   %a = load i32, i32 addrspace(65536)* %p)",
                "not a constant");
  expectRefusal(
      R"(%p = addrspacecast i32 addrspace(65537)* null to i32 addrspace(65536)*
                   %a = load i32, i32 addrspace(65536)* %p)",
      "not a constant");
  expectRefusal(R"(%odd = CB(i24, 0, 0)
                   %a = zext i24 %odd to i32)",
                "its type");
  expectRefusal(R"(%bit = CB(i1, 0, 0)
                   %a = zext i1 %bit to i32)",
                "its type");
  expectRefusal(R"(%huge = CB(<9000000 x i32>, 0, 0)
                   %a = extractelement <9000000 x i32> %huge, i32 0)",
                "its type");
  EXPECT_FALSE(TestShader(wrapInFunction(R"(
    %uav = load i32, i32 addrspace(131072)* null
    %r = mul i32 %uav, %uav
    USE(i32 %r))"))
                   .runPass());
}

TEST(RootsTest, ResInfoMovesOnlyTheFieldsInUse) {
  TestShader Shader(wrapInFunction(R"(
    %texture = call <4 x i32> @llvm.genx.GenISA.resinfoptr.t(i8 addrspace(196610)* null, i32 3)
    %uav = call <4 x i32> @llvm.genx.GenISA.resinfoptr.u(i8 addrspace(131077)* null, i32 0)
    %height = extractelement <4 x i32> %texture, i32 1
    %levels = extractelement <4 x i32> %uav, i32 3
    USE(i32 %height)
    USE(i32 %levels))",
                                   ResInfo));
  Shader.moveAndCheck();
  EXPECT_THAT(Shader.listOpcodes(), ElementsAre("payload[0]", "payload[1]"));
  EXPECT_EQ(Shader.getContext().m_ConstantBufferUsageMask, 0U);
}

TEST(RootsTest, OtherResInfoStays) {
  expectRefusal(
      R"(%v = call <4 x i32> @llvm.genx.GenISA.resinfoptr.t(i8 addrspace(196610)* null, i32 %x)
                   %a = extractelement <4 x i32> %v, i32 0)",
      "LOD");
  expectRefusal(
      R"(%v = call <4 x i32> @llvm.genx.GenISA.resinfoptr.i(i8 addrspace(2293762)* null, i32 0)
                   %a = extractelement <4 x i32> %v, i32 0)",
      "not a direct");
}

TEST(MeaningTest, VectorDotProduct) {
  TestShader Shader(wrapInFunction(R"(
    %v = CB(<4 x float>, 0, 0)
    %squares = fmul <4 x float> %v, %v
    %xx = extractelement <4 x float> %squares, i32 0
    %yy = extractelement <4 x float> %squares, i32 1
    %zz = extractelement <4 x float> %squares, i32 2
    %xy = fadd float %xx, %yy
    %dot = fadd float %xy, %zz
    %one = insertelement <4 x float> %v, float %dot, i32 0
    %all = shufflevector <4 x float> %one, <4 x float> %v, <4 x i32> zeroinitializer
    %scaled = fmul <4 x float> %v, %all
    %lane = and i32 %x, 3
    %picked = extractelement <4 x float> %scaled, i32 %lane
    USE(float %picked))"));
  Shader.moveAndCheck();
  EXPECT_THAT(Shader.evaluate({0xbf000000, 0x41000000, 0x3e800000, 0x40c00000}),
              ElementsAre(0xc200a000, 0x4400a000, 0x4180a000, 0x43c0f000));
}

TEST(MeaningTest, GuardedOperationsDoNotTrap) {
  TestShader Shader(wrapInFunction(R"(
    %a = CB(i32, 0, 0)
    %b = CB(i32, 0, 4)
    %safe = icmp sgt i32 %b, 0
    br i1 %safe, label %then, label %else
  then:
    %quotient = sdiv i32 %a, %b
    %remainder = srem i32 %a, %b
    USE(i32 %quotient)
    USE(i32 %remainder)
    br label %else
  else:)"));
  Shader.moveAndCheck();
  EXPECT_THAT(Shader.evaluate({7, 0}), ElementsAre(0xffffffff, 7));
  EXPECT_THAT(Shader.evaluate({0x80000000, 0xffffffff}),
              ElementsAre(0x80000000, 0));
}

TEST(MeaningTest, FastMathGetsTheExactResult) {
  TestShader Shader(wrapInFunction(R"(
    %a = CB(float, 0, 0)
    %square = fmul fast float %a, %a
    %r = fsub fast float %square, 0x3FF0020000000000
    USE(float %r))"));
  EXPECT_TRUE(Shader.runPass());
  // (1 + 2^-12)^2 rounds to 1 + 2^-11. Fusing would leave 2^-24.
  EXPECT_THAT(Shader.evaluate(0x3f800800), ElementsAre(0));
}

TEST(MeaningTest, PowiTakesANarrowSignedExponent) {
  TestShader Shader(wrapInFunction(
      R"(
    %a = CB(<2 x float>, 0, 0)
    %n = CB(i16, 0, 8)
    %r = call <2 x float> @llvm.powi.v2f32.i16(<2 x float> %a, i16 %n)
    USE(<2 x float> %r))",
      "declare <2 x float> @llvm.powi.v2f32.i16(<2 x float>, i16)"));
  EXPECT_TRUE(Shader.runUnchecked());
  EXPECT_THAT(Shader.evaluate({0x40000000, 0xbf000000, 0xfffd}),
              ElementsAre(0x3e000000, 0xc1000000));
}

TEST(MeaningTest, ShiftsSaturate) {
  TestShader Shader(wrapInFunction(R"(
    %a = CB(i32, 0, 0)
    %unsigned = call i32 @llvm.ushl.sat.i32(i32 %a, i32 3)
    %signed = call i32 @llvm.sshl.sat.i32(i32 %a, i32 3)
    USE(i32 %unsigned)
    USE(i32 %signed))",
                                   "declare i32 @llvm.ushl.sat.i32(i32, i32)\n"
                                   "declare i32 @llvm.sshl.sat.i32(i32, i32)"));
  Shader.moveAndCheck();
  EXPECT_THAT(Shader.evaluate(5), ElementsAre(40, 40));
  EXPECT_THAT(Shader.evaluate(0x10000000), ElementsAre(0x80000000, 0x7fffffff));
  EXPECT_THAT(Shader.evaluate(0xffffffff), ElementsAre(0xffffffff, 0xfffffff8));
  EXPECT_THAT(Shader.evaluate(0xe0000001), ElementsAre(0xffffffff, 0x80000000));
}

TEST(MeaningTest, UnknownOperationsEndAChain) {
  TestShader Shader(
      wrapInFunction(R"(
    %a = CB(i32, 1, 0)
    %b = add i32 %a, 1
    %wide = zext i32 %b to i128
    %opaque = call i32 @g(i32 %b)
    %misdeclared = call float @llvm.genx.GenISA.rsq.f32(i32 %b)
    USE(i128 %wide)
    USE(i32 %opaque))",
                     "declare i32 @g(i32)\n"
                     "declare float @llvm.genx.GenISA.rsq.f32(i32)"));
  Shader.moveAndCheck();
  EXPECT_THAT(Shader.listOpcodes(),
              ElementsAre("payload[0]", "zext", "call", "call"));
  EXPECT_THAT(Shader.getRemarks(),
              Contains("zext %wide stays on the GPU: the evaluator lacks this "
                       "operation or type"));
}

TEST(MeaningTest, PhisAndUnreachableUsersReadThePayload) {
  TestShader Shader(wrapInFunction(R"(
  entry:
    %a = CB(i32, 1, 0)
    %b = add i32 %a, 1
    br label %join
  dead:
    %self = add i32 %self, %b
    br label %join
  join:
    %phi = phi i32 [ %b, %entry ], [ %self, %dead ]
    USE(i32 %phi))"));
  Shader.moveAndCheck();
  EXPECT_THAT(Shader.listOpcodes(), ElementsAre("payload[0]", "add", "phi"));
}

TEST(MeaningTest, ReadIsStrictWhereItsFunctionIs) {
  for (bool IsStrict : {false, true}) {
    TestShader Shader(std::string("define float @f() ") +
                      (IsStrict ? "strictfp" : "") + R"( {
      %a = CB(float, 0, 0)
      %r = fneg float %a
      ret float %r
    })");
    Shader.moveAndCheck();
    Function &F = *Shader.getContext().getModule()->getFunction("f");
    EXPECT_EQ(cast<CallInst>(F.front().front()).isStrictFP(), IsStrict);
  }
}

TEST(LimitsTest, LiteralsOfWhatCannotMoveDoNotFillTheProgram) {
  std::string Calls, Arguments = "i32 0";
  for (unsigned I = 1; I < 16400; ++I) {
    Calls += formatv("call i32 (...) @g(i32 {0})\n", I);
    Arguments += formatv(", i32 {0}", I);
  }
  for (const std::string &Start :
       {Calls, "call i32 (...) @g(" + Arguments + ")"}) {
    TestShader Shader(wrapInFunction(Start + R"(
      %a = CB(i32, 0, 0)
      %r = udiv i32 %a, 7
      USE(i32 %r))",
                                     "declare i32 @g(...)"));
    EXPECT_TRUE(Shader.runPass());
    EXPECT_THAT(Shader.evaluate(42), ElementsAre(6));
  }
}

TEST(LimitsTest, ChainLongerThanAProgramMovesInPartOnASmallStack) {
  std::string Body = "%v0 = CB(i32, 1, 0)\n";
  for (unsigned I = 0; I < 20000; ++I)
    Body += formatv("%v{0} = add i32 %v{1}, %v0\n", I + 1, I);
  TestShader Shader(wrapInFunction(Body + "USE(i32 %v20000)"));
  auto Work = [&] { EXPECT_TRUE(Shader.runPass(/*NumInputs=*/2)); };
  auto StackBytes = llvm::thread::DefaultStackSize;
  StackBytes = 512 << 10;
  llvm::thread(StackBytes, Work).join();
  // The load and a read of the payload stand in for 16,383 additions.
  EXPECT_EQ(Shader.listOpcodes().size(), 20000U - 16383 + 2);
  EXPECT_THAT(Shader.getRemarks(), Contains(HasSubstr("the program is full")));
}

TEST(ExamplesTest, LoseTheirUniformArithmetic) {
  struct Example {
    const char *Name;
    unsigned Before, After, Dwords;
  };
  for (Example E : {Example{"lighting", 70, 54, 15},
                    {"tone_mapping", 60, 28, 7},
                    {"blur", 44, 25, 4}}) {
    SCOPED_TRACE(E.Name);
    auto File =
        MemoryBuffer::getFile(Twine("examples/shaders/") + E.Name + ".ll");
    ASSERT_TRUE(File);
    TestShader Shader((*File)->getBuffer());
    Shader.moveAndCheck();
    EXPECT_EQ(Shader.getOriginal().getFunction("main")->getInstructionCount(),
              E.Before);
    EXPECT_EQ(Shader.getContext().getModule()->getInstructionCount(), E.After);
    EXPECT_EQ(Shader.getProgram().getResultDwords(), E.Dwords);
  }
}

} // namespace
