// Main.cpp - igc_check: runs functions before and after passes, and compares.

#include "tools/check/Checker.h"
#include "tools/check/GivenFlags.h"
#include "tools/check/generate/Generator.h"
#include "tools/driver/CommandLine.h"
#include "tools/driver/ContextFlags.h"
#include "tools/driver/Input.h"
#include "tools/driver/Output.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"

#include <cmath>

using namespace llvm;
using namespace IGC;
using namespace IGC::check;

namespace {

enum class Engine { Interpreter, Both };

cl::cat Own(getToolFlags());

cl::opt<std::string> InputPath(cl::Positional, cl::desc("<.ll or .bc file>"),
                               Own);
cl::opt<std::string>
    AgainstPath("against", cl::value_desc("file"), Own,
                cl::desc("Compare with this module, and run no passes"));
cl::opt<bool> IsInexact(
    "inexact-division", Own,
    cl::desc("Let any division be as inexact as legalization may make it"));
cl::opt<std::string> Only("function", cl::value_desc("name"), Own,
                          cl::desc("Check this function alone"));

cl::opt<unsigned> NumPrograms("random", cl::value_desc("N"), Own,
                              cl::desc("Check N random programs, not a file"));
cl::opt<uint64_t> Seed("seed", cl::init(1), cl::value_desc("S"), Own,
                       cl::desc("Seed of programs and inputs (default 1)"));
cl::list<std::string>
    Forms("forms", cl::CommaSeparated, Own, cl::value_desc("family,..."),
          cl::desc("What programs are made of (default all)"));
cl::opt<std::string> SaveDirectory("save-dir", cl::value_desc("directory"), Own,
                                   cl::desc("Where failing programs go"));
cl::opt<unsigned>
    MaxFailures("max-failures", cl::init(10), cl::value_desc("N"), Own,
                cl::desc("Stop after N failing programs (default 10)"));

cl::opt<unsigned> NumInputs("inputs", cl::init(32), cl::value_desc("N"), Own,
                            cl::desc("Inputs for each function (default 32)"));
cl::opt<unsigned>
    Probes("probes", cl::value_desc("N"), Own,
           cl::desc("Runs of the search for each input (default 24, and 1 with "
                    "--random)"));
cl::opt<uint64_t>
    MaxSteps("max-steps", cl::init(1'000'000), cl::value_desc("N"), Own,
             cl::desc("Steps in a run of the original (default 1e6); each of "
                      "the first four runs past it cuts it to a quarter"));
cl::opt<unsigned>
    Seconds("timeout", cl::init(60), cl::value_desc("seconds"), Own,
            cl::desc("For the passes, and for native code (default 60)"));
cl::opt<double> Ulps("ulps", cl::value_desc("N"), Own,
                     cl::desc("Let float results differ this much"));
cl::opt<bool> StandsIn(
    "stub-externals", Own,
    cl::desc("Trace calls of any declared function, and hash their results"));
cl::opt<bool> Flushes("flush-denormals", Own,
                      cl::desc("Run as a target that flushes denormals"));
cl::opt<Reciprocal> Reciprocals(
    "reciprocal", cl::desc("How 1.0 / y is rounded"), Own,
    cl::values(clEnumValN(Reciprocal::Exact, "nearest", "the default"),
               clEnumValN(Reciprocal::RoundedUp, "up", "up to 1 ULP high"),
               clEnumValN(Reciprocal::RoundedDown, "down", "up to 1 ULP low")));
cl::opt<Engine> Engines(
    "engine", cl::desc("What runs the code"), cl::init(Engine::Both), Own,
    cl::values(clEnumValN(Engine::Both, "orc",
                          "the interpreter, then ORC too (the default)"),
               clEnumValN(Engine::Interpreter, "interpreter",
                          "the interpreter alone, which is faster")));
// "differs" matches a changed result, memory value, call or sequence of
// volatile accesses. Other failures need other text, such as "undefined
// behavior", "only after" or "illegal".
cl::opt<std::string> ExpectedFailure(
    "expect-failure", cl::ValueOptional, cl::value_desc("text"), Own,
    cl::desc("Exit with 0 only on a failure with this text, for llvm-reduce"));

} // namespace

static bool isOneOf(const PassInfo *Pass, ArrayRef<StringRef> Names) {
  return is_contained(Names, Pass->getPassArgument());
}

static bool legalizes(const PassInfo *Pass) {
  return isOneOf(Pass, {"igc-legalization", "igc-pipeline"});
}

static bool mayApproximate(const PassInfo *Pass) {
  return Pass->getPassArgument() == "GenFDIVEmulation";
}

static bool keepsAccesses(const PassInfo *Pass) {
  return isOneOf(Pass, {"igc-legalization", "igc-verify-legal",
                        "GenFDIVEmulation", "GenOptLegalizer"});
}

