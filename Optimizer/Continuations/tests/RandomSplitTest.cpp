// RandomSplitTest.cpp - Random functions behave the same in pieces, under any
// scheduler.

#include "Optimizer/Continuations/tests/SplitFixture.h"
#include "tools/check/generate/Generator.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;

namespace IGC::continuations {
namespace {

using RandomSplitTest = SplitFixture;

std::string write(unsigned Seed) {
  check::SuspendingShape Shape;
  // These need joins.
  Shape.NestsSuspends = Seed % 4 == 0;
  Shape.Forms = Shape.NestsSuspends ? 160 : 40;
  Shape.SuspendOdds = Shape.NestsSuspends ? 3 : 3 + Seed % 7;
  return check::writeProgram(Seed, check::getSuspendRecipe(Shape));
}

TEST_F(RandomSplitTest, PiecesBehaveAsTheWhole) {
  unsigned WithJoins = 0;
  for (unsigned Seed = 0; Seed != 120 && !HasFailure(); ++Seed) {
    SCOPED_TRACE(Seed);
    reset(write(Seed));
    split();
    WithJoins +=
        any_of(*M, [](Function &F) { return F.getName().contains(".join."); });
  }
  EXPECT_GT(WithJoins, 5u);
}

/// Returns the field of an outcome that carries a result of type \p T.
unsigned findField(Type *Outcome, Type *T) {
  return find(drop_begin(Outcome->subtypes()), T) - Outcome->subtype_begin();
}

/// Builds, from the documented protocol alone, a function that takes a frame
/// and an outcome, and runs the next piece if there is one.
Function *addStep(Module &M) {
  Function *Start = M.getFunction("f.start");
  Type *Outcome = Start->getReturnType();
  Function *Step = Function::Create(
      FunctionType::get(Outcome, {Start->getArg(0)->getType(), Outcome}, false),
      Function::InternalLinkage, "step", M);
  auto AddBlock = [&] { return BasicBlock::Create(M.getContext(), "", Step); };
  IRBuilder<> B(AddBlock());
  BasicBlock *Idle = AddBlock();
  Value *Last = Step->getArg(1);
  SwitchInst *Switch = B.CreateSwitch(B.CreateExtractValue(Last, 0), Idle);
  IRBuilder<>(Idle).CreateRet(Last);
  for (Function &Piece : M) {
    unsigned Id;
    if (!Piece.hasFnAttribute("igc-piece") ||
        Piece.getName().rsplit('.').second.getAsInteger(10, Id))
      continue;
    B.SetInsertPoint(AddBlock());
    Switch->addCase(B.getInt32(Id), B.GetInsertBlock());
    SmallVector<Value *> Arguments = {Step->getArg(0)};
    if (Piece.arg_size() == 2)
      Arguments.push_back(B.CreateExtractValue(
          Last, findField(Outcome, Piece.getArg(1)->getType())));
    B.CreateRet(B.CreateCall(&Piece, Arguments));
  }
  return Step;
}

constexpr uint64_t Threads[][3] = {{1, 2, 3}, {~0ull, 77, 6}, {1 << 20, 5, 0}};

/// Builds @interleave, which runs the threads in turn on frames full of
/// garbage. It calls @turn before each piece, and @finish with each result.
void addInterleaver(Module &M, uint64_t FrameSize, Align FrameAlignment) {
  Function *Step = addStep(M);
  IRBuilder<> B(M.getContext());
  Function *F = Function::Create(FunctionType::get(B.getVoidTy(), false),
                                 Function::ExternalLinkage, "interleave", M);
  auto AddBlock = [&] { return BasicBlock::Create(M.getContext(), "", F); };
  BasicBlock *Entry = AddBlock(), *Loop = AddBlock(), *Done = AddBlock();
  IRBuilder<> Starts(Entry), Steps(Loop), Ends(Done);
  FunctionCallee Turn =
      M.getOrInsertFunction("turn", B.getVoidTy(), B.getInt32Ty());
  FunctionCallee Finish =
      M.getOrInsertFunction("finish", B.getVoidTy(), B.getInt64Ty());

  Type *Outcome = Step->getReturnType();
  Value *AllDone = B.getTrue();
  for (unsigned I = 0; I != std::size(Threads); ++I) {
    AllocaInst *Frame =
        Starts.CreateAlloca(B.getInt8Ty(), B.getInt64(FrameSize));
    Frame->setAlignment(FrameAlignment);
    Starts.CreateMemSet(Frame, B.getInt8(0x5a * I + 0xff), FrameSize, Align(1));
    Value *State = Starts.CreateAlloca(Outcome);
    Starts.CreateCall(Turn, B.getInt32(I));
    const uint64_t *In = Threads[I];
    Starts.CreateStore(
        Starts.CreateCall(
            M.getFunction("f.start"),
            {Frame, B.getInt64(In[0]), B.getInt64(In[1]), B.getInt32(In[2])}),
        State);

    Steps.CreateCall(Turn, B.getInt32(I));
    Value *Next =
        Steps.CreateCall(Step, {Frame, Steps.CreateLoad(Outcome, State)});
    Steps.CreateStore(Next, State);
    AllDone = Steps.CreateAnd(
        Steps.CreateICmpEQ(Steps.CreateExtractValue(Next, 0), B.getInt32(-1)),
        AllDone);

    Ends.CreateCall(Turn, B.getInt32(I));
    Ends.CreateCall(Finish, Ends.CreateExtractValue(Next, 1));
  }
  Starts.CreateBr(Loop);
  Steps.CreateCondBr(AllDone, Done, Loop);
  Ends.CreateRetVoid();
}

/// Returns one line for each call.
std::vector<std::string> describe(ArrayRef<check::TracedCall> Trace) {
  std::vector<std::string> Lines;
  for (const check::TracedCall &Call : Trace) {
    Lines.push_back(Call.Callee);
    for (auto [Argument, T] : zip(Call.Arguments, Call.Types))
      Lines.back() += " " + check::toString(Argument, T);
  }
  return Lines;
}

/// Makes each result depend on the argument alone, and not on the order of
/// calls.
void addModels(const Module &M, check::Environment &World) {
  World.StandsInForAll = true;
  for (const Function &F : M) {
    if (!F.isDeclaration() || F.isIntrinsic() || F.getReturnType()->isVoidTy())
      continue;
    unsigned Width = F.getReturnType()->getIntegerBitWidth();
    World.Models[F.getName().str()] = [Width](ArrayRef<check::Lanes> In,
                                              check::Memory &) -> check::Lanes {
      return {
          check::Lane::of(Width, check::mix(In[0][0].Bits.getZExtValue(), 1))};
    };
  }
}

check::Run call(const Outcome &Subject, StringRef Name,
                ArrayRef<uint64_t> Arguments) {
  check::Input In;
  for (Argument &A : Subject.getFunction(Name).args())
    In.Arguments.push_back({check::Lane::of(A.getType()->getIntegerBitWidth(),
                                            Arguments[A.getArgNo()])});
  return Subject.execute(Name, In);
}

TEST_F(RandomSplitTest, FramesOfGarbageRunInterleaved) {
  for (unsigned Seed = 1000; Seed != 1040 && !HasFailure(); ++Seed) {
    SCOPED_TRACE(Seed);
    reset(write(Seed));
    addModels(*M, Result.Machine);
    std::vector<std::vector<std::string>> Expected, Actual(std::size(Threads));
    for (const auto &Arguments : Threads) {
      check::Run Alone = call(Result, "f", Arguments);
      Alone.Trace.push_back(
          {"finish", {get().getReturnType()}, {Alone.Result}});
      Expected.push_back(describe(Alone.Trace));
    }

    ASSERT_TRUE(runPass());
    auto *Frame = cast<AllocaInst>(find("frame"));
    addInterleaver(*M, Frame->getAllocatedType()->getArrayNumElements(),
                   Frame->getAlign());
    ASSERT_FALSE(verifyModule(*M, &errs()));
    check::Run Together = call(Result, "interleave", {});
    ASSERT_EQ(Together.End, check::Ending::Returned) << Together.explain();
    size_t Thread = 0;
    for (const check::TracedCall &Call : Together.Trace) {
      if (Call.Callee == "turn")
        Thread = Call.Arguments[0][0].Bits.getZExtValue();
      else
        append_range(Actual[Thread], describe(Call));
    }
    EXPECT_EQ(Actual, Expected);
  }
}

TEST_F(RandomSplitTest, OutputIsReproducible) {
  auto Split = [&] {
    reset(write(4));
    runPass();
    return print();
  };
  EXPECT_EQ(Split(), Split());
}

} // namespace
} // namespace IGC::continuations
