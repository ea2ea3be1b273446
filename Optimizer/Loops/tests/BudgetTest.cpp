// BudgetTest.cpp - How -igc-licm spends registers, and how hosts run it.

#include "Optimizer/Loops/tests/LICMTest.h"
#include "tools/check/measure/Loops.h"
#include "tools/check/shapes/Kernels.h"
#include "tools/check/shapes/Shapes.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/PassInstrumentation.h"

using namespace llvm;
using namespace IGC;

static unsigned getPeak(const Outcome &Result) {
  return check::measureLoops(Result.getModule()).getHighestPeak();
}

TEST_F(LICMTest, BudgetIsFilledWithTheDearestWork) {
  Checks.NumInputs = 4;
  Settings.RegisterBudget = 20;
  Outcome Result = run(check::writeFilterKernel(32), IGC::createLICMPass);
  EXPECT_EQ(getPeak(Result), 20u);
  for (unsigned Tap = 4; Tap <= 32; Tap += 4)
    EXPECT_THAT(Result,
                HasRemark("%weight" + std::to_string(Tap) + " hoisted"));
  EXPECT_THAT(Result, HasRemark("exceed the register budget of 20 dwords"));
}

/// A loop that would hold a product of %x for each of \p Count uses.
static std::string writeProducts(const std::string &Header, unsigned Count,
                                 const std::string &Step = "mul i32 %x, 1$K") {
  return Header + R"( {
    entry:
      %x = zext i16 %short to i32
      br label %loop
    loop:
      %i = phi i32 [ 0, %entry ], [ %next, %loop ]
      %sum0 = load volatile i32, i32 addrspace(1)* %p)" +
         check::repeat("\n%step$K = " + Step +
                           "\n%sum$K = xor i32 %sum$P, %step$K",
                       Count) +
         check::fill(R"(
      store volatile i32 %sum$K, i32 addrspace(1)* %p
      %next = add i32 %i, 1
      %more = icmp ult i32 %next, 3
      br i1 %more, label %loop, label %done
    done:
      ret void
    })",
                     Count);
}

static const std::string Parameters =
    " void @f(i32 addrspace(1)* %p, i16 %short)";
static const std::string AsShader = "define" + Parameters;
static const std::string AsKernel = "define spir_kernel" + Parameters;

TEST_F(LICMTest, ValueThatLanesShareIsChargedOnce) {
  Checks.NumInputs = 4;
  auto CountLeft = [&](const std::string &IR) {
    return countInLoops<BinaryOperator>(licm(IR)) - 101;
  };
  EXPECT_EQ(CountLeft(writeProducts(AsKernel, 100)), 0u);
  // In these, the argument may differ between lanes.
  EXPECT_GT(CountLeft(writeProducts(AsShader, 100)), 70u);
  EXPECT_GT(CountLeft(writeProducts(AsKernel, 100) + "!igc.functions = !{}"),
            70u);
}

TEST_F(LICMTest, StatedBudgetChargesEveryValueInFull) {
  Checks.NumInputs = 4;
  Settings.RegisterBudget = 40;
  EXPECT_EQ(getPeak(licm(writeProducts(AsKernel, 100))), 40u);

  PlatformCapabilities GPU;
  GPU.RegisterBudget = 50;
  Settings.Platform = CPlatform(GPU);
  Settings.RegisterBudget.reset();
  EXPECT_EQ(getPeak(licm(writeProducts(AsKernel, 100))), 50u);
}

TEST_F(LICMTest, BudgetIsThatOfTheFunctionsWidth) {
  Checks.NumInputs = 2;
  auto Holding = [&](unsigned Dwords) {
    std::string Type = "<" + std::to_string(Dwords) + " x i32>";
    std::string IR =
        writeProducts("define void @f(i32 addrspace(1)* %p, i16 %short, " +
                          Type + " %held, " + Type + "* %to)",
                      120);
    return licm(IR.insert(IR.find("ret void"), "store " + Type + " %held, " +
                                                   Type + "* %to, align 4\n"));
  };
  EXPECT_THAT(Holding(4), HasRemark("budget of 28 dwords"));
  // It may still get 32 lanes, and has no register to spare.
  EXPECT_THAT(Holding(30), IsUnchanged());
  EXPECT_THAT(Holding(36), HasRemark("budget of 48 dwords"));
  EXPECT_THAT(Holding(70), HasRemark("budget of 96 dwords"));

  // Its registers are twice the size, and it has no mode of 8 lanes.
  Settings.Platform = PLATFORM{IGFX_PVC, IGFX_XE_HPC_CORE, 0};
  EXPECT_THAT(Holding(4), HasRemark("budget of 56 dwords"));
  EXPECT_THAT(Holding(150), IsUnchanged());
}

TEST_F(LICMTest, RequiredWidthSetsTheBudget) {
  Checks.NumInputs = 4;
  EXPECT_THAT(licm(writeProducts(
                  AsShader + " !intel_reqd_sub_group_size !{i32 16}", 100)),
              HasRemark("budget of 48 dwords"));
}

TEST_F(LICMTest, OnlyDearWorkIsWorthTheWidestMode) {
  Checks.NumInputs = 4;
  constexpr char Divide[] = "udiv i32 99$K, %x";
  EXPECT_GT(getPeak(licm(writeProducts(AsShader, 40, Divide))), 40u);
  EXPECT_LE(getPeak(licm(writeProducts(AsShader, 40))), 32u);
  EXPECT_LE(getPeak(licm(writeProducts(AsShader, 80, Divide))), 32u);
}

