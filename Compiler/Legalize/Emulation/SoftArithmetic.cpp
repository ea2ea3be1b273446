// SoftArithmetic.cpp - Sums, products and compares of floats.

#include "Compiler/Legalize/Emulation/SoftFloat.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::soft;

// The smaller term is aligned with the larger. It loses bits only if the two
// exponents are far apart, and then at most one leading bit of the sum cancels,
// so the sticky bit stays below the rounding. Otherwise the sum is exact.
Value *soft::add(const Float &X, const Float &Y) {
  Word IsSwapped = X.Magnitude < Y.Magnitude;
  Float Large = X, Small = X;
  Large.Magnitude = choose(IsSwapped, Y.Magnitude, X.Magnitude);
  Small.Magnitude = choose(IsSwapped, X.Magnitude, Y.Magnitude);
  Unpacked A = Large.unpack(), B = Small.unpack();

  // Both are halved, so that the sum is at most normalized.
  Word Term = shiftRightSticky(B.Significand, A.Exponent - B.Exponent + 1);
  Word Subtracts = X.Sign != Y.Sign;
  Term = choose(Subtracts, -Term, Term);
  Word Sum = (A.Significand >> 1) + Term;
  Word Exponent = A.Exponent + 1;
  // A denormal sum stops short, at the smallest exponent.
  Word Room = Exponent + (X.Format.Bias - 1);
  Word Distance = signedMin(Sum.countLeadingZeros() - 1, Room);

  // An exact zero is negative only if both terms are.
  Word IsZero = Sum == 0;
  Word Sign = choose(IsSwapped, Y.Sign, X.Sign);
  Sign = choose(IsZero, X.Sign & Y.Sign, Sign);
  Word IsInfinite = Large.isSpecial();
  // Only a second infinity can cancel the first.
  Word IsNaN = IsInfinite & IsZero;
  IsNaN = IsNaN | Large.isNaN();
  return Result{X.T, Sign, IsNaN, IsInfinite, IsZero}.pack(
      {Sum << Distance, Exponent - Distance});
}

/// The exact product, in twice the width. Its leading one is one or two places
/// short of normalized.
static Unpacked multiplyExactly(const Float &X, const Float &Y) {
  Unpacked A = normalize(X.unpack()), B = normalize(Y.unpack());
  unsigned Width = 2 * A.Significand.getWidth();
  return {A.Significand.resize(Width) * B.Significand,
          A.Exponent + B.Exponent + 2};
}

static Result classifyProduct(const Float &X, const Float &Y) {
  Word IsInfinite = X.isSpecial(), IsZero = X.isZero(), IsNaN = X.isNaN();
  IsInfinite = IsInfinite | Y.isSpecial();
  IsZero = IsZero | Y.isZero();
  IsNaN = IsNaN | Y.isNaN();
  return {X.T, X.Sign ^ Y.Sign, IsNaN | (IsInfinite & IsZero), IsInfinite,
          IsZero};
}

Value *soft::multiply(const Float &X, const Float &Y) {
  Unpacked Product = multiplyExactly(X, Y);
  unsigned Width = X.Magnitude.getWidth();
  Word Leading = resizeSignificand(Product.Significand, Width);
  // The sticky bit moves up too, and is still among the guard bits.
  Word Distance = Product.Exponent.like(2) - (Leading >> (Width - 3));
  return classifyProduct(X, Y).round(
      {Leading << Distance, Product.Exponent - Distance});
}

// This is add in twice the width, with the exact product for one term. Each
// term ends in more zeros than an alignment that allows cancellation drops.
Value *soft::fuseMultiplyAdd(const Float &X, const Float &Y, const Float &Z) {
  Result Outcome = classifyProduct(X, Y);
  Unpacked Product = multiplyExactly(X, Y), Addend = normalize(Z.unpack());
  unsigned Width = Product.Significand.getWidth();
  Addend = {resizeSignificand(Addend.Significand, Width) >> 2,
            Addend.Exponent + 2};

  // A zero must not be the term that the other is aligned with.
  Word Lowest = Addend.Exponent.like(-4 * int64_t(X.Format.Bias));
  Product.Exponent = choose(Outcome.IsZero, Lowest, Product.Exponent);
  Addend.Exponent = choose(Z.isZero(), Lowest, Addend.Exponent);
  Word Gap = Product.Exponent - Addend.Exponent;
  Word IsSwapped = Gap.isNegative();
  Word Large = choose(IsSwapped, Addend.Significand, Product.Significand);
  Word Small = choose(IsSwapped, Product.Significand, Addend.Significand);
  Word Exponent = choose(IsSwapped, Addend.Exponent, Product.Exponent);

  Small = shiftRightSticky(Small, choose(IsSwapped, -Gap, Gap));
  Word Subtracts = Outcome.Sign != Z.Sign;
  Word Sum = Large + choose(Subtracts, -Small, Small);
  // With exponents this close, the other term may be the larger after all.
  Word IsNegative = Sum.isNegative();
  Sum = choose(IsNegative, -Sum, Sum);

  Word IsZero = Sum == 0, IsAddendInfinite = Z.isSpecial();
  Word AddendLeads = (IsSwapped ^ IsNegative) | IsAddendInfinite;
  AddendLeads = AddendLeads & ~Outcome.IsInfinite;
  Word Sign = choose(AddendLeads, Z.Sign, Outcome.Sign);
  Word IsInfinite = Outcome.IsInfinite | IsAddendInfinite;
  Word Cancels = IsZero & ~IsInfinite;
  Sign = choose(Cancels, Outcome.Sign & Z.Sign, Sign);
  Word IsNaN = Outcome.IsNaN | Z.isNaN();
  IsNaN = IsNaN | (Outcome.IsInfinite & IsAddendInfinite & Subtracts);
  return Result{X.T, Sign, IsNaN, IsInfinite, IsZero}.round(
      normalize({Sum, Exponent}));
}

// Magnitudes are ordered as their bits are. With their signs applied, they are
// ordered as the floats are, and the two zeros are equal.
Value *soft::compare(CmpInst::Predicate Predicate, const Float &X,
                     const Float &Y) {
  auto GetRank = [](const Float &F) {
    Word IsNegative = F.isNegative();
    return choose(IsNegative, -F.Magnitude, F.Magnitude);
  };
  // A predicate is a set of outcomes: equal, greater, less and unordered.
  static constexpr CmpInst::Predicate Orders[] = {
      CmpInst::ICMP_EQ,  CmpInst::ICMP_SGT, CmpInst::ICMP_SGE,
      CmpInst::ICMP_SLT, CmpInst::ICMP_SLE, CmpInst::ICMP_NE};
  unsigned Outcomes = Predicate & CmpInst::FCMP_ORD;
  Word IsUnordered = X.isNaN();
  IsUnordered = IsUnordered | Y.isNaN();
  Word Holds = IsUnordered.like(Outcomes != 0);
  if (Outcomes != 0 && Outcomes != CmpInst::FCMP_ORD) {
    Word Rank = GetRank(X);
    Holds = Rank.compare(Orders[Outcomes - 1], GetRank(Y));
  }
  return (Predicate & CmpInst::FCMP_UNO ? Holds | IsUnordered
                                        : Holds & ~IsUnordered)
      .get();
}
