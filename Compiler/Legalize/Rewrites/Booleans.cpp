// Booleans.cpp - Widens the i1 operations that the target cannot encode.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "Compiler/Legalize/Lanes.h"
#include "Compiler/Legalize/Types.h"

#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace IGC;

// The wide form of a boolean is an i32 that is zero for false, and anything
// else for true. So a chain of rewrites needs no conversions in between.

static Value *findWideForm(Value *Bool) {
  auto *Test = dyn_cast<ICmpInst>(Bool);
  if (!Test || Test->getPredicate() != ICmpInst::ICMP_NE ||
      !Test->getOperand(0)->getType()->isIntOrIntVectorTy(32))
    return nullptr;
  auto *Zero = dyn_cast<Constant>(Test->getOperand(1));
  return Zero && Zero->isNullValue() ? Test->getOperand(0) : nullptr;
}

static Value *widen(IRBuilderBase &B, Value *Bool) {
  Type *Wide = withIntegerLanes(Bool->getType(), 32);
  if (isa<UndefValue>(Bool))
    return UndefValue::get(Wide);
  Value *Known = findWideForm(Bool);
  return Known ? Known : B.CreateSExt(Bool, Wide);
}

// select %c, i1 %a, i1 %b
//   --> icmp ne (select %c, (sext %a to i32), (sext %b to i32)), 0
Value *IGC::lowerBoolSelect(SelectInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *Condition = I.getCondition();
  // A GPU has few flag registers, so an i1 that lives long costs moves.
  bool StaysNarrow = Condition->getType() == I.getType() &&
                     !findWideForm(Condition) &&
                     !I.isUsedOutsideOfBlock(I.getParent());
  // Freeze: unlike a select, `and` and `or` pass on either operand's poison.
  if (StaysNarrow && R.takes(BackEnd::Freeze)) {
    if (match(I.getFalseValue(), m_Zero()))
      return B.CreateAnd(Condition, R.freeze(I.getTrueValue()));
    if (match(I.getTrueValue(), m_One()))
      return B.CreateOr(Condition, R.freeze(I.getFalseValue()));
  }
  Value *IfTrue = widen(B, I.getTrueValue());
  Value *IfFalse = widen(B, I.getFalseValue());
  return B.CreateIsNotNull(B.CreateSelect(Condition, IfTrue, IfFalse, "", &I));
}

// phi i1 [%a, %left], ...
//   --> icmp ne (phi i32 [(sext %a), %left], ...), 0
Value *IGC::lowerBoolPhi(PHINode &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  return B.CreateIsNotNull(R.convertPhi(I, withIntegerLanes(I.getType(), 32),
                                        [&](Value *V) { return widen(B, V); }));
}

// icmp pred i1 %a, %b
//   --> icmp pred (sext %a to i32), (sext %b to i32)
Value *IGC::lowerBoolCompare(ICmpInst &I, Rewriter &R) {
  // Sign extension keeps both the signed and the unsigned order.
  IRBuilderBase &B = R.getBuilder();
  Type *Wide = withIntegerLanes(I.getType(), 32);
  Value *LHS = B.CreateSExt(I.getOperand(0), Wide);
  Value *RHS = B.CreateSExt(I.getOperand(1), Wide);
  return B.CreateICmp(I.getPredicate(), LHS, RHS);
}

// add i1 %a, %b
//   --> xor %a, %b
Value *IGC::lowerBoolArithmetic(BinaryOperator &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  switch (I.getOpcode()) {
  case Instruction::Add:
  case Instruction::Sub:
    return B.CreateXor(I.getOperand(0), I.getOperand(1));
  case Instruction::Mul:
    return B.CreateAnd(I.getOperand(0), I.getOperand(1));
  case Instruction::URem:
  case Instruction::SRem:
    return Constant::getNullValue(I.getType());
  default:
    // The one defined divisor is 1, and the one defined shift is by 0.
    return I.getOperand(0);
  }
}

