// Timing.cpp - The CPU time of Intel's passes and of ours.
//
// Intel's pass runs only inside IGC, on functions that IGC's tables list. So
// ours comes to it: both run on IGC's own module, whose bodies are put back
// before each run. Scheduling is not timed. Reading the module's metadata is
// timed for ours alone, because IGC has it in memory already.

#include "tools/benchmarks/intel/preload/Timing.h"

#include "tools/benchmarks/intel/preload/Splice.h"
#include "tools/benchmarks/intel/preload/Support.h"

#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Verifier.h"
#include "llvm/PassInfo.h"

#include <array>
#include <ctime>

using namespace llvm;
using namespace preload;

constexpr int Rounds = 3;
constexpr int RunsInRound = 5;

/// CPU time leaves out what other programs take of a shared machine.
static double getMicroseconds() {
  timespec Now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Now);
  return Now.tv_sec * 1e6 + Now.tv_nsec / 1e3;
}

static std::string formatLine(double Microseconds) {
  return std::to_string(Microseconds) + "\n";
}

//===----------------------------------------------------------------------===//
// One pass against the other
//===----------------------------------------------------------------------===//

static double timeOurs(const PassInfo &Ours, Module &M) {
  legacy::FunctionPassManager Passes(&M);
  Passes.add(Ours.createPass());
  double Start = getMicroseconds();
  Passes.doInitialization();
  for (Function &F : M)
    if (!F.isDeclaration())
      Passes.run(F);
  Passes.doFinalization();
  return getMicroseconds() - Start;
}

static double timeIntels(FunctionPass &Intels, Module &M) {
  double Start = getMicroseconds();
  for (Function &F : M)
    if (!F.isDeclaration())
      Intels.runOnFunction(F);
  return getMicroseconds() - Start;
}

/// Returns the median result of \p Run, and leaves \p M as it was.
static double timeRound(Module &M, function_ref<double()> Run) {
  std::string Input = getBitcode(M);
  size_t FunctionCount = M.size();
  std::array<double, RunsInRound> Times;
  for (double &Time : Times) {
    Time = Run();
    if (verifyModule(M, &errs()))
      fail("the output of a timed pass is not valid");
    spliceBodies(M, Input);
    // Each run pays for the declarations that it adds.
    while (M.size() > FunctionCount)
      M.getFunctionList().pop_back();
  }
  sort(Times);
  return Times[RunsInRound / 2];
}

namespace {

struct RacePass : ModulePass {
  static inline char ID;
  std::string Plugin;
  std::string Flags;
  FunctionPass *Intels;

  RacePass(StringRef Plugin, StringRef Flags, FunctionPass *Intels)
      : ModulePass(ID), Plugin(Plugin), Flags(Flags), Intels(Intels) {}

  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    if (Intels)
      Intels->getAnalysisUsage(Usage);
  }

  bool runOnModule(Module &M) override {
    // No manager has scheduled Intel's pass, so it borrows this one's analyses.
    if (Intels)
      Intels->setResolver(getResolver());
    const PassInfo &Ours = loadPass(Plugin, "igc-legalization", Flags);
    // As in opt, both pay for the names that they give.
    M.getContext().setDiscardValueNames(false);

    std::string OurTimes, IntelsTimes;
    for (int Round = 0; Round < Rounds; ++Round) {
      OurTimes += formatLine(timeRound(M, [&] { return timeOurs(Ours, M); }));
      if (Intels)
        IntelsTimes +=
            formatLine(timeRound(M, [&] { return timeIntels(*Intels, M); }));
    }
    writeFile("ours.us", OurTimes);
    writeFile("intel.us", IntelsTimes);
    stop(EXIT_SUCCESS);
  }
};

} // namespace

Pass *preload::createRacePass(StringRef Plugin, StringRef Flags, Pass *Intels) {
  return new RacePass(Plugin, Flags, static_cast<FunctionPass *>(Intels));
}

//===----------------------------------------------------------------------===//
// Passes in their places in the pipeline
//===----------------------------------------------------------------------===//

static double ClockedMicroseconds;

namespace {

template <typename Base> struct ClockPass : Base {
  static inline char ID;
  ClockAction Action;

  explicit ClockPass(ClockAction Action) : Base(ID), Action(Action) {}

  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.setPreservesAll();
  }

  bool doFinalization(Module &) override {
    writeFile("clock.us", formatLine(ClockedMicroseconds));
    return false;
  }

  bool press() {
    double Now = getMicroseconds();
    ClockedMicroseconds += Action == ClockAction::Start ? -Now : Now;
    return false;
  }
};

struct FunctionClockPass : ClockPass<FunctionPass> {
  using ClockPass::ClockPass;
  bool runOnFunction(Function &) override { return press(); }
};

struct ModuleClockPass : ClockPass<ModulePass> {
  using ClockPass::ClockPass;
  bool runOnModule(Module &) override { return press(); }
};

} // namespace

Pass *preload::createClockPass(const Pass &Timed, ClockAction Action) {
  // A pass of another kind would split the run of passes that Timed is in.
  if (Timed.getPassKind() == PT_Function)
    return new FunctionClockPass(Action);
  return new ModuleClockPass(Action);
}
