// SplitFixture.cpp - What the splitter's tests ask of a module.

#include "Optimizer/Continuations/tests/SplitFixture.h"

#include "Compiler/Target/GenISA.h"
#include "Compiler/Target/Operations.h"
#include "Optimizer/Continuations/SplitAsync.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/ValueSymbolTable.h"
#include "llvm/Support/SaveAndRestore.h"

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

SplitFixture::SplitFixture() {
  Checks.NumInputs = 16;
  ComparesEveryInput = true;
}

void SplitFixture::reset(StringRef Text) {
  // A whole module has a header of its own.
  bool IsWhole = Text.contains("target ") || Text.ltrim().front() == ';';
  Result = load(IsWhole ? Text.str() : (Preamble + Text).str());
  M = &Result.getModule();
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
  return legacyPasses({createSplitAsyncPass})(*M, context());
}

void SplitFixture::expectSameBehavior(function_ref<void()> Change) {
  SaveAndRestore Once(ChecksSecondRun, false);
  apply(Result, [&](Module &, CodeGenContext &) {
    Change();
    return true;
  });
}

static void expectWellFormedPiece(Function &Piece) {
  for (Instruction &I : instructions(Piece)) {
    EXPECT_THAT(
        getCalledGenISA(I),
        testing::Not(testing::AnyOf(GenISA::SpillValue, GenISA::FillValue)));
    if (!target::isSuspendCall(I))
      continue;
    // Only a payload is still to be copied.
    if (any_of(I.operands(), [](Value *V) {
          return isa<AllocaInst>(getUnderlyingObject(V));
        }))
      continue;
    Instruction *Next = I.getNextNode();
    while (isa<InsertValueInst, CastInst>(Next))
      Next = Next->getNextNode();
    EXPECT_TRUE(isa<ReturnInst>(Next)) << Piece.getName().str();
  }
}

uint64_t SplitFixture::split() {
  EXPECT_TRUE(apply(Result, legacyPasses({createSplitAsyncPass})));
  for (Function &F : *M)
    expectWellFormedPiece(F);
  EXPECT_TRUE(none_of(instructions(get()), target::isSuspendCall));

  if (Settings.Continuations.FrameAddressSpace) {
    EXPECT_EQ(count("f", Instruction::Alloca), 0u);
    return cast<ConstantInt>(find("frame")->getOperand(0))->getZExtValue();
  }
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
  return split();
}

std::string SplitFixture::refuse(StringRef Text) {
  reset(Text);
  apply(Result, legacyPasses({createSplitAsyncPass}), /*ExpectsError=*/true);
  return Result.Errors;
}

unsigned SplitFixture::count(StringRef Name, unsigned Opcode) const {
  return count_if(instructions(get(Name)),
                  [&](Instruction &I) { return I.getOpcode() == Opcode; });
}

} // namespace IGC::continuations
