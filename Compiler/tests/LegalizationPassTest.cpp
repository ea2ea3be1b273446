// LegalizationPassTest.cpp - The members that IGC's class offers, and the check
// for legality.

#include "Compiler/LegalizationPass.hpp"
#include "Compiler/VerifyLegal.h"
#include "tests/support/PassTest.h"

#include "llvm/IR/ValueSymbolTable.h"

namespace IGC {
namespace {

using namespace llvm;

/// A pass of the kind that IGC code derives: it runs one edit of its own.
class Subclass : public Legalization {
public:
  using Edit = std::function<void(Subclass &)>;
  explicit Subclass(Edit Apply) : Legalization(true), Apply(std::move(Apply)) {}

  bool runOnFunction(Function &Subject) override {
    F = &Subject;
    Apply(*this);
    return true;
  }

  template <typename T = Instruction> T &get(StringRef Name) {
    return *cast<T>(F->getValueSymbolTable()->lookup(Name));
  }

  using Legalization::addFCmpWithORD;
  using Legalization::addFCmpWithUNO;
  using Legalization::findInsert;
  using Legalization::LegalAllocaType;
  using Legalization::LegalStructAllocaType;
  using Legalization::PromoteFp16ToFp32OnGenSampleCall;
  using Legalization::PromoteInsertElement;
  using Legalization::RecursivelyChangePointerType;
  using Legalization::unifyReturnInsts;

  Function *F = nullptr;

private:
  Edit Apply;
};

class MemberTest : public PassTest {
protected:
  MemberTest() { ChecksSecondRun = false; }

  Outcome edit(const char *IR, const Subclass::Edit &Apply) {
    return run(IR, [&] { return new Subclass(Apply); });
  }
};

constexpr const char *Compares = R"(
  define i1 @f(float %a, float %b) {
    %one = fcmp one float %a, %b
    %ueq = fcmp ueq float %b, 2.0
    %r = xor i1 %one, %ueq
    ret i1 %r
  })";

TEST_F(MemberTest, VisitorLegalizesOneInstruction) {
  EXPECT_THAT(
      edit(Compares,
           [](Subclass &P) { P.visitFCmpInst(P.get<FCmpInst>("one")); }),
      testing::AllOf(HasText("fcmp ueq"), Not(HasText("fcmp one"))));
}

TEST_F(MemberTest, VisitWalksAWholeFunction) {
  ExpectsLegalOutput = true;
  edit(R"(
    define i1 @f(float %a, i8 %b, <2 x i1> %v) {
      %p = alloca i1
      %x = fcmp ult float %a, 1.0
      store i1 %x, i1* %p
      %y = load i1, i1* %p
      %z = trunc i8 %b to i1
      %w = insertelement <2 x i1> %v, i1 %z, i32 0
      %e = extractelement <2 x i1> %w, i1 %x
      %r = select i1 %z, i1 %y, i1 %e
      ret i1 %r
    })",
       [](Subclass &P) { P.visit(*P.F); });
}

TEST_F(MemberTest, ComparesAreLoweredEitherWay) {
  ChecksBehavior = false; // One of the two is meant to get NaNs wrong.
  Outcome Result = edit(Compares, [](Subclass &P) {
    P.visitFCmpInstUndorderedPredicate(P.get<FCmpInst>("one"));
    P.visitFCmpInstUndorderedFlushNan(P.get<FCmpInst>("ueq"));
  });
  // Exactly, `one` is false for a NaN; inexactly, so is `ueq`.
  EXPECT_EQ(Result.call("f", {0, 0x7fc00000}), 0u);
  EXPECT_EQ(Result.call("f", {0, 0x3f800000}), 1u);
}

TEST_F(MemberTest, ExactComparesAreBuilt) {
  edit(Compares, [](Subclass &P) {
    P.get("one").replaceAllUsesWith(P.addFCmpWithORD(P.get<FCmpInst>("one")));
    P.get("ueq").replaceAllUsesWith(P.addFCmpWithUNO(P.get<FCmpInst>("ueq")));
  });
}

TEST_F(MemberTest, UsersMoveToAWidenedVector) {
  EXPECT_THAT(edit(R"(
    define i1 @f(i1 %a) {
      %lane = sext i1 %a to i32
      %wide = insertelement <2 x i32> undef, i32 %lane, i32 1
      %v = insertelement <2 x i1> undef, i1 %a, i32 1
      %r = extractelement <2 x i1> %v, i32 1
      ret i1 %r
    })",
                   [](Subclass &P) {
                     EXPECT_EQ(P.findInsert(&P.get("wide"), 1), &P.get("lane"));
                     EXPECT_EQ(P.findInsert(&P.get("wide"), 0), nullptr);
                     P.PromoteInsertElement(&P.get("v"), &P.get("wide"));
                   }),
              HasOpcodeCount("extractelement", 0));
}

TEST_F(MemberTest, UsersMoveToARetypedAlloca) {
  ExpectsLegalOutput = true;
  edit(R"(
    define i1 @f(i1 %a) {
      %new = alloca { i32, [2 x i8] }
      %old = alloca { i32, [2 x i1] }
      %p = getelementptr { i32, [2 x i1] }, { i32, [2 x i1] }* %old, i32 0, i32 1, i32 1
      store i1 %a, i1* %p
      %r = load i1, i1* %p
      ret i1 %r
    })",
       [](Subclass &P) {
         auto &Old = P.get<AllocaInst>("old");
         auto &New = P.get<AllocaInst>("new");
         EXPECT_EQ(P.LegalAllocaType(Old.getAllocatedType()),
                   New.getAllocatedType());
         EXPECT_EQ(P.LegalStructAllocaType(New.getAllocatedType()),
                   New.getAllocatedType());
         P.RecursivelyChangePointerType(&Old, &New);
         Old.eraseFromParent();
       });
}

