// PassTest.cpp - The checks that every test of a pass gets.

#include "tests/support/PassTest.h"

#include "Optimizer/Registry/Passes.h"
#include "tests/support/Promises.h"
#include "tests/support/Remarks.h"
#include "tools/check/Contract.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Verifier.h"
#include "llvm/InitializePasses.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace IGC {

/// tests/releases.sh chooses the kind of pointer with this.
[[maybe_unused]] static const bool HasReadFlag = [] {
  const char *Arguments[] = {"test", std::getenv("IGC_LLVM_FLAG")};
  return Arguments[1] && cl::ParseCommandLineOptions(2, Arguments);
}();

Transform
legacyPipeline(std::function<void(legacy::PassManagerBase &)> AddPasses) {
  return
      [AddPasses = std::move(AddPasses)](Module &M, CodeGenContext &Context) {
        legacy::PassManager PM;
        addContextWrappers(PM, Context);
        AddPasses(PM);
        return PM.run(M);
      };
}

Transform legacyPasses(std::vector<PassFactory> Factories) {
  return legacyPipeline(
      [Factories = std::move(Factories)](legacy::PassManagerBase &PM) {
        for (const PassFactory &Create : Factories)
          PM.add(Create());
      });
}

static std::string print(const Module &M) {
  std::string Text;
  raw_string_ostream(Text) << M;
  return Text;
}

static bool isValid(const Module &M, StringRef Role) {
  std::string Faults;
  raw_string_ostream OS(Faults);
  if (!verifyModule(M, &OS))
    return true;
  ADD_FAILURE() << "the " << Role.str() << " is invalid: " << Faults
                << print(M);
  return false;
}

static std::vector<uint64_t> parseNumbers(StringRef List) {
  std::vector<uint64_t> Numbers;
  while (!(List = List.ltrim(", ")).empty())
    if (List.consumeInteger(0, Numbers.emplace_back())) {
      ADD_FAILURE() << "not a number: " << List.str();
      break;
    }
  return Numbers;
}

/// Visits the groups of each line of \p IR that \p Pattern matches. It is a
/// failure if only \p Lookalike does, since that line would check nothing.
static void forEachComment(StringRef IR, StringRef Pattern, StringRef Lookalike,
                           function_ref<void(ArrayRef<StringRef>)> Visit) {
  Regex Exact(Pattern), Loose(Lookalike);
  SmallVector<StringRef> Groups;
  for (StringRef Line : split(IR, '\n')) {
    if (!Line.contains(';'))
      continue;
    if (Exact.match(Line.trim(), &Groups))
      Visit(Groups);
    else if (Loose.match(Line))
      ADD_FAILURE() << "malformed: " << Line.trim().str()
                    << "\nthe whole line must match " << Pattern.str();
  }
}

static void readConstantBuffers(StringRef IR, check::ConstantBuffers &Buffers) {
  StringRef Lookalike = ";[[:blank:]]*cb *[0-9]+ *[:=]";
  forEachComment(IR, "^; cb([0-9]+):(.*)$", Lookalike, [&](auto Groups) {
    uint64_t Id = parseNumbers(Groups[1])[0];
    ASSERT_LT(Id, Buffers.size()) << "there is no such constant buffer";
    std::vector<uint8_t> &Buffer = Buffers[Id];
    for (uint64_t Dword : parseNumbers(Groups[2]))
      for (unsigned Shift = 0; Shift < 32; Shift += 8)
        Buffer.push_back(Dword >> Shift);
  });
}

static void checkStatedValues(StringRef IR, const Outcome &Result) {
  StringRef Pattern = R"(^; ([[:alnum:]_.]+)\((.*)\) = ([[:xdigit:]x]+)$)";
  StringRef Lookalike =
      R"(;[[:blank:]]*@?[[:alnum:]_.]+ *\( *(([-+0-9]|true|false).*)?\) *(=|->))";
  forEachComment(IR, Pattern, Lookalike, [&](auto Groups) {
    uint64_t Actual = Result.call(Groups[1], parseNumbers(Groups[2]));
    if (Actual != parseNumbers(Groups[3])[0])
      ADD_FAILURE() << "got 0x" << utohexstr(Actual, /*LowerCase=*/true)
                    << " for " << Groups[0].str() << '\n'
                    << Result.Text;
  });
}

/// Returns the number of inputs that it compared.
static unsigned checkBehavior(const check::Comparison &Versions,
                              const check::CheckOptions &Options,
                              const std::string &Output, bool NeedsEveryInput) {
  unsigned NumCompared = 0;
  bool HasVerdict = false;
  std::string Forgiven;
  for (const Function &F : Versions.getOriginal()) {
    if (F.isDeclaration())
      continue;
    check::Verdict Found = Versions.check(F, Options);
    std::string Excuse =
        "@" + F.getName().str() + " was not run: " + Found.Detail + "\n";
    // A helper may need arguments that only its callers can make.
    bool IsHelper = F.hasLocalLinkage() || !F.use_empty();
    if (Found.Result == check::Verdict::NotRun && IsHelper) {
      Forgiven += Excuse;
      continue;
    }
    HasVerdict = true;
    if (Found.Result == check::Verdict::Differs)
      ADD_FAILURE() << Found.Detail << '\n' << Output;
    else if (Found.Result == check::Verdict::NotRun)
      ADD_FAILURE() << Excuse;
    else if (NeedsEveryInput && !IsHelper &&
             Found.NumCompared != Found.NumTried)
      ADD_FAILURE() << Found.Detail;
    NumCompared += Found.NumCompared;
  }
  if (!HasVerdict && !Forgiven.empty())
    ADD_FAILURE() << "nothing was compared:\n" << Forgiven;
  return NumCompared;
}

