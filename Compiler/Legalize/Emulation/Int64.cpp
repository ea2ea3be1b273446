// Int64.cpp - Computes on an i64 as two words, for a target that lacks it.
//
// Each result is joined into an i64 again, which the next operation looks
// through. So only the casts at a signature or an address stay alive, and a
// high word that nothing reads goes as dead code.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "Compiler/Legalize/Lanes.h"
#include "Compiler/Legalize/Widths/Limbs.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace IGC;

static bool isLong(const Value *V) { return V->getType()->isIntegerTy(64); }

static bool isComputed(const Value *V) {
  return isa<BinaryOperator, SelectInst, PHINode, FreezeInst>(V) && isLong(V);
}

static bool isExtendedWord(const Value *V) {
  return isa<ZExtInst, SExtInst>(V) &&
         !hasOddLanes(cast<CastInst>(V)->getSrcTy());
}

bool IGC::computesOnInt64(const Instruction &I) {
  if (!isa<ICmpInst, TruncInst, BitCastInst>(I))
    return isComputed(&I);
  const Value *X = I.getOperand(0);
  // A cast of anything else is where the value comes in.
  return isLong(X) && !isLong(&I) && !hasOddLanes(I.getType()) &&
         (isa<ICmpInst>(I) || isComputed(X) || isExtendedWord(X) ||
          isa<BitCastInst>(X));
}

static Padding findHighWord(const Value *V, const DataLayout &Layout) {
  if (computeKnownBits(V, Layout).countMinLeadingZeros() >= 32)
    return Padding::Zeros;
  return ComputeNumSignBits(V, Layout) > 32 ? Padding::Signs : Padding::Garbage;
}

static Padding getHighWord(const Limbs &X) {
  if (match(X.Words[1], m_Zero()))
    return Padding::Zeros;
  return match(X.Words[1], m_AShr(m_Specific(X.Words[0]), m_SpecificInt(31)))
             ? Padding::Signs
             : Padding::Garbage;
}

namespace {

class Int64Splitter {
public:
  explicit Int64Splitter(Rewriter &R)
      : R(R), B(R.getBuilder()), Math(B),
        Pair(FixedVectorType::get(B.getInt32Ty(), 2)),
        LowLane(R.getLayout().isBigEndian()) {}

  Value *rewrite(Instruction &I, Padding HighWord);

private:
  Limbs get(Value *V);
  Limbs import(Value &V);
  Limbs extend(Value *Low, Padding HighWord);
  Limbs compute(Instruction &I);
  Limbs multiply(const Limbs &X, const Limbs &Y);
  Value *compare(ICmpInst &I);
  Value *buildPair(const Limbs &X);
  Value *join(const Limbs &X);

  Rewriter &R;
  IRBuilderBase &B;
  LimbBuilder Math;
  Type *Pair;
  unsigned LowLane;
  /// A word that was extracted early is replaced once its i64 is split.
  DenseMap<Value *, std::array<WeakTrackingVH, 2>> Known;
};

} // namespace

Limbs Int64Splitter::extend(Value *Low, Padding HighWord) {
  return {
      {Low, HighWord == Padding::Signs ? B.CreateAShr(Low, 31) : B.getInt32(0)},
      64};
}

/// Carries read a word twice, so it is frozen where it comes in.
Limbs Int64Splitter::import(Value &V) {
  IRBuilderBase::InsertPointGuard Restore(B);
  R.moveTo(R.getPointAfter(V));
  if (isExtendedWord(&V)) {
    bool IsSigned = isa<SExtInst>(V);
    Value *X = R.freeze(cast<CastInst>(V).getOperand(0));
    return extend(B.CreateIntCast(X, B.getInt32Ty(), IsSigned),
                  IsSigned ? Padding::Signs : Padding::Zeros);
  }
  auto *Cast = dyn_cast<BitCastInst>(&V);
  Value *Words = buildBitCast(B, Cast ? Cast->getOperand(0) : &V, Pair);
  auto Get = [&](unsigned Lane) {
    Value *Word = getLane(B, Words, Lane);
    return isComputed(&V) ? Word : R.freeze(Word);
  };
  Padding HighWord = findHighWord(&V, R.getLayout());
  return HighWord == Padding::Garbage ? Limbs{{Get(LowLane), Get(!LowLane)}, 64}
                                      : extend(Get(LowLane), HighWord);
}

Limbs Int64Splitter::get(Value *V) {
  if (isa<Constant>(V)) {
    auto *Number = dyn_cast<ConstantInt>(V);
    uint64_t Bits = Number ? Number->getZExtValue() : 0;
    return {{B.getInt32(Lo_32(Bits)), B.getInt32(Hi_32(Bits))}, 64};
  }
  if (auto Found = Known.find(V); Found != Known.end())
    return {{Found->second[0], Found->second[1]}, 64};
  Limbs X = import(*V);
  Known[V] = {X.Words[0], X.Words[1]};
  return X;
}

Value *Int64Splitter::buildPair(const Limbs &X) {
  return buildLanes(B, Pair,
                    [&](unsigned Lane) { return X.Words[Lane != LowLane]; });
}

/// An extension shows the rewrites that follow what is known of the high word.
Value *Int64Splitter::join(const Limbs &X) {
  Padding HighWord = getHighWord(X);
  Value *Whole = HighWord == Padding::Garbage
                     ? B.CreateBitCast(buildPair(X), B.getInt64Ty())
                     : B.CreateIntCast(X.Words[0], B.getInt64Ty(),
                                       HighWord == Padding::Signs);
  Known[Whole] = {X.Words[0], X.Words[1]};
  return Whole;
}

