// Flags.cpp - How every tool reads its command line.

#include "tools/driver/Flags.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

#include <cstdlib>

using namespace llvm;

static std::string ToolName;

void IGC::parseFlags(int Argc, char **Argv, const char *Overview) {
  ToolName = sys::path::filename(Argv[0]).str();
  // LLVM's own -h exits as soon as it is seen, even at the head of an unknown
  // flag, which the parser takes for a group of letters.
  static cl::opt<bool> WantsHelp("h", cl::ZeroOrMore, cl::ReallyHidden);
  cl::ParseCommandLineOptions(Argc, Argv, Overview);
  if (WantsHelp)
    cl::getRegisteredOptions().lookup("help")->addOccurrence(0, "help", "");

  if (const char *Directory = std::getenv("BUILD_WORKING_DIRECTORY"))
    if (std::error_code Failure = sys::fs::set_current_path(Directory))
      std::exit(reportFailure(Twine(Directory) + ": " + Failure.message()));
}

int IGC::reportFailure(const Twine &Message) {
  WithColor::error(errs(), ToolName) << Message << '\n';
  return 1;
}