static Passes runInOrder(std::vector<const PassInfo *> List) {
  return [List = std::move(List)](Module &M, CodeGenContext &Context) {
    runPasses(List, M, Context);
  };
}

static Plan makePlan(std::vector<const PassInfo *> List) {
  Plan Steps;
  Steps.Settings = getSettingsFromFlags();
  Steps.UsesOrc = Engines == Engine::Both;
  Steps.Seconds = Seconds;
  Steps.Only = Only;

  // Passes after the legalizer are free to undo its work.
  Steps.Legalizes = any_of(List, legalizes);
  auto End =
      Steps.Legalizes ? find_if(reverse(List), legalizes).base() : List.end();
  Steps.Apply = runInOrder({List.begin(), End});
  if (End != List.end())
    Steps.ApplyLast = runInOrder({End, List.end()});

  CheckOptions &Options = Steps.Options;
  Options.Seed = Seed;
  Options.NumInputs = NumInputs;
  Options.ProbesPerInput = Probes.getNumOccurrences() ? Probes
                           : NumPrograms              ? 1
                                                      : 24;
  Options.AllowsInexactDivision = IsInexact || any_of(List, mayApproximate);
  Options.Allowed.Ulps = Ulps;
  Options.Allowed.AllowsNewReads = List.empty() || !all_of(List, keepsAccesses);
  Options.Machine.MaxSteps = MaxSteps;
  Options.Machine.StandsInForAll = StandsIn;
  Options.Machine.Floats.Reciprocals = Reciprocals;
  if (Flushes)
    Options.Machine.Floats.flushAllDenormals();
  return Steps;
}

static int conclude(const Tally &Counts) {
  if (Counts.Seen.Blocks.Total)
    outs() << "reached " << Counts.Seen.describe() << '\n';
  outs() << Counts << '\n';
  if (Counts.Failed)
    return 1;
  return Counts.Passed ? 0 : 2;
}

/// Returns why the two cannot be versions of one program, or an empty string.
static std::string findMismatch(const Module &Before, const Module &After) {
  const DataLayout &Old = Before.getDataLayout(), &New = After.getDataLayout();
  if (Old.isBigEndian() != New.isBigEndian())
    return "their data layouts differ in byte order";
  for (unsigned Space = 0; Space < 16; ++Space)
    if (Old.getPointerSize(Space) != New.getPointerSize(Space))
      return "their data layouts differ in the size of a pointer to address "
             "space " +
             utostr(Space);
  auto Defined = make_filter_range(
      Before, [](const Function &F) { return !F.isDeclaration(); });
  if (!Defined.empty() && none_of(Defined, [&](const Function &F) {
        return !F.hasName() || After.getFunction(F.getName());
      }))
    return "they have no function in common";
  return "";
}

static absl::StatusOr<Findings> checkAgainst(Module &Before,
                                             const Plan &Steps) {
  auto After = readModule(AgainstPath, Before.getContext());
  if (!After.ok())
    return After.status();
  if (std::string Cause = findMismatch(Before, **After); !Cause.empty())
    return absl::InvalidArgumentError(getDisplayName(InputPath) + " and " +
                                      getDisplayName(AgainstPath) +
                                      " cannot be compared: " + Cause);
  return compareModules(Before, **After, Steps);
}

static int checkFile(Plan Steps) {
  LLVMContext Context;
  auto M = readModule(InputPath, Context);
  if (!M.ok())
    return reportFailure(std::string(M.status().message()));
  bool IsReducing = ExpectedFailure.getNumOccurrences();
  if (const Function *F = (*M)->getFunction(Only);
      !Only.empty() && (!F || F->isDeclaration()))
    return reportFailure(getDisplayName(InputPath) + ": it does not define @" +
                         Only);
  if (Error Failure = checkGiven(Steps.Options.Fixed, **M, Only))
    return reportFailure(toString(std::move(Failure)));
  Steps.ShowsProgress = errs().is_displayed();
  absl::StatusOr<Findings> Found = AgainstPath.getNumOccurrences()
                                       ? checkAgainst(**M, Steps)
                                       : checkModule(**M, Steps);
  if (!Found.ok())
    return reportFailure(std::string(Found.status().message()));
  const Findings &Result = *Found;
  outs() << Result.Notes << Result.Log;
  if (all_of(**M, [](const Function &F) { return F.isDeclaration(); }))
    outs() << getDisplayName(InputPath) << ": it defines no function\n";
  int Status = conclude(Result.Counts);
  if (IsReducing)
    return !(Result.Counts.Failed &&
             StringRef(Result.Log).contains(ExpectedFailure));
  return Status;
}

