// igc_opt.cpp - Runs passes on a file of LLVM IR.

#include "Compiler/DeriveConstants.h"
#include "Compiler/DerivedConstants/Runtime/Program.h"
#include "tools/driver/CommandLine.h"
#include "tools/driver/ContextFlags.h"
#include "tools/driver/Input.h"
#include "tools/driver/Output.h"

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
                                      cl::cat(getToolFlags()));

static cl::opt<std::string>
    OutputPath("o", cl::init("-"), cl::value_desc("file"),
               cl::desc("Where to write (default: standard output)"),
               cl::cat(getToolFlags()));

static cl::opt<bool> WritesText("S", cl::ZeroOrMore,
                                cl::desc("Write text instead of bitcode"),
                                cl::cat(getToolFlags()));

static cl::opt<bool> WritesNothing("disable-output", cl::ZeroOrMore,
                                   cl::desc("Write no module"),
                                   cl::cat(getToolFlags()));

static cl::opt<bool>
    Debugifies("enable-debugify", cl::ZeroOrMore,
               cl::desc("Run -debugify first, and -check-debugify last"),
               cl::cat(getToolFlags()));

static cl::opt<std::string> ProgramPath(
    "cb-program", cl::value_desc("file"),
    cl::desc("Where to write the module's one derived-constants program"),
    cl::cat(getToolFlags()));

static cl::opt<std::string> KernelDirectory(
    "kernel-programs", cl::value_desc("directory"),
    cl::desc("Where to write each kernel's own program, as KERNEL.cb"),
    cl::cat(getToolFlags()));

static std::vector<const PassInfo *> getPasses() {
  std::vector<const PassInfo *> Passes = getRequestedPasses();
  if (Debugifies) {
    PassRegistry &Registry = *PassRegistry::getPassRegistry();
    Passes.insert(Passes.begin(), Registry.getPassInfo(StringRef("debugify")));
    Passes.push_back(Registry.getPassInfo(StringRef("check-debugify")));
  }
  return Passes;
}

static void writeModule(const Module &M, raw_ostream &OS) {
  // Bitcode would garble a terminal.
  if (WritesText || (OutputPath == "-" && outs().is_displayed()))
    OS << M;
  else
    WriteBitcodeToFile(M, OS, /*ShouldPreserveUseListOrder=*/true);
}

/// Spells what could be more than a file's name as a URL does.
static std::string getKernelPath(const Function &Kernel) {
  std::string Path = KernelDirectory + "/";
  for (char C : Kernel.getName())
    Path += isAlnum(C) || C == '_' ? std::string(1, C)
                                   : "%" + toHex(StringRef(&C, 1));
  return Path + ".cb";
}

static Error listPrograms(const Module &M, const CodeGenContext &Context,
                          SmallVectorImpl<Output> &Outputs) {
  auto Add = [&](const std::string &Path, ArrayRef<uint8_t> Program) {
    Outputs.push_back({Path, [Bytes = toStringRef(Program).str()](auto &OS) {
                         OS << Bytes;
                       }});
  };
  SmallVector<ArrayRef<uint8_t>> Others;
  if (void *Shared = Context.m_ConstantBufferReplaceShaderPatterns)
    Others.emplace_back(static_cast<const uint8_t *>(Shared),
                        Context.m_ConstantBufferReplaceShaderPatternsSize);
  for (const Function &F : M)
    if (ArrayRef<uint8_t> Own = getKernelProgram(F); !Own.empty()) {
      if (KernelDirectory.empty())
        Others.push_back(Own);
      else
        Add(getKernelPath(F), Own);
    }

  if (!ProgramPath.empty() && Others.size() > 1)
    return createStringError(inconvertibleErrorCode(),
                             "--cb-program takes one program, and there are " +
                                 Twine(Others.size()) +
                                 "; add --kernel-programs=DIRECTORY");
  if (!ProgramPath.empty())
    Add(ProgramPath, Others.empty() ? DerivedConstantsProgram::encodeEmpty()
                                    : Others[0].vec());
  if (!KernelDirectory.empty())
    if (std::error_code Failure = sys::fs::create_directories(KernelDirectory))
      return createFileError(KernelDirectory, Failure);
  return Error::success();
}

/// Returns what else the program's path is used for, if anything.
static StringRef findClash() {
  if (ProgramPath.empty())
    return "";
  if (!WritesNothing && isSameOutput(ProgramPath, OutputPath))
    return "the module's output";
  return InputPath != "-" && isSameOutput(ProgramPath, InputPath) ? "the input"
                                                                  : "";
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
  parseCommandLine(
      Argc, Argv,
      "Runs GPU compiler passes on LLVM IR. For example, to make a kernel fit\n"
      "for llvm-spirv and a device without doubles:\n\n"
      "  igc_opt -igc-pipeline -backend=spirv -without=fp64 kernel.ll -o "
      "kernel.bc\n");
  if (StringRef Other = findClash(); !Other.empty())
    return reportFailure(ProgramPath + ": --cb-program is also " + Other);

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

  for (StringRef Line : split(Context.GetWarning(), '\n'))
    if (!Line.empty())
      errs() << "warning: " << getDisplayName(InputPath) << ": " << Line
             << '\n';
  if (Context.HasError())
    return reportErrors(Context);
  if (verifyModule(M, &errs()))
    return reportFailure(getDisplayName(InputPath) +
                         ": the passes produced invalid IR");

  SmallVector<Output, 2> Outputs;
  if (Error Failure = listPrograms(M, Context, Outputs))
    return reportFailure(toString(std::move(Failure)));
  if (!WritesNothing)
    Outputs.push_back({OutputPath, [&](auto &OS) { writeModule(M, OS); }});
  Error Failure = writeOutputs(Outputs);
  return Failure ? reportFailure(toString(std::move(Failure))) : 0;
}
