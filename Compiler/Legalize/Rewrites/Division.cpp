// Division.cpp - Builds x / y from the reciprocal, for a target with no divide.
//
// Target/Reciprocals.h has the method.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "Compiler/Legalize/Lanes.h"
#include "Compiler/Legalize/Rewrites/FloatFormat.h"
#include "Compiler/Target/Forms.h"
#include "Compiler/Target/Reciprocals.h"

#include "llvm/IR/MDBuilder.h"

using namespace llvm;
using namespace IGC;

static MDNode *getReciprocalMark(LLVMContext &C) {
  return MDBuilder(C).createFPMath(target::ReciprocalUlps);
}

Value *IGC::buildReciprocal(IRBuilderBase &B, Value *Y) {
  return B.CreateFDiv(ConstantFP::get(Y->getType(), 1), Y, "",
                      getReciprocalMark(B.getContext()));
}

/// Intel's back end estimates a reciprocal anyway, if that is all the GPU has.
static bool needsMark(const Rewriter &R) {
  return R.getOptions().RoundsCorrectly || R.getOptions().Target.HasFDiv ||
         !R.takes(BackEnd::GenISA);
}

namespace {

/// What the divisions by one y share.
struct Reciprocal {
  /// Null where it would be 1.
  Value *Scale = nullptr;
  /// y * Scale.
  Value *Divisor = nullptr;
  /// 1 / Divisor.
  Value *Inverse = nullptr;
  /// What y / y comes to. Null until it is needed.
  Value *NearlyOne = nullptr;
};

class DivisionExpander {
public:
  explicit DivisionExpander(Rewriter &R)
      : R(R), B(R.getBuilder()), Float(B.getFloatTy()), Word(B.getInt32Ty()),
        One(ConstantFP::get(B.getContext(), APFloat(1.0F))), Two(B.getInt32(2)),
        ExponentMask(B.getInt32(target::ScaleMask)),
        TopScale(B.getInt32(target::TopScale)),
        Mark(needsMark(R) ? getReciprocalMark(B.getContext()) : nullptr) {}

  Value *expand(Instruction &I);

private:
  bool mayApproximate(const Instruction &I) const {
    return I.hasAllowReciprocal() || I.hasApproxFunc() ||
           R.getOptions().FastRelaxedMath;
  }
  Value *divide(Instruction &I, Value *X, Value *Y);
  Value *multiply(Value *X, const Reciprocal &By);
  Value *divideExactlyIfEqual(Value *X, Value *Y);
  Reciprocal &getReciprocal(Value *Y);
  Value *buildScale(Value *Y);
  Value *build(Instruction::BinaryOps Opcode, Value *X, Value *Y);
  Value *reinterpret(Value *V, Type *T);

  Rewriter &R;
  IRBuilderBase &B;
  // Looking a constant up costs as much as building an instruction.
  Type *Float;
  Type *Word;
  Constant *One;
  Constant *Two;
  Constant *ExponentMask;
  Constant *TopScale;
  MDNode *Mark;

  /// The divisors met so far in one block, under one set of flags.
  SmallDenseMap<Value *, Reciprocal, 8> Reciprocals;
  /// Constant ones hold in every block, and are slow to fold.
  SmallDenseMap<Value *, Reciprocal, 8> Folded;
  BasicBlock *Block = nullptr;
  FastMathFlags Flags;
};

} // namespace

/// Most of what legalization adds to a kernel is built here, so this spares it
/// the builder's overhead.
Value *DivisionExpander::build(Instruction::BinaryOps Opcode, Value *X,
                               Value *Y) {
  if (isa<Constant>(X) && isa<Constant>(Y))
    return B.CreateBinOp(Opcode, X, Y);
  Instruction *I = R.insert(BinaryOperator::Create(Opcode, X, Y));
  if (Flags.any() && I->getType() == Float)
    I->setFastMathFlags(Flags);
  return I;
}

Value *DivisionExpander::reinterpret(Value *V, Type *T) {
  return isa<Constant>(V) ? B.CreateBitCast(V, T)
                          : R.insert(new BitCastInst(V, T));
}

Value *DivisionExpander::buildScale(Value *Y) {
  Value *Quarter = build(Instruction::LShr, reinterpret(Y, Word), Two);
  Quarter = build(Instruction::And, Quarter, ExponentMask);
  return reinterpret(build(Instruction::Sub, TopScale, Quarter), Float);
}