PassChecker::PassChecker() {
  PassRegistry &Registry = *PassRegistry::getPassRegistry();
  initializeCore(Registry);
  initializeAnalysis(Registry);
  initializeTransformUtils(Registry);
  Settings.Errors = UnhandledErrors::Recorded;
  Checks.Machine.StandsInForAll = true;
  Checks.Machine.MaxSteps = 200'000;
}

Outcome PassChecker::load(StringRef IR) {
  Outcome Result;
  Result.Shared = std::make_shared<Outcome::State>();
  Outcome::State &Own = *Result.Shared;
  Own.Log = &collectRemarks(Own.IRContext);
  Own.Source = IR.str();
  SMDiagnostic Problem;
  Own.M = parseAssemblyString(IR.str(), Problem, Own.IRContext);
  if (!Own.M) {
    ADD_FAILURE() << "line " << Problem.getLineNo() << ": "
                  << Problem.getMessage().str() << '\n'
                  << Problem.getLineContents().str();
  }
  if (!Own.M || !isValid(*Own.M, "input"))
    Own.M = std::make_unique<Module>("", Own.IRContext);
  Own.Provider = ContextProvider(Settings);
  Own.Provider.get(*Own.M);
  return Result;
}

bool PassChecker::transform(Outcome &Result, const Transform &Apply,
                            bool ExpectsError,
                            const ContextProvider &ForSecondRun) {
  Outcome::State &Own = *Result.Shared;
  Module &M = *Own.M;
  StringRef IR = Own.Source;
  Result.Before = print(M);
  if (!Own.Versions)
    Own.Versions.emplace(M);

  CodeGenContext &Context = Result.getContext();
  Own.Log->clear();
  bool ReportsChange = Apply(M, Context);
  Result.Text = print(M);
  Result.Errors = Context.GetError();
  Result.Warnings = Context.GetWarning();
  EXPECT_TRUE(AllowsWarnings || Result.Warnings.empty()) << Result.Warnings;
  Result.Remarks = *Own.Log;
  if (!isValid(M, "output"))
    return ReportsChange;

  EXPECT_EQ(ReportsChange, !Result.isUnchanged()) << "the changed flag lies";
  EXPECT_EQ(Context.HasError(), ExpectsError) << Result.Errors;
  if (ExpectsError) {
    EXPECT_EQ(Result.Text, Result.Before) << "a refusal must change nothing";
    return ReportsChange;
  }

  check::CheckOptions Options = Checks;
  readConstantBuffers(IR, Options.Machine.Constants);
  check::useDerivedConstants(Context, Options.Machine);
  if (ExpectsLegalOutput) {
    check::allowLegalization(Context, Options);
    Options.Allowed.AllowsNewReads = false;
    EXPECT_EQ(check::listIllegalInstructions(M, Context), "") << Result.Text;
  }
  if (ExpectsLegalOutput || AllowsSplitting)
    check::allowSplitting(Context, Options);
  Result.Machine = Options.Machine;
  if (ChecksBehavior) {
    Result.NumCompared =
        checkBehavior(*Own.Versions, Options, Result.Text, ComparesEveryInput);
    if (ReportsChange)
      if (auto Fault = findFalsePromise(Result.getOriginal(), M, Options))
        ADD_FAILURE() << "after -O2, " << *Fault << '\n' << Result.Text;
  }
  checkStatedValues(IR, Result);

  if (ChecksSecondRun) {
    EXPECT_FALSE(Apply(M, ForSecondRun.get(M)))
        << "a second run reports a change";
    EXPECT_EQ(print(M), Result.Text) << "a second run changes the IR";
  }
  return ReportsChange;
}

bool PassChecker::apply(Outcome &Subject, const Transform &Apply,
                        bool ExpectsError) {
  return transform(Subject, Apply, ExpectsError, Subject.Shared->Provider);
}

Outcome PassChecker::run(StringRef IR, const Transform &Apply) {
  Outcome Result = load(IR);
  // A new context shows whether the module itself records what was done.
  transform(Result, Apply, /*ExpectsError=*/false, ContextProvider(Settings));
  return Result;
}

Outcome PassChecker::run(StringRef IR, const PassFactory &Create) {
  return run(IR, legacyPasses({Create}));
}

Outcome PassChecker::runExpectingError(StringRef IR, const Transform &Apply) {
  Outcome Result = load(IR);
  apply(Result, Apply, /*ExpectsError=*/true);
  return Result;
}

Outcome PassChecker::runExpectingError(StringRef IR,
                                       const PassFactory &Create) {
  return runExpectingError(IR, legacyPasses({Create}));
}

std::string PassChecker::readFile(StringRef Path) {
  auto File = MemoryBuffer::getFile(Path);
  if (File)
    return (*File)->getBuffer().str();
  ADD_FAILURE() << Path.str() << ": " << File.getError().message();
  return "";
}

std::vector<std::string> PassChecker::listFiles(StringRef Folder) {
  std::vector<std::string> Paths;
  std::error_code Failure;
  for (sys::fs::directory_iterator File(Folder, Failure), End; File != End;
       File.increment(Failure))
    Paths.push_back(File->path());
  EXPECT_FALSE(Paths.empty()) << Folder.str();
  llvm::sort(Paths);
  return Paths;
}

} // namespace IGC
