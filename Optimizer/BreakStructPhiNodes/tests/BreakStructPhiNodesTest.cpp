// BreakStructPhiNodesTest.cpp - Runs aggregate phis before and after the split.

#include "Optimizer/BreakStructPhiNodes/BreakStructPhiNodes.h"
#include "lib/Target/LLVMIR/LLVMPasses.h"
#include "tests/support/PassTest.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Pass.h"
#include "llvm/Transforms/Utils.h"

using namespace llvm;
using namespace IGC;

namespace {

class BreakStructPhiNodesTest : public PassTest {
protected:
  /// Also checks that no aggregate phi is left, and no value is unused.
  Outcome split(StringRef IR) {
    Outcome Result = run(IR, createBreakStructPhiNodesPass);
    for (Function &F : Result.getModule())
      for (Instruction &I : instructions(F)) {
        EXPECT_FALSE(isa<PHINode>(I) && I.getType()->isAggregateType())
            << Result.Text;
        EXPECT_FALSE(I.use_empty() && !I.mayHaveSideEffects() &&
                     !I.isTerminator() && !I.isEHPad())
            << Result.Text;
      }
    return Result;
  }

  /// Merges \p A and \p B, of type %T, in the phi %s.
  static std::string merge(const std::string &Type, const std::string &A,
                           const std::string &B) {
    return "%T = type " + Type + R"(
      define %T @f(i1 %c, %T %a, %T* %p) {
      entry:
        br i1 %c, label %then, label %join
      then:
        %b = load volatile %T, %T* %p
        br label %join
      join:
        %s = phi %T [ )" +
           A + ", %entry ], [ " + B + R"(, %then ]
        ret %T %s
      })";
  }
};

constexpr char Invoke[] = R"(
  %T = type { i32, i32 }
  define %T @make(i32 %a) {
    %r = insertvalue %T { i32 0, i32 100 }, i32 %a, 0
    ret %T %r
  }
  declare i32 @personality(...)
  define i32 @f(i1 %c, i32 %a) personality i32 (...)* @personality {
  entry:
    br i1 %c, label %call, label %join
  call:
    %made = invoke %T @make(i32 %a) to label %join unwind label %pad
  join:
    %s = phi %T [ { i32 1, i32 2 }, %entry ], [ %made, %call ]
    %other = phi i32 [ 5, %entry ], [ %a, %call ]
    %x = extractvalue %T %s, 0
    %y = extractvalue %T %s, 1
    %sum = add i32 %x, %y
    %r = add i32 %sum, %other
    ret i32 %r
  pad:
    %t = phi %T [ { i32 3, i32 4 }, %call ]
    %caught = landingpad { i8*, i32 } cleanup
    %z = extractvalue %T %t, 1
    ret i32 %z
  })";

} // namespace

TEST_F(BreakStructPhiNodesTest, NestedStructBecomesScalars) {
  Outcome Result =
      split(readFile("Optimizer/BreakStructPhiNodes/tests/cases/nested.ll"));
  EXPECT_THAT(Result, HasOpcodes("and", "br", "phi", "phi", "phi", "add", "add",
                                 "icmp", "br", "ret"));
}

TEST_F(BreakStructPhiNodesTest, RepeatedEdgesShareAValue) {
  split(readFile("Optimizer/BreakStructPhiNodes/tests/cases/repeated_edge.ll"));
  split(R"(
    define { i8, i8 } @f(i8 %k, { i8, i8 } %a) {
    entry:
      switch i8 %k, label %other [ i8 1, label %join  i8 2, label %join ]
    other:
      br label %join
    join:
      %s = phi { i8, i8 } [ %a, %entry ], [ %a, %entry ], [ undef, %other ]
      ret { i8, i8 } %s
    })");
}

TEST_F(BreakStructPhiNodesTest, EachLeafGetsAPhi) {
  EXPECT_THAT(
      split(merge("{ [2 x { i8, float }], {}, <2 x i16> }", "%a", "%b")),
      HasOpcodeCount("phi", 5));
  EXPECT_THAT(split(merge("[2 x i32]", "[i32 1, i32 2]", "zeroinitializer")),
              HasOpcodeCount("extractvalue", 0));
  EXPECT_THAT(split(merge("<{ i8, i64 }>", "poison", "%b")),
              HasOpcodeCount("phi", 2));
}

TEST_F(BreakStructPhiNodesTest, EmptyAggregatesNeedNoPhi) {
  for (const char *Type : {"{}", "[0 x i32]", "{ {}, [3 x {}] }"})
    EXPECT_THAT(split(merge(Type, "%a", "%b")), HasOpcodeCount("phi", 0));
}

TEST_F(BreakStructPhiNodesTest, PhisSwapInACycle) {
  EXPECT_THAT(split(R"(
    %T = type { i8, i8 }
    define %T @f(%T %a, %T %b, i8 %n) {
    entry:
      br label %loop
    loop:
      %x = phi %T [ %a, %entry ], [ %y, %loop ]
      %y = phi %T [ %b, %entry ], [ %x, %loop ]
      %i = phi i8 [ %n, %entry ], [ %next, %loop ]
      %next = lshr i8 %i, 1
      %more = icmp ne i8 %next, 0
      br i1 %more, label %loop, label %done
    done:
      ret %T %x
    })"),
              HasOpcodeCount("phi", 5));
}

