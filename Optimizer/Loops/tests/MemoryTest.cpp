// MemoryTest.cpp - How -igc-licm treats loads, stores and address spaces.

#include "Optimizer/Loops/tests/LICMTest.h"

#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace IGC;

namespace {

class MemoryTest : public LICMTest {
protected:
  static std::string pointerTo(unsigned AddrSpace) {
    return "i32 addrspace(" + std::to_string(AddrSpace) + ")*";
  }

  /// Whether a load from one space leaves a loop that stores to another.
  bool passes(unsigned Loaded, unsigned Stored, const std::string &More = "",
              const std::string &Header = "") {
    std::string P = pointerTo(Loaded) + " %p", Q = pointerTo(Stored) + " %q";
    Outcome Result = licm(Header + loop(P + ", " + Q, "%v = load i32, " + P +
                                                          R"(
      %at = getelementptr i32, )" + Q + R"(, i32 %i
      store i32 %i, )" + pointerTo(Stored) + " %at\n" + More));
    return countInLoops<LoadInst>(Result) == 0;
  }

  using Counts = std::pair<unsigned, unsigned>;
  /// The loads and the stores that stay in the loop.
  Counts accessesLeft(const std::string &IR) {
    Outcome Result = licm(IR);
    return {countInLoops<LoadInst>(Result), countInLoops<StoreInst>(Result)};
  }
};

constexpr unsigned ConstantBuffer3 = 65539, UAV0 = 131072, UAV1 = 131073;
constexpr unsigned Texture0 = 196608;
constexpr unsigned Indirect = 1 << 21, Uncached = 1 << 22;

std::string withFlag(const std::string &Name) {
  return "!IGCMetadata = !{!0}\n!0 = !{!\"ModuleMD\", !{!\"" + Name +
         "\", i1 true}}\n";
}

const std::string Increment = R"(
  %v = load i32, i32* %p
  %new = add i32 %v, %i
  store i32 %new, i32* %p
)";

const std::string IncrementIfOdd = R"(
  %v = load i32, i32* %p
  %odd = trunc i32 %i to i1
  br i1 %odd, label %then, label %join
then:
  %new = add i32 %v, %i
  store i32 %new, i32* %p
  br label %join
join:
)";

} // namespace

TEST_F(MemoryTest, DistinctSpacesDoNotAlias) {
  EXPECT_TRUE(passes(1, 3));
  EXPECT_TRUE(passes(0, 1));
  EXPECT_TRUE(passes(3, UAV0));
  EXPECT_FALSE(passes(1, 1));
  EXPECT_FALSE(passes(1, 4));
  EXPECT_FALSE(passes(4, 3));
}

TEST_F(MemoryTest, DeviceAndHostSpacesArePartsOfGlobal) {
  std::string SPIR = "target triple = \"spir64\"\n";
  for (unsigned Part : {5, 6}) {
    EXPECT_FALSE(passes(Part, 1, "", SPIR));
    EXPECT_FALSE(passes(1, Part, "", SPIR));
    EXPECT_FALSE(passes(Part, 11 - Part, "", SPIR));
    EXPECT_TRUE(passes(Part, 3, "", SPIR));
  }
}

TEST_F(MemoryTest, UnknownSpaceMayBeAnything) {
  for (unsigned Known : {0u, 1u, 3u, UAV0}) {
    EXPECT_FALSE(passes(9, Known));
    EXPECT_FALSE(passes(Known, 9));
  }
}

TEST_F(MemoryTest, PrivateMayBeGlobalOnceGenericAccessesAreResolved) {
  std::string Resolved = withFlag("genericAccessesResolved");
  EXPECT_FALSE(passes(0, 1, "", Resolved));
  EXPECT_FALSE(passes(1, 0, "", Resolved));
  EXPECT_TRUE(passes(0, 3, "", Resolved));

  EXPECT_EQ(accessesLeft(Resolved + loop("i8 addrspace(1)* %slots, i64 %k", R"(
    %v = load i32, i32* %a
    %w = add i32 %v, 1
    store i32 %w, i32 addrspace(1)* %g)",
                                         R"(
    %a = alloca i32
    store i32 0, i32* %a
    %generic = addrspacecast i32* %a to i32 addrspace(4)*
    %slot = bitcast i8 addrspace(1)* %slots to i32 addrspace(4)* addrspace(1)*
    store i32 addrspace(4)* %generic, i32 addrspace(4)* addrspace(1)* %slot
    %p = load volatile i32 addrspace(4)*, i32 addrspace(4)* addrspace(1)* %slot
    %g = addrspacecast i32 addrspace(4)* %p to i32 addrspace(1)*)")),
            Counts(1, 1));
}

TEST_F(MemoryTest, ConstantsAreReadOnly) {
  EXPECT_TRUE(passes(2, 4, "call void @barrier()"));
  EXPECT_TRUE(passes(ConstantBuffer3, 4, "call void @opaque()"));
}