TEST_F(LICMTest, OverBudgetOnlyFreeMovesAreMade) {
  Settings.RegisterBudget = 0;
  licm(loop("i32 %a, i32 %b, i32 %c, i32 %d, i32 %e", R"(
    %out.1 = add i32 %a, %b
    %out.2 = mul i32 %out.1, %c
    %out.3 = xor i32 %a, %c
    %in = udiv i32 %d, 7
    %x = add i32 %out.2, %i
    %y = xor i32 %x, %out.3
    %z = xor i32 %y, %in
    %v = xor i32 %z, %d)"));
}

TEST_F(LICMTest, OperandThatOutlivesTheLoopFreesNothing) {
  Settings.RegisterBudget = 0;
  EXPECT_THAT(licm(R"(
    define i32 @f(i32 %a) {
    entry:
      br label %loop
    loop:
      %i = phi i32 [ 0, %entry ], [ %next, %loop ]
      %step = or i32 %a, 256
      %next = add i32 %i, %step
      %more = icmp ult i32 %next, 1000
      br i1 %more, label %loop, label %done
    done:
      %r = phi i32 [ %a, %loop ]
      ret i32 %r
    })"),
              IsUnchanged());
}

TEST_F(LICMTest, WideValuesCostTheirDwords) {
  Settings.RegisterBudget = 30;
  licm(loop("i32 %a", R"(
    %out = mul i32 %a, 3
    %in = insertelement <16 x i32> zeroinitializer, i32 %a, i32 0
    %x = extractelement <16 x i32> %in, i32 %i
    %other = insertelement <16 x i32> zeroinitializer, i32 %x, i32 1
    %y = extractelement <16 x i32> %other, i32 %i
    %z = add i32 %y, %a
    %v = add i32 %z, %out)"));
}

TEST_F(LICMTest, PromotionNeedsARegister) {
  Settings.RegisterBudget = 4;
  EXPECT_THAT(licm(loop("i32* %p", R"(
    %v = load i32, i32* %p
    store i32 %i, i32* %p)")),
              HasRemark("store not promoted: it would exceed"));
}

TEST_F(LICMTest, SinkingThatKeepsMoreAliveNeedsRegisters) {
  auto Kernel = [](const std::string &Name) {
    return R"(
      define i32 @f(i32* %p) {
      entry:
        br label %loop
      loop:
        %i = phi i32 [ 0, %entry ], [ %next, %loop ]
        %x = load volatile i32, i32* %p
        %y = load volatile i32, i32* %p
        )" +
           Name + R"( = mul i32 %x, %y
        %next = add i32 %i, 1
        %more = icmp ult i32 %next, 3
        br i1 %more, label %loop, label %done
      done:
        ret i32 )" +
           Name + "}";
  };
  Settings.RegisterBudget = 6;
  licm(Kernel("%out"));
  Settings.RegisterBudget = 5;
  licm(Kernel("%in"));
}

TEST_F(LICMTest, OperandOfWhatSankStillNeedsRegisters) {
  constexpr char FromArgument[] = R"(
      define <4 x i32> @f(i32* %p, i32 %k, <4 x i32> %out.wide) {)";
  // Sinking makes it anew, after the round has measured the function.
  constexpr char FromEarlierLoop[] = R"(
      define <4 x i32> @f(i32* %p, i32 %k) {
        br label %first
      first:
        %j = load volatile i32, i32* %p
        %out.wide = insertelement <4 x i32> zeroinitializer, i32 %j, i32 1
        br i1 false, label %first, label %entry)";
  auto Kernel = [](const std::string &Start, const std::string &Name) {
    return Start + R"(
      entry:
        br label %loop
      loop:
        %i = phi i32 [ 0, %entry ], [ %next, %loop ]
        %out.last = insertelement <4 x i32> %out.wide, i32 %i, i32 0
        )" +
           Name + R"( = mul i32 %k, %k
        store volatile i32 )" +
           Name + R"(, i32* %p
        %x = load volatile i32, i32* %p
        %y = add i32 %x, %k
        store volatile i32 %y, i32* %p
        %next = add i32 %i, 1
        %more = icmp ult i32 %next, 3
        br i1 %more, label %loop, label %done
      done:
        ret <4 x i32> %out.last
      })";
  };
  for (const char *Start : {FromArgument, FromEarlierLoop}) {
    Settings.RegisterBudget = 16;
    licm(Kernel(Start, "%out"));
    Settings.RegisterBudget = 8;
    licm(Kernel(Start, "%in"));
  }
}

TEST_F(LICMTest, NewPassManagerKeepsWhatItClaims) {
  auto RunTwin = [](Module &M, CodeGenContext &Context) {
    FunctionAnalysisManager Analyses;
    Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
    Analyses.registerPass([] { return DominatorTreeAnalysis(); });
    Analyses.registerPass([] { return TargetLibraryAnalysis(); });
    Analyses.registerPass([] { return AAManager(); });
    Function &F = *M.getFunction("f");
    size_t Blocks = F.size();
    PreservedAnalyses Kept = IGC::LICMPass(Context).run(F, Analyses);
    EXPECT_EQ(Kept.allAnalysesInSetPreserved<CFGAnalyses>(),
              F.size() == Blocks);
    Analyses.invalidate(F, Kept);
    EXPECT_TRUE(Analyses.getCachedResult<DominatorTreeAnalysis>(F)->verify());
    return !Kept.areAllPreserved();
  };
  Checks.NumInputs = 16;
  for (const std::string &IR : {check::getLoopShapes()[0].Write(3),
                                loop("i32 %a", "%v = mul i32 %a, 3")})
    EXPECT_THAT(run(IR, Transform(RunTwin)), HasRemark("hoisted"));
}
