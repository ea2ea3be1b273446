// WidenedAtomicsTest.cpp - A narrow atomic may be done on its dword.

#include "tools/check/VersionsFixture.h"

namespace IGC::check {
namespace {

/// Adds to the lowest byte of a dword. \p Mask is what the swap keeps of it.
std::string addingToByte(const std::string &Mask, const std::string &Order) {
  return R"(
    define i8 @f(i32 addrspace(1)* align 4 %p, i8 %a) {
    [[%byte = bitcast i32 addrspace(1)* %p to i8 addrspace(1)*
      %r = atomicrmw add i8 addrspace(1)* %byte, i8 %a seq_cst |
      %old = load atomic i32, i32 addrspace(1)* %p monotonic, align 4
      %r = trunc i32 %old to i8
      %sum = add i8 %r, %a
      %fixed = freeze i8 %sum
      %low = zext i8 %fixed to i32
      %rest = and i32 %old, )" +
         Mask + R"(
      %new = or i32 %rest, %low
      %pair = cmpxchg i32 addrspace(1)* %p, i32 %old, i32 %new )" +
         Order + R"( monotonic]]
      ret i8 %r
    })";
}

TEST_F(VersionsTest, WidenedAtomicMustKeepItsNeighboursAndItsOrdering) {
  expectPasses(addingToByte("-256", "seq_cst"));
  expectCaught(addingToByte("16776960", "seq_cst"), "byte 3");
  expectCaught(addingToByte("-256", "monotonic"), "loses its atomic");
}

TEST_F(VersionsTest, PlainByteMayNotBeWidened) {
  expectCaught(R"(
    define void @f(i32 addrspace(1)* align 4 %p) {
    [[%byte = bitcast i32 addrspace(1)* %p to i8 addrspace(1)*
      store i8 0, i8 addrspace(1)* %byte |
      %old = load atomic i32, i32 addrspace(1)* %p monotonic, align 4
      %new = and i32 %old, -256
      %pair = cmpxchg i32 addrspace(1)* %p, i32 %old, i32 %new monotonic monotonic]]
      ret void
    })",
               "only after");
}

} // namespace
} // namespace IGC::check
