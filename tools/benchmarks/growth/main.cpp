// main.cpp - How each pass's time and memory grow with the size of its input.
//
// usage: growth [--write=DIRECTORY] [--shape=TEXT] [PASS]
//
// Each time is the best of five. The manual gives, for each pass, the worst
// shape's middle ratio of five runs of this program.

#include "Optimizer/Registry/Passes.h"
#include "tools/check/shapes/Shapes.h"
#include "tools/driver/Flags.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Utils/Cloning.h"

#include <cmath>
#include <ctime>
#include <fstream>
#include <malloc.h>

using namespace llvm;
using namespace IGC;

static cl::opt<std::string> OnlyPass(cl::Positional, cl::desc("[pass]"));
static cl::opt<std::string>
    Directory("write", cl::desc("Write the inputs there, and time nothing"));
static cl::opt<std::string>
    OnlyShape("shape", cl::desc("Only the shapes whose names have this"));

static size_t BytesAllocated = 0;

// These count what LLVM and the passes allocate, freed or not. That bounds the
// peak from above, and is the same on every run.
#if !__has_feature(address_sanitizer)
extern "C" {
void *__libc_malloc(size_t Size);
void *__libc_realloc(void *Old, size_t Size);
void *__libc_memalign(size_t Alignment, size_t Size);

void *malloc(size_t Size) noexcept {
  BytesAllocated += Size;
  return __libc_malloc(Size);
}

void *realloc(void *Old, size_t Size) noexcept {
  BytesAllocated += Size;
  return __libc_realloc(Old, Size);
}

void *aligned_alloc(size_t Alignment, size_t Size) noexcept {
  BytesAllocated += Size;
  return __libc_memalign(Alignment, Size);
}
}
#endif

namespace {
struct Cost {
  double Milliseconds = HUGE_VAL;
  /// Copying the output is linear work, so it shows what the caches alone add.
  double CopyMilliseconds = HUGE_VAL;
  double Bytes = 0;
  bool HasEffect = false;
};
} // namespace

static double getThreadMilliseconds() {
  timespec Now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Now);
  return Now.tv_sec * 1e3 + Now.tv_nsec / 1e6;
}

/// Lowers the times in \p Best if one more run is faster.
static void sample(const PassInfo &Info, const std::string &IR, Cost &Best) {
  LLVMContext Context;
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseAssemblyString(IR, Problem, Context);
  ContextSettings Settings;
  Settings.Type = ShaderType::PIXEL_SHADER;
  Settings.Errors = UnhandledErrors::Recorded;
  ContextProvider Provider(Settings);
  legacy::PassManager PM;
  addContextWrappers(PM, Provider.get(*M));
  PM.add(Info.createPass());

  size_t BytesBefore = BytesAllocated;
  double Start = getThreadMilliseconds();
  Best.HasEffect = PM.run(*M) || Provider.get(*M).HasError();
  Best.Milliseconds =
      std::min(Best.Milliseconds, getThreadMilliseconds() - Start);
  Best.Bytes = BytesAllocated - BytesBefore;

  Start = getThreadMilliseconds();
  std::unique_ptr<Module> Copy = CloneModule(*M);
  Best.CopyMilliseconds =
      std::min(Best.CopyMilliseconds, getThreadMilliseconds() - Start);
}

/// Prints a row for each shape that the pass changes or refuses. Returns the
/// worst ratio.
static double measure(const PassInfo &Info) {
  constexpr const char *Row =
      "  {0,-30}{1,6}{2,9:F2}{3,9:F2}{4,7:F1}{5,8:F1}{6,13:F1}\n";
  outs() << formatv(
      "{0,-32}  size       ms   at 10x   time  memory  CloneModule\n",
      Info.getPassArgument());
  double Worst = 0;
  std::vector<check::Shape> Shapes = check::getAllShapes();
  Shapes.push_back(check::getRefusedShape());
  for (const check::Shape &S : Shapes) {
    if (!StringRef(S.Name).contains(OnlyShape))
      continue;
    std::string SmallIR = S.Write(S.Size);
    std::string LargeIR = S.Write(10 * S.Size);
    Cost Small;
    Cost Large;
    sample(Info, SmallIR, Small);
    if (!Small.HasEffect)
      continue;
    if (!Directory.empty()) {
      std::string Stem = formatv("{0}/{1}: {2}", Directory.getValue(),
                                 Info.getPassArgument(), S.Name);
      std::ofstream(Stem + ".1.ll") << SmallIR;
      std::ofstream(Stem + ".10.ll") << LargeIR;
      continue;
    }
    for (int Run = 0; Run != 5; ++Run) {
      sample(Info, SmallIR, Small);
      sample(Info, LargeIR, Large);
    }
    double Time = Large.Milliseconds / Small.Milliseconds;
    double Memory = Large.Bytes / Small.Bytes;
    outs() << formatv(Row, S.Name, S.Size, Small.Milliseconds,
                      Large.Milliseconds, Time, Memory,
                      Large.CopyMilliseconds / Small.CopyMilliseconds);
    outs().flush();
    Worst = std::max({Worst, Time, Memory});
  }
  return Worst;
}

int main(int Argc, char **Argv) {
  parseFlags(Argc, Argv, "How each pass grows with its input\n");

  // Otherwise only the large size returns its memory to the system after a run,
  // and pays to get it back in the next.
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
  mallopt(M_MMAP_THRESHOLD, 1 << 25);

  PassRegistry &Registry = *PassRegistry::getPassRegistry();
  initializePasses(Registry);
  double Worst = 0;
  for (StringRef Name : getPassNames())
    if (OnlyPass.empty() ? Name != "igc-verify-legal" : Name == OnlyPass)
      Worst = std::max(Worst, measure(*Registry.getPassInfo(Name)));
  outs() << formatv("worst ratio: {0:F1}\n", Worst);
}
