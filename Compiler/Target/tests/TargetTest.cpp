// TargetTest.cpp - The answers that the passes rely on, above all the safe
// ones.

#include "Compiler/Target/Cost.h"
#include "Compiler/Target/GenISA.h"
#include "Compiler/Target/Registers.h"
#include "Compiler/Target/Uniformity.h"
#include "tests/support/PassTest.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/ValueSymbolTable.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::target;

namespace {

class TargetTest : public PassTest {
protected:
  Instruction &get(StringRef Name = "r") {
    return *cast<Instruction>(
        Loaded.getFunction().getValueSymbolTable()->lookup(Name));
  }

  /// Returns %r, which may use %x, %n, %d and %v.
  Instruction &define(const std::string &Expression,
                      const std::string &Declarations = "") {
    Loaded = load(Declarations + R"(
      define void @f(float %x, i32 %n, double %d, <4 x float> %v) {
        %r = )" + Expression +
                  "\n ret void\n}");
    return get();
  }

  Instruction &call(const std::string &Name) {
    std::string Callee = "float @llvm.genx.GenISA." + Name;
    return define("call " + Callee + "(float %x)",
                  "declare " + Callee + "(float) nounwind readnone");
  }

  AddressSpaces getSpaces() { return {Loaded.getModule(), false, false}; }

  Outcome Loaded;
};

/// A pattern that came first would otherwise hide a later row.
TEST_F(TargetTest, EachNameInTheTableFindsItsOwnRow) {
  for (GenISA Kind : {
#define INTRINSIC(Kind, ...) GenISA::Kind,
#include "Compiler/Target/GenISA.def"
       })
    for (StringRef Pattern : split(getInfo(Kind).Names, ' ')) {
      std::string Name = Pattern.str();
      std::replace(Name.begin(), Name.end(), '*', 'Z');
      EXPECT_EQ(getCalledGenISA(call(Name)), Kind) << Name;
      EXPECT_EQ(getCalledGenISA(call(Name + ".f32.p1i8")), Kind) << Name;
    }
}

TEST_F(TargetTest, UnknownIntrinsicGoesNowhere) {
  // The second has a row, but not these operands.
  for (const char *Name : {"NewThing.f32", "umulH.f32"}) {
    Instruction &I = call(Name);
    EXPECT_EQ(getCheckedGenISA(I), GenISA::Other);
    EXPECT_FALSE(mayHoist(I));
    EXPECT_FALSE(maySink(I));
    EXPECT_FALSE(mayRepeat(I, getSpaces()));
    EXPECT_FALSE(Uniformity(Loaded.getFunction(), getSpaces()).isUniform(I));
  }
}

TEST_F(TargetTest, SampleSinksOnlyWithAnExplicitLevel) {
  EXPECT_TRUE(mayHoist(call("sampleptr.f32")));
  EXPECT_FALSE(maySink(call("sampleptr.f32")));
  EXPECT_FALSE(maySink(call("sampleBCMlodptr.f32")));
  EXPECT_TRUE(maySink(call("sampleLptr.f32")));
}

TEST_F(TargetTest, FreezeIsNotRepeated) {
  Instruction &Sum = define("add i32 %n, 1");
  EXPECT_TRUE(mayRepeat(Sum, getSpaces()));
  Instruction &Freeze = define("freeze i32 %n");
  EXPECT_FALSE(mayRepeat(Freeze, getSpaces()));
}

TEST_F(TargetTest, AddressOfAThreadLocalDependsOnTheThread) {
  EXPECT_TRUE(hasTrait(define("getelementptr i8, i8* @t, i32 %n",
                              "@t = thread_local global i8 0"),
                       OnThread));
}

TEST_F(TargetTest, OnlyTheseTriplesHaveTheGPUsAddressSpaces) {
  auto Has = [&](const std::string &Triple) {
    return hasGPUAddressSpaces(
        load("target triple = \"" + Triple + "\"").getModule());
  };
  for (const char *Triple :
       {"", "spir", "spir64-unknown-unknown", "spirv64", "igil_64_GEN9"})
    EXPECT_TRUE(Has(Triple)) << Triple;
  for (const char *Triple : {"x86_64-pc-linux-gnu", "amdgcn-amd-amdhsa",
                             "nvptx64-nvidia-cuda", "dxil-ms-dx", "newgpu"})
    EXPECT_FALSE(Has(Triple)) << Triple;
}

TEST_F(TargetTest, CostsFollowTheUnitTheWidthAndThePlatform) {
  PlatformCapabilities GPU;
  GPU.HasFP64 = GPU.HasFDiv = true;
  auto Cost = [&](const std::string &Text) {
    return getCost(define(Text), GPU);
  };
  EXPECT_EQ(Cost("bitcast float %x to i32"), 0u);
  EXPECT_EQ(Cost("fadd float %x, %x"), 1u);
  EXPECT_EQ(Cost("fadd double %d, %d"), 2u);
  EXPECT_EQ(Cost("fadd <4 x float> %v, %v"), 4u);
  EXPECT_LT(Cost("udiv i32 %n, 7"), Cost("udiv i32 7, %n"));

  uint64_t Quotient = Cost("fdiv float 3.0, %x");
  GPU.HasFP64 = GPU.HasFDiv = false;
  EXPECT_GT(Cost("fdiv float 3.0, %x"), Quotient);
  EXPECT_GT(Cost("fadd double %d, %d"), 2u);
}

TEST_F(TargetTest, DivergenceSpreadsThroughDataAndBranches) {
  auto PhiIsUniform = [&](const std::string &Tested) {
    Loaded = load(R"(
      declare i32 @llvm.genx.GenISA.simdLaneId() readnone
      define spir_kernel void @f(i32 %n) {
      entry:
        %lane = call i32 @llvm.genx.GenISA.simdLaneId()
        %own = add i32 %lane, %n
        %same = add i32 %n, 1
        %c = icmp eq i32 0, )" +
                  Tested + R"(
        br i1 %c, label %then, label %join
      then:
        br label %join
      join:
        %r = phi i32 [ 1, %entry ], [ 2, %then ]
        ret void
      })");
    Uniformity Lanes(Loaded.getFunction(), getSpaces());
    EXPECT_TRUE(Lanes.isUniform(get("same")));
    EXPECT_FALSE(Lanes.isUniform(get("own")));
    return Lanes.isUniform(get());
  };
  EXPECT_TRUE(PhiIsUniform("%same"));
  EXPECT_FALSE(PhiIsUniform("%own"));
}

