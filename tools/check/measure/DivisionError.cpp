// DivisionError.cpp - Measures how far a legalized division is from the truth.

#include "tools/check/measure/DivisionError.h"

#include "Compiler/LegalizationPass.hpp"
#include "tools/check/execute/Execution.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"

#include <cmath>

using namespace llvm;
using namespace IGC;
using namespace IGC::check;

std::vector<DivisionCase> IGC::getDivisionCases() {
  std::vector<DivisionCase> Cases;
  for (auto [Type, Bound] :
       {std::pair{"float", 2.5}, {"half", 1.0}, {"bfloat", 1.0}})
    for (bool Flushes : {false, true})
      Cases.push_back({Type + std::string(Flushes ? ", flushed" : ", retained"),
                       Type, Flushes, Bound});
  return Cases;
}

static std::unique_ptr<Module> buildLegalDivision(StringRef Type,
                                                  LLVMContext &Context) {
  std::string IR = formatv("define {0} @f({0} %x, {0} %y) {{\n"
                           "  %q = fdiv {0} %x, %y\n"
                           "  ret {0} %q\n"
                           "}",
                           Type);
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseAssemblyString(IR, Problem, Context);
  legacy::PassManager PM;
  PM.add(createGenFDIVEmulation());
  PM.run(*M);
  return M;
}

/// Where denormals are flushed, the bound is for normal numbers. A quotient
/// within the bound of the smallest one may be flushed too, as OpenCL allows.
static bool isCovered(double X, double Y, Type *T, double Bound) {
  double Smallest = toDouble(
      APFloat::getSmallestNormalized(T->getFltSemantics()).bitcastToAPInt(), T);
  double Quotient = std::fabs(X / Y);
  return std::fabs(X) >= Smallest && std::fabs(Y) >= Smallest &&
         Quotient >= Smallest && measureUlps(Smallest, Quotient, T) > Bound;
}

static double measureError(const Lane &Result, double Exact, Type *T) {
  if (std::isnan(Exact) || !Result.isKnown())
    return std::isnan(Exact) && isNaN(Result, T) ? 0 : HUGE_VAL;
  double Actual = toDouble(Result.Bits, T);
  if (std::isnan(Actual) || std::signbit(Actual) != std::signbit(Exact))
    return HUGE_VAL;
  if (Exact == 0 || std::isinf(Exact))
    return Actual == Exact ? 0 : HUGE_VAL;
  return measureUlps(Actual, Exact, T);
}

double IGC::measureWorstUlps(const DivisionCase &Case, unsigned Samples) {
  LLVMContext Context;
  std::unique_ptr<Module> M = buildLegalDivision(Case.Type, Context);
  Function &F = *M->getFunction("f");
  Type *T = F.getReturnType();
  Environment Machine;
  if (Case.FlushesDenormals)
    Machine.Floats.flushAllDenormals();

  Random Source(1);
  auto Draw = [&] {
    return Source.oneIn(4) ? Source.scalar(T, Flavor::Edges)
                           : Source.bits(T->getScalarSizeInBits());
  };
  double Worst = 0;
  for (unsigned Sample = 0; Sample != Samples; ++Sample) {
    Input In;
    In.Arguments = {{Draw()}, {Draw()}};
    // Neighbors can pass the test for equal operands.
    if (Source.oneIn(8))
      In.Arguments[0][0].Bits = In.Arguments[1][0].Bits + Source.below(9) - 4;
    double X = toDouble(In.Arguments[0][0].Bits, T);
    double Y = toDouble(In.Arguments[1][0].Bits, T);
    if (Case.FlushesDenormals && !isCovered(X, Y, T, Case.Bound))
      continue;
    for (Reciprocal Side : {Reciprocal::RoundedUp, Reciprocal::RoundedDown}) {
      Machine.Floats.Reciprocals = Side;
      Worst = std::max(
          Worst, measureError(interpret(F, In, Machine).Result[0], X / Y, T));
    }
  }
  return Worst;
}
