// Trial.cpp - Compares two versions of a function on one input.

#include "tools/check/compare/Trial.h"

#include "tools/check/search/Inputs.h"

#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace IGC::check {

Trial::Trial(const Function &Before, const Function &After, const Input &In,
             const Replacements &Divisions, const CheckOptions &Options,
             uint64_t MaxSteps)
    : Before(Before), After(After), In(In), Options(Options),
      Old(getOldMachine(Options)), Quotients(Divisions, Options.IsRelaxed) {
  Old.MaxSteps = MaxSteps;
}

Environment Trial::getOldMachine(const CheckOptions &Options) {
  Environment Machine = Options.Machine;
  Machine.KeepsChoicesOpen = true;
  Machine.NegatesZeros = false;
  if (!Options.SharesPayload)
    Machine.PayloadProgram.reset();
  return Machine;
}

Environment Trial::getNewMachine() const {
  // One wide division can become a loop of a million steps.
  constexpr uint64_t StepsPerStep = 1000, Slack = 10;
  Environment New = Options.Machine;
  New.MaxSteps = Slack * New.MaxSteps + StepsPerStep * Expected.Steps;
  // Passes keep the calls and volatile bytes, so these need less room.
  constexpr uint64_t SpareRecords = 200'000;
  New.MaxRecords = 2 * Expected.NumRecords + SpareRecords;
  // The original got by without, so a call that needs one is a difference.
  New.StandsInForAll = true;
  New.Original = &Expected;
  return New;
}

Verdict Trial::skip(const Run &Stopped) {
  Skipped = Stopped.End;
  return {Verdict::NotRun,
          Skipped == Ending::Unsupported ? Stopped.Reason : Stopped.explain()};
}

std::optional<std::string> Trial::compare(const Run &Old) const {
  return findDifference(Old, Actual, Before, Options.Allowed);
}

Verdict Trial::run() {
  Expected = interpret(Before, In, Old);
  if (Expected.End != Ending::Returned)
    return skip(Expected);
  Environment New = getNewMachine();
  if (Options.AllowsInexactDivision)
    Quotients.record(New);
  Actual = interpret(After, In, New);
  if (Actual.End == Ending::Unsupported)
    return skip(Actual);
  std::optional<std::string> Found = compare(Expected);

  if (Found && Options.AllowsInexactDivision) {
    Quotients.replay(Old, /*OpensUnmatched=*/false);
    Expected = interpret(Before, In, Old);
    if (Expected.End != Ending::Returned)
      return skip(Expected);
    Found = compare(Expected);
  }
  if (!Found && hasOnlyUndefinedOutputs(Expected))
    return {Verdict::NotRun, "all its outputs are undef or poison"};
  if (!Found || agreesWithOtherChoice())
    return {Verdict::Agrees, "", 1};
  for (const BrokenPromise &Broken : make_second_range(Expected.BrokenPromises))
    if (Broken.RulesOutInput)
      return {Verdict::NotRun, explain(Broken.Description, Broken.Where)};
  if (const char *Excuse = findExcuse())
    return {Verdict::NotRun, Excuse};
  std::string Detail = describeCall(Before, In) + ": " + *Found;
  if (!Quotients.getComplaint().empty())
    Detail += "\n  " + Quotients.getComplaint();
  return {Verdict::Differs, Detail};
}

bool Trial::agreesWithOtherChoice() {
  for (bool Environment::*Choice :
       {&Environment::FusesMultiplyAdd, &Environment::ZeroesUndefOperands}) {
    Environment Other = Old;
    Other.*Choice = true;
    if (Options.AllowsInexactDivision)
      Quotients.replay(Other, /*OpensUnmatched=*/false);
    Run Again = interpret(Before, In, Other);
    if (Again.End == Ending::Returned && !compare(Again))
      return true;
  }
  return false;
}

/// Whether the order of the work-items decides what is left in memory.
static bool races(const Function &F, const Input &In, Environment Machine,
                  const Run &Done) {
  Machine.ReversesItems = true;
  Run Reversed = interpret(F, In, Machine);
  return Reversed.End != Ending::Returned || endsDifferently(Done, Reversed, F);
}

/// Whether the versions agree if each such result may be anything.
bool Trial::dependsOnGrouping() {
  auto IsLoose = [](const Value *V) {
    return isa<BinaryOperator>(V) && isa<FPMathOperator>(V) &&
           cast<FPMathOperator>(V)->hasAllowReassoc();
  };
  Environment Open = Old;
  bool HasOpened = false;
  Open.OnFloatResult = [&](const Instruction &I, auto Operands, Lanes &Result) {
    if (Old.OnFloatResult)
      Old.OnFloatResult(I, Operands, Result);
    if (!IsLoose(&I) || none_of(I.operands(), IsLoose))
      return;
    HasOpened = true;
    for (Lane &L : Result)
      L = Lane::unknown(L.width(), std::max(L.Kind, Taint::Chosen));
  };
  Quotients.restart();
  Run Again = interpret(Before, In, Open);
  return HasOpened && (Again.End != Ending::Returned || !compare(Again));
}

/// Looks for a reason why a difference proves nothing.
const char *Trial::findExcuse() {
  if (Quotients.sawUnmatched()) {
    Environment New = getNewMachine();
    Quotients.recordEveryFloat(New);
    interpret(After, In, New);
    Quotients.replay(Old, /*OpensUnmatched=*/true);
    Run Again = interpret(Before, In, Old);
    if (Again.End != Ending::Returned || !compare(Again))
      return "it depends on a division that the passes left no trace of";
  }
  if (Options.AllowsRegrouping && dependsOnGrouping())
    return "it depends on how a sum or a product with 'reassoc' is grouped";
  Old.OnFloatResult = nullptr;
  Run Plain = interpret(Before, In, Old);
  if (dependsOnStack(Before, In, Old, Plain))
    return "it depends on the address of an alloca";
  if (Old.Floats.EmulatesDoubles && Old.Floats.FlushesDouble) {
    Environment Retaining = Old;
    Retaining.Floats.FlushesDouble = false;
    Run Kept = interpret(Before, In, Retaining);
    if (Kept.End != Ending::Returned ||
        findDifference(Plain, Kept, Before, Options.Allowed))
      return "it depends on denormal doubles, which emulation does not flush";
  }
  if (Plain.MayRace && races(Before, In, Old, Plain))
    return "its work-items race";
  return nullptr;
}

} // namespace IGC::check