TEST_F(MemoryTest, SlotsAliasWhereTheyMayBeOneBuffer) {
  EXPECT_FALSE(passes(UAV0, UAV1));
  EXPECT_FALSE(passes(UAV0, 1));
  Settings.Type = ShaderType::COMPUTE_SHADER;
  EXPECT_FALSE(passes(UAV0, UAV1));
  EXPECT_FALSE(passes(Texture0, UAV0));
  EXPECT_FALSE(passes(Texture0, 1));

  std::string Apart = withFlag("statefulResourcesNotAliased");
  EXPECT_TRUE(passes(UAV0, UAV1, "", Apart));
  EXPECT_TRUE(passes(Texture0, UAV0, "", Apart));
  EXPECT_FALSE(passes(UAV0, UAV0 | Uncached, "", Apart));
  EXPECT_FALSE(passes(UAV0, UAV1 | Indirect, "", Apart));
}

TEST_F(MemoryTest, OtherTargetsSpacesMeanNothing) {
  std::string Triple = "target triple = \"x86_64-unknown-linux-gnu\"";
  EXPECT_FALSE(passes(2, 0, "", Triple));
  EXPECT_FALSE(passes(1, 3, "", Triple));
}

TEST_F(MemoryTest, CastKeepsItsMemory) {
  licm(loop("i32 addrspace(1)* %p", R"(
    %in = load i32, i32 addrspace(2)* %cast
    %v = add i32 %in, 1
    %at = getelementptr i32, i32 addrspace(1)* %p, i32 %i
    store i32 %v, i32 addrspace(1)* %at)",
            "%cast = addrspacecast i32 addrspace(1)* %p to i32 addrspace(2)*"));
}

TEST_F(MemoryTest, SharedMemoryDoesNotPassASynchronization) {
  const std::string Declarations = R"(
    declare void @llvm.genx.GenISA.threadgroupbarrier() nounwind readnone
    declare void @quiet() nounwind willreturn readnone "igc-suspend")";
  const std::string Body = Increment + R"(
    %x = load i32, i32* %q
    store volatile i32 %x, i32* %slot
  )";
  for (const char *Sync :
       {"call void @barrier()", "call void @suspend()", "call void @quiet()",
        "call void @llvm.genx.GenISA.threadgroupbarrier()", "fence seq_cst"}) {
    SCOPED_TRACE(Sync);
    std::string IR = loop("i32* noalias %p, i32* noalias %q", Body + Sync,
                          "%slot = alloca i32");
    EXPECT_EQ(accessesLeft(IR + Declarations), Counts(2, 2));
  }
}

TEST_F(MemoryTest, PrivateMemoryPassesABarrier) {
  EXPECT_EQ(accessesLeft(loop("i32 %a", IncrementIfOdd + "call void @barrier()",
                              "%p = alloca i32\nstore i32 %a, i32* %p")),
            Counts(0, 0));
}

TEST_F(MemoryTest, AccumulatorIsPromoted) {
  EXPECT_EQ(accessesLeft(loop("i32* %p", Increment)), Counts(0, 0));
}

TEST_F(MemoryTest, EqualAddressesArePromotedTogether) {
  EXPECT_EQ(accessesLeft(loop("i32* %p, i8 %k", R"(
    %from = getelementptr i32, i32* %p, i8 %k
    %v = load i32, i32* %from
    %new = add i32 %v, %i
    %to = getelementptr i32, i32* %p, i8 %k
    store i32 %new, i32* %to)")),
            Counts(0, 0));
}

TEST_F(MemoryTest, ConditionalStoreToSharedMemoryStays) {
  EXPECT_EQ(accessesLeft(loop("i32* %p", IncrementIfOdd)), Counts(0, 1));
}

/// Runs \p Code in an iteration that never comes.
static std::string never(const std::string &Code) {
  return R"(
    %late = icmp eq i32 %i, 100
    br i1 %late, label %then, label %join
  then:
    )" + Code +
         R"(
    br label %join
  join:
  )";
}

/// Makes @f, from loop(), return the i32 at %p.
static std::string returningMemory(std::string IR) {
  const std::string Result = "xor i32 %sum, %total";
  return IR.replace(IR.find(Result), Result.size(), "load i32, i32* %p");
}

TEST_F(MemoryTest, TagsOfAStoreThatNeverRunsProveNothing) {
  std::string IR =
      loop("i32 %a", never("store float 1.0, float* %real, !tbaa !3") + R"(
    %v = and i32 %i, 1
    %at = getelementptr i32, i32* %p, i32 %v
    store i32 %i, i32* %at, !tbaa !4)",
           R"(
    %pair = alloca [2 x i32]
    %p = bitcast [2 x i32]* %pair to i32*
    %real = bitcast i32* %p to float*
    store i32 77, i32* %p)");
  IR = returningMemory(IR) + R"(
    !0 = !{!"root"}
    !1 = !{!"float", !0}
    !2 = !{!"int", !0}
    !3 = !{!1, !1, i64 0}
    !4 = !{!2, !2, i64 0})";
  Outcome Result = run(
      IR, legacyPasses({createTypeBasedAAWrapperPass, IGC::createLICMPass}));
  EXPECT_EQ(countInLoops<StoreInst>(Result), 2u);
}

