// frames.cpp - Compares frame sizes with those of LLVM's coroutine splitter.
//
// usage: frames [FILE...], where each file has one function that suspends. With
// none, it takes random functions.

#include "Compiler/Target/Operations.h"
#include "Optimizer/Continuations/SplitAsync.h"
#include "tools/benchmarks/continuations/Coroutine.h"
#include "tools/check/generate/Generator.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace IGC;

namespace {

constexpr unsigned FunctionsInFamily = 100;
constexpr double RequiredRatio = 0.80;

struct Family {
  const char *Name;
  check::SuspendingShape Shape;
};

constexpr Family Families[] = {
    {"one suspend", {40, 1'000'000, false, false}},
    {"few suspends", {60, 30, false, false}},
    {"many suspends", {120, 8, false, false}},
    {"all in branches", {200, 6, false, false, true}},
    {"with allocas", {120, 16, true, false}},
    {"every form", {200, 10, true, true}},
};

struct Totals {
  uint64_t PeakLive = 0;
  uint64_t Ours = 0;
  /// Rounded up to the frame's alignment, as LLVM's is.
  uint64_t OursPadded = 0;
  uint64_t Theirs = 0;

  double ratio() const { return double(OursPadded) / double(Theirs); }
};

/// Adds up the figures in the pass's remarks.
struct RemarkReader : DiagnosticHandler {
  explicit RemarkReader(Totals &Sum) : Sum(Sum) {}

  bool isPassedOptRemarkEnabled(StringRef Pass) const override {
    return Pass == "igc-split-async";
  }

  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    const auto *Remark = dyn_cast<OptimizationRemark>(&Info);
    if (!Remark || Remark->getRemarkName() != "Frame")
      return Info.getSeverity() == DS_Remark;
    StringMap<uint64_t> Figures;
    for (const auto &Argument : Remark->getArgs())
      StringRef(Argument.Val).getAsInteger(10, Figures[Argument.Key]);
    Sum.PeakLive += Figures["PeakLiveBytes"];
    Sum.Ours += Figures["FrameBytes"];
    Sum.OursPadded += alignTo(Figures["FrameBytes"], Figures["Alignment"]);
    return true;
  }

  Totals &Sum;
};

absl::Status measure(Module &Ours, const ContextSettings &Settings,
                     Totals &Sum) {
  Ours.getContext().setDiagnosticHandler(std::make_unique<RemarkReader>(Sum));
  std::unique_ptr<Module> Theirs = CloneModule(Ours);
  auto Suspends = [](Function &F) {
    return any_of(instructions(F), target::isSuspendCall);
  };
  ModuleAnalysisManager Analyses;
  if (count_if(Ours, Suspends) != 1 ||
      SplitAsyncPass(Settings).run(Ours, Analyses).areAllPreserved())
    return absl::InvalidArgumentError(
        "it needs one function that can be split");
  absl::StatusOr<uint64_t> Bytes =
      measureCoroutineFrame(*find_if(*Theirs, Suspends));
  Sum.Theirs += Bytes.value_or(0);
  return Bytes.status();
}

int fail(StringRef Subject, const absl::Status &Cause) {
  errs() << "frames: " << Subject << ": " << std::string(Cause.message())
         << "\n";
  return 1;
}

constexpr const char *RowFormat = "{0,-15} {1,9} {2,7} {3,7} {4,7} {5,6}\n";

void printRow(StringRef Name, const Totals &Sum) {
  outs() << formatv(RowFormat, Name, Sum.PeakLive, Sum.Ours, Sum.OursPadded,
                    Sum.Theirs, Sum.ratio());
}

int measureFiles(ArrayRef<char *> Paths) {
  for (bool CopiesPayloads : {false, true}) {
    ContextSettings Settings;
    Settings.Continuations.CopiesPayloads = CopiesPayloads;
    Totals Sum;
    for (StringRef Path : Paths) {
      LLVMContext Context;
      SMDiagnostic Problem;
      std::unique_ptr<Module> M = parseIRFile(Path, Problem, Context);
      absl::Status Result =
          M ? measure(*M, Settings, Sum)
            : absl::InvalidArgumentError(Problem.getMessage().str());
      if (!Result.ok())
        return fail(Path, Result);
    }
    printRow(CopiesPayloads ? "copied payloads" : "the files", Sum);
  }
  return 0;
}

} // namespace

int main(int Argc, char **Argv) {
  outs() << "Total bytes, against LLVM " LLVM_VERSION_STRING "\n"
         << formatv(RowFormat, "functions", "peak live", "ours", "padded",
                    "LLVM", "ratio");
  if (Argc > 1)
    return measureFiles({Argv + 1, Argv + Argc});
  Totals All;
  uint64_t Seed = 0;
  for (const Family &Kind : Families) {
    Totals Sum;
    for (unsigned I = 0; I != FunctionsInFamily; ++I) {
      LLVMContext Context;
      std::unique_ptr<Module> M = check::generateProgram(
          Context, Seed++, check::getSuspendRecipe(Kind.Shape));
      if (absl::Status Result = measure(*M, {}, Sum); !Result.ok())
        return fail(Kind.Name, Result);
    }
    printRow(Kind.Name, Sum);
    All = {All.PeakLive + Sum.PeakLive, All.Ours + Sum.Ours,
           All.OursPadded + Sum.OursPadded, All.Theirs + Sum.Theirs};
  }
  printRow("total", All);
  return All.ratio() <= RequiredRatio ? 0 : 1;
}
