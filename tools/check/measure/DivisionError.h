// DivisionError.h - Measures how far a legalized division is from the truth.

#pragma once

#include <string>
#include <vector>

namespace IGC {

struct DivisionCase {
  std::string Name;
  std::string Type;
  bool FlushesDenormals;
  /// What docs/legal-ir.md promises, in units of the last place.
  double Bound;
};

std::vector<DivisionCase> getDivisionCases();

/// Returns the largest error over seeded pairs of operands, each divided with a
/// reciprocal that is rounded up and with one that is rounded down. A wrong
/// sign, zero, infinity or NaN counts as an infinite error.
double measureWorstUlps(const DivisionCase &Case, unsigned Samples);

} // namespace IGC
