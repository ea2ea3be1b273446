// igc_opt.cpp - Runs passes on a file of LLVM IR.

#include "Compiler/DerivedConstants/Runtime/Program.h"
#include "tools/driver/CommandLine.h"
#include "tools/driver/ContextFlags.h"
#include "tools/driver/Input.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Verifier.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/ManagedStatic.h"

using namespace llvm;
using namespace IGC;

static cl::opt<std::string> InputPath(cl::Positional, cl::init("-"),
                                      cl::desc("<.ll or .bc file>"),
                                      cl::cat(getFlagCategory()));

static cl::opt<std::string>
    OutputPath("o", cl::init("-"), cl::value_desc("file"),
               cl::desc("Where to write (default: standard output)"),
               cl::cat(getFlagCategory()));

static cl::opt<bool> WritesText("S", cl::ZeroOrMore,
                                cl::desc("Write text instead of bitcode"),
                                cl::cat(getFlagCategory()));

static cl::opt<bool> WritesNothing("disable-output", cl::ZeroOrMore,
                                   cl::desc("Write no module"),
                                   cl::cat(getFlagCategory()));

static cl::opt<bool>
    Debugifies("enable-debugify", cl::ZeroOrMore,
               cl::desc("Run -debugify first, and -check-debugify last"),
               cl::cat(getFlagCategory()));

static cl::opt<std::string> ProgramPath(
    "cb-program", cl::value_desc("file"),
    cl::desc("Where to write the program that -GenUpdateCB extracts"),
    cl::cat(getFlagCategory()));

static std::vector<const PassInfo *> getPasses() {
  std::vector<const PassInfo *> Passes = getRequestedPasses();
  if (Debugifies) {
    PassRegistry &Registry = *PassRegistry::getPassRegistry();
    Passes.insert(Passes.begin(), Registry.getPassInfo(StringRef("debugify")));
    Passes.push_back(Registry.getPassInfo(StringRef("check-debugify")));
  }
  return Passes;
}

/// It writes in place, as opt does, so that a pipe or a link works. Returns the
/// exit status.
static int writeFile(StringRef Path, function_ref<void(raw_ostream &)> Write) {
  std::error_code Failure;
  raw_fd_ostream File(Path, Failure);
  if (!Failure) {
    Write(File);
    File.flush();
    Failure = File.error();
    File.clear_error();
  }
  return Failure ? reportFailure(Path + ": " + Failure.message()) : 0;
}

static int writeModule(const Module &M) {
  // Bitcode would garble a terminal.
  bool IsText = WritesText || (OutputPath == "-" && outs().is_displayed());
  return writeFile(OutputPath, [&](raw_ostream &OS) {
    if (IsText)
      OS << M;
    else
      WriteBitcodeToFile(M, OS, /*ShouldPreserveUseListOrder=*/true);
  });
}

static int writeProgram(const CodeGenContext &Context) {
  return writeFile(ProgramPath, [&](raw_ostream &OS) {
    if (void *Program = Context.m_ConstantBufferReplaceShaderPatterns)
      OS << StringRef(static_cast<const char *>(Program),
                      Context.m_ConstantBufferReplaceShaderPatternsSize);
    else
      OS << toStringRef(DerivedConstantsProgram::encodeEmpty());
  });
}

static int reportErrors(const CodeGenContext &Context) {
  SmallVector<StringRef> Lines;
  StringRef(Context.GetError()).rtrim().split(Lines, '\n');
  for (StringRef Line : Lines)
    reportFailure(getDisplayName(InputPath) + ": " + Line);
  return 1;
}

int main(int Argc, char **Argv) {
  llvm_shutdown_obj PrintsTimersAtExit;
  parseCommandLine(Argc, Argv, "Runs GPU compiler passes on LLVM IR.\n");

  LLVMContext IRContext;
  auto Input = readModule(InputPath, IRContext);
  if (!Input.ok())
    return reportFailure(std::string(Input.status().message()));
  Module &M = **Input;

  ContextSettings Settings = getSettingsFromFlags();
  Settings.Errors = UnhandledErrors::Recorded;
  ContextProvider Provider(Settings);
  CodeGenContext &Context = Provider.get(M);
  runPasses(getPasses(), M, Context);

  // No file is opened before this point, so a failure leaves them as they were.
  if (Context.HasError())
    return reportErrors(Context);
  if (verifyModule(M, &errs()))
    return reportFailure(getDisplayName(InputPath) +
                         ": the passes produced invalid IR");
  if (!ProgramPath.empty() && writeProgram(Context) != 0)
    return 1;
  return WritesNothing ? 0 : writeModule(M);
}
