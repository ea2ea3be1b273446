// Checker.cpp - Transforms a module out of harm's way, and judges the result.

#include "tools/check/Checker.h"

#include "tools/check/Contract.h"
#include "tools/check/Isolation.h"
#include "tools/check/Native.h"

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
  if (Found.Result == Verdict::Agrees) {
    ++Result.Counts.Passed;
  } else if (Found.Result == Verdict::Differs) {
    ++Result.Counts.Failed;
    Result.Log += "FAILED: " + Found.Detail + "\n";
  } else {
    ++Result.Counts.NotRun;
    Result.Log += "not run: " + Name + ": " + Found.Detail + "\n";
  }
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

  CheckOptions Options = Steps.Options;
  useDerivedConstants(Context, Options.Machine);
  if (Steps.Legalizes)
    allowLegalization(Context, Options);
  Findings Result;
  for (const Function &F : Versions.getOriginal())
    if (!F.isDeclaration() && (Steps.Only.empty() || F.getName() == Steps.Only))
      checkFunction(Versions, F, Options, Steps, Result);
  return Result;
}

Findings checkModule(Module &M, const Plan &Steps) {
  absl::StatusOr<std::string> Answer = runIsolated([&] {
    Findings Result = checkInPlace(M, Steps);
    return std::string(reinterpret_cast<char *>(&Result.Counts),
                       sizeof(Tally)) +
           Result.Log;
  });
  if (!Answer.ok())
    return fail("the passes " + std::string(Answer.status().message()));
  Findings Result;
  std::memcpy(&Result.Counts, Answer->data(), sizeof(Tally));
  Result.Log = Answer->substr(sizeof(Tally));
  return Result;
}

} // namespace IGC::check
