// EffectsTest.cpp - The checker holds passes to what the outside world sees.

#include "tools/check/CheckerFixture.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::check;
using testing::AllOf;
using testing::HasSubstr;

namespace {

TEST_F(CheckerTest, CatchesChangedSuspendCalls) {
  const char *Before = "call void @yield(i32 %a)  ret i32 0";
  EXPECT_THAT(rewrite(Before, "ret i32 0"), HasSubstr("after:  no call"));
  EXPECT_THAT(rewrite(Before, "call void @yield(i32 %b)  ret i32 0"),
              HasSubstr("external call 0 differs"));
}

TEST_F(CheckerTest, CallSeesTheMemoryThatItMayRead) {
  Steps.Options.Machine.StandsInForAll = true;
  auto SinkStorePast = [&](const std::string &Call) {
    std::string Store = " store i32 %a, i32* %p ";
    return rewrite(Store + Call + " ret i32 0", Call + Store + " ret i32 0");
  };
  auto IsSeen = AllOf(HasSubstr("at external call 0"),
                      HasSubstr("of argument 2 differs"));
  EXPECT_THAT(SinkStorePast("call void @unknown()"), IsSeen);
  EXPECT_EQ(SinkStorePast("call void @log()"), Passed);
  EXPECT_THAT(SinkStorePast("call void @touch(i32* @shared)"),
              HasSubstr("of @shared differs"));

  Parameters = "(i32 %a, i32 %b, i32* noalias %p)";
  EXPECT_EQ(SinkStorePast("call void @unknown()"), Passed);
  EXPECT_EQ(SinkStorePast("call void @touch(i32* @shared)"), Passed);
  for (const char *Call : {"call void @barrier()", "call void @yield(i32 0)",
                           "call void @touch(i32* %p)", "fence release"})
    EXPECT_THAT(SinkStorePast(Call), IsSeen) << Call;
}

TEST_F(CheckerTest, StoreBetweenCallsMayOnlyGoIfNoneSeesIt) {
  std::string Yield = " call void @yield(i32 0) ";
  std::string First = "store i32 %a, i32* @shared ";
  std::string Last = "store i32 %b, i32* @shared ";
  std::string End = Last + Yield + "ret i32 0";
  EXPECT_EQ(rewrite(Yield + First + End, Yield + End), Passed);
  EXPECT_THAT(rewrite(Yield + First + Yield + End, Yield + Yield + End),
              HasSubstr("at external call 1, yield(0x0), memory"));
}

TEST_F(CheckerTest, CallSeesTheAllocasThatItIsPassed) {
  auto Send = [](const std::string &Setup, const std::string &Second) {
    return Setup + " call void @send(i32* %s, i32* " + Second + ") ret i32 0";
  };
  std::string Both = "%s = alloca i32  %t = alloca i32 ";
  std::string Store = "store i32 %a, i32* %s";
  EXPECT_EQ(rewrite(Send(Both + Store, "%t"),
                    Send("%t = alloca i32  %s = alloca i32 " + Store, "%t")),
            Passed);
  EXPECT_THAT(rewrite(Send(Both + Store, "%t"), Send(Both, "%t")),
              HasSubstr("byte 0 behind its argument 0 differs"));
  EXPECT_THAT(rewrite(Send(Both, "%t"), Send(Both, "%s")),
              HasSubstr("external call 0 differs"));
}

TEST_F(CheckerTest, CatchesNewCallOfUnknownFunction) {
  EXPECT_THAT(rewrite("ret i32 0", "call void @unknown()  ret i32 0"),
              HasSubstr("after:  unknown()"));
}

TEST_F(CheckerTest, VolatileAccessesKeepTheirNumberAndValues) {
  std::string A = "store volatile i32 %a, i32* %p ";
  std::string B = "store volatile i32 %b, i32* %p ";
  std::string Load = "load volatile i32, i32* %p ";
  std::string End = A + "ret i32 0";
  std::string Before = B + Load + End;
  const std::string Changes[] = {B + End, Load + B + End, A + Load + End,
                                 B + Load + A + End};
  EXPECT_EQ(rewrite(Before, Before), Passed);
  for (const std::string &Wrong : Changes)
    EXPECT_THAT(rewrite(Before, Wrong), HasSubstr("differs in volatile access"))
        << Wrong;
}

TEST_F(CheckerTest, FenceKeepsItsOrderingAndScope) {
  const char *Before = "fence seq_cst  ret i32 0";
  EXPECT_EQ(rewrite("fence seq_cst  fence seq_cst  ret i32 0", Before), Passed);
  for (std::string Wrong :
       {"", "fence acquire", R"(fence syncscope("singlethread") seq_cst)"})
    EXPECT_THAT(rewrite(Before, Wrong + " ret i32 0"),
                HasSubstr("before: fence seq_cst"))
        << Wrong;
}

TEST_F(CheckerTest, EqualFencesMayMergeUnlessAnAccessPartsThem) {
  std::string Fence = " fence seq_cst ", End = " ret i32 0";
  std::string Load = "%v = load i32, i32* @shared ";
  const std::string Removable[] = {"%dead = add i32 %a, 1",
                                   "%s = alloca i32  store i32 %a, i32* %s",
                                   Load, Load + "store i32 %v, i32* @shared"};
  auto Body = [&](const auto &...Parts) { return (Parts + ... + End); };
  for (const std::string &Between : Removable) {
    std::string Before = Body(Fence, Between, Fence);
    EXPECT_EQ(rewrite(Before, Body(Fence, Fence)), Passed) << Between;
    EXPECT_EQ(rewrite(Before, Body(Fence)), Passed) << Between;
  }
  EXPECT_EQ(rewrite(Body(Fence, Fence), Body(Fence, Load, Fence)), Passed);
  for (std::string Access : {Load.c_str(), "store i32 %a, i32* @shared"}) {
    std::string Before = Body(Fence, Access, Fence);
    auto IsLost = HasSubstr("before: fence seq_cst (2 times)");
    EXPECT_THAT(rewrite(Before, Body(Fence, Access)), IsLost);
    EXPECT_THAT(rewrite(Before, Body(Access, Fence)), IsLost);
  }
}

TEST_F(CheckerTest, EachOfEqualFencesSeesItsOwnMemory) {
  std::string Fence = " fence seq_cst ", End = Fence + "ret i32 0";
  std::string Load = "%dead = load i32, i32* @shared";
  std::string A = " store i32 %a, i32* @shared ";
  std::string B = " store i32 %b, i32* @shared ";
  std::string Before = Fence + A + Fence + Load + Fence + B + End;
  EXPECT_EQ(rewrite(Before, Fence + A + Fence + B + End), Passed);
  const std::string Changes[] = {Fence + A + B + End, A + Fence + B + End,
                                 Fence + A + Fence + B + "ret i32 0"};
  for (const std::string &Wrong : Changes)
    EXPECT_THAT(rewrite(Before, Wrong), HasSubstr("of @shared differs"))
        << Wrong;
}

/// Code that shows the outside a value, in each way that goes through memory.
/// @f must take %p, a pointer to type \p T.
std::vector<std::string> showInMemory(const std::string &T,
                                      const std::string &Value) {
  std::string Store = T + " " + Value + ", " + T + "* ";
  std::string Fill = "%s = alloca " + T + " store " + Store + "%s ";
  std::string Clear = " store " + T + " zeroinitializer, " + T + "* %p ";
  std::string End = " ret i32 0";
  return {"store " + Store + "%p" + End,
          "store volatile " + Store + "%p" + Clear + End,
          "store " + Store + "%p  fence release" + Clear + End,
          Fill + "%q = bitcast " + T + "* %s to float* " +
              "call void @take(float* %q)" + End,
          Fill + "%from = bitcast " + T + "* %s to i8*  %to = bitcast " + T +
              "* %p to i8*  call void @llvm.memcpy.p0i8.p0i8.i32(i8* %to, "
              "i8* %from, i32 4, i1 false)" +
              End};
}

class MemoryTest : public CheckerTest {
protected:
  void expectInEachPlace(const std::string &T, const std::string &Before,
                         const std::string &After,
                         const testing::Matcher<std::string> &Verdict) {
    Parameters = "(" + T + "* %p)";
    std::string Start = "%nan = fdiv float 0.0, 0.0 ";
    for (auto [Old, New] : zip(showInMemory(T, Before), showInMemory(T, After)))
      EXPECT_THAT(rewrite(Start + Old, Start + New), Verdict) << Old << "\n"
                                                              << New;
  }
};

TEST_F(MemoryTest, PoisonLaneHidesNoOtherLaneOfItsByte) {
  auto Lanes = [](const std::string &A, const std::string &B) {
    return "<i4 " + A + ", i4 " + B + ", i4 0, i4 0, i4 0, i4 0, i4 0, i4 0>";
  };
  std::string T = "<8 x i4>", Before = Lanes("poison", "5");
  expectInEachPlace(T, Before, Lanes("3", "5"), Passed);
  expectInEachPlace(T, Before, Lanes("poison", "6"),
                    HasSubstr("0x60 with poison in bits 0xf"));
  expectInEachPlace(T, Lanes("poison", "undef"), Lanes("poison", "poison"),
                    HasSubstr("differs"));
}

TEST_F(CheckerTest, PaddingBitsShareThePoisonOfTheirByte) {
  Parameters = "(i8* %p)";
  EXPECT_EQ(rewrite("%q = bitcast i8* %p to i4*  store i4 poison, i4* %q "
                    "ret i32 0",
                    "store i8 poison, i8* %p  ret i32 0"),
            Passed);
}

TEST_F(MemoryTest, FloatsAreComparedAsFloats) {
  expectInEachPlace("float", "0x7FF8000000000000", "0xFFF8000000000000",
                    Passed);
  expectInEachPlace("float", "%nan", "0x7FF0000000000000", HasSubstr("(inf)"));

  Steps.Options.Allowed.Ulps = 1;
  expectInEachPlace("float", "1.0", "0x3FF0000020000000", Passed);
  expectInEachPlace("float", "1.0", "2.0", HasSubstr("differs"));
}

TEST_F(CheckerTest, VolatileAccessesAreNotAddedOrWidened) {
  auto Load = [](const std::string &Kind, const std::string &T) {
    return "%q = bitcast i32* %p to " + T + "*  load " + Kind + " " + T + ", " +
           T + "* %q, align 4  ret i32 0";
  };
  EXPECT_THAT(rewrite(Load("", "i32"), Load("volatile", "i32")),
              HasSubstr("byte 0 of argument 2 gains a volatile access"));
  EXPECT_THAT(rewrite(Load("volatile", "i16"), Load("volatile", "i32")),
              HasSubstr("byte 2 of argument 2 gains a volatile access"));

  const char *Local = "load volatile i8, i8 addrspace(3)* null  ret i32 0";
  EXPECT_THAT(rewrite("ret i32 0", Local), HasSubstr("access only after"));
  EXPECT_THAT(rewrite(Local, "ret i32 0"), HasSubstr("access only before"));
}

TEST_F(CheckerTest, EachKindOfVolatileWriteKeepsItsValue) {
  Parameters = "(i8* %p)";
  auto Writes = [](const std::string &Value) {
    std::vector<std::string> Bodies = {
        "store volatile i8 " + Value + ", i8* %p",
        "call void @llvm.memset.p0i8.i32(i8* %p, i8 " + Value +
            ", i32 1, i1 true)",
        "%s = alloca i8  store i8 " + Value +
            ", i8* %s  call void @llvm.memcpy.p0i8.p0i8.i32(i8* %p, i8* %s, "
            "i32 1, i1 true)",
        "atomicrmw volatile xchg i8* %p, i8 " + Value + " monotonic",
        "%old = load i8, i8* %p  cmpxchg volatile i8* %p, i8 %old, i8 " +
            Value + " monotonic monotonic"};
    for (std::string &Body : Bodies)
      Body += " store i8 0, i8* %p  ret i32 0";
    return Bodies;
  };
  std::vector<std::string> Ones = Writes("1");
  EXPECT_EQ(rewrite(Ones[0], Ones[1]), Passed);
  EXPECT_EQ(rewrite(Ones[0], Ones[2]), Passed);
  for (auto [One, Two] : zip(Ones, Writes("2")))
    EXPECT_THAT(rewrite(One, Two), HasSubstr("after:  a write of 0x2")) << One;
}

TEST_F(CheckerTest, VolatileFloatMayBeStoredInPieces) {
  Parameters = "(float* %p)";
  auto Halves = [](const std::string &High) {
    return "%q = bitcast float* %p to i16*  store volatile i16 1, i16* %q "
           "%r = getelementptr i16, i16* %q, i32 1  store volatile i16 " +
           High + ", i16* %r  store float 0.0, float* %p  ret i32 0";
  };
  const char *Whole = "store volatile float 0x7FF8000000000000, float* %p "
                      "store float 0.0, float* %p  ret i32 0";
  EXPECT_EQ(rewrite(Whole, Halves("-1")), Passed);
  EXPECT_THAT(rewrite(Whole, Halves("0")), HasSubstr("volatile access 0"));
}

TEST_F(CheckerTest, ByValArgumentIsOnlyItsBytes) {
  auto Pass = [](const std::string &Pointer) {
    return " call void @copy(i32* byval(i32) " + Pointer + ")  ret i32 0";
  };
  std::string Copied = "%s = alloca i32  %v = load i32, i32* %p "
                       "store i32 %v, i32* %s" +
                       Pass("%s");
  EXPECT_EQ(rewrite(Copied, Pass("%p")), Passed);
  EXPECT_EQ(rewrite(Pass("%p"), Copied), Passed);
  EXPECT_THAT(rewrite(Pass("%p"), Pass("@shared")),
              HasSubstr("behind its argument 0 differs"));
}

} // namespace
