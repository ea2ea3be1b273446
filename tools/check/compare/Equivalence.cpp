// Equivalence.cpp - Runs a function before and after passes, and compares.

#include "tools/check/compare/Equivalence.h"

#include "tools/check/compare/Inputs.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace IGC::check {

namespace {

/// Compares two versions of a function on one input.
class Trial {
public:
  Trial(const Function &Before, const Function &After, const Input &In,
        const Replacements &Divisions, const CheckOptions &Options)
      : Before(Before), After(After), In(In), Options(Options),
        Old(Options.Machine), Quotients(Divisions, Options.IsRelaxed) {
    Old.KeepsChoicesOpen = true;
    if (!Options.SharesPayload)
      Old.FillPayload = nullptr;
  }

  Verdict run() {
    Run Expected = interpret(Before, In, Old);
    if (Expected.End != Ending::Returned)
      return skip(Expected);
    Run Actual = runTransformed(Expected);
    if (Actual.End == Ending::Unsupported)
      return skip(Actual);
    std::optional<std::string> Found = compare(Expected, Actual);

    if (Found && Options.AllowsInexactDivision) {
      Quotients.replay(Old, /*OpensUnmatched=*/false);
      Expected = interpret(Before, In, Old);
      if (Expected.End != Ending::Returned)
        return skip(Expected);
      Found = compare(Expected, Actual);
    }
    if (!Found && hasOnlyUndefinedOutputs(Expected))
      return {Verdict::NotRun, "all its outputs are undef or poison"};
    if (!Found || agreesWithOtherChoice(Actual))
      return {Verdict::Agrees, "", 1};
    if (const char *Excuse = findExcuse(Expected, Actual))
      return {Verdict::NotRun, Excuse};
    std::string Detail = describeCall(Before, In) + ": " + *Found;
    if (!Quotients.getComplaint().empty())
      Detail += "\n  " + Quotients.getComplaint();
    return {Verdict::Differs, Detail};
  }

  bool lacksModel() const { return LacksModel; }
  bool ranOutOfSteps() const { return RanOutOfSteps; }

private:
  Verdict skip(const Run &Stopped) {
    LacksModel = Stopped.End == Ending::Unsupported;
    RanOutOfSteps = Stopped.End == Ending::OutOfSteps;
    return {Verdict::NotRun, LacksModel ? Stopped.Reason : Stopped.explain()};
  }

  Environment getNewMachine(const Run &Expected) const {
    // One wide division can become a loop of a million steps.
    constexpr uint64_t StepsPerStep = 1000, Slack = 10;
    Environment New = Options.Machine;
    New.MaxSteps = Slack * New.MaxSteps + StepsPerStep * Expected.Steps;
    // Passes keep the calls and volatile bytes, so these need less room.
    constexpr uint64_t SpareRecords = 200'000;
    New.MaxRecords = 2 * Expected.NumRecords + SpareRecords;
    // The original got by without, so a call that needs one is a difference.
    New.StandsInForAll = true;
    return New;
  }

  Run runTransformed(const Run &Expected) {
    Environment New = getNewMachine(Expected);
    if (Options.AllowsInexactDivision)
      Quotients.record(New);
    return interpret(After, In, New);
  }

  std::optional<std::string> compare(const Run &Expected, const Run &Actual) {
    return findDifference(Expected, Actual, Before, Options.Allowed);
  }

  bool agreesWithOtherChoice(const Run &Actual) {
    for (bool Environment::*Choice :
         {&Environment::FusesMultiplyAdd, &Environment::ZeroesUndefOperands}) {
      Environment Other = Old;
      Other.*Choice = true;
      if (Options.AllowsInexactDivision)
        Quotients.replay(Other, /*OpensUnmatched=*/false);
      Run Again = interpret(Before, In, Other);
      if (Again.End == Ending::Returned && !compare(Again, Actual))
        return true;
    }
    return false;
  }

  bool rerunStillDiffers(const Run &Actual) {
    Run Again = interpret(Before, In, Old);
    return Again.End == Ending::Returned && compare(Again, Actual);
  }

  /// Looks for a reason why a difference proves nothing.
  const char *findExcuse(const Run &Expected, const Run &Actual) {
    if (Quotients.sawUnmatched()) {
      Environment New = getNewMachine(Expected);
      Quotients.recordEveryFloat(New);
      interpret(After, In, New);
      Quotients.replay(Old, /*OpensUnmatched=*/true);
      if (!rerunStillDiffers(Actual))
        return "it depends on a division that the passes left no trace of";
    }
    Old.OnFloatResult = nullptr;
    if (dependsOnStack(Before, In, Old, interpret(Before, In, Old)))
      return "it depends on the address of an alloca";
    return nullptr;
  }

  const Function &Before, &After;
  const Input &In;
  const CheckOptions &Options;
  Environment Old;
  QuotientLog Quotients;
  bool LacksModel = false, RanOutOfSteps = false;
};

} // namespace

Comparison::Comparison(Module &M)
    : Transformed(M), Original(CloneModule(M)),
      Divisions(trackDivisions(*Original, M)) {
  for (auto [Old, New] : zip(Original->global_objects(), M.global_objects()))
    if (!Old.hasName())
      Unnamed[&Old] = &New;
}

