// IntegerWidths.cpp - Replaces every integer of an odd width by its limbs.

#include "Compiler/Legalize/Widths/IntegerWidths.h"

#include "Compiler/Legalize/Lanes.h"
#include "Compiler/Legalize/Types.h"
#include "Compiler/Legalize/Widths/Limbs.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"

using namespace llvm;
using namespace IGC;

// A signature imposes the width of the values that come from a source or go to
// a sink. The aggregates left by now come from one or go to one themselves.

static bool isSource(const Value *V) {
  return isa<Argument, CallBase, ExtractValueInst>(V);
}

static bool isSink(const Value *V) {
  return isa<ReturnInst, ResumeInst, CallBase, InsertValueInst>(V);
}

static bool isOdd(const Value *V) { return hasOddLanes(V->getType()); }

static bool isLowered(const Instruction &I) {
  if (isa<BitCastInst>(I) &&
      (isBoolVector(I.getType()) || isBoolVector(I.getOperand(0)->getType())))
    return true;
  return !isSource(&I) && !isSink(&I) &&
         (isOdd(&I) || any_of(I.operands(), isOdd));
}

/// Whether \p I is one of the casts that importValue and exportValue build:
///
///   source -> [zext] -> zext or bitcast -> regular
///   regular -> trunc or bitcast -> [trunc] -> sink
static bool isBoundaryCast(const Instruction &I) {
  if (!isa<ZExtInst, SExtInst, TruncInst, BitCastInst>(I) || I.use_empty() ||
      isBoolVector(I.getType()) || isBoolVector(I.getOperand(0)->getType()))
    return false;
  auto Leaves = [](const Value *V) { return isa<BitCastInst>(V) && !isOdd(V); };
  auto FeedsSinks = [](const Value *V) { return all_of(V->users(), isSink); };
  const Value *From = I.getOperand(0);
  const auto *Before = dyn_cast<CastInst>(From);

  if (!isOdd(&I))
    return isSource(From) ||
           (Leaves(&I) && isa<ZExtInst>(From) && isOdd(Before->getOperand(0)) &&
            isSource(Before->getOperand(0)));
  if (!isOdd(From))
    return all_of(I.users(), [&](const User *U) {
      return isSink(U) || (isa<BitCastInst>(I) && isa<TruncInst>(U) &&
                           isOdd(U) && FeedsSinks(U));
    });
  if (isa<ZExtInst>(I) && isSource(From))
    return all_of(I.users(), Leaves);
  return isa<TruncInst>(I) && FeedsSinks(&I) && isa<BitCastInst>(From) &&
         !isOdd(Before->getOperand(0));
}

bool IGC::needsWidthLowering(const Instruction &I) {
  return isLowered(I) && !isBoundaryCast(I);
}

/// Returns the integer type in which a bitcast reads or writes the regular type
/// \p T. Floats wider than any integer go as 16-bit pieces.
static Type *getCarrierType(Type *T) {
  if (T->getScalarSizeInBits() <= 64)
    return getBitsType(T);
  return FixedVectorType::get(Type::getInt16Ty(T->getContext()),
                              T->getPrimitiveSizeInBits() / 16);
}

namespace {

class WidthLowering {
public:
  explicit WidthLowering(Rewriter &R) : R(R), B(R.getBuilder()), Math(B) {}

  void run();

private:
  Limbs get(Value *V);
  Limbs pin(Limbs X);
  Limbs importValue(Value &Source);
  Value *exportValue(const Limbs &X, Type *T);

  Limbs lower(Instruction &I);
  Limbs lowerBitCast(Instruction &I);
  Limbs lowerEachWord(Instruction &I);
  Limbs startPhi(PHINode &I);
  void finishPhi(PHINode &I);
  void feedSink(Instruction &I);

  Rewriter &R;
  IRBuilderBase &B;
  LimbBuilder Math;
  DenseMap<Value *, Limbs> Lowered;
};

} // namespace

