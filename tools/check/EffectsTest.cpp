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
  EXPECT_EQ(SinkStorePast("call void @touch(i32* @shared)"), Passed);

  Parameters = "(i32 %a, i32 %b, i32* noalias %p)";
  EXPECT_EQ(SinkStorePast("call void @unknown()"), Passed);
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

} // namespace