Reciprocal &DivisionExpander::getReciprocal(Value *Y) {
  Reciprocal &Result = isa<ConstantFP>(Y) ? Folded[Y] : Reciprocals[Y];
  if (Result.Inverse)
    return Result;
  if (!target::isModerate(Y)) {
    Result.Scale = buildScale(Y);
    Y = build(Instruction::FMul, Y, Result.Scale);
  }
  Result.Divisor = Y;
  Result.Inverse = build(Instruction::FDiv, One, Y);
  if (auto *Estimate = dyn_cast<Instruction>(Result.Inverse); Estimate && Mark)
    Estimate->setMetadata(LLVMContext::MD_fpmath, Mark);
  return Result;
}

Value *DivisionExpander::multiply(Value *X, const Reciprocal &By) {
  if (By.Scale)
    X = build(Instruction::FMul, X, By.Scale);
  return build(Instruction::FMul, X, By.Inverse);
}

/// x * (1 / x) can miss 1, and OpenCL programs rely on it.
Value *DivisionExpander::divideExactlyIfEqual(Value *X, Value *Y) {
  Reciprocal &By = getReciprocal(Y);
  Value *Quotient = multiply(X, By);
  auto *Known = dyn_cast<ConstantFP>(X);
  if (Known && !Known->getValueAPF().isNormal())
    return Quotient;
  // 0 / 0 and inf / inf must stay NaN, so compare x / y with y / y, which is
  // NaN then too. An x that only rounds to the same quotient is within 2 ULP of
  // y.
  if (!Known && !Flags.noNaNs()) {
    if (!By.NearlyOne)
      By.NearlyOne = build(Instruction::FMul, By.Divisor, By.Inverse);
    X = Quotient;
    Y = By.NearlyOne;
  }
  Value *IsEqual = R.insert(new FCmpInst(CmpInst::FCMP_OEQ, X, Y));
  return R.insert(SelectInst::Create(IsEqual, One, Quotient));
}

/// Divides one lane of \p I.
Value *DivisionExpander::divide(Instruction &I, Value *X, Value *Y) {
  B.setFastMathFlags(Flags);
  Type *T = X->getType();
  if (mayApproximate(I)) {
    // Few targets compute in bfloat.
    Type *Wide = T->isBFloatTy() ? Float : T;
    Value *Inverse =
        B.CreateFDiv(ConstantFP::get(Wide, 1), B.CreateFPExt(Y, Wide));
    return buildFPTrunc(B, B.CreateFMul(B.CreateFPExt(X, Wide), Inverse), T);
  }

  // The error in float is far below the last place of a shorter type.
  if (T != Float) {
    Reciprocal &By = getReciprocal(B.CreateFPExt(Y, Float));
    return buildFPTrunc(B, multiply(B.CreateFPExt(X, Float), By), T);
  }
  return R.getOptions().IsOpenCL && !isa<Constant>(Y)
             ? divideExactlyIfEqual(X, Y)
             : multiply(X, getReciprocal(Y));
}

Value *DivisionExpander::expand(Instruction &I) {
  // The reciprocal of 0 is infinite, though 0 / 0 is not. And within its bound,
  // a quotient next to the largest float may round up to infinity.
  FastMathFlags Kept = I.getFastMathFlags();
  Kept.setNoInfs(Kept.noInfs() && Kept.noNaNs() && mayApproximate(I));
  if (I.getParent() != Block || Kept != Flags) {
    Reciprocals.clear();
    Block = I.getParent();
    Flags = Kept;
  }
  if (!I.getType()->isVectorTy())
    return divide(I, I.getOperand(0), I.getOperand(1));
  return buildLanes(B, I.getType(), [&](unsigned Lane) {
    Value *X = getLane(B, I.getOperand(0), Lane);
    return divide(I, X, getLane(B, I.getOperand(1), Lane));
  });
}

// fdiv %x, %y
//   --> (%x * S) * (1 / (%y * S)), with one reciprocal for each block
void IGC::expandDivisions(ArrayRef<Instruction *> Divisions, Rewriter &R) {
  DivisionExpander Expander(R);
  // Folding one can make 1 the dividend of the next.
  for (Instruction *I : Divisions)
    if (target::needsDivider(*I))
      R.apply(*I,
              [&](Instruction &, Rewriter &) { return Expander.expand(*I); });
}
