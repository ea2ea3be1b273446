// Scalarize.cpp - Does a vector's work one lane at a time.
//
// Each operation becomes one for every lane, and a chain of insertelements puts
// the results together. The users read their lanes out of that chain.
//
// A split vector is one whose type the back end lacks altogether. For those,
// phis and bitcasts go by lanes too, and every extractelement skips the chains,
// so only those that a call or a return needs stay alive.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "Compiler/Legalize/Arithmetic.h"
#include "Compiler/Legalize/Lanes.h"
#include "Compiler/Legalize/Widths/Limbs.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace IGC;

bool IGC::isLaneWise(const Instruction &I) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return I.getType()->isVectorTy() &&
           isTriviallyVectorizable(Call->getIntrinsicID());
  return isa<BinaryOperator, UnaryOperator, CmpInst, GetElementPtrInst>(I) ||
         (isa<CastInst>(I) && !isa<BitCastInst>(I));
}

bool IGC::mustGoByLanes(const Instruction &I, Rewriter &R) {
  auto IsOdd = [](const Value *V) { return hasOddLanes(V->getType()); };
  auto IsSplit = [&](const Value *V) {
    return R.getTypes().isSplitVector(V->getType());
  };
  // An odd width becomes vectors of words first.
  if (IsOdd(&I) || any_of(I.operands(), IsOdd))
    return false;
  if (R.takes(BackEnd::VectorArithmetic))
    return IsSplit(&I) || any_of(I.operands(), IsSplit);
  return !R.takes(BackEnd::GenISA) || !target::isVectorized(I);
}

static bool isPassedOn(const Use &U) {
  return isa<CallBase, ReturnInst, ResumeInst, InsertValueInst>(U.getUser());
}

/// Whether \p I builds a vector of i1 that a signature asks for.
static bool isBoolExport(const Instruction &I) {
  const auto *Test = dyn_cast<ICmpInst>(&I);
  return Test && Test->getPredicate() == CmpInst::ICMP_NE &&
         Test->getOperand(0)->getType()->isIntOrIntVectorTy(32) &&
         match(Test->getOperand(1), m_Zero()) && !I.use_empty() &&
         all_of(I.uses(), isPassedOn);
}

Value *IGC::forwardToExtracts(Instruction &I, Value *Chain, Rewriter &R) {
  for (User *U : make_early_inc_range(I.users()))
    if (uint64_t Index = 0;
        match(U, m_ExtractElt(m_Value(), m_ConstantInt(Index))) &&
        Index < getLaneCount(I.getType()))
      if (Value *Lane = findLane(Chain, Index))
        R.replace(*cast<Instruction>(U), Lane);
  return Chain;
}

/// PoCL's vload_half claims the alignment of a whole vector. x86 forgives that
/// only as long as one instruction loads and converts.
static void distrustAlignment(const Instruction &I) {
  auto *Load = dyn_cast<LoadInst>(I.getOperand(0));
  if (isa<FPExtInst>(I) && Load && Load->isSimple() &&
      Load->getType()->getScalarType()->isHalfTy())
    Load->setAlignment(std::min(Load->getAlign(), Align(2)));
}

// add <2 x i32> %a, %b
//   --> an add for each lane
Value *IGC::lowerByLanes(Instruction &I, Rewriter &R) {
  if (isBoolExport(I))
    return nullptr;
  if (!R.getOptions().HasGPUAddressSpaces)
    distrustAlignment(I);
  return forwardToExtracts(I, scalarize(R.getBuilder(), I), R);
}

// phi <5 x float>
//   --> a phi for each lane
Value *IGC::splitVectorPhi(PHINode &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  SmallVector<Value *> Phis;
  for (unsigned Lane = 0; Lane != getLaneCount(I.getType()); ++Lane)
    Phis.push_back(R.convertPhi(I, I.getType()->getScalarType(),
                                [&](Value *V) { return getLane(B, V, Lane); }));
  R.expectDeadCycles();
  return buildLanes(B, I.getType(), [&](unsigned Lane) { return Phis[Lane]; });
}

