// SplitAsyncUtilsTest.cpp - The contracts of IGC's utilities.

#include "AdaptorCommon/RayTracing/SplitAsyncUtils.h"

#include "Compiler/Target/GenISA.h"
#include "Optimizer/Continuations/tests/SplitFixture.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using testing::ElementsAre;
using testing::HasSubstr;

namespace IGC::continuations {
namespace {

class SplitAsyncUtilsTest : public SplitFixture {
protected:
  /// Returns the names of the chain for \p Name, or "no".
  std::string chain(StringRef Name, uint32_t Threshold = 6,
                    RematStage Stage = RematStage::MID,
                    ValueToValueMapTy *Map = nullptr) {
    auto Chain = RematChecker(context(), Stage)
                     .canFullyRemat(find(Name), Threshold, Map);
    if (!Chain)
      return "no";
    std::string Names;
    for (Instruction *I : *Chain)
      Names += I->getName();
    return Names;
  }

  /// Returns each spill and fill as "<block> <kind> <slot>".
  std::vector<std::string> listMarkers() {
    std::vector<std::string> Markers;
    for (Instruction &I : instructions(get())) {
      GenISA Kind = getCalledGenISA(I);
      if (Kind == GenISA::None)
        continue;
      bool IsSpill = Kind == GenISA::SpillValue;
      auto *Slot = cast<ConstantInt>(I.getOperand(IsSpill ? 1 : 0));
      Markers.push_back((I.getParent()->getName() +
                         (IsSpill ? " spill " : " fill ") +
                         Twine(Slot->getZExtValue()))
                            .str());
    }
    return Markers;
  }
};

constexpr StringLiteral TwoBlocks = R"(
  define i32 @f(i32 %a) {
  entry:
    %x = mul i32 %a, 3
    call void @pause()
    br label %after
  after:
    %p = phi i32 [ %x, %entry ]
    %u = add i32 %x, %a
    %v = xor i32 %x, %u
    call void @pause()
    br label %last
  last:
    %w = sub i32 %p, %v
    ret i32 %w
  })";

TEST_F(SplitAsyncUtilsTest, SpillFollowsReplacement) {
  reset(TwoBlocks);
  Spill S(find("x"), find("u"));
  find("x")->replaceAllUsesWith(get().getArg(0));
  EXPECT_EQ(S.def(), get().getArg(0));
  EXPECT_EQ(S.user(), find("u"));
  EXPECT_EQ(S.userBlock()->getName(), "after");
}

TEST_F(SplitAsyncUtilsTest, EachEdgeIntoAMergeGetsABlock) {
  reset(R"(
    define i32 @f(i32 %a, i32 %b) {
    entry:
      switch i32 %a, label %other [ i32 0, label %merge  i32 1, label %merge ]
    other:
      %single = phi i32 [ %b, %entry ]
      br label %merge
    merge:
      %x = phi i32 [ %a, %entry ], [ %a, %entry ], [ %single, %other ]
      %y = phi i32 [ 7, %other ], [ %b, %entry ], [ %b, %entry ]
      %r = sub i32 %x, %y
      ret i32 %r
    })");
  expectSameBehavior([&] { rewritePHIs(get()); });
  EXPECT_EQ(get().size(), 6u);
  EXPECT_EQ(count("f", Instruction::PHI), 9u);
  EXPECT_EQ(find("single.merge")->getParent()->getName(), "merge.from.other");
}

TEST_F(SplitAsyncUtilsTest, PhisThatSwapInALoopSurviveRewriting) {
  reset(R"(
    define i32 @f(i32 %a, i32 %b) {
    entry:
      br label %loop
    loop:
      %x = phi i32 [ %a, %entry ], [ %y, %loop ]
      %y = phi i32 [ %b, %entry ], [ %x, %loop ]
      %again = phi i1 [ true, %entry ], [ false, %loop ]
      br i1 %again, label %loop, label %done
    done:
      %r = sub i32 %x, %y
      ret i32 %r
    })");
  expectSameBehavior([&] { rewritePHIs(get()); });
  EXPECT_EQ(find("y.loop")->getParent()->getName(), "loop.from.loop");
}

TEST_F(SplitAsyncUtilsTest, RunOfUsersSharesOneFill) {
  reset(TwoBlocks);
  expectSameBehavior([&] {
    insertSpills(&context(), get(),
                 {{find("x"), find("u")},
                  {find("x"), find("v")},
                  {get().getArg(0), find("u")},
                  {find("p"), find("w")}});
  });
  EXPECT_THAT(listMarkers(),
              ElementsAre("entry spill 1", "entry spill 0", "after spill 2",
                          "after fill 1", "after fill 0", "last fill 2"));
  EXPECT_EQ(find("v")->getOperand(0), find("x.fill"));
  EXPECT_EQ(find("x")->getNextNode()->getOperand(0), find("x"));
}

TEST_F(SplitAsyncUtilsTest, FillThatReplacesAPhiSharesItsSlot) {
  reset(TwoBlocks);
  expectSameBehavior([&] {
    insertSpills(&context(), get(),
                 {{find("x"), find("p")},
                  {find("x"), find("p")},
                  {find("p"), find("w")}});
  });
  EXPECT_THAT(listMarkers(),
              ElementsAre("entry spill 0", "after fill 0", "last fill 0"));
  EXPECT_EQ(find("p"), nullptr);
}

TEST_F(SplitAsyncUtilsTest, CloneStandsWhereTheFillWould) {
  reset(TwoBlocks);
  Instruction *Original = find("x");
  expectSameBehavior([&] {
    rewriteMaterializableInstructions(
        {{Original, find("p")}, {Original, find("u")}});
  });
  Instruction &Clone = find("u")->getParent()->front();
  EXPECT_TRUE(Clone.isIdenticalTo(Original));
  EXPECT_THAT(Clone.getName().str(), HasSubstr("x"));
  EXPECT_EQ(find("u")->getOperand(0), &Clone);
  EXPECT_EQ(find("w")->getOperand(0), &Clone);
  EXPECT_EQ(find("v")->getOperand(0), Original);
}

constexpr StringLiteral Chains = R"(
  declare i32 @llvm.genx.GenISA.DispatchRayIndex(i32)
  define void @f(i32 %payload, i32 %other) {
    %a = call i32 @llvm.genx.GenISA.DispatchRayIndex(i32 0)
    %b = add i32 %a, 1
    %c = mul i32 %b, %a
    %d = mul i32 %a, %b
    %k = call i32 @fetch(i32 0)
    %l = add i32 %k, %a
    %p = add i32 %payload, 1
    %q = add i32 %other, 1
    br label %next
  next:
    %s = phi i32 [ %a, %0 ]
    ret void
  dead:
    %z = add i32 %z, 1
    ret void
  })";

