// KernelsTest.cpp - Kernels run as work-groups, in clang's form and in IGC's.

#include "tools/check/VersionsFixture.h"

using namespace IGC::check;
using testing::HasSubstr;

namespace {

/// \p Body has the ids %global and %local, and %own, its element of %p.
std::string clangKernel(const std::string &Body) {
  return R"(
    target triple = "spir64"
    @tile = internal addrspace(3) global [256 x i32] undef
    declare spir_func i64 @_Z13get_global_idj(i32) convergent readnone
    declare spir_func i64 @_Z12get_local_idj(i32) convergent readnone
    declare spir_func i64 @_Z14get_local_sizej(i32) convergent readnone
    declare spir_func i64 @_Z12get_group_idj(i32) convergent readnone
    declare spir_func i64 @_Z17get_global_offsetj(i32) convergent readnone
    declare spir_func i32 @_Z22get_sub_group_local_idv() convergent readnone
    declare spir_func i32 @_Z28sub_group_scan_exclusive_addi(i32) convergent
    declare spir_func void @_Z7barrierj(i32) convergent
    declare spir_func i32 @_Z10atomic_incPU3AS1Vi(i32 addrspace(1)*) convergent
    declare spir_func i32 @_Z10atomic_addPU3AS1Vii(i32 addrspace(1)*, i32) convergent
    declare spir_func <2 x i32> @_Z6vload2mPU3AS1Ki(i64, i32 addrspace(1)*) convergent
    declare spir_func void @_Z7vstore2Dv2_imPU3AS1i(<2 x i32>, i64, i32 addrspace(1)*) convergent
    declare spir_func <4 x i32> @_Z11read_imagei14ocl_image1d_rwi(i8 addrspace(1)*, i32) convergent
    declare spir_func void @_Z12write_imagei14ocl_image1d_rwiDv4_i(i8 addrspace(1)*, i32, <4 x i32>) convergent
    define spir_kernel void @f(i32 addrspace(1)* %p, i32 %n, i8 addrspace(1)* %image) {
      %global = call spir_func i64 @_Z13get_global_idj(i32 0)
      %local = call spir_func i64 @_Z12get_local_idj(i32 0)
      %own = getelementptr i32, i32 addrspace(1)* %p, i64 %global
  )" + Body +
         "\n ret void }";
}

constexpr const char *StoreR = "\n store i32 %r, i32 addrspace(1)* %own";

TEST_F(VersionsTest, IdsAreConsistent) {
  auto Rebuild = [](const std::string &Opcode) {
    return clangKernel(R"(
      %size = call spir_func i64 @_Z14get_local_sizej(i32 0)
      %group = call spir_func i64 @_Z12get_group_idj(i32 0)
      %offset = call spir_func i64 @_Z17get_global_offsetj(i32 0)
      %first = mul i64 %size, %group
      %within = )" + Opcode +
                       R"( i64 %first, %local
      %id = add i64 %within, %offset
      %r = trunc i64 [[%global|%id]] to i32)" +
                       StoreR);
  };
  expectPasses(Rebuild("add"));
  expectCaught(Rebuild("sub"), "of argument 0 differs");
}

TEST_F(VersionsTest, WorkItemsShareLocalMemoryAtABarrier) {
  std::string Load = "%r = load i32, i32 addrspace(3)* %other";
  expectCaught(clangKernel(R"(
    %mine = getelementptr [256 x i32], [256 x i32] addrspace(3)* @tile, i64 0, i64 %local
    %next = xor i64 %local, 1
    %other = getelementptr [256 x i32], [256 x i32] addrspace(3)* @tile, i64 0, i64 %next
    %value = trunc i64 %global to i32
    store i32 %value, i32 addrspace(3)* %mine
    [[|)" + Load + R"(]]
    call spir_func void @_Z7barrierj(i32 1)
    [[)" + Load + "|]]" + StoreR),
               "differs");
}

TEST_F(VersionsTest, SubGroupHasLanes) {
  auto Count = [](const std::string &Each) {
    return clangKernel(
        "%r = call spir_func i32 [[@_Z22get_sub_group_local_idv()|"
        "@_Z28sub_group_scan_exclusive_addi(i32 " +
        Each + ")]]" + StoreR);
  };
  expectPasses(Count("1"));
  expectCaught(Count("2"), "of argument 0 differs");
}