/// Returns null if \p Index cannot hold the number \p Lane.
static Value *testLane(IRBuilderBase &B, Value *Index, unsigned Lane) {
  return isUIntN(Index->getType()->getIntegerBitWidth(), Lane)
             ? B.CreateICmpEQ(Index, constantLike(Index, Lane))
             : nullptr;
}

// extractelement (insertelement %v, %x, 1), 1   --> %x
// extractelement <5 x float> %v, %i             --> a chain of selects
Value *IGC::forwardLane(ExtractElementInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *Vector = I.getVectorOperand();
  unsigned Count = getLaneCount(Vector->getType());
  if (auto *Known = dyn_cast<ConstantInt>(I.getIndexOperand())) {
    if (Known->uge(Count) || I.use_empty())
      return PoisonValue::get(I.getType());
    // Anything else is a parameter or a call, or is split before long.
    bool IsBuilt =
        isa<Constant>(Vector) ||
        match(Vector, m_InsertElt(m_Value(), m_Value(), m_ConstantInt()));
    return IsBuilt ? getLane(B, Vector, Known->getZExtValue()) : nullptr;
  }
  if (hasBoolLanes(I.getType()) && R.takes(BackEnd::AnyVector))
    return lowerBoolExtract(I, R);

  Value *Index = R.freeze(I.getIndexOperand());
  Value *Result = getLane(B, Vector, 0);
  for (unsigned Lane = 1; Lane != Count; ++Lane)
    if (Value *IsHere = testLane(B, Index, Lane))
      Result = B.CreateSelect(IsHere, getLane(B, Vector, Lane), Result);
  return Result;
}

/// Without an insertelement of i1, only a compare can make such a vector.
static void exportBools(InsertElementInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *Wide = buildLanes(
      B, withIntegerLanes(I.getType(), 32), [&](unsigned Lane) -> Value * {
        Value *Bool = getLane(B, &I, Lane);
        return isa<UndefValue>(Bool) ? UndefValue::get(B.getInt32Ty())
                                     : B.CreateSExt(Bool, B.getInt32Ty());
      });
  Value *Bools = B.CreateIsNotNull(Wide);
  for (Use &U : make_early_inc_range(I.uses()))
    if (isPassedOn(U))
      R.setOperand(U, Bools);
}

// insertelement <5 x float> %v, %x, %i
//   --> for each lane, a select of %x or what it held
Value *IGC::splitInsert(InsertElementInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  auto *Known = dyn_cast<ConstantInt>(I.getOperand(2));
  if (I.use_empty() || (Known && Known->uge(getLaneCount(I.getType()))))
    return PoisonValue::get(I.getType());
  if (Known) {
    if (hasBoolLanes(I.getType()) && !R.takes(BackEnd::BoolMerge) &&
        any_of(I.uses(), isPassedOn))
      exportBools(I, R);
    return nullptr;
  }
  Value *Index = R.freeze(I.getOperand(2));
  return buildLanes(B, I.getType(), [&](unsigned Lane) {
    Value *Old = getLane(B, I.getOperand(0), Lane);
    Value *IsHere = testLane(B, Index, Lane);
    return IsHere ? B.CreateSelect(IsHere, I.getOperand(1), Old) : Old;
  });
}

// bitcast <3 x i32> %v to <6 x i16>
//   --> shifts and truncations of its lanes
Value *IGC::splitBitCast(BitCastInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *Source = I.getOperand(0);
  if (getLaneCount(I.getSrcTy()) == getLaneCount(I.getType()))
    return buildLanes(B, I.getType(), [&](unsigned Lane) {
      return B.CreateBitCast(getLane(B, Source, Lane),
                             I.getType()->getScalarType());
    });
  Limbs Bits = {{buildBitCast(B, Source, getBitsType(I.getSrcTy()))},
                I.getSrcTy()->getScalarSizeInBits()};
  return buildBitCast(
      B, regroupBits(B, Bits, getBitsType(I.getType())).Words[0], I.getType());
}
