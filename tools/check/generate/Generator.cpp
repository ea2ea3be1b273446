// Generator.cpp - The table of families, and the module around a program.

#include "tools/check/generate/Generator.h"

#include "tools/check/generate/ProgramBuilder.h"
#include "tools/check/loops/RandomLoops.h"
#include "tools/check/suspends/RandomSuspends.h"

using namespace llvm;

namespace IGC::check {

static void writeContinuations(Module &M, uint64_t Seed) {
  addSuspendingFunction(M, Seed);
}

ArrayRef<Family> getFamilies() {
  static constexpr Family Table[] = {
      {"integers", emitIntegerForm, 10},
      {"intrinsics", emitIntegerIntrinsic, 6},
      {"booleans", emitBooleanForm, 3},
      {"floats", emitFloatForm, 5},
      {"division", emitDivision, 2},
      {"vectors", emitVectorForm, 6},
      {"aggregates", emitAggregateForm, 2},
      {"memory", emitMemoryForm, 5},
      {"constant-expressions", emitConstantExpression, 1},
      {"branches", emitBranches, 3},
      {"loops", emitLoop, 2},
      {"calls", emitCall, 1},
      {"suspends", emitSuspend, 2},
      {"constant-buffers", emitConstantBufferForm, 2},
      {"loop-nests", nullptr, 3, addLoopFunction},
      {"continuations", nullptr, 3, writeContinuations},
  };
  return Table;
}

std::unique_ptr<Module> generateProgram(LLVMContext &Context, uint64_t Seed,
                                        ArrayRef<Family> Families,
                                        StringRef Name) {
  Random Dice(Seed);
  auto M = std::make_unique<Module>("random", Context);

  // Leaving families out lets the rest meet each other more often.
  SmallVector<Family> Deck;
  while (Deck.empty())
    for (const Family &Candidate : Families)
      if (!Dice.oneIn(3))
        Deck.append(Candidate.Weight, Candidate);
  if (auto Write = Dice.pick(Deck).Write) {
    Write(*M, Dice.next());
    M->getFunction("f")->setName(Name);
    return M;
  }

  erase_if(Deck, [](const Family &Card) { return !Card.Emit; });
  M->setDataLayout(Dice.pick({"e-p:64:64-i64:64-n8:16:32", "e-i64:64",
                              "e-p:64:64-p3:32:32-i64:64-n8:16:32:64",
                              "e-p:32:32-p1:64:64-i64:64-n8:16:32"}));
  unsigned OutputSpace = Dice.below(2), DataSpace = Dice.pick({0, 1, 1, 3});
  ProgramBuilder(*M, Dice, Deck).build(Name, OutputSpace, DataSpace);
  return M;
}

} // namespace IGC::check
