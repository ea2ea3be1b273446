// MemoryTest.cpp - A process that compiles for ever does not grow.

#include "tests/integration/Host.h"

#include "llvm/Support/Process.h"

#include "gtest/gtest.h"

using namespace llvm;
using namespace IGC::host;

namespace {

/// Each has names and constants of its own, which a global cache would keep.
std::string makeShader(unsigned Index) {
  std::string N = std::to_string(Index);
  return "define i1 @f" + N + R"((i1 %c, i1 %a, i32 %x) {
    %size = load i32, i32 addrspace(65536)* null
    %scaled = mul i32 %size, )" +
         N + R"(
    %limit = udiv i32 %scaled, 7
    %inside = icmp ult i32 %x, %limit
    %r = select i1 %c, i1 %a, i1 %inside
    ret i1 %r
  })";
}

void compile(unsigned Begin, unsigned End) {
  for (unsigned Index = Begin; Index < End; ++Index) {
    Compilation Job(makeShader(Index));
    // The new pass manager takes far longer to set up.
    if (Index % 10 == 0)
      Job.runNew("igc-pipeline");
    else
      Job.runLegacy("igc-pipeline");
    ASSERT_EQ(Job.Context.GetError(), "");
    ASSERT_NE(Job.Context.m_ConstantBufferReplaceShaderPatterns, nullptr);
  }
}

TEST(MemoryTest, TenThousandCompilationsKeepNothing) {
  constexpr unsigned WarmUp = 200, Count = 10'000;
  compile(10, WarmUp);
  size_t Before = sys::Process::GetMallocUsage();
  ASSERT_GT(Before, 0u) << "this allocator gives no figures";

  compile(WarmUp, WarmUp + Count);

  // The allocator's own caches vary. Its smallest block is 32 bytes, so one
  // lost in every tenth compilation is over this bound.
  EXPECT_LT(sys::Process::GetMallocUsage(), Before + 3 * size_t{Count});
}

} // namespace
