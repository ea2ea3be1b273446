// FrameTest.cpp - Which values go into a frame, and in how many bytes.

#include "Optimizer/Continuations/tests/SplitFixture.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using testing::ElementsAre;
using testing::HasSubstr;

namespace IGC::continuations {
namespace {

using FrameTest = SplitFixture;

TEST_F(FrameTest, OperandsAndResultOfTheCallDoNotCross) {
  EXPECT_EQ(split(R"(
    define i32 @f(i32 %a) {
      %r = call i32 @yield(i32 %a)
      %s = call i32 @yield(i32 %r)
      ret i32 %s
    })"),
            0u);
}

TEST_F(FrameTest, OneValueIsKeptInsteadOfItsThreeSources) {
  EXPECT_EQ(split(R"(
    define i32 @f(i32 %a, i32 %b, i32 %c) {
      %ab = add i32 %a, %b
      %kept = xor i32 %ab, %c
      call void @pause()
      ret i32 %kept
    })"),
            4u);
  EXPECT_EQ(count("f.resume.0", Instruction::Xor), 0u);
}

TEST_F(FrameTest, NothingIsRecomputedForNoGain) {
  EXPECT_EQ(split(R"(
    define i32 @f(i32 %a) {
      %x = mul i32 %a, 3
      call void @pause()
      ret i32 %x
    })"),
            4u);
  EXPECT_EQ(count("f.resume.0", Instruction::Mul), 0u);
}

TEST_F(FrameTest, TwoSourcesAreKeptInsteadOfThreeValues) {
  EXPECT_EQ(split(R"(
    define i32 @f(i32 %a, i32 %b) {
      %x = add i32 %a, %b
      %y = sub i32 %a, %b
      %z = mul i32 %a, %b
      call void @pause()
      call void @show(i32 %x)
      call void @show(i32 %y)
      ret i32 %z
    })"),
            8u);
}

TEST_F(FrameTest, OneSourceServesValuesOfDifferentLifetimes) {
  EXPECT_EQ(split(R"(
    define i32 @f(i32 %a) {
      %x = add i32 %a, 1
      %y = mul i32 %a, 3
      call void @pause()
      call void @show(i32 %x)
      call void @pause()
      ret i32 %y
    })"),
            4u);
}

TEST_F(FrameTest, OnlyConstantMemoryIsReadAgain) {
  EXPECT_EQ(split(R"(
    @fixed = addrspace(2) constant i32 7
    @changing = addrspace(1) global i32 9
    define i32 @f() {
      %x = load i32, i32 addrspace(2)* @fixed
      %y = load i32, i32 addrspace(1)* @changing
      store i32 0, i32 addrspace(1)* @changing
      call void @pause()
      call void @show(i32 %x)
      ret i32 %y
    })"),
            4u);
}

TEST_F(FrameTest, ThresholdBoundsTheChain) {
  for (auto [Threshold, Size] : {std::pair(1u, 8u), std::pair(2u, 4u)}) {
    reset(R"(
      define i32 @f(i32 %a) {
        %x = add i32 %a, 1
        %y = mul i32 %x, 3
        call void @pause()
        call void @show(i32 %a)
        ret i32 %y
      })");
    Regkeys Keys;
    Keys.RematThreshold = Threshold;
    context().setRegkeys(Keys);
    EXPECT_EQ(split(), Size);
  }
}

TEST_F(FrameTest, ValuesTakeTurnsInASlot) {
  EXPECT_EQ(split(R"(
    define i64 @f(i32 %a, i32 %b) {
      call void @pause()
      call void @show(i32 %b)
      %wide = call i64 @fetch64(i32 %a)
      call void @pause()
      ret i64 %wide
    })"),
            8u);
}

TEST_F(FrameTest, FieldsAreNotPadded) {
  EXPECT_EQ(split(R"(
    declare void @use(i8, i64, i16, i32, i8)
    define void @f(i8 %a, i64 %b, i16 %c, i32 %d, i8 %e) {
      call void @pause()
      call void @use(i8 %a, i64 %b, i16 %c, i32 %d, i8 %e)
      ret void
    })"),
            16u);
}

TEST_F(FrameTest, ExtendedValuesAreStoredNarrow) {
  EXPECT_EQ(split(R"(
    declare void @use(i64, i64, double, i32)
    define void @f(i8 %a, i16 %b, i32 %c, i32 %d) {
      %zero = zext i8 %a to i64
      %sign = sext i16 %b to i64
      %single = sitofp i32 %c to float
      %double = fpext float %single to double
      %masked = and i32 %d, 255
      call void @pause()
      call void @use(i64 %zero, i64 %sign, double %double, i32 %masked)
      ret void
    })"),
            8u);
}

TEST_F(FrameTest, OnlyTheUsedPartOfAValueCrosses) {
  EXPECT_EQ(split(R"(
    define i16 @f(i64 %a) {
      call void @pause()
      %low = trunc i64 %a to i16
      ret i16 %low
    })"),
            2u);
}

TEST_F(FrameTest, PoisonDoesNotSpreadAmongPackedBooleans) {
  EXPECT_EQ(split(R"(
    declare void @use(i1, i1, i1)
    define void @f(i32 %a, i32 %b, i32 %c) {
      %x = icmp ult i32 %a, 2
      %bad = shl i32 %b, 40
      %poison = icmp eq i32 %bad, 0
      %y = icmp sgt i32 %c, 3
      %r = call i32 @yield(i32 0)
      %z = icmp slt i32 %r, 0
      call void @pause()
      %never = and i1 %x, false
      %chosen = select i1 %never, i1 %poison, i1 %y
      call void @use(i1 %x, i1 %chosen, i1 %z)
      ret void
    })"),
            1u);
}

TEST_F(FrameTest, BooleanVectorsAndAggregatesArePacked) {
  EXPECT_EQ(split(R"(
    declare <8 x i1> @mask()
    declare {i1, i64, i1} @triple()
    declare void @use(<8 x i1>, {i1, i64, i1})
    define void @f() {
      %m = call <8 x i1> @mask()
      %t = call {i1, i64, i1} @triple()
      call void @pause()
      call void @use(<8 x i1> %m, {i1, i64, i1} %t)
      ret void
    })"),
            10u);
}

TEST_F(FrameTest, PieceTouchesOnlyWhatItUses) {
  split(R"(
    define i32 @f(i32 %a, i32 %b) {
      call void @pause()
      call void @show(i32 %a)
      call void @pause()
      ret i32 %b
    })");
  EXPECT_EQ(count("f.resume.0", Instruction::Load), 1u);
  EXPECT_EQ(count("f.resume.0", Instruction::Store), 0u);
  EXPECT_EQ(count("f.resume.1", Instruction::Load), 1u);
}

TEST_F(FrameTest, PieceLoadsOnlyTheLeavesThatItUses) {
  split(R"(
    declare {i32, i32} @pair()
    define {i32, i32} @f() {
      %p = call {i32, i32} @pair()
      call void @pause()
      %second = extractvalue {i32, i32} %p, 1
      call void @show(i32 %second)
      call void @pause()
      ret {i32, i32} %p
    })");
  EXPECT_EQ(count("f.resume.0", Instruction::Load), 1u);
}

TEST_F(FrameTest, PathThatReturnsStoresNothing) {
  split(R"(
    define i32 @f(i32 %a, i1 %c) {
      %x = call i32 @fetch(i32 %a)
      br i1 %c, label %slow, label %done
    slow:
      call void @pause()
      br label %done
    done:
      ret i32 %x
    })");
  ASSERT_EQ(count("f.start", Instruction::Store), 1u);
  for (Instruction &I : instructions(get("f.start")))
    EXPECT_TRUE(!isa<StoreInst>(I) || I.getParent()->getName() == "slow");
  EXPECT_EQ(count("f.start", Instruction::Load), 0u);
}

TEST_F(FrameTest, RemarksMapTheFrame) {
  // This one takes the scheduler as it is, so the legalizer adds no remarks.
  Settings.Back = *BackEnd::find("llvm");
  split(R"(
    define i64 @f(i1 %flag, i32 %a, i32 %b) {
      %sum = add i32 %a, %b
      call void @pause()
      %wide = call i64 @fetch64(i32 %sum)
      call void @pause()
      %r = select i1 %flag, i64 %wide, i64 0
      ret i64 %r
    })");
  EXPECT_THAT(
      Result.Remarks,
      ElementsAre("f: frame of 9 bytes, aligned to 8; at most 9 bytes were "
                  "live at a suspend point",
                  HasSubstr("offset 0, size 4: %sum (no chain within"),
                  "f: offset 0, size 8: %wide (cannot be repeated)",
                  "f: offset 8, bit 0: %flag (an argument)"));
}

} // namespace
} // namespace IGC::continuations