TEST_F(MemberTest, SampleIsPromotedAndReturnsAreUnified) {
  EXPECT_THAT(edit(R"(
    define float @f(half %u, i1 %c) {
      br i1 %c, label %sample, label %black
    sample:
      %r = call float @llvm.genx.GenISA.sampleptr.f32.f16(half %u)
      ret float %r
    black:
      ret float 0.0
    }
    declare float @llvm.genx.GenISA.sampleptr.f32.f16(half) readnone)",
                   [](Subclass &P) {
                     P.PromoteFp16ToFp32OnGenSampleCall(P.get<CallInst>("r"));
                     P.unifyReturnInsts(*P.F);
                   }),
              testing::AllOf(HasOpcodeCount("fpext", 1),
                             HasOpcodeCount("ret", 1),
                             HasText("UnifiedRetVal")));
}

class VerifyLegalTest : public PassTest {
protected:
  static std::string wrap(const std::string &Body) {
    return R"(
      @g = global i8 0
      declare { i8, i1 } @llvm.uadd.with.overflow.i8(i8, i8)
      declare i8 @llvm.usub.sat.i8(i8, i8)
      declare i8 @llvm.bitreverse.i8(i8)
      declare i24 @llvm.ctpop.i24(i24)
      declare float @llvm.copysign.f32(float, float)
      declare void @llvm.assume(i1)
      declare i24 @other(i24)
      define void @f(i1 %c, i8 %i, i24 %odd, float %x, <2 x i1> %v, <2 x i8> %w, i1* %p) {
      )" + Body +
           "\n ret void\n}";
  }
};

TEST_F(VerifyLegalTest, NamesEachRule) {
  for (const auto &[Body, Rule] :
       std::vector<std::pair<std::string, std::string>>{
           {"shufflevector <2 x i8> %w, <2 x i8> %w, <2 x i32> zeroinitializer",
            "shufflevector"},
           {"br label %next\nnext: phi <2 x i1> [ %v, %0 ]", "phi of i1"},
           {"select i1 %c, i1 %c, i1 %c", "select of i1"},
           {"select i1 %c, <2 x i8> %w, <2 x i8> %w", "select of vectors"},
           {"icmp eq i1 %c, %c", "icmp of i1"},
           {"trunc i8 %i to i1", "trunc to i1"},
           {"load i1, i1* %p", "i1 in a load"},
           {"store i1 %c, i1* %p", "i1 in a store"},
           {"alloca { i8, [2 x <2 x i1>] }", "i1 in an alloca"},
           {"insertelement <2 x i1> %v, i1 %c, i32 0", "insertelement"},
           {"fcmp one float %x, %x", "fcmp predicate"},
           {"frem float %x, %x", "frem"},
           {"fdiv float %x, %x", "fdiv"},
           {"call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %i, i8 %i)",
            "llvm.uadd.with.overflow"},
           {"call i8 @llvm.usub.sat.i8(i8 %i, i8 %i)", "llvm.usub.sat"},
           {"call i8 @llvm.bitreverse.i8(i8 %i)", "llvm.bitreverse"},
           {"call float @llvm.copysign.f32(float %x, float %x)",
            "llvm.copysign"},
           {"call void @llvm.assume(i1 %c)", "llvm.assume"},
           {"add i24 %odd, 1", "integer width"},
           {"zext i8 %i to i24", "integer width"},
           {"alloca [2 x i24]", "integer width"},
           {"call i24 @llvm.ctpop.i24(i24 %odd)", "llvm.ctpop"},
           {"ret void\nsecond:", "more than one ret"},
       })
    EXPECT_THAT(runExpectingError(wrap(Body), createVerifyLegalPass),
                HasError("in function 'f': illegal " + Rule));
}

TEST_F(VerifyLegalTest, LooksInsideConstantExpressions) {
  EXPECT_THAT(
      runExpectingError(wrap("call i24 @other(i24 ptrtoint (i8* @g to i24))"),
                        createVerifyLegalPass),
      HasError("constant expression"));
}

TEST_F(VerifyLegalTest, AcceptsABoundaryInAnyBlockOrder) {
  EXPECT_THAT(run(R"(
    define i32 @f() {
      br label %get
    use:
      call void @take(i24 %x)
      %r = zext i24 %x to i32
      ret i32 %r
    get:
      %pair = call { i24, i8 } @give()
      %x = extractvalue { i24, i8 } %pair, 0
      br label %use
    }
    declare { i24, i8 } @give()
    declare void @take(i24))",
                  createVerifyLegalPass),
              IsUnchanged());
}

TEST_F(VerifyLegalTest, AcceptsTheNearMisses) {
  EXPECT_THAT(run(wrap(R"(
    %reciprocal = fdiv float 1.0, %x, !fpmath !{float 1.0}
    %differs = fcmp une float %x, %x
    %both = and i1 %c, %differs
    %marked = select i1 %c, <2 x i8> %w, <2 x i8> %w, !vectorized !{}
    %in = zext i24 %odd to i32
    %out = trunc i32 %in to i24
    %result = call i24 @other(i24 %out))"),
                  createVerifyLegalPass),
              IsUnchanged());
}

} // namespace
} // namespace IGC
