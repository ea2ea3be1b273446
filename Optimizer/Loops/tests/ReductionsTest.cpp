// ReductionsTest.cpp - Runs each reduction beside the scalar loop that it is.

#include "Optimizer/Loops/Reductions.h"
#include "tests/support/PassTest.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace IGC;
using testing::Not;

namespace {

struct Kind {
  const char *Type;
  /// Makes %new from %acc and %x.
  const char *Step;
  unsigned Opcode;
  MinMaxRecurrenceKind MinMax = MRK_Invalid;
  IGC::ReductionFlags Flags = {};
};

#define PICK(Compare, Type)                                                    \
  Type, "%c = " Compare " " Type " %acc, %x\n"                                 \
        "%new = select i1 %c, " Type " %acc, " Type " %x"

const Kind Kinds[] = {
    {"i32", "%new = add i32 %acc, %x", Instruction::Add},
    {"i32", "%new = mul i32 %acc, %x", Instruction::Mul},
    {"i32", "%new = and i32 %acc, %x", Instruction::And},
    {"i32", "%new = or i32 %acc, %x", Instruction::Or},
    {"i32", "%new = xor i32 %acc, %x", Instruction::Xor},
    {"float", "%new = fadd reassoc float %acc, %x", Instruction::FAdd},
    {"float", "%new = fmul reassoc float %acc, %x", Instruction::FMul},
    {PICK("icmp ult", "i32"), Instruction::ICmp, MRK_UIntMin, {}},
    {PICK("icmp ugt", "i32"), Instruction::ICmp, MRK_UIntMax, {true}},
    {PICK("icmp slt", "i32"), Instruction::ICmp, MRK_SIntMin, {false, true}},
    {PICK("icmp sgt", "i32"), Instruction::ICmp, MRK_SIntMax, {true, true}},
    {PICK("fcmp olt", "float"),
     Instruction::FCmp,
     MRK_FloatMin,
     {false, false, true}},
    {PICK("fcmp ogt", "float"),
     Instruction::FCmp,
     MRK_FloatMax,
     {true, false, true}},
};

/// What a reduction is built from, at the end of the scalar loop's function.
struct Site {
  IRBuilder<> &B;
  Value *Vector;
  PHINode *Accumulator;
  Loop *L;
  const TargetTransformInfo *TTI;
};

class ReductionsTest : public PassTest {
protected:
  ReductionsTest() {
    ChecksSecondRun = false;
    Checks.NumInputs = 24;
  }

  /// Has the function return what \p Build makes instead of its loop's result.
  /// The lanes are small odd integers, so floats are exact in any order.
  Outcome replaceLoop(const Kind &K, unsigned Lanes,
                      function_ref<Value *(const Site &)> Build) {
    SCOPED_TRACE(K.Step);
    std::string T = K.Type, Count = std::to_string(Lanes);
    std::string Narrow = "<" + Count + " x i3>",
                V = "<" + Count + " x " + T + ">";
    std::string Ones = "i3 1";
    for (unsigned Lane = 1; Lane != Lanes; ++Lane)
      Ones += ", i3 1";
    std::string IR =
        "define " + T + " @f(" + Narrow + " %bits) #0 {\nentry:\n" +
        "%odd = or " + Narrow + " %bits, <" + Ones + ">\n" +
        "%v = " + (T == "i32" ? "sext " : "sitofp ") + Narrow + " %odd to " +
        V + "\n%first = extractelement " + V +
        " %v, i32 0\nbr label %loop\nloop:\n" + "%acc = phi " + T +
        " [ %first, %entry ], [ %new, %loop ]\n" +
        "%i = phi i32 [ 1, %entry ], [ %next, %loop ]\n" +
        "%x = extractelement " + V + " %v, i32 %i\n" + K.Step +
        "\n%next = add i32 %i, 1\n%more = icmp ult i32 %next, " + Count +
        "\nbr i1 %more, label %loop, label %done\ndone: ret " + T + " %new }" +
        R"(attributes #0 = { "no-nans-fp-math"="true"
                             "no-signed-zeros-fp-math"="true" })";
    return run(IR, Transform([&](Module &M, CodeGenContext &) {
                 Function &F = *M.getFunction("f");
                 DominatorTree DT(F);
                 LoopInfo LI(DT);
                 Loop *L = *LI.begin();
                 TargetTransformInfo TTI(M.getDataLayout());
                 IRBuilder<> B(&F.back().back());
                 Value *Result =
                     Build({B, F.front().front().getNextNode(),
                            cast<PHINode>(&L->getHeader()->front()), L, &TTI});
                 F.back().back().setOperand(0, Result);
                 return true;
               }));
  }
};

} // namespace

