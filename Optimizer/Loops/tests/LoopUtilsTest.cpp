// LoopUtilsTest.cpp - Loop form, code motion and scalar evolution, as of 2019.

#include "Optimizer/Loops/LoopUtils.h"
#include "tests/support/PassTest.h"

#include "common/LLVMCompat/IR.h"
#include "common/LLVMCompat/Motion.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/LoopPass.h"
#include "llvm/Analysis/MemorySSA.h"
#include "llvm/Analysis/MemorySSAUpdater.h"
#include "llvm/Analysis/MustExecute.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/PredIteratorCache.h"
#include "llvm/IR/ValueSymbolTable.h"

using namespace llvm;
using IGC::HasOpcodeCount;

namespace {

/// The analyses of @f, whose loop of interest is headed by %loop.
struct Analyses {
  explicit Analyses(Function &F)
      : F(F), Library(Triple(F.getParent()->getTargetTriple())), TLI(Library),
        AC(F), DT(F), LI(DT), SE(F, TLI, AC, DT, LI),
        Basic(F.getParent()->getDataLayout(), F, TLI, AC, &DT), AA(TLI),
        L(LI.getLoopFor(get<BasicBlock>("loop"))) {
    AA.addAAResult(Basic);
    Updater.emplace(&MSSA.emplace(F, &AA, &DT));
    Safety.computeLoopSafetyInfo(L);
  }

  template <typename T = Instruction> T *get(StringRef Name) const {
    return cast<T>(F.getValueSymbolTable()->lookup(Name));
  }
  DomTreeNode *getHeaderNode() const { return DT.getNode(L->getHeader()); }

  /// Compares what has been kept up to date with what is computed afresh.
  void verify() {
    EXPECT_TRUE(DT.verify());
    LoopInfo Fresh(DT);
    for (BasicBlock &Block : F)
      EXPECT_EQ(LI.getLoopDepth(&Block), Fresh.getLoopDepth(&Block));
    for (Loop *Each : LI)
      EXPECT_TRUE(Each->isRecursivelyLCSSAForm(DT, LI));
    if (!Updater)
      return;
    // A release build of LLVM verifies little, so check the accesses too.
    MSSA->verifyMemorySSA();
    for (BasicBlock &Block : F) {
      for (Instruction &I : Block)
        verifyAccess(I);
      if (MemoryPhi *Phi = MSSA->getMemoryAccess(&Block))
        EXPECT_TRUE(std::is_permutation(Phi->block_begin(), Phi->block_end(),
                                        pred_begin(&Block), pred_end(&Block)));
    }
  }

  void verifyAccess(Instruction &I) {
    MemoryUseOrDef *Access = MSSA->getMemoryAccess(&I);
    ASSERT_EQ(Access != nullptr, I.mayReadOrWriteMemory());
    if (!Access)
      return;
    EXPECT_EQ(Access->getBlock(), I.getParent());
    EXPECT_TRUE(MSSA->dominates(Access->getDefiningAccess(), Access));
  }

  MemorySSAUpdater *getUpdater() { return Updater ? &*Updater : nullptr; }

  Function &F;
  TargetLibraryInfoImpl Library;
  TargetLibraryInfo TLI;
  AssumptionCache AC;
  DominatorTree DT;
  LoopInfo LI;
  ScalarEvolution SE;
  BasicAAResult Basic;
  AAResults AA;
  Loop *L;
  std::optional<MemorySSA> MSSA;
  std::optional<MemorySSAUpdater> Updater;
  ICFLoopSafetyInfo Safety;
  IGC::SinkAndHoistLICMFlags Flags = {false, 0, 100, 250, false};
};

class LoopUtilsTest : public IGC::PassTest {
protected:
  IGC::Outcome apply(StringRef IR, function_ref<bool(Analyses &)> Utility) {
    ChecksSecondRun = false;
    return run(IR, IGC::Transform([&](Module &M, IGC::CodeGenContext &) {
                 Analyses A(*M.getFunction("f"));
                 bool Changed = Utility(A);
                 A.verify();
                 return Changed;
               }));
  }

  /// Runs \p Utility with the caller's MemorySSA, and without.
  void applyBothWays(StringRef IR, function_ref<bool(Analyses &)> Utility) {
    std::string With = apply(IR, Utility).Text;
    EXPECT_EQ(With, apply(IR, [&](Analyses &A) {
                      A.Updater.reset();
                      return Utility(A);
                    }).Text);
  }
};

constexpr char Unformed[] = R"(
  define i8 @f(i8 %n, i8* %p) {
  entry:
    %skip = icmp eq i8 %n, 0
    br i1 %skip, label %done, label %loop
  loop:
    %i = phi i8 [ 0, %entry ], [ %next, %loop ]
    store i8 %i, i8* %p
    %next = add i8 %i, 1
    %more = icmp ult i8 %next, %n
    br i1 %more, label %loop, label %done
  done:
    %r = phi i8 [ 7, %entry ], [ %next, %loop ]
    ret i8 %r
  })";