TEST_F(MemoryTest, StoreThatNeverRunsLeavesItsPaddingAlone) {
  for (std::string T : {"i1", "<3 x i1>", "{ i8, i16 }"}) {
    std::string Store = formatv("store {0} zeroinitializer, {0}* %part", T);
    std::string IR = loop("i32 %a", never(Store) + "%v = add i32 %i, 1", R"(
      %p = alloca i32
      store i32 %a, i32* %p
      %part = bitcast i32* %p to )" + T + "*");
    EXPECT_EQ(accessesLeft(returningMemory(IR)), Counts(0, 1)) << T;
  }
}

TEST_F(MemoryTest, PromotionAvoidsAPointerThatMayBePoison) {
  Outcome Result = licm(
      loop("i32* %p, i64 %x",
           "%v = load i32, i32* %from" + never("store i32 %i, i32* %to"), R"(
    %k = or i64 %x, -1
    %zero = add i64 %k, 1
    %poison = add nuw i64 %k, 1
    %from = getelementptr i32, i32* %p, i64 %zero
    %to = getelementptr i32, i32* %p, i64 %poison)"));
  EXPECT_EQ(countInLoops<LoadInst>(Result), 0u);
  EXPECT_NE(Result.Text.find("%from.promoted = load"), std::string::npos);
}

TEST_F(MemoryTest, StoreStaysForAReaderThatMayAlias) {
  EXPECT_EQ(accessesLeft(loop("i32* %p, i32* %q", R"(
    %old = load i32, i32* %p
    %new = add i32 %old, %i
    store i32 %new, i32* %p
    %v = load i32, i32* %q)")),
            Counts(1, 1));
}

TEST_F(MemoryTest, StoreStaysIfTheLoopMayBeLeftByACall) {
  EXPECT_EQ(
      accessesLeft(loop("i32* noalias %p", Increment + "call void @opaque()")),
      Counts(0, 1));
}

TEST_F(MemoryTest, OtherWritersPreventPromotion) {
  EXPECT_EQ(accessesLeft(
                loop("i32* %p, i32* %q", Increment + "store i32 %i, i32* %q")),
            Counts(1, 2));
  EXPECT_EQ(accessesLeft(loop("i32* %p", Increment + "store i8 1, i8* %byte",
                              "%byte = bitcast i32* %p to i8*")),
            Counts(1, 2));
  EXPECT_EQ(accessesLeft(
                loop("i32* %p", Increment + "store volatile i32 %i, i32* %p")),
            Counts(1, 2));
}

TEST_F(MemoryTest, VolatileAndAtomicLoadsStay) {
  EXPECT_THAT(licm(loop("i32* %p", R"(
    %x = load volatile i32, i32* %p
    %y = load atomic i32, i32* %p monotonic, align 4
    %v = add i32 %x, %y)")),
              IsUnchanged());
}

TEST_F(MemoryTest, BufferReadIsHoistedUnlessVolatile) {
  licm(loop("i8 addrspace(65536)* %cb, i32* %q", R"(
    %out = call i32 @llvm.genx.GenISA.ldraw.indexed.i32(
        i8 addrspace(65536)* %cb, i32 4, i32 4, i1 false)
    %in = call i32 @llvm.genx.GenISA.ldraw.indexed.i32(
        i8 addrspace(65536)* %cb, i32 4, i32 4, i1 true)
    %v = add i32 %in, %out
    store volatile i32 %v, i32* %q)") +
       R"(
    declare i32 @llvm.genx.GenISA.ldraw.indexed.i32(i8 addrspace(65536)*, i32,
        i32, i1) argmemonly readonly nounwind)");
}

TEST_F(MemoryTest, AliasQueriesAreBounded) {
  std::string Body = "%v0 = add i32 %i, 1\n";
  constexpr unsigned Count = 100;
  for (unsigned K = 1; K <= Count; ++K)
    Body += formatv(R"(
      %from{0} = getelementptr i32, i32* %p, i32 {1}
      %x{0} = load i32, i32* %from{0}
      %v{0} = add i32 %x{0}, %v{2}
      %to{0} = getelementptr i32, i32* %p, i32 {3}
      store i32 %v{0}, i32* %to{0}
    )",
                    K, 2 * K, K - 1, 2 * K + 1)
                .str();
  Checks.NumInputs = 4;
  Settings.RegisterBudget = 16;
  EXPECT_THAT(licm(loop("i32* %p", Body + "%v = add i32 %v100, 1")),
              HasRemark("used up its alias queries"));
}