TEST_F(ReductionsTest, MinMaxOp) {
  for (const Kind &K : Kinds)
    if (K.MinMax != MRK_Invalid)
      replaceLoop(K, 2, [&](const Site &S) {
        Value *Left = S.B.CreateExtractElement(S.Vector, uint64_t(0));
        return IGC::createMinMaxOp(S.B, K.MinMax, Left,
                                   S.B.CreateExtractElement(S.Vector, 1));
      });
}

TEST_F(ReductionsTest, Ordered) {
  auto Build = [](const Kind &K, const Site &S) {
    Value *First = S.B.CreateExtractElement(S.Vector, uint64_t(0));
    Value *Rest = S.B.CreateShuffleVector(S.Vector, {1, 2, 3, 4});
    return IGC::getOrderedReduction(S.B, First, Rest, K.Opcode, K.MinMax);
  };
  for (const Kind &K : Kinds)
    replaceLoop(K, 5, [&](const Site &S) { return Build(K, S); });
  // Each division rounds, so only the right order gives these bits.
  Kind Divide = {"float", "%new = fdiv float %acc, %x", Instruction::FDiv};
  replaceLoop(Divide, 5, [&](const Site &S) { return Build(Divide, S); });
}

TEST_F(ReductionsTest, Shuffle) {
  for (const Kind &K : Kinds)
    EXPECT_THAT(replaceLoop(K, 8,
                            [&](const Site &S) {
                              return IGC::getShuffleReduction(
                                  S.B, S.Vector, K.Opcode, K.MinMax);
                            }),
                HasOpcodeCount("shufflevector", 3));
}

TEST_F(ReductionsTest, SimpleTargetUsesShufflesWhereTheyFit) {
  for (const Kind &K : Kinds) {
    auto Build = [&](const Site &S) {
      return IGC::createSimpleTargetReduction(S.B, S.TTI, K.Opcode, S.Vector,
                                              K.Flags);
    };
    EXPECT_THAT(replaceLoop(K, 4, Build), Not(HasText("llvm.vector.reduce")));
    EXPECT_THAT(replaceLoop(K, 3, Build), HasText("llvm.vector.reduce"));
  }
}

TEST_F(ReductionsTest, TargetFollowsTheDescriptor) {
  for (const Kind &K : Kinds)
    replaceLoop(K, 4, [&](const Site &S) {
      RecurrenceDescriptor Found;
      EXPECT_TRUE(
          RecurrenceDescriptor::isReductionPHI(S.Accumulator, S.L, Found));
      return IGC::createTargetReduction(S.B, S.TTI, Found, S.Vector, true);
    });
}

TEST_F(ReductionsTest, NewOperationsShareTheCommonFlags) {
  Kind Add = {"i32",
              "%wide = add nuw nsw i32 0, %x\n%new = add nsw i32 %acc, %x",
              Instruction::Add};
  Outcome Result = replaceLoop(Add, 4, [](const Site &S) {
    auto *New = cast<Instruction>(S.Accumulator->getIncomingValue(1));
    Value *Both[] = {New->getPrevNode(), New};
    auto *Lone =
        cast<Instruction>(S.B.CreateNUWAdd(New, S.B.getInt32(0), "lone"));
    IGC::propagateIRFlags(Lone, Both);
    return IGC::getShuffleReduction(S.B, S.Vector, Instruction::Add,
                                    MRK_Invalid, Both);
  });
  EXPECT_THAT(Result, HasText("%lone = add nsw i32"));
  EXPECT_THAT(Result, HasText("%bin.rdx = add nsw <4 x i32>"));
}
