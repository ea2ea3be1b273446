// FreezeTest.cpp - The two processors never freeze the same poison.

#include "Compiler/DerivedConstants/tests/TestShader.h"

#include "llvm/IR/Instructions.h"
#include "llvm/Support/FormatVariadic.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace IGC;
using testing::Contains;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;

namespace {

TEST(FreezeTest, RunsOnOneProcessorOnly) {
  const std::string Text = wrapInFunction(R"(
    %a = CB(i32, 1, 0)
    %shifted = shl i32 1, %a
    %frozen = freeze i32 %shifted
    %costly = udiv i32 %frozen, 7
    USE(i32 %frozen)
    USE(i32 %costly))");
  TestShader Roomy(Text);
  Roomy.moveAndCheck();
  EXPECT_THAT(Roomy.listOpcodes(), ElementsAre("payload[0]", "payload[1]"));

  TestShader Tight(Text);
  Tight.leaveFreeDwords(1);
  Tight.moveAndCheck();
  EXPECT_THAT(Tight.listOpcodes(),
              ElementsAre("payload[127]", "freeze", "udiv"));
}

/// \p Definition defines %value, whose freeze is used both bare and divided.
std::string makeSharedFreeze(StringRef Definition) {
  return wrapInFunction(formatv(R"(
    %v = CB(<2 x i32>, 0, 0)
    {0}
    %frozen = freeze i32 %value
    %quotient = udiv i32 %frozen, 7
    USE(i32 %frozen)
    USE(i32 %quotient))",
                                Definition)
                            .str(),
                        "!0 = !{i32 0, i32 10}");
}

TEST(FreezeTest, LoadedBitsMayBeFrozenTwice) {
  for (StringRef Definition :
       {"%value = CB(i32, 0, 4)", "%value = extractelement <2 x i32> %v, i32 1",
        R"(%floats = bitcast <2 x i32> %v to <2 x float>
           %lane = extractelement <2 x float> %floats, i32 1
           %value = bitcast float %lane to i32)"}) {
    SCOPED_TRACE(Definition.str());
    TestShader Shader(makeSharedFreeze(Definition));
    Shader.moveAndCheck();
    EXPECT_THAT(Shader.evaluate({0, 42}), ElementsAre(6));
  }
}

TEST(FreezeTest, PoisonFromFreeInstructionsIsFrozenOnce) {
  for (
      StringRef Definition :
      {"%value = extractelement <2 x i32> %v, i32 2",
       "%value = load i32, i32 addrspace(65536)* null, !range !0",
       R"(%half = insertelement <2 x i32> %v, i32 poison, i32 1
           %value = extractelement <2 x i32> %half, i32 1)",
       R"(%half = shufflevector <2 x i32> %v, <2 x i32> %v, <2 x i32> <i32 0, i32 undef>
           %value = extractelement <2 x i32> %half, i32 1)"}) {
    TestShader Shader(makeSharedFreeze(Definition));
    EXPECT_FALSE(Shader.runPass()) << Definition.str();
    EXPECT_THAT(Shader.getRemarks(), Contains(HasSubstr("both processors")));
  }
}

/// The one free dword would save most on the quotient, but the freeze then runs
/// on both processors. \p Call has the operand %a, and gives a \p Type.
class FrozenCall : public TestShader {
public:
  FrozenCall(StringRef Type, StringRef Call)
      : TestShader(wrapInFunction(formatv(R"(
          %a = CB({0}, 0, 0)
          %value = call {1}
          %frozen = freeze {0} %value
          %quotient = {2} {0} %frozen, %a
          USE({0} %frozen)
          USE({0} %quotient))",
                                          Type, Call,
                                          Type == "float" ? "fdiv" : "udiv")
                                      .str(),
                                  R"(
          declare i32 @llvm.ctpop.i32(i32)
          declare float @llvm.fabs.f32(float)
          !0 = !{i32 0, i32 10})")) {
    leaveFreeDwords(1);
  }

  /// The parser drops what the declaration of an intrinsic says.
  void moveAttributesToCallee() {
    BasicBlock &Entry = getContext().getModule()->getFunction("f")->front();
    auto *Call = cast<CallInst>(Entry.front().getNextNode());
    Call->getCalledFunction()->setAttributes(Call->getAttributes());
    Call->setAttributes({});
  }

  /// Looks at the IR, since the interpreter does not model these annotations.
  void expectOneFreeze() {
    EXPECT_TRUE(runPass());
    EXPECT_THAT(listOpcodes(),
                ElementsAre("load", "payload[127]", "freeze", EndsWith("div")));
  }
};

