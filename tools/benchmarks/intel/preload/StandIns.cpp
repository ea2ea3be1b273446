// StandIns.cpp - Passes that take the module out of IGC's pipeline.

#include "tools/benchmarks/intel/preload/StandIns.h"

#include "tools/benchmarks/intel/preload/Splice.h"
#include "tools/benchmarks/intel/preload/Support.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"

#include <cstdlib>

using namespace llvm;
using namespace preload;

namespace {

struct DumpPass : ModulePass {
  static inline char ID;
  std::string Path;

  explicit DumpPass(StringRef Path) : ModulePass(ID), Path(Path) {}

  bool runOnModule(Module &M) override {
    std::string Text;
    raw_string_ostream(Text) << M;
    writeFile(Path, Text);
    stop(EXIT_SUCCESS);
  }
};

struct CommandPass : ModulePass {
  static inline char ID;
  std::string Command;

  explicit CommandPass(StringRef Command) : ModulePass(ID), Command(Command) {}

  bool runOnModule(Module &M) override {
    writeFile("before.bc", getBitcode(M));
    // The command has an LLVM of its own, which this library would clash with.
    unsetenv("LD_PRELOAD");
    if (sys::ExecuteAndWait("/bin/sh", {"sh", "-c", Command}) != 0)
      fail("this failed: " + Command);
    auto After = MemoryBuffer::getFile("after.bc");
    if (!After)
      fail("cannot read after.bc: " + After.getError().message());
    spliceBodies(M, (*After)->getBuffer());
    return true;
  }
};

} // namespace

Pass *preload::createDumpPass(StringRef Path) { return new DumpPass(Path); }

Pass *preload::createCommandPass(StringRef Command) {
  return new CommandPass(Command);
}