Limbs WidthLowering::get(Value *V) {
  if (!isOdd(V))
    return {{V}, V->getType()->getScalarSizeInBits()};
  if (auto *C = dyn_cast<Constant>(V))
    return getConstantLimbs(*C);
  auto [Entry, IsSource] = Lowered.try_emplace(V);
  if (IsSource)
    Entry->second = importValue(*V);
  return Entry->second;
}

/// Carries and compares read a word twice, and undef could differ between the
/// two. So words are frozen, once, where they enter a value of several.
Limbs WidthLowering::pin(Limbs X) {
  for (Value *&Word : X.Words)
    Word = R.freeze(Word);
  return X;
}

Limbs WidthLowering::importValue(Value &Source) {
  IRBuilderBase::InsertPointGuard Restore(B);
  R.moveTo(R.getPointAfter(Source));
  Type *T = Source.getType();
  unsigned Bits = T->getScalarSizeInBits();
  unsigned Count = Limbs::getWordCount(Bits);
  Value *Padded = B.CreateZExt(
      &Source, withIntegerLanes(T, Count * Limbs::getWordBits(Bits)));
  if (Count == 1)
    return {{Padded}, Bits, Padding::Zeros};

  Value *Flat = B.CreateBitCast(
      Padded, FixedVectorType::get(B.getInt32Ty(), getLaneCount(T) * Count));
  Limbs Result = {{}, Bits, Padding::Zeros};
  for (unsigned Word = 0; Word != Count; ++Word)
    Result.Words.push_back(
        buildLanes(B, withIntegerLanes(T, 32), [&](unsigned Lane) {
          return getLane(B, Flat, Lane * Count + Word);
        }));
  return pin(Result);
}

Value *WidthLowering::exportValue(const Limbs &X, Type *T) {
  unsigned Count = X.Words.size();
  if (Count == 1)
    return B.CreateTrunc(X.Words[0], T);
  auto *FlatType =
      FixedVectorType::get(B.getInt32Ty(), getLaneCount(T) * Count);
  Value *Flat = buildLanes(B, FlatType, [&](unsigned Index) {
    return getLane(B, X.Words[Index % Count], Index / Count);
  });
  return B.CreateTrunc(B.CreateBitCast(Flat, withIntegerLanes(T, 32 * Count)),
                       T);
}

Limbs WidthLowering::lowerBitCast(Instruction &I) {
  Value *Source = I.getOperand(0);
  if (!isOdd(Source))
    Source = buildBitCast(B, Source, getCarrierType(Source->getType()));
  if (isOdd(&I)) {
    Limbs Result = regroupBits(B, get(Source), I.getType());
    return Result.Words.size() > 1 ? pin(Result) : Result;
  }
  Limbs Result = regroupBits(B, get(Source), getCarrierType(I.getType()));
  return {{buildBitCast(B, Result.Words[0], I.getType())}};
}

/// Lowers the operations that move values around without computing on them.
Limbs WidthLowering::lowerEachWord(Instruction &I) {
  if (auto *Select = dyn_cast<SelectInst>(&I)) {
    Limbs IfTrue = get(Select->getTrueValue());
    // Freeze: every word must come from the same arm.
    Value *Condition = Select->getCondition();
    if (IfTrue.Words.size() > 1)
      Condition = R.freeze(Condition);
    return Math.combine(
        IfTrue, get(Select->getFalseValue()), [&](Value *X, Value *Y) {
          return X == Y ? X : B.CreateSelect(Condition, X, Y, "", &I);
        });
  }

  Limbs X = get(I.getOperand(0));
  if (isa<InsertElementInst>(I))
    return Math.combine(
        X, get(I.getOperand(1)), [&](Value *Vector, Value *Lane) {
          return B.CreateInsertElement(Vector, Lane, I.getOperand(2));
        });
  if (isa<FreezeInst>(I)) {
    X.Pad = Padding::Garbage;
    return pin(X);
  }

  Value *Index = cast<ExtractElementInst>(I).getIndexOperand();
  auto *Known = dyn_cast<ConstantInt>(Index);
  for (Value *&Word : X.Words)
    Word = Known && !Known->uge(getLaneCount(Word->getType()))
               ? getLane(B, Word, Known->getZExtValue())
               : B.CreateExtractElement(Word, Index);
  return X;
}

