// FloatCompares.cpp - Builds every float predicate from the target's six.

#include "Compiler/Legalize/Rewrites/Rewrites.h"
#include "Compiler/Target/Forms.h"

#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace IGC;

/// Builds `ord` or `uno` by comparing each operand with itself.
static Value *buildNaNTest(FCmpInst &I, CmpInst::Predicate Kind,
                           IRBuilderBase &B) {
  bool IsOrdered = Kind == CmpInst::FCMP_ORD;
  auto Test = [&](Value *V) {
    return IsOrdered ? B.CreateFCmpOEQ(V, V) : B.CreateFCmpUNE(V, V);
  };
  Value *LHS = I.getOperand(0);
  Value *RHS = I.getOperand(1);
  if (LHS == RHS || match(RHS, m_NonNaN()))
    return Test(LHS);
  if (match(LHS, m_NonNaN()))
    return Test(RHS);
  LHS = Test(LHS);
  RHS = Test(RHS);
  return IsOrdered ? B.CreateAnd(LHS, RHS) : B.CreateOr(LHS, RHS);
}

Value *IGC::buildOrderedNotEqual(FCmpInst &I, IRBuilderBase &B) {
  Value *IsOrdered = buildNaNTest(I, CmpInst::FCMP_ORD, B);
  return B.CreateAnd(IsOrdered,
                     B.CreateFCmpUNE(I.getOperand(0), I.getOperand(1)));
}

Value *IGC::buildUnorderedOrEqual(FCmpInst &I, IRBuilderBase &B) {
  Value *IsUnordered = buildNaNTest(I, CmpInst::FCMP_UNO, B);
  return B.CreateOr(IsUnordered,
                    B.CreateFCmpOEQ(I.getOperand(0), I.getOperand(1)));
}

Value *IGC::lowerCompareKeepingNaNs(FCmpInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  // With nnan, a later pass would fold the test for NaN away.
  FastMathFlags Flags = I.getFastMathFlags();
  Flags.setNoNaNs(false);
  B.setFastMathFlags(Flags);
  switch (I.getPredicate()) {
  case CmpInst::FCMP_ORD:
  case CmpInst::FCMP_UNO:
    return buildNaNTest(I, I.getPredicate(), B);
  case CmpInst::FCMP_ONE:
    return buildOrderedNotEqual(I, B);
  case CmpInst::FCMP_UEQ:
    return buildUnorderedOrEqual(I, B);
  case CmpInst::FCMP_UGT:
  case CmpInst::FCMP_UGE:
  case CmpInst::FCMP_ULT:
  case CmpInst::FCMP_ULE:
    return invertCondition(
        I,
        B.CreateFCmp(I.getInversePredicate(), I.getOperand(0), I.getOperand(1)),
        R);
  default:
    return nullptr;
  }
}

Value *IGC::lowerCompareIgnoringNaNs(FCmpInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  B.setFastMathFlags(I.getFastMathFlags());
  switch (I.getPredicate()) {
  case CmpInst::FCMP_ORD:
    return ConstantInt::getTrue(I.getType());
  case CmpInst::FCMP_UNO:
    return ConstantInt::getFalse(I.getType());
  case CmpInst::FCMP_ONE:
    return B.CreateFCmpUNE(I.getOperand(0), I.getOperand(1));
  case CmpInst::FCMP_UEQ:
  case CmpInst::FCMP_UGT:
  case CmpInst::FCMP_UGE:
  case CmpInst::FCMP_ULT:
  case CmpInst::FCMP_ULE:
    // A predicate is a set of outcomes; this takes "unordered" out of it.
    return B.CreateFCmp(
        CmpInst::Predicate(I.getPredicate() & CmpInst::FCMP_ORD),
        I.getOperand(0), I.getOperand(1));
  default:
    return nullptr;
  }
}

/// This is how front ends spell isnan().
static bool isNaNTest(const FCmpInst &I) {
  return I.getPredicate() == CmpInst::FCMP_UNO &&
         match(I.getOperand(1), m_AnyZeroFP());
}

static bool mustBeExact(const FCmpInst &I, NaNMode Mode) {
  return (Mode == NaNMode::Preserve && !I.isFast()) ||
         (Mode != NaNMode::Ignore && isNaNTest(I));
}

// select (fcmp ult %a, %b), %x, %y
//   --> select (fcmp oge %a, %b), %y, %x
Value *IGC::lowerFloatCompare(FCmpInst &I, Rewriter &R) {
  if (!mustBeExact(I, R.getOptions().NaNs))
    return lowerCompareIgnoringNaNs(I, R);
  // A compare that is edited in place gets no second look.
  Type *T = I.getOperand(0)->getType();
  if ((T->isFloatTy() || T->isDoubleTy() || T->isHalfTy()) &&
      !target::isMissingPredicate(I.getInversePredicate()) &&
      invertInPlace(I, R))
    return nullptr;
  return lowerCompareKeepingNaNs(I, R);
}