TEST_F(TargetTest, LanesShareWhatNoDivergentBranchChooses) {
  Loaded = load(R"(
    declare i32 @_Z12get_local_idj(i32) nounwind readnone
    declare i32 @_Z12get_group_idj(i32) nounwind readnone
    define spir_kernel void @f(i32 addrspace(1)* %p) {
    entry:
      %own.array = alloca i32
      %own.element = load i32, i32* %own.array
      %own.id = call i32 @_Z12get_local_idj(i32 0)
      %group = call i32 @_Z12get_group_idj(i32 0)
      %n = load i32, i32 addrspace(1)* %p
      %own.outside = icmp ugt i32 %own.id, %n
      br i1 %own.outside, label %join, label %even
    even:
      %i = phi i32 [ 0, %entry ], [ %i.next, %even ]
      %i.next = add i32 %i, %group
      %i.more = icmp ult i32 %i.next, %n
      br i1 %i.more, label %even, label %ragged
    ragged:
      %own.j = phi i32 [ 0, %even ], [ %own.next, %ragged ]
      %own.next = add i32 %own.j, 1
      %own.more = icmp ult i32 %own.next, %own.id
      br i1 %own.more, label %ragged, label %join
    join:
      %own.choice = phi i32 [ 1, %entry ], [ 2, %ragged ]
      %none = icmp eq i32 %n, 0
      br i1 %none, label %then, label %done
    then:
      br label %done
    done:
      %choice = phi i32 [ 1, %join ], [ 2, %then ]
      ret void
    })");
  Function &F = Loaded.getFunction();
  DominatorTree DT(F);
  ReversePostOrderTraversal<Function *> Order(&F);
  SmallVector<BasicBlock *> Blocks(Order.begin(), Order.end());
  auto Shared = findSharedValues(Blocks, DT, LoopInfo(DT));
  for (BasicBlock *Block : Blocks)
    for (Instruction &I : *Block)
      if (I.hasName())
        EXPECT_EQ(Shared.contains(&I), I.getName().find("own.") != 0)
            << I.getName().str();
}

} // namespace