TEST_F(BreakStructPhiNodesTest, UnusedAndUnchangedFieldsGetNoPhi) {
  EXPECT_THAT(split(R"(
    %T = type { i8, i8, i8 }
    define i8 @f(%T %a) {
    entry:
      br label %loop
    loop:
      %s = phi %T [ %a, %entry ], [ %s2, %loop ]
      %count = extractvalue %T %s, 0
      %unused = extractvalue %T %s, 1
      %limit = extractvalue %T %s, 2
      %next = add i8 %count, 1
      %waste = mul i8 %unused, 3
      %s1 = insertvalue %T %s, i8 %next, 0
      %s2 = insertvalue %T %s1, i8 %waste, 1
      %more = icmp ult i8 %next, %limit
      br i1 %more, label %loop, label %done
    done:
      ret i8 %count
    })"),
              HasOpcodes("extractvalue", "extractvalue", "br", "phi", "add",
                         "icmp", "br", "ret"));
}

TEST_F(BreakStructPhiNodesTest, WholeUseGetsOnlyTheFieldsThatReachIt) {
  EXPECT_THAT(split(R"(
    %T = type { i8, { i8, i8 } }
    define { i8, i8 } @f(i1 %c, %T %a, %T %b) {
    entry:
      br i1 %c, label %then, label %join
    then:
      br label %join
    join:
      %s = phi %T [ %a, %entry ], [ %b, %then ]
      %inner = extractvalue %T %s, 1
      %r = insertvalue { i8, i8 } %inner, i8 7, 0
      ret { i8, i8 } %r
    })"),
              HasOpcodeCount("phi", 1));
}

TEST_F(BreakStructPhiNodesTest, InvokeResultIsSplitOnItsEdge) {
  // The executor has no invoke, so it runs the result with a call in its place.
  ChecksBehavior = false;
  Outcome Result = split(Invoke);
  EXPECT_THAT(Result, HasText("made.return:"));
  Outcome Lowered = run(Result.Text, [] { return createLowerInvokePass(); });
  EXPECT_EQ(Lowered.call("f", {0, 7}), 8u);
  EXPECT_EQ(Lowered.call("f", {1, 7}), 114u);
}

TEST_F(BreakStructPhiNodesTest, UnreachableCodeMayDefineItself) {
  split(R"(
    %T = type { i8, i8 }
    define i8 @f(%T %a) {
    entry:
      br label %join
    dead:
      %t = phi %T [ %s, %dead ]
      %u = insertvalue %T %u, i8 1, 0
      %x = extractvalue %T %s, 0
      %y = extractvalue %T %t, 0
      %c = icmp eq i8 %x, %y
      br i1 %c, label %dead, label %join
    join:
      %s = phi %T [ %a, %entry ], [ %u, %dead ]
      %r = extractvalue %T %s, 1
      ret i8 %r
    })");
}

TEST_F(BreakStructPhiNodesTest, LimitIsEnforced) {
  Checks.NumInputs = 2;
  EXPECT_THAT(split(merge("[4096 x i8]", "%a", "zeroinitializer")),
              HasOpcodeCount("phi", 4096));
  for (const char *Type : {"[4097 x i8]", "[100000000 x i32]"})
    EXPECT_THAT(runExpectingError(merge(Type, "%a", "%b"),
                                  createBreakStructPhiNodesPass),
                HasError("in function 'f': an aggregate exceeds the limit of "
                         "4096 leaves"));
}

TEST_F(BreakStructPhiNodesTest, AggregatesWithNoPhiAreLeftAlone) {
  EXPECT_THAT(split(R"(
    define i8 @f({ i8, i8 } %a) {
      %b = insertvalue { i8, i8 } %a, i8 1, 0
      %r = extractvalue { i8, i8 } %b, 1
      ret i8 %r
    })"),
              IsUnchanged());
}

TEST_F(BreakStructPhiNodesTest, NewPassManagerKeepsWhatItClaims) {
  EXPECT_EQ(BreakStructPhiNodesPass::name(), "BreakStructPhiNodesPass");
  auto RunTwin = [](Module &M, CodeGenContext &) {
    Function &F = *M.getFunction("f");
    size_t Blocks = F.size();
    FunctionAnalysisManager Analyses;
    PreservedAnalyses Kept = llvm::BreakStructPhiNodesPass().run(F, Analyses);
    EXPECT_EQ(Kept.allAnalysesInSetPreserved<CFGAnalyses>(),
              F.size() == Blocks);
    return !Kept.areAllPreserved();
  };
  EXPECT_THAT(run(merge("{ i8 }", "%a", "%b"), Transform(RunTwin)),
              HasText("%s.0 = phi i8"));
  ChecksBehavior = false;
  EXPECT_THAT(run(Invoke, Transform(RunTwin)), HasText("%s.0 = phi i32"));
}