constexpr char Nest[] = R"(
  define i8 @f(i8 %n) {
  entry:
    %positive = icmp sgt i8 %n, 0
    br i1 %positive, label %start, label %never
  start:
    br label %loop
  loop:
    %i = phi i8 [ 0, %start ], [ %next, %latch ]
    br label %inner
  inner:
    %j = phi i8 [ 0, %loop ], [ %j.next, %inner ]
    %j.next = add i8 %j, 1
    %again = icmp ult i8 %j, %i
    br i1 %again, label %inner, label %latch
  latch:
    %next = add i8 %i, 1
    %more = icmp ult i8 %next, 4
    br i1 %more, label %loop, label %done
  done:
    %r = add i8 %j.next, %next
    ret i8 %r
  never:
    ret i8 0
  })";

constexpr char Body[] = R"(
  define i32 @f(i32 %a, i32* noalias %p, i32* noalias %q) {
  entry:
    br label %loop
  loop:
    %i = phi i32 [ 0, %entry ], [ %next, %loop ]
    %fixed = load i32, i32* %q
    %step = mul i32 %fixed, %a
    %old = load i32, i32* %p
    %new = add i32 %old, %step
    store i32 %new, i32* %p
    %last = xor i32 %i, %a
    %next = add i32 %i, 1
    %more = icmp ult i32 %next, 4
    br i1 %more, label %loop, label %done
  done:
    %r = phi i32 [ %last, %loop ]
    ret i32 %r
  })";

} // namespace

TEST_F(LoopUtilsTest, InsertPreheaderForLoop) {
  apply(Unformed, [](Analyses &A) {
    BasicBlock *New =
        IGC::InsertPreheaderForLoop(A.L, &A.DT, &A.LI, A.getUpdater(), true);
    EXPECT_EQ(A.L->getLoopPreheader(), New);
    return New != nullptr;
  });
}

TEST_F(LoopUtilsTest, FormDedicatedExitBlocks) {
  apply(Unformed, [](Analyses &A) {
    bool Changed =
        IGC::formDedicatedExitBlocks(A.L, &A.DT, &A.LI, A.getUpdater(), true);
    EXPECT_TRUE(A.L->hasDedicatedExits());
    return Changed;
  });
}

TEST_F(LoopUtilsTest, FormLCSSAInEachWay) {
  auto HasThreeMorePhis = HasOpcodeCount("phi", 5);
  EXPECT_THAT(apply(Nest,
                    [](Analyses &A) {
                      return IGC::formLCSSARecursively(*A.L, A.DT, &A.LI,
                                                       &A.SE);
                    }),
              HasThreeMorePhis);
  EXPECT_THAT(apply(Nest,
                    [](Analyses &A) {
                      Loop &Inner = *A.L->getSubLoops()[0];
                      EXPECT_TRUE(IGC::formLCSSA(Inner, A.DT, &A.LI, nullptr));
                      return IGC::formLCSSA(*A.L, A.DT, &A.LI, nullptr);
                    }),
              HasThreeMorePhis);
  EXPECT_THAT(
      apply(Nest,
            [](Analyses &A) {
              auto Escaping = IGC::findDefsUsedOutsideOfLoop(A.L);
              EXPECT_THAT(Escaping, testing::UnorderedElementsAre(
                                        A.get("j.next"), A.get("next")));
              return IGC::formLCSSAForInstructions(Escaping, A.DT, A.LI);
            }),
      HasThreeMorePhis);
}

TEST_F(LoopUtilsTest, DeleteDeadLoop) {
  EXPECT_THAT(apply(R"(
    define i8 @f(i8 %n) {
    entry:
      br label %loop
    loop:
      %i = phi i8 [ 0, %entry ], [ %next, %loop ]
      %next = add i8 %i, 1
      %more = icmp ult i8 %next, %n
      br i1 %more, label %loop, label %done
    done:
      %r = phi i8 [ %n, %loop ]
      ret i8 %r
    })",
                    [](Analyses &A) {
                      IGC::deleteDeadLoop(A.L, &A.DT, &A.SE, &A.LI);
                      EXPECT_TRUE(A.LI.empty());
                      return true;
                    }),
              HasOpcodeCount("add", 0));
}

TEST_F(LoopUtilsTest, CollectChildrenInLoop) {
  apply(Nest, [](Analyses &A) {
    std::vector<std::string> Names;
    for (DomTreeNode *N : IGC::collectChildrenInLoop(A.getHeaderNode(), A.L))
      Names.push_back(N->getBlock()->getName().str());
    EXPECT_THAT(Names, testing::ElementsAre("loop", "inner", "latch"));
    EXPECT_TRUE(IGC::collectChildrenInLoop(A.DT.getRootNode(), A.L).empty());
    return IGC::formLCSSARecursively(*A.L, A.DT, &A.LI, nullptr);
  });
}

