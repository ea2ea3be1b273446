// Hook.cpp - Puts a command between an OpenCL runtime's compiler stages.
//
// Preloaded into an OpenCL program, this stands in for two functions that the
// runtimes call in LLVM's shared libraries. It prints the module, runs the
// command, and gives the runtime what the command wrote. It calls the C API of
// whichever LLVM the runtime has loaded, so one build serves every release.
//
//   IGC_HOOK_STAGE    "frontend", for clang's output in Oclgrind, or "codegen",
//                     for PoCL's work-group functions with builtins inlined
//   IGC_HOOK_COMMAND  a shell command that reads the file $1 and writes $2
//   IGC_HOOK_FOLDER   receives ID.in.ll and ID.out.ll for each module

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include <dlfcn.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

// An assembler label takes only a literal.
#define TAKE_MODULE "_ZN5clang13CodeGenAction10takeModuleEv"
#define RUN_PASSES "_ZN4llvm6legacy11PassManager3runERNS_6ModuleE"

/// Any of LLVM's objects.
using Ref = void *;

[[noreturn]] static void fail(const std::string &Message) {
  std::fprintf(stderr, "igc hook: %s\n", Message.c_str());
  // Exit handlers would wait for locks that this thread holds in the runtime.
  _exit(EXIT_FAILURE);
}

static std::string getSetting(const char *Name) {
  const char *Value = std::getenv(Name);
  if (!Value)
    fail(std::string(Name) + " is not set");
  return Value;
}

namespace {

/// The library that called the hook, with its dependencies. The OpenCL loader
/// keeps a runtime's symbols local, so RTLD_NEXT does not find them.
class Runtime {
public:
  explicit Runtime(void *ReturnAddress) {
    Dl_info Info;
    if (!dladdr(ReturnAddress, &Info) ||
        !(Library = dlopen(Info.dli_fname, RTLD_LAZY | RTLD_NOLOAD)))
      fail("the caller is not a shared library");
  }

  template <typename Result, typename... Parameters>
  Result call(const char *Name, Parameters... Arguments) const {
    void *Symbol = dlsym(Library, Name);
    if (!Symbol)
      fail(std::string("the runtime has no ") + Name);
    return reinterpret_cast<Result (*)(Parameters...)>(Symbol)(Arguments...);
  }

private:
  void *Library = nullptr;
};

} // namespace

static bool startsWith(std::string_view Text, std::string_view Prefix) {
  return Text.substr(0, Prefix.size()) == Prefix;
}

static bool runCommand(const std::string &Input, const std::string &Output) {
  // The command has its own LLVM, and must meet neither the hook nor a runtime.
  std::vector<char *> Environment;
  for (char **Entry = environ; *Entry; ++Entry)
    if (!startsWith(*Entry, "LD_PRELOAD="))
      Environment.push_back(*Entry);
  Environment.push_back(nullptr);

  // The paths are arguments, so the shell never parses them.
  std::string Command = getSetting("IGC_HOOK_COMMAND");
  const char *Arguments[] = {"sh",   "-c",          Command.c_str(),
                             "sh",   Input.c_str(), Output.c_str(),
                             nullptr};
  pid_t Child;
  if (posix_spawn(&Child, "/bin/sh", nullptr, nullptr,
                  const_cast<char **>(Arguments), Environment.data()) != 0)
    return false;
  int Status;
  while (waitpid(Child, &Status, 0) < 0)
    if (errno != EINTR)
      return false;
  return Status == 0;
}

/// Returns the command's version of \p Module, which their context owns.
static Ref transform(const Runtime &R, Ref Module) {
  static std::atomic<unsigned> Count;
  std::string Stem = getSetting("IGC_HOOK_FOLDER") + "/" +
                     std::to_string(getpid()) + "-" + std::to_string(++Count);
  std::string Input = Stem + ".in.ll", Output = Stem + ".out.ll";

  char *Error = nullptr;
  if (R.call<int>("LLVMPrintModuleToFile", Module, Input.c_str(), &Error))
    fail("cannot write " + Input + ": " + Error);
  if (!runCommand(Input, Output)) {
    // An input with no output is how the caller learns of the failure.
    std::remove(Output.c_str());
    fail("the command failed on " + Input);
  }

  Ref Context = R.call<Ref>("LLVMGetModuleContext", Module);
  // The parser refuses a context that drops names.
  R.call<void>("LLVMContextSetDiscardValueNames", Context, 0);
  Ref Text = nullptr, Result = nullptr;
  if (R.call<int>("LLVMCreateMemoryBufferWithContentsOfFile", Output.c_str(),
                  &Text, &Error) ||
      R.call<int>("LLVMParseIRInContext", Context, Text, &Result, &Error))
    fail("cannot read " + Output + ": " + Error);
  return Result;
}

/// Of PoCL's runs of passes, only code generation starts with such a function.
static bool hasWorkGroupFunction(const Runtime &R, Ref Module) {
  for (Ref F = R.call<Ref>("LLVMGetFirstFunction", Module); F;
       F = R.call<Ref>("LLVMGetNextFunction", F)) {
    std::string_view Name = R.call<const char *>("LLVMGetValueName", F);
    if (startsWith(Name, "_pocl_kernel_") &&
        Name.find("_workgroup") != std::string_view::npos)
      return true;
  }
  return false;
}

/// clang::CodeGenAction::takeModule. The x86-64 ABI returns its unique_ptr
/// through a hidden first parameter.
Ref *takeModule(Ref *Result, Ref Action) __asm__(TAKE_MODULE);
Ref *takeModule(Ref *Result, Ref Action) {
  Runtime R(__builtin_return_address(0));
  R.call<Ref *>(TAKE_MODULE, Result, Action);
  if (*Result && getSetting("IGC_HOOK_STAGE") == "frontend")
    *Result = transform(R, *Result);
  return Result;
}

/// llvm::legacy::PassManager::run.
bool runPasses(Ref Manager, Ref Module) __asm__(RUN_PASSES);
bool runPasses(Ref Manager, Ref Module) {
  Runtime R(__builtin_return_address(0));
  if (getSetting("IGC_HOOK_STAGE") == "codegen" &&
      hasWorkGroupFunction(R, Module))
    Module = transform(R, Module);
  return R.call<bool>(RUN_PASSES, Manager, Module);
}
