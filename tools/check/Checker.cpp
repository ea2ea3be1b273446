// Checker.cpp - Transforms a module out of harm's way, and judges the result.

#include "tools/check/Checker.h"

#include "tools/check/Contract.h"
#include "tools/check/Isolation.h"
#include "tools/check/Native.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/xxhash.h"

#include <cstring>

using namespace llvm;

namespace IGC::check {

Tally &Tally::operator+=(const Tally &Other) {
  Passed += Other.Passed;
  Failed += Other.Failed;
  NotRun += Other.NotRun;
  Native += Other.Native;
  InputsCompared += Other.InputsCompared;
  InputsTried += Other.InputsTried;
  Seen += Other.Seen;
  return *this;
}

raw_ostream &operator<<(raw_ostream &OS, const Tally &Counts) {
  OS << Counts.Passed << " passed";
  if (Counts.Native)
    OS << " (" << Counts.Native << " also under ORC)";
  return OS << ", " << Counts.Failed << " failed, " << Counts.NotRun
            << " not run";
}

static Findings fail(const Twine &Reason) {
  Findings Result;
  Result.Counts.Failed = 1;
  Result.Log = "FAILED: " + StringRef(Reason.str()).rtrim().str() + "\n";
  return Result;
}

/// Returns what went wrong, or an empty string.
static std::string applyAndVerify(const Passes &Apply, Module &M,
                                  CodeGenContext &Context) {
  Apply(M, Context);
  if (Context.HasError())
    return "the passes report an error: " + Context.GetError();
  std::string Faults;
  raw_string_ostream OS(Faults);
  return verifyModule(M, &OS) ? "the passes produce invalid IR: " + Faults : "";
}

static std::string transform(Module &M, CodeGenContext &Context,
                             const Plan &Steps) {
  std::string Fault = applyAndVerify(Steps.Apply, M, Context);
  if (Fault.empty() && Steps.Legalizes)
    Fault = listIllegalInstructions(M, Context);
  if (Fault.empty() && Steps.ApplyLast)
    Fault = applyAndVerify(Steps.ApplyLast, M, Context);
  return Fault;
}

static void checkFunction(const Comparison &Versions, const Function &F,
                          CheckOptions Options, const Plan &Steps,
                          Findings &Result) {
  std::string Name = ("@" + F.getName()).str();
  Options.Seed = mix(Options.Seed, xxHash64(Name));
  if (Steps.UsesOrc)
    Options.SecondOpinion =
        [&](const Function &Before, const Function &After,
            ArrayRef<Input> Inputs,
            const Environment &Machine) -> std::optional<std::string> {
      // Where the engines differ on the original, the passes are not to blame.
      Verdict Old = compareWithNative(Before, Inputs, Machine, Steps.Seconds);
      if (Old.Result == Verdict::Differs)
        Result.Log += "warning: before the passes, " + Old.Detail + "\n";
      if (Old.Result != Verdict::Agrees)
        return std::nullopt;
      Verdict New = compareWithNative(After, Inputs, Machine, Steps.Seconds);
      if (New.Result == Verdict::Differs)
        return "after the passes, " + New.Detail;
      Result.Counts.Native += New.Result == Verdict::Agrees;
      return std::nullopt;
    };

  Verdict Found = Versions.check(F, Options);
  Result.Counts.Seen += Found.Seen;
  if (Found.Result == Verdict::Agrees) {
    ++Result.Counts.Passed;
    Result.Counts.InputsCompared += Found.NumCompared;
    Result.Counts.InputsTried += Found.NumTried;
    if (!Found.Detail.empty())
      Result.Notes += "note: " + Name + ": " + Found.Detail + "\n";
    if (!Found.Seen.isWhole())
      Result.Notes +=
          "note: " + Name + ": reached " + Found.Seen.describe() + "\n";
  } else if (Found.Result == Verdict::Differs) {
    ++Result.Counts.Failed;
    Result.Log += "FAILED: " + Found.Detail + "\n";
  } else {
    ++Result.Counts.NotRun;
    Result.Log += "not run: " + Name + ": " + Found.Detail + "\n";
  }
}

/// If the child process dies, that is a failure of \p Culprit.
static Findings isolate(StringRef Culprit, function_ref<Findings()> Work) {
  absl::StatusOr<std::string> Answer = runIsolated([&] {
    Findings Result = Work();
    return std::string(reinterpret_cast<char *>(&Result.Counts),
                       sizeof(Tally)) +
           Result.Log + '\0' + Result.Notes;
  });
  if (!Answer.ok())
    return fail(Culprit + " " + std::string(Answer.status().message()));
  Findings Result;
  std::memcpy(&Result.Counts, Answer->data(), sizeof(Tally));
  auto [Log, Notes] = StringRef(*Answer).drop_front(sizeof(Tally)).split('\0');
  Result.Log = Log;
  Result.Notes = Notes;
  return Result;
}

static bool isChosen(const Function &F, const Plan &Steps) {
  return !F.isDeclaration() &&
         (Steps.Only.empty() || F.getName() == Steps.Only);
}

static void checkChosen(const Comparison &Versions, const CheckOptions &Options,
                        const Plan &Steps, Findings &Result) {
  auto Chosen = to_vector<0>(make_pointer_range(
      make_filter_range(Versions.getOriginal(), [&](const Function &F) {
        return isChosen(F, Steps);
      })));
  constexpr const char *ClearLine = "\r\33[K";
  unsigned Count = 0;
  for (const Function *F : Chosen) {
    if (Steps.ShowsProgress) {
      errs() << ClearLine << ++Count << " of " << Chosen.size() << ": @";
      printEscapedString(F->getName().take_front(56), errs());
    }
    checkFunction(Versions, *F, Options, Steps, Result);
  }
  if (Count)
    errs() << ClearLine;
}

static Findings checkFunctions(const Comparison &Versions, Module &M,
                               CodeGenContext &Context, const Plan &Steps) {
  CheckOptions Options = Steps.Options;
  useDerivedConstants(Context, Options.Machine);
  Findings Result;
  if (Steps.Legalizes) {
    allowLegalization(Context, Options);
    for (Function &F : M)
      if (isChosen(F, Steps) && isExemptFromLegality(F, Context))
        Result.Notes += "note: @" + F.getName().str() +
                        ": not legalized, because !igc.functions omits it\n";
  }
  allowSplitting(Context, Options);
  checkChosen(Versions, Options, Steps, Result);
  return Result;
}

static Findings checkInPlace(Module &M, const Plan &Steps) {
  Comparison Versions(M);
  ContextSettings Settings = Steps.Settings;
  Settings.Errors = UnhandledErrors::Recorded;
  ContextProvider Provider(Settings);
  CodeGenContext &Context = Provider.get(M);
  limitTime(Steps.Seconds);
  if (std::string Fault = transform(M, Context, Steps); !Fault.empty())
    return fail(Fault);
  // From here on, the limit on steps ends every run.
  limitTime(0);
  return isolate("the checker itself",
                 [&] { return checkFunctions(Versions, M, Context, Steps); });
}

Findings checkModule(Module &M, const Plan &Steps) {
  return isolate("the passes", [&] { return checkInPlace(M, Steps); });
}

Findings compareModules(Module &Before, Module &After, const Plan &Steps) {
  return isolate("the checker itself", [&] {
    CheckOptions Options = Steps.Options;
    // Intel's compiler divides inexactly wherever it is not told otherwise.
    bool AllAreInexact = Options.AllowsInexactDivision ||
                         Before.getNamedMetadata("igc.functions");
    ContextSettings Settings = Steps.Settings;
    Settings.Errors = UnhandledErrors::Recorded;
    if (AllAreInexact)
      allowLegalization(ContextProvider(Settings).get(Before), Options);
    Options.AllowsInexactDivision = true;
    Findings Result;
    checkChosen(Comparison(Before, After, AllAreInexact), Options, Steps,
                Result);
    return Result;
  });
}

} // namespace IGC::check
