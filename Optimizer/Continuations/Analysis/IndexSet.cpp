// IndexSet.cpp - A set of numbers, as a bit vector with run-length encoding.

#include "Optimizer/Continuations/Analysis/IndexSet.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <climits>

using namespace llvm;

namespace IGC::continuations {

void IndexSet::append(Run Next) {
  if (!Next.Bits || Next.Begin == Next.End)
    return;
  if (!empty() && Runs.back().End == Next.Begin &&
      Runs.back().Bits == Next.Bits)
    Runs.back().End = Next.End;
  else
    Runs.push_back(Next);
}

bool IndexSet::test(unsigned Index) const {
  const Run *Found =
      partition_point(Runs, [&](Run R) { return R.End <= Index / 64; });
  return Found != Runs.end() && Found->Begin <= Index / 64 &&
         Found->Bits >> Index % 64 & 1;
}

void IndexSet::set(unsigned Index) {
  Run Own = {Index / 64, Index / 64 + 1, uint64_t(1) << Index % 64};
  // Most sets are filled in order.
  if (!empty() && Runs.back().End > Own.End) {
    *this |= IndexSet(Index);
    return;
  }
  if (!empty() && Runs.back().End == Own.End) {
    Run Last = Runs.pop_back_val();
    append({Last.Begin, Own.Begin, Last.Bits});
    Own.Bits |= Last.Bits;
  }
  append(Own);
}

SmallVector<unsigned> IndexSet::list() const {
  SmallVector<unsigned> Indices;
  for (Run R : Runs)
    for (unsigned Word = R.Begin; Word != R.End; ++Word)
      for (uint64_t Left = R.Bits; Left; Left &= Left - 1)
        Indices.push_back(64 * Word + Log2_64(Left & -Left));
  return Indices;
}

template <typename Operation>
IndexSet IndexSet::combine(const IndexSet &Other, Operation Apply) const {
  IndexSet Result;
  const Run *A = Runs.begin(), *B = Other.Runs.begin();
  for (unsigned Word = 0; A != Runs.end() || B != Other.Runs.end();) {
    unsigned End = UINT_MAX;
    // Gives the bits at Word, and lowers End to where they change.
    auto Read = [&](const Run *R, const IndexSet &Of) -> uint64_t {
      if (R == Of.Runs.end())
        return 0;
      End = std::min(End, Word < R->Begin ? R->Begin : R->End);
      return Word < R->Begin ? 0 : R->Bits;
    };
    uint64_t Bits = Apply(Read(A, *this), Read(B, Other));
    Result.append({Word, End, Bits});
    Word = End;
    A += A != Runs.end() && A->End == Word;
    B += B != Other.Runs.end() && B->End == Word;
  }
  return Result;
}

IndexSet IndexSet::operator|(const IndexSet &Other) const {
  return combine(Other, [](uint64_t A, uint64_t B) { return A | B; });
}

IndexSet IndexSet::operator&(const IndexSet &Other) const {
  if (empty() || Other.empty())
    return {};
  return combine(Other, [](uint64_t A, uint64_t B) { return A & B; });
}

IndexSet IndexSet::operator-(const IndexSet &Other) const {
  if (empty() || Other.empty())
    return *this;
  return combine(Other, [](uint64_t A, uint64_t B) { return A & ~B; });
}

bool IndexSet::operator|=(const IndexSet &Other) {
  if (Other.empty())
    return false;
  IndexSet Union = *this | Other;
  std::swap(Runs, Union.Runs);
  return Runs != Union.Runs;
}

} // namespace IGC::continuations