TEST(FreezeTest, PoisonFromAttributesIsFrozenOnce) {
  struct Case {
    StringRef Name, Type, Call;
  };
  const Case Cases[] = {
      {"nofpclass", "float", "nofpclass(nan) float @llvm.fabs.f32(float %a)"},
      {"nofpclass", "float", "float @llvm.fabs.f32(float nofpclass(nan) %a)"},
      {"range", "i32", "range(i32 0, 10) i32 @llvm.ctpop.i32(i32 %a)"},
      {"range", "i32", "i32 @llvm.ctpop.i32(i32 range(i32 0, 10) %a)"}};
  if (!Attribute::isExistingAttribute("nofpclass"))
    GTEST_SKIP() << "this LLVM has no attribute that poisons a number";
  for (auto [Name, Type, Call] : Cases) {
    if (!Attribute::isExistingAttribute(Name))
      continue;
    SCOPED_TRACE(Call.str());
    FrozenCall(Type, Call).expectOneFreeze();
    FrozenCall Declared(Type, Call);
    Declared.moveAttributesToCallee();
    Declared.expectOneFreeze();
  }
}

TEST(FreezeTest, PoisonFromMetadataOrFlagsIsFrozenOnce) {
  FrozenCall("i32", "i32 @llvm.ctpop.i32(i32 %a), !range !0").expectOneFreeze();
  FrozenCall("float", "nnan float @llvm.fabs.f32(float %a)").expectOneFreeze();
}

TEST(FreezeTest, CallThatGivesNoPoisonMayBeFrozenTwice) {
  FrozenCall Shader("i32", "i32 @llvm.ctpop.i32(i32 noundef %a) nounwind");
  Shader.moveAndCheck();
  EXPECT_THAT(Shader.listOpcodes(),
              ElementsAre("load", "call", "freeze", "payload[127]"));
}

TEST(FreezeTest, OneThatStaysDoesNotHoldBackAnother) {
  TestShader Shader(wrapInFunction(R"(
    %a = CB(i32, 0, 0)
    %any = freeze i32 poison
    %sum = add i32 %any, %a
    %next = add nuw i32 %a, 1
    %frozen = freeze i32 %next
    %quotient = udiv i32 %frozen, 7
    USE(i32 %any)
    USE(i32 %sum)
    USE(i32 %quotient))"));
  Shader.moveAndCheck();
  EXPECT_THAT(Shader.listOpcodes(),
              ElementsAre("load", "freeze", "add", "payload[0]"));
  EXPECT_THAT(Shader.evaluate(41), ElementsAre(6));
}

TEST(FreezeTest, ManyThatTakeTurnsAllStay) {
  // Each time that one is pinned, the last dword goes to a user of the next.
  std::string Body = "%a = CB(i32, 1, 0)\nUSE(i32 %a)\n";
  for (unsigned I = 0; I < 10; ++I)
    Body += formatv("%f{0} = freeze i32 poison\n%s{0} = add i32 %a, {0}\n"
                    "%r{0} = xor i32 %f{0}, %s{0}\n"
                    "USE(i32 %f{0})\nUSE(i32 %r{0})\n",
                    I);
  TestShader Shader(wrapInFunction(Body));
  Shader.leaveFreeDwords(1);
  Shader.moveAndCheck();
  EXPECT_EQ(count(Shader.listOpcodes(), "xor"), 10);
  EXPECT_EQ(count(Shader.listOpcodes(), "add"), 9);
}

} // namespace
