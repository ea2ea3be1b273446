// Interpose.cpp - Edits IGC's pipeline while IGC builds it.
//
// ocloc.py preloads this library into Intel's offline compiler. Debian's IGC
// links LLVM dynamically, so the definition of PassManager::add below sees each
// of its passes. The environment says what to do with them:
//
//   PRELOAD_DROP=A,B     leaves these passes out
//   PRELOAD_CLOCK=A,B    times these passes where they stand
//   PRELOAD_LICM=PLUGIN  puts ours, given PRELOAD_FLAGS, wherever LLVM's LICM
//   is
//
// One of these may take the place of Intel's legalization:
//
//   PRELOAD_DUMP=FILE    writes its input
//   PRELOAD_COMMAND=SH   runs a command on the module
//   PRELOAD_RACE=PLUGIN  times ours, given PRELOAD_FLAGS, and Intel's too
//                        unless it is dropped

#include "tools/benchmarks/intel/preload/StandIns.h"
#include "tools/benchmarks/intel/preload/Support.h"
#include "tools/benchmarks/intel/preload/Timing.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"

#include <cstdlib>
#include <dlfcn.h>

using namespace llvm;
using namespace preload;

static bool isListed(StringRef Name, const char *Variable) {
  const char *List = std::getenv(Variable);
  return List && is_contained(split(List, ','), Name);
}

/// Returns null if none is asked for. \p Intels is null if it is dropped.
static Pass *createStandIn(Pass *Intels) {
  if (const char *Path = std::getenv("PRELOAD_DUMP"))
    return createDumpPass(Path);
  if (const char *Command = std::getenv("PRELOAD_COMMAND"))
    return createCommandPass(Command);
  if (const char *Plugin = std::getenv("PRELOAD_RACE"))
    return createRacePass(Plugin, std::getenv("PRELOAD_FLAGS"), Intels);
  return nullptr;
}

// A pass that is left out is not deleted, since IGC may still point to it.
void legacy::PassManager::add(Pass *P) {
  static auto *const Add = reinterpret_cast<void (*)(PassManager *, Pass *)>(
      dlsym(RTLD_NEXT, "_ZN4llvm6legacy11PassManager3addEPNS_4PassE"));

  const PassInfo *Info = Pass::lookupPassInfo(P->getPassID());
  if (!Info)
    return Add(this, P);
  StringRef Name = Info->getPassArgument();
  bool IsDropped = isListed(Name, "PRELOAD_DROP");

  if (Name == "igc-legalization")
    if (Pass *StandIn = createStandIn(IsDropped ? nullptr : P))
      return Add(this, StandIn);
  if (IsDropped)
    return;
  if (const char *Plugin = std::getenv("PRELOAD_LICM");
      Plugin && Name == "licm") {
    static const PassInfo &Ours =
        loadPass(Plugin, "igc-licm", std::getenv("PRELOAD_FLAGS"));
    writeFile("licm.replaced", "");
    return Add(this, Ours.createPass());
  }
  if (!isListed(Name, "PRELOAD_CLOCK"))
    return Add(this, P);

  // Made first, because the manager may delete the pass that it is given.
  Pass *Stop = createClockPass(*P, ClockAction::Stop);
  Add(this, createClockPass(*P, ClockAction::Start));
  Add(this, P);
  Add(this, Stop);
}

// ocloc opens IGC with RTLD_DEEPBIND, which would bind it to LLVM's own add.
extern "C" void *dlopen(const char *Path, int Mode) noexcept {
  static auto *const Open =
      reinterpret_cast<decltype(dlopen) *>(dlsym(RTLD_NEXT, "dlopen"));
  return Open(Path, Mode & ~RTLD_DEEPBIND);
}
