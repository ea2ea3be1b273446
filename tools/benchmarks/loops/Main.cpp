// Main.cpp - Compares -igc-licm with LLVM's LICM.
//
// usage: loops [--unhoist] [--budget=N] [DIRECTORY]
//
// It uses a fixed budget, and counts peaks by exact liveness. The directory is
// what `compare.py corpus` prints. That IR has been through LICM, so --unhoist
// first puts its arithmetic back in the loops.

#include "Compiler/CISACodeGen/Platform.hpp"
#include "Optimizer/Loops/LICM.h"
#include "tools/check/measure/Loops.h"
#include "tools/check/shapes/Kernels.h"
#include "tools/driver/Flags.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Scalar.h"

#include <filesystem>

using namespace llvm;
using namespace IGC;
using namespace IGC::check;

static cl::OptionCategory Category("Options");
static cl::opt<std::string> Corpus(cl::Positional, cl::cat(Category),
                                   cl::desc("[directory of .ll files]"));
static cl::opt<unsigned> Budget("budget", cl::cat(Category),
                                cl::init(PlatformCapabilities().RegisterBudget),
                                cl::desc("Live dwords for each lane"));
static cl::opt<bool> Unhoist("unhoist", cl::cat(Category),
                             cl::desc("First move invariants into the loops"));

using PassMaker = Pass *(*)();

static Pass *makeOurs() { return IGC::createLICMPass(); }
static Pass *makeLLVMs() { return llvm::createLICMPass(); }

[[noreturn]] static void fail(const Twine &Message) {
  errs() << "error: " << Message << "\n";
  std::exit(1);
}

static void verify(Module &M) {
  if (verifyModule(M, &errs()))
    fail(M.getName() + " is not valid IR");
}

static std::unique_ptr<Module> parse(MemoryBufferRef Source,
                                     LLVMContext &Context) {
  SMDiagnostic Error;
  std::unique_ptr<Module> M = parseIR(Source, Error, Context);
  if (!M)
    fail(Source.getBufferIdentifier() + ":" + Twine(Error.getLineNo()) + ": " +
         Error.getMessage());
  verify(*M);
  return M;
}

/// Returns where all the users of \p I can see it, or null if one is a phi.
static BasicBlock *findLatestBlock(Instruction &I, DominatorTree &DT) {
  BasicBlock *Latest = nullptr;
  for (User *U : I.users()) {
    BasicBlock *Block = cast<Instruction>(U)->getParent();
    if (isa<PHINode>(U) || !DT.isReachableFromEntry(Block))
      return nullptr;
    Latest = Latest ? DT.findNearestCommonDominator(Latest, Block) : Block;
  }
  return Latest;
}

/// Puts arithmetic back in the loops that use it. IR that a compiler has dumped
/// has been through LICM, and would leave neither pass anything to do.
static void undoHoisting(Function &F) {
  DominatorTree DT(F);
  LoopInfo LI(DT);
  for (BasicBlock *Block : post_order(&F))
    for (Instruction &I : make_early_inc_range(reverse(*Block))) {
      if (I.mayReadFromMemory() || !isSafeToSpeculativelyExecute(&I))
        continue;
      BasicBlock *Latest = findLatestBlock(I, DT);
      if (Latest && LI.getLoopDepth(Latest) > LI.getLoopDepth(Block))
        I.moveBefore(*Latest, Latest->getFirstInsertionPt());
    }
}

/// Prints one row. With no \p Make, it describes the input.
static void printTotals(StringRef Label, ArrayRef<MemoryBufferRef> Sources,
                        PassMaker Make, unsigned PassBudget) {
  unsigned Instructions = 0, Loops = 0, Sum = 0, Highest = 0, Over = 0;
  unsigned PushedOver = 0;
  double Seconds = 0;
  for (MemoryBufferRef Source : Sources) {
    LLVMContext Context;
    std::unique_ptr<Module> M = parse(Source, Context);
    for (Function &F : *M)
      if (Unhoist && !F.isDeclaration())
        undoHoisting(F);
    LoopFigures Before = measureLoops(*M);
    Seconds += Make ? runPass(Make(), *M, PassBudget) : 0;
    verify(*M);
    LoopFigures After = measureLoops(*M);
    Instructions += After.Instructions;
    Highest = std::max(Highest, After.getHighestPeak());
    PushedOver += After.countPushedOver(Before, Budget);
    for (auto [Header, Peak] : After.Peaks) {
      ++Loops;
      Sum += Peak;
      Over += Peak > Budget;
    }
  }
  outs() << formatv("{0,-18}{1,9}{2,11:F1}{3,9}{4,7}{5,6}{6,13}{7,9:F1}\n",
                    Label, Instructions, double(Sum) / std::max(Loops, 1U),
                    Highest, Loops, Over, PushedOver, Seconds * 1e3);
}

static void compare(const Twine &Title, ArrayRef<MemoryBufferRef> Sources) {
  outs() << "\n" << Title << ", budget " << Budget << "\n";
  outs().indent(19) << "in loops  mean peak  highest  loops  over  pushed over"
                       "       ms\n";
  printTotals("input", Sources, nullptr, Budget);
  printTotals("LLVM " LLVM_VERSION_STRING, Sources, makeLLVMs, Budget);
  printTotals("ours", Sources, makeOurs, Budget);
  printTotals("ours, no budget", Sources, makeOurs, UINT_MAX);
}

static void compareOnCorpus() {
  // `bazel run` starts us elsewhere.
  const char *Caller = std::getenv("BUILD_WORKING_DIRECTORY");
  auto Directory =
      std::filesystem::path(Caller ? Caller : ".") / Corpus.c_str();
  std::error_code Error;
  std::vector<std::unique_ptr<MemoryBuffer>> Files;
  std::vector<MemoryBufferRef> Sources;
  for (const auto &Entry :
       std::filesystem::directory_iterator(Directory, Error)) {
    if (Entry.path().extension() != ".ll")
      continue;
    auto File = MemoryBuffer::getFile(Entry.path().string());
    if (!File)
      fail(Entry.path().string() + ": " + File.getError().message());
    Sources.push_back(**File);
    Files.push_back(std::move(*File));
  }
  if (Sources.empty())
    fail(Corpus + ": " + (Error ? Error.message() : "no .ll files"));
  compare(Twine(Sources.size()) + " modules", Sources);
}

int main(int Argc, char **Argv) {
  cl::HideUnrelatedOptions(Category);
  parseFlags(Argc, Argv, "Benchmarks of the loop passes\n");
  if (!Corpus.empty())
    compareOnCorpus();
  std::string Filter = writeFilterKernel(128);
  compare("A filter of 128 taps", MemoryBufferRef(Filter, "filter"));
}