TEST_F(SplitAsyncUtilsTest, ThresholdBoundsTheDepthOfFirstMeeting) {
  reset(Chains);
  EXPECT_EQ(chain("a", 0), "no");
  EXPECT_EQ(chain("a", 1), "a");
  EXPECT_EQ(chain("b", 1), "no");
  EXPECT_EQ(chain("c", 2), "no");
  EXPECT_EQ(chain("c", 3), "abc");
  EXPECT_EQ(chain("d", 2), "abd");
  EXPECT_EQ(chain("z", ~0u), "no");
}

TEST_F(SplitAsyncUtilsTest, KeysOfTheMapAreFreeButForTheRoot) {
  reset(Chains);
  EXPECT_EQ(chain("l"), "no");
  ValueToValueMapTy Map;
  Map[find("k")] = find("k");
  Map[get().getArg(1)] = find("k");
  EXPECT_EQ(chain("l", 6, RematStage::LATE, &Map), "al");
  EXPECT_EQ(chain("k", 6, RematStage::LATE, &Map), "no");
  EXPECT_EQ(chain("q", 6, RematStage::LATE, &Map), "no");
}

TEST_F(SplitAsyncUtilsTest, PayloadIsFreeOnlyBeforeTheSplit) {
  reset(Chains);
  EXPECT_EQ(chain("p"), "no");
  RayTraceShaderInfo &Info =
      context().getModuleMetaData()->FuncMD[&get()].rtInfo;
  Info = {ClosestHit, /*hasTraceRayPayload=*/true, /*hasCallableData=*/false};
  EXPECT_EQ(chain("p"), "p");
  EXPECT_EQ(chain("q"), "no");
  EXPECT_EQ(chain("p", 6, RematStage::LATE), "no");
  Info.callableShaderType = Callable;
  EXPECT_EQ(chain("p"), "no");
  Info.hasCallableData = true;
  EXPECT_EQ(chain("p"), "p");
}

TEST_F(SplitAsyncUtilsTest, AnalysesAdmitPhisOfOneInput) {
  reset(Chains);
  EXPECT_EQ(chain("s"), "no");
  DominatorTree Tree(get());
  LoopInfo Loops(Tree);
  RematChecker Checker(context(), RematStage::MID, &Tree, &Loops);
  EXPECT_EQ(Checker.canFullyRemat(find("s"), 2),
            (std::vector{find("a"), find("s")}));
}

TEST_F(SplitAsyncUtilsTest, OnlyReadOnlyMemoryIsReadAgain) {
  reset(R"(
    declare i32 @llvm.genx.GenISA.ldraw.indexed.a(i8 addrspace(65536)*, i32, i32, i1)
    declare i32 @llvm.genx.GenISA.ldraw.indexed.b(i8 addrspace(131077)*, i32, i32, i1)
    declare i32 @llvm.genx.GenISA.ldraw.indexed.c(i8 addrspace(2)*, i32, i32, i1)
    declare float @llvm.sqrt.f32(float)
    declare float @llvm.sin.f32(float)
    define void @f() {
      %yes.load = load i32, i32 addrspace(2)* null
      %no.volatile = load volatile i32, i32 addrspace(2)* null
      %no.global = load i32, i32 addrspace(1)* null
      %yes.buffer = call i32 @llvm.genx.GenISA.ldraw.indexed.a(
          i8 addrspace(65536)* null, i32 0, i32 4, i1 false)
      %no.volatile.buffer = call i32 @llvm.genx.GenISA.ldraw.indexed.a(
          i8 addrspace(65536)* null, i32 0, i32 4, i1 true)
      %no.uav = call i32 @llvm.genx.GenISA.ldraw.indexed.b(
          i8 addrspace(131077)* null, i32 0, i32 4, i1 false)
      %no.plain = call i32 @llvm.genx.GenISA.ldraw.indexed.c(
          i8 addrspace(2)* null, i32 0, i32 4, i1 false)
      %yes.sqrt = call float @llvm.sqrt.f32(float 2.0)
      %no.sin = call float @llvm.sin.f32(float 2.0)
      %no.freeze = freeze i32 undef
      ret void
    })");
  for (Instruction &I : instructions(get())) {
    if (I.isTerminator())
      continue;
    std::string Name = I.getName().str();
    for (RematStage Stage : {RematStage::MID, RematStage::LATE})
      EXPECT_EQ(chain(Name, 1, Stage), Name[0] == 'y' ? Name : "no");
  }
}

} // namespace
} // namespace IGC::continuations
