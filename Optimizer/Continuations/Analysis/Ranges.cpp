// Ranges.cpp - Sets of numbers that mostly come in runs, such as lifetimes.

#include "Optimizer/Continuations/Analysis/Ranges.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace IGC::continuations {

void Ranges::add(unsigned Begin, unsigned End) {
  Run *First = partition_point(Runs, [&](Run R) { return R.End < Begin; });
  Run *Last = First;
  for (; Last != Runs.end() && Last->Begin <= End; ++Last) {
    Begin = std::min(Begin, Last->Begin);
    End = std::max(End, Last->End);
  }
  if (First == Last) {
    Runs.insert(First, {Begin, End});
    return;
  }
  *First = {Begin, End};
  Runs.erase(First + 1, Last);
}

void Ranges::add(const Ranges &Other, unsigned Shift) {
  for (Run R : Other.Runs)
    add(R.Begin + Shift, R.End + Shift);
}

const Ranges::Run *Ranges::findRunFrom(unsigned Number) const {
  const Run *Found =
      partition_point(Runs, [&](Run R) { return R.End <= Number; });
  return Found == Runs.end() ? nullptr : Found;
}

bool Ranges::contains(unsigned Number) const {
  const Run *Found = findRunFrom(Number);
  return Found && Found->Begin <= Number;
}

bool Ranges::contains(const Ranges &Other) const {
  return all_of(Other.Runs, [&](Run R) {
    const Run *Found = findRunFrom(R.Begin);
    return Found && Found->Begin <= R.Begin && R.End <= Found->End;
  });
}

bool Ranges::overlaps(const Ranges &Other) const {
  return any_of(Other.Runs, [&](Run R) {
    const Run *Found = findRunFrom(R.Begin);
    return Found && Found->Begin < R.End;
  });
}

unsigned Ranges::count() const {
  unsigned Count = 0;
  for (Run R : Runs)
    Count += R.End - R.Begin;
  return Count;
}

std::vector<Ranges> transpose(ArrayRef<IndexSet> Sets, unsigned Count) {
  std::vector<Ranges> Result(Count);
  std::vector<unsigned> Since(Count);
  const IndexSet Empty;
  for (unsigned I = 0; I <= Sets.size(); ++I) {
    const IndexSet &Before = I == 0 ? Empty : Sets[I - 1];
    const IndexSet &Now = I == Sets.size() ? Empty : Sets[I];
    for (unsigned Index : (Now - Before).list())
      Since[Index] = I;
    for (unsigned Index : (Before - Now).list())
      Result[Index].add(Since[Index], I);
  }
  return Result;
}

} // namespace IGC::continuations
