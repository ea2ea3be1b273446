// Sampling.cpp - Tries two versions of a function on many inputs.
//
// The first inputs are drawn blindly, and the verdict counts them. Then a
// search goes on from those, with probes that may well be undefined.

#include "tools/check/compare/Sampling.h"

#include "tools/check/compare/Trial.h"
#include "tools/check/search/Search.h"

#include "llvm/IR/Function.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace IGC::check {

namespace {

class Sampler : Bench {
public:
  Sampler(const Function &Before, const Function &After,
          const Replacements &Divisions, const CheckOptions &Options)
      : Before(Before), After(After), Divisions(Divisions), Options(Options),
        Current(Options), Space(Before, Options.Fixed, &After),
        Probes(Space, After, Options.Seed),
        Budget(Options.Machine.MaxSteps / 16.0 * Options.NumInputs),
        MaxSteps(Options.Machine.MaxSteps) {}

  Verdict run();

private:
  void prepare(const Input &In);
  Verdict attempt(const Input &In);
  void drawInputs();
  std::string describeSkips() const;

  Run observe(const Function &Version, const Input &In) override;
  void compare(const Input &In) override;
  double getProgress() const override;

  const Function &Before, &After;
  const Replacements &Divisions;
  const CheckOptions &Options;
  CheckOptions Current;
  InputSpace Space;
  Search Probes;

  Verdict Total;
  /// What ends the check at once.
  std::optional<Verdict> Final;
  std::vector<Input> Agreed;
  /// The steps for the search, and again for a kernel's first inputs.
  const double Budget;
  /// For the next run of the original.
  uint64_t MaxSteps;
  uint64_t Steps = 0, NumProbes = 0;
  /// Of the runs of the original that ended, for each eight work-items.
  uint64_t LongestRun = 0;
  unsigned NumEndless = 0;
  bool IsSearching = false;
};

} // namespace

void Sampler::prepare(const Input &In) {
  if (Options.Prepare)
    Options.Prepare(In, Current.Machine);
  // A probe often makes a loop count to an extreme.
  if (IsSearching && LongestRun)
    MaxSteps = std::min(Options.Machine.MaxSteps, 4 * LongestRun + 4096);
}

Verdict Sampler::attempt(const Input &In) {
  constexpr unsigned MaxEndlessRuns = 4;
  prepare(In);
  Trial One(Before, After, In, Divisions, Current, MaxSteps);
  Verdict Found = One.run();
  Steps += One.Expected.Steps + One.Actual.Steps;
  if (Found.Result == Verdict::Differs ||
      (One.Skipped == Ending::Unsupported && !IsSearching))
    Final = Found;
  // A loop that counts to a random argument would use up the time.
  if (One.Skipped == Ending::OutOfSteps && ++NumEndless <= MaxEndlessRuns)
    MaxSteps = MaxSteps / 4 + 1;
  if (Found.Result == Verdict::Agrees) {
    Probes.add(In, One.Expected, One.Actual);
    if (!IsSearching || !LongestRun)
      LongestRun = std::max(LongestRun,
                            One.Expected.Steps / divideCeil(In.Items.Count, 8));
  }
  return Found;
}

void Sampler::drawInputs() {
  constexpr unsigned MaxSecondOpinions = 64;
  uint64_t Bits = Space.countArgumentBits();
  bool IsExhaustive = Bits && Bits <= std::min(Options.ExhaustiveBits, 31u);
  unsigned Count = std::max(Options.NumInputs, IsExhaustive ? 1u << Bits : 0);
  for (unsigned Index = 0; Index < Count && !Final; ++Index) {
    if (isKernel(Before) && Steps > Budget && Total.NumCompared)
      break;
    Input In = IsExhaustive ? Space.enumerate(Options.Seed, Index)
                            : Space.draw(Options.Seed, Index);
    Verdict One = attempt(In);
    if (Total.Detail.empty())
      Total.Detail = One.Detail;
    Total.NumCompared += One.NumCompared;
    ++Total.NumTried;
    if (One.Result == Verdict::Agrees && Agreed.size() < MaxSecondOpinions)
      Agreed.push_back(std::move(In));
  }
}

Run Sampler::observe(const Function &Version, const Input &In) {
  prepare(In);
  Environment Machine =
      &Version == &Before ? Trial::getOldMachine(Current) : Current.Machine;
  Machine.MaxSteps = MaxSteps;
  Machine.RecordsValues = true;
  Run Done = interpret(Version, In, Machine);
  Steps += Done.Steps;
  ++NumProbes;
  return Done;
}

void Sampler::compare(const Input &In) {
  ++NumProbes;
  if (Final || attempt(In).Result != Verdict::Agrees || Total.NumCompared)
    return;
  ++Total.NumCompared;
  ++Total.NumTried;
}

double Sampler::getProgress() const {
  double Allowed = 1.0 * Options.ProbesPerInput * Options.NumInputs;
  return Final ? 1 : std::max(Steps / Budget, NumProbes / Allowed);
}

std::string Sampler::describeSkips() const {
  if (Total.NumCompared == Total.NumTried)
    return "";
  std::string Text = "no input could be compared: ";
  if (Total.NumCompared)
    Text =
        formatv("compared {0} of {1} inputs; first skip: ", Total.NumCompared,
                Total.NumTried);
  return Text + Total.Detail;
}

Verdict Sampler::run() {
  drawInputs();
  if (MaxSteps < Options.Machine.MaxSteps)
    Total.Detail +=
        formatv("; endless runs cut the limit to {0} steps", MaxSteps);
  IsSearching = true;
  Steps = 0;
  if (!Final && Options.ProbesPerInput && Budget > 0)
    Probes.run(*this);
  if (Final)
    return *Final;

  std::string Skips = Total.Detail = describeSkips();
  Total.Seen = Probes.getCoverage().count();
  if (!Total.NumCompared)
    return Total;
  if (Total.Seen.Changed.isNone() ||
      (Total.Seen.Stores.isNone() && Before.getReturnType()->isVoidTy())) {
    Total.Detail =
        formatv("no compared input reached {0}: it saw {1}",
                Total.Seen.Changed.isNone() ? "the changed code" : "a store",
                Total.Seen.describe());
    if (!Skips.empty())
      Total.Detail += "; " + Skips;
    return Total;
  }
  Current.Machine.NegatesZeros = false;
  if (Options.SecondOpinion)
    if (auto Objection =
            Options.SecondOpinion(Before, After, Agreed, Current.Machine))
      return {Verdict::Differs, *Objection};
  Total.Result = Verdict::Agrees;
  return Total;
}

Verdict tryInputs(const Function &Before, const Function &After,
                  const Replacements &Divisions, const CheckOptions &Options) {
  return Sampler(Before, After, Divisions, Options).run();
}

} // namespace IGC::check
