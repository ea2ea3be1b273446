// SplitFixture.cpp - Runs IR before and after it is split, and compares.

#include "Optimizer/Continuations/tests/SplitFixture.h"

#include "Compiler/CodeGenContextWrapper.hpp"
#include "Compiler/Target/GenISA.h"
#include "Optimizer/Continuations/SplitAsync.h"
#include "tests/support/Remarks.h"
#include "tools/check/compare/Equivalence.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/ValueSymbolTable.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace IGC::continuations {

static constexpr StringLiteral Preamble = R"(
  target datalayout = "e-p:64:64-i64:64-n8:16:32"
  declare i32 @yield(i32) "igc-suspend"
  declare void @pause() "igc-suspend"
  declare i32 @fetch(i32)
  declare i64 @fetch64(i32)
  declare void @show(i32)
)";

SplitFixture::SplitFixture() : Remarks(collectRemarks(Context)) {
  World.StandsInForAll = true;
}

void SplitFixture::reset(StringRef Text) {
  Provider = ContextProvider();
  Remarks.clear();
  SMDiagnostic Error;
  M = parseAssemblyString((Preamble + Text).str(), Error, Context);
  ASSERT_TRUE(M) << Error.getMessage().str() << Error.getLineContents().str();
  ASSERT_FALSE(verifyModule(*M, &errs()));
}

Function &SplitFixture::get(StringRef Name) const {
  Function *F = M->getFunction(Name);
  if (!F)
    throw std::invalid_argument("no function " + Name.str());
  return *F;
}

Instruction *SplitFixture::find(StringRef Name) const {
  return cast_or_null<Instruction>(get().getValueSymbolTable()->lookup(Name));
}

std::string SplitFixture::print(StringRef Name) const {
  std::string Text;
  raw_string_ostream OS(Text);
  if (Name.empty())
    OS << *M;
  else
    OS << get(Name);
  return OS.str();
}

bool SplitFixture::runPass() {
  legacy::PassManager Passes;
  Passes.add(new CodeGenContextWrapper(Provider));
  Passes.add(createSplitAsyncPass());
  return Passes.run(*M);
}

check::Run SplitFixture::call(StringRef Name,
                              ArrayRef<uint64_t> Arguments) const {
  check::Input In;
  for (Argument &A : get(Name).args()) {
    unsigned Width = check::getLaneWidth(A.getType(), M->getDataLayout());
    In.Arguments.push_back({check::Lane::of(Width, Arguments[A.getArgNo()])});
  }
  return check::interpret(get(Name), In, World);
}

void SplitFixture::expectSameBehavior(function_ref<void()> Change) {
  check::Comparison Versions(*M);
  Change();
  ASSERT_FALSE(verifyModule(*M, &errs())) << print();
  check::CheckOptions Options;
  Options.Machine = World;
  Options.NumInputs = 16;
  check::Verdict Found =
      Versions.check(*Versions.getOriginal().getFunction("f"), Options);
  EXPECT_EQ(Found.Result, check::Verdict::Agrees) << Found.Detail << print();
  EXPECT_EQ(Found.NumCompared, Found.NumTried) << Found.Detail;
}

static void expectWellFormedPiece(Function &Piece) {
  for (Instruction &I : instructions(Piece)) {
    EXPECT_THAT(
        getCalledGenISA(I),
        testing::Not(testing::AnyOf(GenISA::SpillValue, GenISA::FillValue)));
    if (!isSuspendCall(I))
      continue;
    Instruction *Next = I.getNextNode();
    while (isa<InsertValueInst, CastInst>(Next))
      Next = Next->getNextNode();
    EXPECT_TRUE(isa<ReturnInst>(Next)) << Piece.getName().str();
  }
}

uint64_t SplitFixture::split() {
  expectSameBehavior([&] { EXPECT_TRUE(runPass()); });
  EXPECT_EQ(context().GetError(), "");
  for (Function &F : *M)
    expectWellFormedPiece(F);
  EXPECT_TRUE(none_of(instructions(get()), isSuspendCall));

  std::string Once = print();
  EXPECT_FALSE(runPass());
  EXPECT_EQ(print(), Once);

  EXPECT_EQ(count("f", Instruction::Alloca), 1u);
  auto *Frame = cast<AllocaInst>(find("frame"));
  uint64_t Size = Frame->getAllocatedType()->getArrayNumElements();
  EXPECT_EQ(get().getFnAttribute("igc-frame-size").getValueAsString(),
            std::to_string(Size));
  EXPECT_EQ(get().getFnAttribute("igc-frame-align").getValueAsString(),
            std::to_string(Frame->getAlign().value()));
  return Size;
}

uint64_t SplitFixture::split(StringRef Text) {
  reset(Text);
  return M ? split() : 0;
}

std::string SplitFixture::refuse(StringRef Text) {
  reset(Text);
  if (!M)
    return "";
  std::string Before = print();
  EXPECT_FALSE(runPass());
  EXPECT_EQ(print(), Before);
  return context().GetError();
}

unsigned SplitFixture::count(StringRef Name, unsigned Opcode) const {
  return count_if(instructions(get(Name)),
                  [&](Instruction &I) { return I.getOpcode() == Opcode; });
}

} // namespace IGC::continuations
