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

cl::OptionCategory &IGC::getToolFlags() {
  static cl::OptionCategory Category("Files and settings of this tool");
  return Category;
}

namespace {

cl::OptionCategory PassNames("IGC passes");
cl::OptionCategory Inspecting("Inspecting the passes");
cl::OptionCategory Ignored("Kept for IGC's scripts");

/// Takes the name of any legacy pass, and lists only this project's.
class PassParser : public PassNameParser {
public:
  using PassNameParser::PassNameParser;

  size_t getOptionWidth(const cl::Option &) const override { return 0; }

  void printOptionInfo(const cl::Option &Flag, size_t Width) const override {
    for (const OptionInfo &Row : Values) {
      if (Row.Name != "igc-pipeline" && !is_contained(getPassNames(), Row.Name))
        continue;
      outs() << "  --" << Row.Name;
      cl::Option::printHelpStr(Row.HelpStr, Width, Row.Name.size() + 7);
    }
    outs() << "  " << Flag.HelpStr << '\n';
  }
};

cl::list<const PassInfo *, bool, PassParser> Passes(
    cl::desc("They run in the order given. LLVM's legacy passes work too."),
    cl::cat(PassNames));

cl::opt<bool> UsesTypedPointers(
    "typed-pointers", cl::ZeroOrMore, cl::cat(getToolFlags()),
    cl::desc("Use typed pointers, where the release has them"));

// These describe Intel's drivers and emitter, which no pass here asks about.
cl::opt<bool>
    IsOpenCL("ocl", cl::ZeroOrMore, cl::cat(Ignored),
             cl::desc("No effect; nor have --neo, --dx10, --device-id=<id>\n"
                      "and --has-emulated-64-bit-insts"));
cl::opt<bool> IsNeo("neo", cl::ZeroOrMore, cl::Hidden, cl::cat(Ignored));
cl::opt<bool> IsDX10("dx10", cl::ZeroOrMore, cl::Hidden, cl::cat(Ignored));
cl::opt<unsigned> Device("device-id", cl::ZeroOrMore, cl::Hidden,
                         cl::cat(Ignored));
cl::opt<bool> EmulatesInt64("has-emulated-64-bit-insts", cl::ZeroOrMore,
                            cl::Hidden, cl::cat(Ignored));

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

/// Returns LLVM's flag for the kind of pointer. It has one up to LLVM 16.
static cl::Option &getOpaquePointersFlag() {
  if (cl::Option *Flag = cl::getRegisteredOptions().lookup("opaque-pointers"))
    return *Flag;
  static cl::opt<bool> StandIn("opaque-pointers", cl::ZeroOrMore);
  return StandIn;
}

static void showOnlyUsefulFlags() {
  auto Show = [](cl::Option &Flag, cl::OptionCategory &Group, StringRef Help) {
    Flag.addCategory(Group);
    Flag.setHiddenFlag(cl::NotHidden);
    Flag.setDescription(Help);
  };
  Show(getOpaquePointersFlag(), getToolFlags(),
       "Use opaque pointers, where the release has a choice");
  for (auto [Name, Help] :
       {std::pair{"pass-remarks", "Say what the matching passes did"},
        {"pass-remarks-missed", "Say what they left, and why"},
        {"pass-remarks-analysis", "Say what they found"},
        {"print-after-all", "Print the IR after each pass"},
        {"time-passes", "Time each pass"}})
    Show(*cl::getRegisteredOptions().lookup(Name), Inspecting, Help);
  cl::HideUnrelatedOptions({&getToolFlags(), &PassNames, &getPassFlags(),
                            &getTargetFlags(), &Inspecting, &Ignored});
}

void IGC::parseCommandLine(int Argc, char **Argv, const char *Overview) {
  // Left alone, LLVM aborts on some bad input.
  install_fatal_error_handler([](void *, const char *Reason, bool) {
    std::_Exit(reportFailure(Reason));
  });
  registerAllPasses();
  showOnlyUsefulFlags();
  parseFlags(Argc, Argv, Overview);
  cl::Option &Opaque = getOpaquePointersFlag();
  if (UsesTypedPointers && !Opaque.getNumOccurrences())
    Opaque.addOccurrence(0, Opaque.ArgStr, "false");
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