Limbs Int64Splitter::multiply(const Limbs &X, const Limbs &Y) {
  bool AreSigned =
      getHighWord(X) == Padding::Signs && getHighWord(Y) == Padding::Signs;
  Value *Low = B.CreateMul(X.Words[0], Y.Words[0]);
  Value *High = buildMulHigh(X.Words[0], Y.Words[0], AreSigned, R);
  if (!AreSigned)
    for (auto [Upper, Lower] :
         {std::pair(X.Words[1], Y.Words[0]), std::pair(Y.Words[1], X.Words[0])})
      if (!match(Upper, m_Zero()) && !match(Lower, m_Zero()))
        High = B.CreateAdd(High, B.CreateMul(Upper, Lower));
  return {{Low, High}, 64};
}

Value *Int64Splitter::compare(ICmpInst &I) {
  Limbs X = get(I.getOperand(0)), Y = get(I.getOperand(1));
  Padding Common = getHighWord(X);
  if (Common == Padding::Garbage || Common != getHighWord(Y))
    return Math.compare(I.getPredicate(), X, Y);
  return B.CreateICmp(Common == Padding::Zeros ? I.getUnsignedPredicate()
                                               : I.getPredicate(),
                      X.Words[0], Y.Words[0]);
}

Limbs Int64Splitter::compute(Instruction &I) {
  if (auto *Phi = dyn_cast<PHINode>(&I)) {
    auto Merge = [&](unsigned Word) -> Value * {
      return R.convertPhi(*Phi, B.getInt32Ty(),
                          [&](Value *V) { return get(V).Words[Word]; });
    };
    return {{Merge(0), Merge(1)}, 64};
  }
  if (isa<FreezeInst>(I)) {
    Limbs X = get(I.getOperand(0));
    return {{R.freeze(X.Words[0]), R.freeze(X.Words[1])}, 64};
  }
  Limbs X = get(I.getOperand(I.getNumOperands() - 2));
  Limbs Y = get(I.getOperand(I.getNumOperands() - 1));
  if (isa<SelectInst>(I)) {
    // Freeze: both words must come from the same arm.
    Value *Condition = R.freeze(I.getOperand(0));
    return Math.combine(X, Y, [&](Value *IfTrue, Value *IfFalse) {
      return IfTrue == IfFalse
                 ? IfTrue
                 : B.CreateSelect(Condition, IfTrue, IfFalse, "", &I);
    });
  }
  return I.getOpcode() == Instruction::Mul
             ? multiply(X, Y)
             : Math.apply(cast<BinaryOperator>(I).getOpcode(), X, Y);
}

Value *Int64Splitter::rewrite(Instruction &I, Padding HighWord) {
  if (auto *Compare = dyn_cast<ICmpInst>(&I))
    return compare(*Compare);
  if (isa<TruncInst>(I))
    return B.CreateTrunc(get(I.getOperand(0)).Words[0], I.getType());
  if (isa<BitCastInst>(I)) {
    Value *Words = buildPair(get(I.getOperand(0)));
    return I.getType() == Pair ? forwardToExtracts(I, Words, R)
                               : buildBitCast(B, Words, I.getType());
  }
  Limbs X = compute(I);
  return join(HighWord == Padding::Garbage ? X : extend(X.Words[0], HighWord));
}

// add i64 %x, %y
//   --> an add of the low words, and one of the high words and the carry
void IGC::splitInt64s(ArrayRef<Instruction *> Batch, Rewriter &R) {
  // LLVM can tell this only as long as the operands are whole.
  SmallVector<Padding> HighWords;
  for (Instruction *I : Batch)
    HighWords.push_back(isLong(I) ? findHighWord(I, R.getLayout())
                                  : Padding::Garbage);
  Int64Splitter Splitter(R);
  for (size_t Index = 0; Index != Batch.size(); ++Index)
    R.apply(*Batch[Index], [&](Instruction &I, Rewriter &) {
      return Splitter.rewrite(I, HighWords[Index]);
    });
  R.expectDeadCycles();
}

bool IGC::isAccessOfInt64(const Instruction &I) {
  return isa<LoadInst, StoreInst>(I) &&
         (isa<LoadInst>(I) ? &I : I.getOperand(0))
             ->getType()
             ->isIntOrIntVectorTy(64);
}

// load <2 x i64>
//   --> bitcast (load <4 x i32>)
Value *IGC::accessAsWords(Instruction &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Type *T = getLoadStoreType(&I);
  Type *Words = FixedVectorType::get(B.getInt32Ty(), 2 * getLaneCount(T));
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return storeAs(*Store, buildBitCast(B, I.getOperand(0), Words), R);
  return B.CreateBitCast(loadAs(cast<LoadInst>(I), Words, R), T);
}

// uitofp (zext i32 %x to i64) to float
//   --> uitofp %x to float
Value *IGC::narrowConversion(CastInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *X = I.getOperand(0);
  Value *Low = B.CreateTrunc(X, withIntegerLanes(X->getType(), 32));
  return findHighWord(X, R.getLayout()) == Padding::Zeros
             ? B.CreateUIToFP(Low, I.getType())
             : B.CreateSIToFP(Low, I.getType());
}

bool IGC::fitsInWord(const Value *V, bool IsSigned, const DataLayout &Layout) {
  Padding HighWord = findHighWord(V, Layout);
  return HighWord == Padding::Zeros || (IsSigned && HighWord == Padding::Signs);
}
