// main.cpp - Counts the wrong results of each emulated operation.
//
// The defaults take about 20 minutes. For doubles on two words, run it with
// -without-int64 -samples=10000000 -exhaustive=false.

#include "tools/check/measure/Exactness.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace IGC;

static cl::OptionCategory Own("Options");
static cl::opt<uint64_t> Samples("samples", cl::init(100'000'000), cl::cat(Own),
                                 cl::desc("Operands for each operation"));
static cl::opt<bool>
    IsExhaustive("exhaustive", cl::init(true), cl::cat(Own),
                 cl::desc("Try all inputs where there are 2^32"));
static cl::opt<std::string> Only("only", cl::cat(Own),
                                 cl::desc("Run the names that contain this"));
static cl::opt<bool> LacksInt64("without-int64", cl::cat(Own),
                                cl::desc("Emulate doubles without i64, too"));

int main(int Count, char **Arguments) {
  cl::HideUnrelatedOptions(Own);
  cl::ParseCommandLineOptions(Count, Arguments);
  bool IsExact = true;
  for (const ExactOperation &Operation : getExactOperations()) {
    if (!StringRef(Operation.Name).contains(Only))
      continue;
    ContextSettings Settings;
    Settings.Platform = CPlatform(PlatformCapabilities());
    if (LacksInt64 || Operation.NeedsOnlyInt64)
      Settings.Platform =
          Settings.Platform.without(&PlatformCapabilities::HasInt64);
    bool TriesAll = IsExhaustive && Operation.IsSmall;
    uint64_t Tried = TriesAll ? uint64_t(1) << 32 : Samples;
    Exactness Found = measureExactness(Operation, Settings, Tried, TriesAll);
    outs() << formatv("{0,-42} {1,10} tried, {2} wrong  {3}\n", Operation.Name,
                      Tried, Found.Wrong, Found.First);
    outs().flush();
    IsExact &= Found.Wrong == 0;
  }
  return IsExact ? 0 : 1;
}