Comparison::~Comparison() = default;

Origins Comparison::findOrigins() const {
  Origins Found;
  for (const auto &[Old, Handle] : Unnamed) {
    if (!Handle)
      continue;
    // One that was merged into a named one leaves that its name.
    const auto *New = dyn_cast<GlobalValue>(Handle->stripPointerCasts());
    if (New && !Original->getNamedValue(New->getName()))
      Found.try_emplace(New, Old);
  }
  return Found;
}

static std::string describeSkips(const Verdict &Total, uint64_t MaxSteps,
                                 uint64_t LastMaxSteps) {
  if (Total.NumCompared == Total.NumTried)
    return "";
  std::string Text = "no input could be compared: ";
  if (Total.NumCompared)
    Text =
        formatv("compared {0} of {1} inputs; first skip: ", Total.NumCompared,
                Total.NumTried);
  Text += Total.Detail;
  if (LastMaxSteps < MaxSteps)
    Text += formatv("; endless runs cut the limit to {0} steps", LastMaxSteps);
  return Text;
}

/// They count where IGC's front end has not set the modes.
static void obeyDenormalAttributes(const Function &F, FloatModel &Floats) {
  if (F.getParent()->getNamedMetadata("IGCMetadata") ||
      !(F.hasFnAttribute("denormal-fp-math") ||
        F.hasFnAttribute("denormal-fp-math-f32")))
    return;
  auto Flushes = [&](const fltSemantics &Format) {
    return F.getDenormalMode(Format) != DenormalMode::getIEEE();
  };
  Floats.FlushesHalf &= Flushes(APFloat::IEEEhalf());
  Floats.FlushesFloat &= Flushes(APFloat::IEEEsingle());
  Floats.FlushesDouble &= Flushes(APFloat::IEEEdouble());
}

static Verdict tryInputs(const Function &Before, const Function &After,
                         const Replacements &Divisions, const Origins &Unnamed,
                         const CheckOptions &Options) {
  constexpr unsigned MaxEndlessRuns = 4, MaxSecondOpinions = 64;
  uint64_t Bits = countArgumentBits(Before);
  bool IsExhaustive = Bits && Bits <= std::min(Options.ExhaustiveBits, 31u);
  unsigned Count = std::max(Options.NumInputs, IsExhaustive ? 1u << Bits : 0);

  Verdict Total;
  std::vector<Input> Agreed;
  SymbolTable Symbols({Before.getParent(), After.getParent()}, Unnamed);
  CheckOptions Current = Options;
  Current.Machine.Symbols = &Symbols;
  obeyDenormalAttributes(Before, Current.Machine.Floats);
  unsigned NumEndless = 0;
  for (unsigned Index = 0; Index < Count; ++Index) {
    Input In = (IsExhaustive ? makeExhaustiveInput : makeInput)(
        Before, Options.Seed, Index, Options.BufferBytes);
    if (Options.Prepare)
      Options.Prepare(In, Current.Machine);
    Trial Attempt(Before, After, In, Divisions, Current);
    Verdict One = Attempt.run();
    if (One.Result == Verdict::Differs || Attempt.lacksModel())
      return One;
    // A loop that counts to a random argument would use up the time.
    if (Attempt.ranOutOfSteps() && ++NumEndless <= MaxEndlessRuns)
      Current.Machine.MaxSteps = Current.Machine.MaxSteps / 4 + 1;
    if (Total.Detail.empty())
      Total.Detail = One.Detail;
    Total.NumCompared += One.NumCompared;
    if (One.Result == Verdict::Agrees && Agreed.size() < MaxSecondOpinions)
      Agreed.push_back(std::move(In));
  }
  Total.NumTried = Count;
  Total.Detail =
      describeSkips(Total, Options.Machine.MaxSteps, Current.Machine.MaxSteps);
  if (!Total.NumCompared)
    return Total;
  Current.Machine.MaxSteps = Options.Machine.MaxSteps;
  if (Options.SecondOpinion)
    if (auto Objection =
            Options.SecondOpinion(Before, After, Agreed, Current.Machine))
      return {Verdict::Differs, *Objection};
  Total.Result = Verdict::Agrees;
  return Total;
}

Verdict Comparison::check(const Function &Before,
                          const CheckOptions &Options) const {
  const Function *After =
      Before.hasName() ? Transformed.getFunction(Before.getName())
                       : dyn_cast_or_null<Function>(Unnamed.lookup(&Before));
  if (!After || After->isDeclaration())
    return {Before.isDiscardableIfUnused() ? Verdict::NotRun : Verdict::Differs,
            ("the passes removed @" + Before.getName()).str()};
  if (After->getFunctionType() != Before.getFunctionType())
    return {Before.hasLocalLinkage() ? Verdict::NotRun : Verdict::Differs,
            ("the passes changed the type of @" + Before.getName()).str()};
  if (!all_of(Before.getFunctionType()->subtypes(), isRepresentable))
    return {Verdict::NotRun, "a type in its signature has no model"};
  return tryInputs(Before, *After, Divisions, findOrigins(), Options);
}

} // namespace IGC::check