TEST_F(VersionsTest, BuiltinsAccessMemory) {
  auto Add = [](const std::string &Amount) {
    return clangKernel("%r = call spir_func i32 [[@_Z10atomic_incPU3AS1Vi(i32 "
                       "addrspace(1)* %p)|"
                       "@_Z10atomic_addPU3AS1Vii(i32 addrspace(1)* %p, i32 " +
                       Amount + ")]]");
  };
  expectPasses(Add("1"));
  expectCaught(Add("2"), "of argument 0 differs");
  auto Copy = [](const std::string &Offset) {
    return clangKernel(R"(
      [[%v = call spir_func <2 x i32> @_Z6vload2mPU3AS1Ki(i64 3, i32 addrspace(1)* %p)|
        %at = getelementptr i32, i32 addrspace(1)* %p, i64 )" +
                       Offset + R"(
        %pair = bitcast i32 addrspace(1)* %at to <2 x i32> addrspace(1)*
        %v = load <2 x i32>, <2 x i32> addrspace(1)* %pair, align 4]]
      call spir_func void @_Z7vstore2Dv2_imPU3AS1i(<2 x i32> %v, i64 %global, i32 addrspace(1)* %p))");
  };
  expectPasses(Copy("6"));
  expectCaught(Copy("3"), "of argument 0 differs");
}

TEST_F(VersionsTest, ImageIsReadAfterItIsWritten) {
  std::string Read =
      "%t = call spir_func <4 x i32> "
      "@_Z11read_imagei14ocl_image1d_rwi(i8 addrspace(1)* %image, i32 %n)\n";
  std::string Write =
      "call spir_func void @_Z12write_imagei14ocl_image1d_rwiDv4_i("
      "i8 addrspace(1)* %image, i32 %n, <4 x i32> zeroinitializer)\n";
  expectCaught(clangKernel("[[" + Write + "|]]"), "after:  no call");
  expectCaught(clangKernel("[[" + Write + Read + "|" + Read + Write +
                           "]]"
                           "%r = extractelement <4 x i32> %t, i32 0" +
                           StoreR),
               "of argument 0 differs");
}

/// It stores far into its buffer, and only if %n is large.
const std::string FarStore = clangKernel(R"(
  %large = icmp sgt i32 %n, 5000000
  br i1 %large, label %body, label %end
body:
  %at = getelementptr i32, i32 addrspace(1)* %own, i32 %n
  [[store i32 1, i32 addrspace(1)* %at|]]
  br label %end
end:)");

TEST_F(VersionsTest, BufferIsAsLargeAsTheKernelNeeds) {
  expectCaught(FarStore, "of argument 0 differs");
  EXPECT_EQ(
      compare(FarStore, false).Counts.Seen.describe(),
      "3 of 3 blocks (100%), 1 of 1 stores (100%) and 0 of 0 changed blocks");
}

TEST_F(VersionsTest, UserFixesArgumentsAndTheLaunch) {
  Given &Fixed = Steps.Options.Fixed;
  Fixed.Arguments = {{"n", "6000000"}};
  Fixed.LocalSize = {4, 1, 1};
  Fixed.GlobalSize = {4, 1, 1};
  expectCaught(FarStore,
               "work-group (0, 0, 0) of (1, 1, 1), of size (4, 1, 1): "
               "memory at byte 24000000 of");
  Fixed.Arguments = {{"1", "7"}};
  EXPECT_THAT(compare(FarStore).Log,
              HasSubstr("not run: @f: no compared input"));
}

TEST_F(VersionsTest, IGCKernelGetsItsImplicitArguments) {
  auto Kernel = [](const std::string &Body) {
    return R"(
      declare void @llvm.genx.GenISA.threadgroupbarrier() convergent nounwind
      define spir_kernel void @f(i32 addrspace(1)* %p, <8 x i32> %r0,
          <8 x i32> %payloadHeader, <3 x i32> %localSize, i16 %localIdX) {
        %local = zext i16 %localIdX to i32
        %size = extractelement <3 x i32> %localSize, i32 0
        %own = getelementptr i32, i32 addrspace(1)* %p, i32 %local
      )" + Body +
           StoreR + " ret void }";
  };
  expectPasses(Kernel("%r = [[urem i32 %local, %size|add i32 %local, 0]]"));
  expectCaught(Kernel("%r = extractelement <8 x i32> %r0, i32 [[1|6]]"),
               "differs");
  std::string Load = "%r = load i32, i32 addrspace(3)* %other";
  expectCaught(Kernel(R"(
    %offset = shl i32 %local, 2
    %next = xor i32 %offset, 4
    %mine = inttoptr i32 %offset to i32 addrspace(3)*
    %other = inttoptr i32 %next to i32 addrspace(3)*
    store i32 %local, i32 addrspace(3)* %mine
    [[|)" + Load + R"(]]
    call void @llvm.genx.GenISA.threadgroupbarrier()
    [[)" + Load + "|]]"),
               "differs");
}

} // namespace
