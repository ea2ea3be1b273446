// Generator.cpp - The table of families, and the module around a program.
//
// To add a family, write a function of a ProgramBuilder, and list it here.

#include "tools/check/generate/Generator.h"

#include "tools/check/generate/ProgramBuilder.h"

using namespace llvm;

namespace IGC::check {

Recipe getLoopRecipe() {
  return {{{"", emitWordForm, 6},
           {"", emitBufferAccess, 6},
           {"", emitAggregateForm, 1},
           {"", emitBranches, 2},
           {"", emitBreak, 1},
           {"", emitLoop, 3}},
          /*Forms=*/4,
          emitLoop,
          /*IsPlain=*/true};
}

Recipe getShaderRecipe() {
  return {{{"", emitConstantBufferForm, 3},
           {"", emitIntegerForm, 1},
           {"", emitFloatForm, 1}},
          /*Forms=*/8,
          emitConstantBufferForm,
          /*IsPlain=*/true};
}

static void emitNestedSuspend(ProgramBuilder &P) {
  if (P.isNested())
    emitSuspend(P);
}

Recipe getSuspendRecipe(const SuspendingShape &Shape) {
  unsigned Odd = Shape.HasOddities, Allocas = Shape.HasAllocas;
  Recipe Kind = {{{"", emitWordForm, 40},
                  {"", emitOpaqueCall, 20},
                  {"", emitLastUse, 40},
                  {"", emitBranches, Shape.NestsSuspends ? 30u : 8u},
                  {"", emitLoop, 3},
                  {"", emitScopedBuffer, 4 * Allocas},
                  {"", emitBufferAccess, 12 * Allocas},
                  {"", emitBooleanForm, 3 * Odd},
                  {"", emitVectorForm, 3 * Odd},
                  {"", emitAggregateForm, 2 * Odd},
                  {"", emitIrreducibleLoop, Odd},
                  {"", emitPoisonedSuspend, Odd}},
                 Shape.Forms,
                 emitSuspend,
                 /*IsPlain=*/true,
                 /*IsClosed=*/true};
  unsigned Others = 0;
  for (const Family &Each : Kind.Families)
    Others += Each.Weight;
  Kind.Families.push_back(
      {"", Shape.NestsSuspends ? emitNestedSuspend : emitSuspend,
       Others / (Shape.SuspendOdds - 1)});
  return Kind;
}

static void emitLoopNest(ProgramBuilder &P) {
  P.withFamilies(getLoopRecipe().Families, [&] { emitLoop(P); });
}

static void emitContinuations(ProgramBuilder &P) {
  P.withFamilies(getSuspendRecipe().Families, [&] { P.emitForms(12); });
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
      {"loop-nests", emitLoopNest, 2},
      {"continuations", emitContinuations, 1},
  };
  return Table;
}

std::unique_ptr<Module> generateProgram(LLVMContext &Context, uint64_t Seed,
                                        ArrayRef<Family> Families,
                                        StringRef Name,
                                        StringRef LayoutSuffix) {
  Random Dice(Seed);
  // Leaving families out lets the rest meet each other more often.
  Recipe Kind;
  while (Kind.Families.empty())
    copy_if(Families, std::back_inserter(Kind.Families),
            [&](const Family &) { return !Dice.oneIn(3); });
  Kind.IsPlain = Dice.oneIn(4);
  Kind.LayoutSuffix = LayoutSuffix;
  return generateProgram(Context, Dice.next(), Kind, Name);
}

std::unique_ptr<Module> generateProgram(LLVMContext &Context, uint64_t Seed,
                                        const Recipe &Kind, StringRef Name) {
  Random Dice(Seed);
  auto M = std::make_unique<Module>("random", Context);
  M->setDataLayout(Dice.pick({"e-p:64:64-i64:64-n8:16:32", "e-i64:64",
                              "e-p:64:64-p3:32:32-i64:64-n8:16:32:64",
                              "e-p:32:32-p1:64:64-i64:64-n8:16:32"}) +
                   Kind.LayoutSuffix.str());
  unsigned OutputSpace = Dice.below(2), DataSpace = Dice.pick({0, 1, 1, 3});
  ProgramBuilder(*M, Dice, Kind).build(Name, OutputSpace, DataSpace);
  return M;
}

std::string writeProgram(uint64_t Seed, const Recipe &Kind) {
  LLVMContext Context;
  std::string Text;
  raw_string_ostream(Text) << *generateProgram(Context, Seed, Kind);
  return Text;
}

} // namespace IGC::check