Limbs WidthLowering::startPhi(PHINode &I) {
  Limbs Result = {{}, I.getType()->getScalarSizeInBits()};
  Type *WordType = withIntegerLanes(I.getType(), Result.getWordBits());
  for (unsigned Word = Limbs::getWordCount(Result.Bits); Word != 0; --Word)
    Result.Words.push_back(B.CreatePHI(WordType, I.getNumIncomingValues()));
  return Result;
}

void WidthLowering::finishPhi(PHINode &I) {
  Limbs Phis = get(&I);
  for (Use &Incoming : I.incoming_values()) {
    // This comes first, because it can give the edge a block of its own.
    Limbs X = get(Incoming);
    for (auto [Phi, Word] : zip(Phis.Words, X.Words))
      cast<PHINode>(Phi)->addIncoming(Word, I.getIncomingBlock(Incoming));
  }
}

void WidthLowering::feedSink(Instruction &I) {
  for (Use &Operand : I.operands())
    if (isOdd(Operand) && !isa<Constant>(Operand) && !isSource(Operand))
      R.setOperand(Operand, exportValue(get(Operand), Operand->getType()));
}

/// A regular result is the one word of what this returns.
Limbs WidthLowering::lower(Instruction &I) {
  if (auto *Phi = dyn_cast<PHINode>(&I))
    return startPhi(*Phi);
  if (isa<BitCastInst>(I))
    return lowerBitCast(I);
  if (isa<CastInst>(I)) {
    Limbs X = get(I.getOperand(0));
    unsigned Bits = I.getType()->getScalarSizeInBits();
    return Math.resize(X.Bits <= 64 && Bits > 64 ? pin(X) : X, Bits,
                       isa<SExtInst>(I) ? Padding::Signs : Padding::Zeros);
  }
  if (!isa<BinaryOperator, ICmpInst>(I))
    return lowerEachWord(I);
  Limbs X = get(I.getOperand(0));
  Limbs Y = get(I.getOperand(1));
  if (auto *Compare = dyn_cast<ICmpInst>(&I))
    return {{Math.compare(Compare->getPredicate(), X, Y)}};
  return Math.apply(cast<BinaryOperator>(I).getOpcode(), X, Y);
}

void WidthLowering::run() {
  // In this order a definition comes before every use but a phi's.
  SmallVector<Instruction *> Work;
  for (BasicBlock *Block :
       ReversePostOrderTraversal<Function *>(&R.getFunction()))
    for (Instruction &I : *Block)
      if (isLowered(I) || (isSink(&I) && any_of(I.operands(), isOdd)))
        Work.push_back(&I);

  SmallVector<Instruction *> Replaced;
  for (Instruction *I : Work) {
    R.moveTo(*I);
    if (isSink(I)) {
      feedSink(*I);
    } else if (Limbs Result = lower(*I); isOdd(I)) {
      Lowered[I] = std::move(Result);
      Replaced.push_back(I);
    } else {
      R.replace(*I, Result.Words[0]);
    }
  }

  for (Instruction *I : Replaced)
    if (auto *Phi = dyn_cast<PHINode>(I))
      finishPhi(*Phi);
  for (Instruction *I : Replaced)
    R.replaceByParts(*I, Lowered[I].Words);
  R.expectDeadCycles();
}

void IGC::lowerIntegerWidths(Rewriter &R) { WidthLowering(R).run(); }
