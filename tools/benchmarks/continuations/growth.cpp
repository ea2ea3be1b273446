// growth.cpp - How the splitter's time and output grow with the suspend points.

#include "Optimizer/Continuations/SplitAsync.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"

#include <ctime>

using namespace llvm;
using namespace IGC;

namespace {

constexpr unsigned Small = 200;
constexpr unsigned Large = 2000;
constexpr double AllowedRatio = 15;

/// A function is each of these texts in turn, repeated for every suspend point
/// with its number for '#' and the next number for '$'. '^' is their count.
/// A text with no '#' appears once.
struct Shape {
  const char *Name;
  std::vector<StringRef> Texts;
};

std::vector<Shape> getShapes() {
  constexpr StringLiteral Sum = "%x$ = add i32 %x#, %r#\n";
  constexpr StringLiteral Return = "ret i32 %x^\n";
  constexpr StringLiteral First = "br label %b0\n b0:\n";
  constexpr StringLiteral Guarded = R"(
      %c# = icmp ult i32 %x#, #
      br i1 %c#, label %s#, label %b$
    s#:
      %r# = call i32 @yield(i32 %a)
      br label %b$
    b$:
      %x$ = phi i32 [ %x#, %b# ], [ %r#, %s# ]
  )";
  return {
      {"in a row",
       {"%r# = call i32 @yield(i32 %a)\n %x$ = add i32 %x#, %r#\n", Return}},
      {"each under a condition", {First, Guarded, Return}},
      {"conditions in a loop",
       {First, Guarded, "br i1 %c0, label %b0, label %end\n end:\n", Return}},
      {"all results live", {"%r# = call i32 @yield(i32 %a)\n", Sum, Return}},
      {"an alloca for each",
       {"%p# = alloca i32\n",
        "store i32 %x#, i32* %p#\n call i32 @yield(i32 %a)\n"
        "%x$ = load i32, i32* %p#\n",
        Return}},
      {"cases of one switch",
       {"entry: switch i32 %a, label %end [", "i32 #, label %s#\n", "]",
        "s#: %r# = call i32 @yield(i32 #)\n br label %end\n",
        "end: %p = phi i32 [ 0, %entry ]", ", [ %r#, %s# ]",
        "\n %x^ = add i32 %p, %x0\n", Return}},
  };
}

std::string expand(const Shape &S, unsigned Count) {
  std::string Result = "declare i32 @yield(i32) \"igc-suspend\"\n"
                       "define i32 @f(i32 %x0, i32 %a) {\n";
  for (StringRef Text : S.Texts) {
    for (unsigned I = 0; I != (Text.contains('#') ? Count : 1); ++I) {
      for (char C : Text) {
        if (StringRef("#$^").contains(C))
          Result += std::to_string(C == '^' ? Count : I + (C == '$'));
        else
          Result += C;
      }
    }
  }
  return Result + "}";
}

double getThreadMilliseconds() {
  timespec Now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Now);
  return Now.tv_sec * 1e3 + Now.tv_nsec / 1e6;
}

struct Cost {
  double Milliseconds = 0;
  unsigned Instructions = 0;
};

/// Averages over as many functions as make up the large size, so that samples
/// of both sizes last alike, and suffer alike from the machine's other work.
std::optional<Cost> sample(const Shape &S, unsigned Count) {
  Cost Mean;
  unsigned Runs = Large / Count;
  for (unsigned Run = 0; Run != Runs; ++Run) {
    LLVMContext Context;
    SMDiagnostic Error;
    std::unique_ptr<Module> M =
        parseAssemblyString(expand(S, Count), Error, Context);
    if (!M) {
      Error.print("growth", errs());
      return std::nullopt;
    }
    ModuleAnalysisManager Analyses;
    double Start = getThreadMilliseconds();
    bool IsWhole = SplitAsyncPass().run(*M, Analyses).areAllPreserved();
    Mean.Milliseconds += (getThreadMilliseconds() - Start) / Runs;
    Mean.Instructions = M->getInstructionCount();
    if (IsWhole || verifyModule(*M, &errs()))
      return std::nullopt;
  }
  return Mean;
}

/// Takes the best of a few samples.
std::optional<Cost> measure(const Shape &S, unsigned Count) {
  std::optional<Cost> Best;
  for (int I = 0; I != 5; ++I) {
    std::optional<Cost> Next = sample(S, Count);
    if (!Next)
      return std::nullopt;
    if (!Best || Next->Milliseconds < Best->Milliseconds)
      Best = Next;
  }
  return Best;
}

} // namespace

int main() {
  constexpr const char *Row = "{0,-24} {1,9} {2,10} {3,10} {4,12}\n";
  outs() << formatv(Row, "suspend points", "200 (ms)", "2000 (ms)",
                    "time ratio", "output ratio");
  bool IsLinear = true;
  for (const Shape &S : getShapes()) {
    std::optional<Cost> Few = measure(S, Small), Many = measure(S, Large);
    if (!Few || !Many) {
      errs() << "growth: '" << S.Name << "' was not split\n";
      return 1;
    }
    double Time = Many->Milliseconds / Few->Milliseconds;
    double Output = double(Many->Instructions) / Few->Instructions;
    outs() << formatv(Row, S.Name, Few->Milliseconds, Many->Milliseconds, Time,
                      Output);
    IsLinear &= std::max(Time, Output) <= AllowedRatio;
  }
  return IsLinear ? 0 : 1;
}
