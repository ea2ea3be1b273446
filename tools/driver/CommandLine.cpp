// CommandLine.cpp - The start-up and the list of passes that the tools share.

#include "tools/driver/CommandLine.h"

#include "Optimizer/Registry/Passes.h"
#include "tools/driver/ContextFlags.h"

#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/LegacyPassNameParser.h"
#include "llvm/InitializePasses.h"

#include <cstdlib>

using namespace llvm;
using namespace IGC;

namespace {

/// Takes the name of any legacy pass, and lists only this project's.
class PassParser : public PassNameParser {
public:
  using PassNameParser::PassNameParser;

  size_t getOptionWidth(const cl::Option &) const override { return 0; }

  void printOptionInfo(const cl::Option &Flag, size_t Width) const override {
    outs() << "  " << Flag.HelpStr << '\n';
    for (const OptionInfo &Row : Values) {
      if (Row.Name != "igc-pipeline" && !is_contained(getPassNames(), Row.Name))
        continue;
      outs() << "      --" << Row.Name;
      cl::Option::printHelpStr(Row.HelpStr, Width, Row.Name.size() + 8);
    }
  }
};

cl::list<const PassInfo *, bool, PassParser>
    Passes(cl::desc("Passes, run in order (LLVM's legacy passes work too):"),
           cl::cat(getFlagCategory()));

} // namespace

static void registerAllPasses() {
  PassRegistry &Registry = *PassRegistry::getPassRegistry();
  initializeCore(Registry);
  initializeAnalysis(Registry);
  initializeTransformUtils(Registry);
  initializeScalarOpts(Registry);
  initializeInstCombine(Registry);
  initializeVectorization(Registry);
  initializeIPO(Registry);
  initializeTarget(Registry);
  initializePasses(Registry);
}

/// IGC's scripts choose a kind of pointer; only LLVM 14 has the choice.
static void acceptPointerFlags() {
  static cl::opt<bool> Typed("typed-pointers", cl::ZeroOrMore,
                             cl::desc("Accepted for IGC's sake; no effect"),
                             cl::cat(getFlagCategory()));
  if (!cl::getRegisteredOptions().count("opaque-pointers"))
    static cl::opt<bool> Opaque("opaque-pointers", cl::ZeroOrMore,
                                cl::desc("Accepted for IGC's sake; no effect"));
}

static void showOnlyUsefulFlags() {
  for (const char *Name :
       {"opaque-pointers", "pass-remarks", "pass-remarks-analysis",
        "pass-remarks-missed", "print-after-all", "time-passes"}) {
    cl::Option *Flag = cl::getRegisteredOptions().lookup(Name);
    Flag->addCategory(getFlagCategory());
    Flag->setHiddenFlag(cl::NotHidden);
  }
  cl::HideUnrelatedOptions(getFlagCategory());
}

void IGC::parseCommandLine(int Argc, char **Argv, const char *Overview) {
  // Left alone, LLVM aborts on some bad input.
  install_fatal_error_handler([](void *, const char *Reason, bool) {
    std::_Exit(reportFailure(Reason));
  });
  registerAllPasses();
  acceptPointerFlags();
  showOnlyUsefulFlags();
  parseFlags(Argc, Argv, Overview);
}

std::vector<const PassInfo *> IGC::getRequestedPasses() {
  return {Passes.begin(), Passes.end()};
}

bool IGC::runPasses(ArrayRef<const PassInfo *> Passes, Module &M,
                    CodeGenContext &Context) {
  legacy::PassManager PM;
  addContextWrappers(PM, Context);
  for (const PassInfo *Info : Passes)
    PM.add(Info->createPass());
  return PM.run(M);
}
