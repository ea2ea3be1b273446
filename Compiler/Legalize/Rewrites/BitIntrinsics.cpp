// BitIntrinsics.cpp - Counts, reverses and rotates bits, a word at a time.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "Compiler/Legalize/Arithmetic.h"
#include "Compiler/Legalize/Lanes.h"
#include "Compiler/Legalize/Types.h"
#include "Compiler/Target/GenISA.h"

using namespace llvm;
using namespace IGC;

static constexpr unsigned WordBits = 32;

/// Returns the words of \p V, lowest first, with zeros above its last bit.
static SmallVector<Value *> splitIntoWords(IRBuilderBase &B, Value *V) {
  SmallVector<Value *> Words;
  for (unsigned Bit = 0; Bit < V->getType()->getScalarSizeInBits();
       Bit += WordBits)
    Words.push_back(
        B.CreateZExtOrTrunc(Bit ? B.CreateLShr(V, Bit) : V,
                            withIntegerLanes(V->getType(), WordBits)));
  return Words;
}

static Value *reverseBits(Value *Word, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Type *Lane = B.getInt32Ty();
  Function *Reverse = declareGenISA(
      *R.getFunction().getParent(), GenISA::BFRev,
      FunctionType::get(Lane, {Lane}, /*isVarArg=*/false), {Lane});
  return buildLanes(B, Word->getType(), [&](unsigned Index) {
    return B.CreateCall(Reverse, getLane(B, Word, Index));
  });
}

// bitreverse or bswap
//   --> the same on each word, the words in reverse order, less the padding
Value *IGC::lowerBitReversal(IntrinsicInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  SmallVector<Value *> Words = splitIntoWords(B, I.getArgOperand(0));
  unsigned Position = Words.size() * WordBits;
  unsigned Padding = Position - I.getType()->getScalarSizeInBits();
  Type *Padded = withIntegerLanes(I.getType(), Position);

  Value *Result = nullptr;
  for (Value *Word : Words) {
    Word = I.getIntrinsicID() == Intrinsic::bswap
               ? B.CreateUnaryIntrinsic(Intrinsic::bswap, Word)
               : reverseBits(Word, R);
    Word = B.CreateZExt(Word, Padded);
    Position -= WordBits;
    if (Position != 0)
      Word = B.CreateShl(Word, Position);
    Result = Result ? B.CreateOr(Result, Word) : Word;
  }
  return B.CreateTrunc(Padding ? B.CreateLShr(Result, Padding) : Result,
                       I.getType());
}

/// Counts the zeros before the first set bit. \p Words end with the one that
/// the count starts in.
static Value *countZeros(IRBuilderBase &B, Intrinsic::ID Count,
                         ArrayRef<Value *> Words) {
  Value *Result = nullptr;
  unsigned Before = Words.size() * WordBits;
  for (Value *Word : Words) {
    Before -= WordBits;
    Value *Here = B.CreateBinaryIntrinsic(Count, Word, B.getFalse());
    if (Before != 0)
      Here = B.CreateAdd(Here, constantLike(Here, Before));
    Result = Result ? B.CreateSelect(B.CreateIsNull(Word), Result, Here) : Here;
  }
  return Result;
}

// ctpop, ctlz or cttz
//   --> the same on each word, and a sum or a chain of selects
Value *IGC::lowerBitCount(IntrinsicInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  unsigned Bits = I.getType()->getScalarSizeInBits();
  Value *X = I.getArgOperand(0);
  SmallVector<Value *> Words =
      splitIntoWords(B, Bits > WordBits ? R.freeze(X) : X);
  unsigned Padding = Words.size() * WordBits - Bits;

  Value *Result = nullptr;
  if (I.getIntrinsicID() == Intrinsic::ctlz) {
    Result = countZeros(B, Intrinsic::ctlz, Words);
    if (Padding != 0)
      Result = B.CreateSub(Result, constantLike(Result, Padding));
  } else if (I.getIntrinsicID() == Intrinsic::cttz) {
    // A set bit ends the count before the padding.
    if (Padding != 0)
      Words.back() = B.CreateOr(Words.back(), uint64_t(1) << Bits % WordBits);
    std::reverse(Words.begin(), Words.end());
    Result = countZeros(B, Intrinsic::cttz, Words);
  } else {
    for (Value *Word : Words) {
      Value *Ones = B.CreateUnaryIntrinsic(Intrinsic::ctpop, Word);
      Result = Result ? B.CreateAdd(Result, Ones) : Ones;
    }
  }
  return B.CreateZExtOrTrunc(Result, I.getType());
}

// fshl(%high, %low, %n)
//   --> (%high << s) | (%low >> 1 >> (N - 1 - s)), where s = %n urem N
Value *IGC::lowerFunnelShift(IntrinsicInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *High = I.getArgOperand(0);
  Value *Low = I.getArgOperand(1);
  bool IsLeft = I.getIntrinsicID() == Intrinsic::fshl;
  unsigned Bits = I.getType()->getScalarSizeInBits();
  if (Bits == 1)
    return IsLeft ? High : Low;

  Value *Amount =
      B.CreateURem(R.freeze(I.getArgOperand(2)), constantLike(Low, Bits));
  // Two steps, because a shift by all N bits would be poison.
  Value *Rest = B.CreateSub(constantLike(Low, Bits - 1), Amount);
  High = IsLeft ? B.CreateShl(High, Amount)
                : B.CreateShl(B.CreateShl(High, 1), Rest);
  Low = IsLeft ? B.CreateLShr(B.CreateLShr(Low, 1), Rest)
               : B.CreateLShr(Low, Amount);
  return B.CreateOr(High, Low);
}