TEST_F(LoopUtilsTest, GetLoopAnalysisUsageGivesAPassFormedLoops) {
  static char ID;
  struct Probe : LoopPass {
    explicit Probe(unsigned &Formed) : LoopPass(ID), Formed(Formed) {}
    void getAnalysisUsage(AnalysisUsage &Usage) const override {
      IGC::getLoopAnalysisUsage(Usage);
    }
    bool runOnLoop(Loop *L, LPPassManager &) override {
      Formed +=
          L->isLoopSimplifyForm() &&
          L->isLCSSAForm(getAnalysis<DominatorTreeWrapperPass>().getDomTree());
      return false;
    }
    unsigned &Formed;
  };
  unsigned Formed = 0;
  ChecksSecondRun = false;
  run(Unformed, [&]() -> Pass * { return new Probe(Formed); });
  EXPECT_EQ(Formed, 1u);
}

TEST_F(LoopUtilsTest, ScalarEvolutionQueries) {
  apply(Nest, [](Analyses &A) {
    const SCEV *N = A.SE.getSCEV(A.F.getArg(0));
    const SCEV *Negated = A.SE.getMinusOne(N->getType());
    EXPECT_TRUE(IGC::isKnownNonNegativeInLoop(N, A.L, A.SE));
    EXPECT_FALSE(IGC::isKnownNonNegativeInLoop(Negated, A.L, A.SE));
    EXPECT_TRUE(IGC::isKnownNegativeInLoop(Negated, A.L, A.SE));
    EXPECT_FALSE(IGC::isKnownNegativeInLoop(N, A.L, A.SE));
    EXPECT_TRUE(IGC::cannotBeMinInLoop(N, A.L, A.SE, /*Signed=*/true));
    EXPECT_FALSE(IGC::cannotBeMinInLoop(A.SE.getZero(N->getType()), A.L, A.SE,
                                        /*Signed=*/false));
    EXPECT_TRUE(IGC::cannotBeMaxInLoop(Negated, A.L, A.SE, /*Signed=*/true));
    EXPECT_FALSE(IGC::cannotBeMaxInLoop(N, A.L, A.SE, /*Signed=*/true));
    EXPECT_TRUE(IGC::hasIterationCountInvariantInParent(A.L, A.SE));
    EXPECT_FALSE(
        IGC::hasIterationCountInvariantInParent(A.L->getSubLoops()[0], A.SE));
    return IGC::formLCSSARecursively(*A.L, A.DT, &A.LI, &A.SE);
  });
}

TEST_F(LoopUtilsTest, HoistRegion) {
  applyBothWays(Body, [](Analyses &A) {
    bool Changed =
        IGC::hoistRegion(A.getHeaderNode(), &A.AA, &A.LI, &A.DT, &A.TLI, A.L,
                         nullptr, A.getUpdater(), &A.Safety, A.Flags, nullptr);
    EXPECT_FALSE(A.L->contains(A.get("step")));
    EXPECT_TRUE(A.L->contains(A.get("old")));
    EXPECT_GT(A.Flags.LicmMssaOptCounter, 0u);
    return Changed;
  });
}

TEST_F(LoopUtilsTest, SinkRegion) {
  applyBothWays(Body, [](Analyses &A) {
    bool Changed = IGC::sinkRegion(A.getHeaderNode(), &A.AA, &A.LI, &A.DT,
                                   &A.TLI, nullptr, A.L, nullptr,
                                   A.getUpdater(), &A.Safety, A.Flags, nullptr);
    Instruction &Return = A.get<BasicBlock>("done")->back();
    auto *Sunk = cast<Instruction>(Return.getOperand(0));
    EXPECT_EQ(Sunk->getOpcode(), Instruction::Xor);
    EXPECT_FALSE(A.L->contains(Sunk));
    return Changed;
  });
}

TEST_F(LoopUtilsTest, PromoteLoopAccessesToScalars) {
  applyBothWays(Body, [](Analyses &A) {
    SmallSetVector<Value *, 8> Pointers;
    Pointers.insert(A.F.getArg(1));
    SmallVector<BasicBlock *> Exits = {A.get<BasicBlock>("done")};
    SmallVector<Instruction *> Points = {Exits[0]->getTerminator()};
    SmallVector<MemoryAccess *> MemoryPoints = {nullptr};
    PredIteratorCache Cache;
    bool Changed = IGC::promoteLoopAccessesToScalars(
        Pointers, Exits, Points, MemoryPoints, Cache, &A.LI, &A.DT, &A.TLI, A.L,
        nullptr, A.getUpdater(), &A.Safety, nullptr);
    EXPECT_TRUE(isa<StoreInst>(Points[0]->getPrevNode()));
    for (Instruction &I : *A.L->getHeader())
      EXPECT_FALSE(isa<StoreInst>(I));
    return Changed;
  });
}

TEST_F(LoopUtilsTest, CanSinkOrHoistInst) {
  applyBothWays(Body, [](Analyses &A) {
    auto Can = [&](StringRef Name, IGC::SinkAndHoistLICMFlags *Flags) {
      return IGC::canSinkOrHoistInst(*A.get(Name), &A.AA, &A.DT, A.L, nullptr,
                                     A.getUpdater(), true, Flags);
    };
    for (auto *Flags : {&A.Flags, decltype(&A.Flags)()}) {
      EXPECT_TRUE(Can("fixed", Flags));
      EXPECT_TRUE(Can("new", Flags));
      EXPECT_FALSE(Can("old", Flags));
    }
    return false;
  });
}
