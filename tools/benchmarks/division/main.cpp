// main.cpp - Prints the worst error of division, for each type and mode.

#include "tools/check/measure/DivisionError.h"

#include <cstdio>

int main() {
  constexpr unsigned Samples = 1'000'000;
  std::printf("%-18s %9s %6s\n", "type, denormals", "worst ULP", "bound");
  bool IsWithinBounds = true;
  for (const IGC::DivisionCase &Case : IGC::getDivisionCases()) {
    double Worst = IGC::measureWorstUlps(Case, Samples);
    std::printf("%-18s %9.3f %6.1f\n", Case.Name.c_str(), Worst, Case.Bound);
    IsWithinBounds &= Worst <= Case.Bound;
  }
  return IsWithinBounds ? 0 : 1;
}