static void save(const Module &M, StringRef Name) {
  SmallString<128> Path(SaveDirectory);
  sys::path::append(Path, "igc_check-" + Name + ".ll");
  if (Error Failure = writeOutputs(
          Output{Path.c_str(), [&](raw_ostream &OS) { OS << M; }})) {
    reportFailure(toString(std::move(Failure)));
    outs() << M;
  } else {
    outs() << "saved as " << Path << '\n';
  }
}

static int checkRandomPrograms(Plan Steps, ArrayRef<Family> Families) {
  Tally Total;
  std::string FirstNote;
  unsigned Stride = std::clamp(NumPrograms / 10, 1u, 1000u);
  for (unsigned Index = 0; Index < NumPrograms;) {
    LLVMContext Context;
    std::string Name = "s" + utostr(Seed) + "_" + utostr(Index);
    auto M = generateProgram(Context, mix(Seed, Index), Families, Name);
    Steps.Only = Name;
    Findings Result = checkModule(*M, Steps);
    Total += Result.Counts;
    outs() << Result.Log;
    if (FirstNote.empty())
      FirstNote = Result.Notes;
    if (Result.Counts.Failed)
      save(*M, Name);
    if (Result.Counts.Failed && Total.Failed >= MaxFailures)
      break;
    ++Index;
    if (Index % Stride == 0 && Index < NumPrograms)
      errs() << Index << " of " << NumPrograms << ": " << Total << '\n';
  }
  if (Total.InputsCompared < Total.InputsTried)
    outs() << FirstNote << "note: in all, compared " << Total.InputsCompared
           << " of " << Total.InputsTried << " inputs\n";
  return conclude(Total);
}

static int checkRandomPrograms(const Plan &Steps) {
  SmallVector<Family> Chosen;
  SmallVector<StringRef> Names;
  for (const Family &Candidate : getFamilies()) {
    Names.push_back(Candidate.Name);
    // SPIR-V has no address spaces for IGC's resources.
    bool Suits = Candidate.Name != "constant-buffers" || !Steps.Settings.Back ||
                 Steps.Settings.Back->takes(BackEnd::AnyStructure);
    if (Forms.empty() ? Suits : is_contained(Forms, Candidate.Name))
      Chosen.push_back(Candidate);
  }
  for (const std::string &Name : Forms)
    if (!is_contained(Names, Name))
      return reportFailure("there is no family '" + Name + "'; choose from " +
                           join(Names, ", "));
  return checkRandomPrograms(Steps, Chosen);
}

static void warnIfIgnored(const cl::Option &Flag) {
  if (Flag.getNumOccurrences())
    errs() << "warning: --" << Flag.ArgStr << " is ignored without --random\n";
}

int main(int Argc, char **Argv) {
  parseCommandLine(Argc, Argv,
                   "Runs functions on the CPU before and after passes, and "
                   "compares what\nthey do. For example:\n\n"
                   "  igc_check -igc-pipeline -platformdg2 kernel.ll\n");
  bool IsRandom = NumPrograms.getNumOccurrences();
  if (IsRandom == !InputPath.empty())
    return reportFailure("give either a file or --random=N");
  if (!NumInputs || (IsRandom && !NumPrograms))
    return reportFailure("--inputs and --random must be at least 1");
  if (IsRandom &&
      (Only.getNumOccurrences() || ExpectedFailure.getNumOccurrences()))
    return reportFailure("--function and --expect-failure need a file");
  Expected<Given> Fixed = getGivenFromFlags();
  if (!Fixed)
    return reportFailure(toString(Fixed.takeError()));
  bool IsAgainst = AgainstPath.getNumOccurrences();
  if (IsRandom && (IsAgainst || !Fixed->Arguments.empty()))
    return reportFailure("--against and --arg need a file");
  if (IsAgainst && InputPath == "-" && AgainstPath == "-")
    return reportFailure("only one of the files can be standard input");
  if (std::isnan(Ulps.getValue()) || Ulps < 0)
    return reportFailure("--ulps must be a number, and at least 0");
  if (!IsRandom) {
    warnIfIgnored(Forms);
    warnIfIgnored(SaveDirectory);
    warnIfIgnored(MaxFailures);
  }

  std::vector<const PassInfo *> List = getRequestedPasses();
  if (IsAgainst && !List.empty())
    return reportFailure("give either passes or --against, not both");
  if (List.empty() && !IsRandom && !IsAgainst)
    return reportFailure("name the passes to check, such as -igc-legalization, "
                         "or a second file with --against");
  if (List.empty() && IsRandom)
    List = {PassRegistry::getPassRegistry()->getPassInfo(
        StringRef("igc-legalization"))};
  Plan Steps = makePlan(List);
  Steps.Options.Fixed = std::move(*Fixed);
  if (!IsRandom)
    return checkFile(Steps);
  Steps.Options.Fixed.BufferBytes = ProgramBufferBytes;
  Steps.Options.Machine.StandsInForAll = true;
  return checkRandomPrograms(Steps);
}
