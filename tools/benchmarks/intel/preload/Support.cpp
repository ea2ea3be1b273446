// Support.cpp - Failures, bitcode and the plugin, in a process not our own.

#include "tools/benchmarks/intel/preload/Support.h"

#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/raw_ostream.h"

#include <cstdlib>
#include <dlfcn.h>

using namespace llvm;

void preload::stop(int Status) { std::_Exit(Status); }

void preload::fail(const Twine &Message) {
  errs() << "error: " << Message << "\n";
  stop(EXIT_FAILURE);
}

void preload::writeFile(StringRef Path, StringRef Contents) {
  std::error_code Problem;
  raw_fd_ostream File(Path, Problem);
  if (Problem)
    fail("cannot write " + Path + ": " + Problem.message());
  File << Contents;
}

std::string preload::getBitcode(const Module &M) {
  std::string Bitcode;
  raw_string_ostream Stream(Bitcode);
  WriteBitcodeToFile(M, Stream, /*ShouldPreserveUseListOrder=*/true);
  return Bitcode;
}

const PassInfo &preload::loadPass(const std::string &Plugin, StringRef Name,
                                  StringRef Flags) {
  // The plugin takes over the name of a pass that IGC has too.
  PassRegistry &Registry = *PassRegistry::getPassRegistry();
  const PassInfo *Intels = Registry.getPassInfo(Name);
  if (!dlopen(Plugin.c_str(), RTLD_NOW))
    fail(dlerror());
  const PassInfo *Ours = Registry.getPassInfo(Name);
  if (Ours == Intels)
    fail(Plugin + " does not register " + Name);

  BumpPtrAllocator Storage;
  StringSaver Saver(Storage);
  SmallVector<const char *> Arguments = {Plugin.c_str()};
  cl::TokenizeGNUCommandLine(Flags, Saver, Arguments);
  cl::ParseCommandLineOptions(Arguments.size(), Arguments.data());
  return *Ours;
}