// trunc (lshr (bitcast <4 x i1> %v to i4), 2) to i1
//   --> extractelement %v, 2
Value *IGC::lowerBitOfVector(TruncInst &I, Rewriter &R) {
  Value *Bits = I.getOperand(0), *Vector = nullptr;
  uint64_t Index = 0;
  if (Value *Whole = nullptr;
      match(Bits, m_LShr(m_Value(Whole), m_ConstantInt(Index))))
    Bits = Whole;
  if (!match(Bits, m_BitCast(m_Value(Vector))) ||
      !isBoolVector(Vector->getType()) ||
      Index >= getLaneCount(Vector->getType()) || R.getLayout().isBigEndian())
    return nullptr;
  return getLane(R.getBuilder(), Vector, Index);
}

// trunc %x to i1
//   --> icmp ne (and %x, 1), 0
Value *IGC::lowerTruncToBool(TruncInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  return B.CreateIsNotNull(B.CreateAnd(I.getOperand(0), 1));
}

// insertelement <n x i1> %v, i1 %a, %i
//   --> icmp ne (insertelement (sext %v to <n x i32>), (sext %a), %i), 0
Value *IGC::lowerBoolInsert(InsertElementInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *Vector = widen(B, I.getOperand(0));
  Value *Lane = widen(B, I.getOperand(1));
  return B.CreateIsNotNull(
      B.CreateInsertElement(Vector, Lane, I.getOperand(2)));
}

// extractelement <n x i1> %v, %i
//   --> icmp ne (extractelement (sext %v to <n x i32>), %i), 0
Value *IGC::lowerBoolExtract(ExtractElementInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *Vector = I.getVectorOperand();
  auto *Index = dyn_cast<ConstantInt>(I.getIndexOperand());
  if (!Index)
    return B.CreateIsNotNull(
        B.CreateExtractElement(widen(B, Vector), I.getIndexOperand()));

  // A constant index is legal, but it would keep a widened vector's compare.
  Value *Wide = findWideForm(Vector);
  if (!isa_and_nonnull<InsertElementInst, PHINode>(Wide) ||
      Index->uge(getLaneCount(Wide->getType())))
    return nullptr;
  Value *Lane = getLane(B, Wide, Index->getZExtValue());
  Value *Bool = nullptr;
  if (match(Lane, m_SExt(m_Value(Bool))) && hasBoolLanes(Bool->getType()))
    return Bool;
  return B.CreateIsNotNull(Lane);
}

static bool isUsedAsCondition(const Use &U) {
  return isa<BranchInst>(U.getUser()) ||
         (isa<SelectInst>(U.getUser()) && U.getOperandNo() == 0);
}

static bool isOnlyACondition(const Instruction &I) {
  return !I.use_empty() && all_of(I.uses(), isUsedAsCondition);
}

static void swapArms(User &Choice) {
  if (auto *Select = dyn_cast<SelectInst>(&Choice)) {
    Select->swapValues();
    Select->swapProfMetadata();
  } else {
    cast<BranchInst>(Choice).swapSuccessors();
  }
}

Value *IGC::invertCondition(Instruction &Condition, Value *Inverse,
                            Rewriter &R) {
  // Swapping the arms of a select can move a use, so list them first.
  SmallVector<Use *> Conditions;
  for (Use &U : Condition.uses())
    if (isUsedAsCondition(U))
      Conditions.push_back(&U);
  for (Use *U : Conditions) {
    swapArms(*U->getUser());
    R.setOperand(*U, Inverse);
  }
  return R.getBuilder().CreateNot(Inverse);
}

bool IGC::invertInPlace(CmpInst &I, Rewriter &R) {
  if (I.isUsedByMetadata() || !isOnlyACondition(I))
    return false;
  I.setPredicate(I.getInversePredicate());
  for (User *Choice : I.users())
    swapArms(*Choice);
  R.noteEdit();
  return true;
}

// br (and (not %a), (not %b)), %yes, %no
//   --> br (or %a, %b), %no, %yes
Value *IGC::applyDeMorgan(BinaryOperator &I, Rewriter &R) {
  Value *LHS = nullptr;
  Value *RHS = nullptr;
  if (!match(I.getOperand(0), m_OneUse(m_Not(m_Value(LHS)))) ||
      !match(I.getOperand(1), m_OneUse(m_Not(m_Value(RHS)))) ||
      !isOnlyACondition(I))
    return nullptr;
  auto Dual =
      I.getOpcode() == Instruction::And ? Instruction::Or : Instruction::And;
  return invertCondition(I, R.getBuilder().CreateBinOp(Dual, LHS, RHS), R);
}
