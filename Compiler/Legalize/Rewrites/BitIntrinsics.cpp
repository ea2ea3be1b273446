// BitIntrinsics.cpp - Counts, reverses and rotates bits, a word at a time.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "Compiler/Legalize/Arithmetic.h"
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

/// Exchanges the neighbouring groups of \p Size bits in \p Word.
static Value *swapGroups(IRBuilderBase &B, Value *Word, unsigned Size) {
  uint32_t Lower = UINT32_MAX / ((1u << Size) + 1);
  Value *Down = B.CreateAnd(B.CreateLShr(Word, Size), Lower);
  return B.CreateOr(Down, B.CreateShl(B.CreateAnd(Word, Lower), Size));
}

static Value *reverseBytes(Value *Word, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  if (R.takes(Intrinsic::bswap, Word->getType()))
    return B.CreateUnaryIntrinsic(Intrinsic::bswap, Word);
  return swapGroups(B, swapGroups(B, R.freeze(Word), 8), 16);
}

static Value *reverseBits(Value *Word, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  if (R.getOptions().EmitsGenISA)
    return callGenISA(GenISA::BFRev, Word, R);
  if (R.takes(Intrinsic::bitreverse, Word->getType()))
    return B.CreateUnaryIntrinsic(Intrinsic::bitreverse, Word);
  Word = R.freeze(Word);
  for (unsigned Size : {1, 2, 4})
    Word = swapGroups(B, Word, Size);
  return reverseBytes(Word, R);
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
    Word = I.getIntrinsicID() == Intrinsic::bswap ? reverseBytes(Word, R)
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

/// Counts the ones, or the zeros at one end, with the intrinsics that there
/// are.
static Value *countInWord(Intrinsic::ID Count, Value *Word, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  if (R.takes(Count, Word->getType()))
    return Count == Intrinsic::ctpop
               ? B.CreateUnaryIntrinsic(Count, Word)
               : B.CreateBinaryIntrinsic(Count, Word, B.getFalse());
  Word = R.freeze(Word);
  if (Count == Intrinsic::cttz) {
    Value *Borrowed = B.CreateSub(Word, constantLike(Word, 1));
    return countInWord(Intrinsic::ctpop,
                       B.CreateAnd(Borrowed, B.CreateNot(Word)), R);
  }
  for (unsigned Size = 1; Size != WordBits; Size *= 2) {
    Value *Upper = B.CreateLShr(Word, Size);
    if (Count == Intrinsic::ctlz) {
      // The highest one spreads downward.
      Word = B.CreateOr(Word, Upper);
    } else {
      // Each group adds up the counts of its halves.
      uint32_t Lower = UINT32_MAX / ((1u << Size) + 1);
      Upper = B.CreateAnd(Upper, Lower);
      Word = B.CreateAdd(B.CreateAnd(Word, Lower), Upper);
    }
  }
  return Count == Intrinsic::ctlz
             ? countInWord(Intrinsic::ctpop, B.CreateNot(Word), R)
             : Word;
}

/// Counts the zeros before the first set bit. \p Words end with the one that
/// the count starts in.
static Value *countZeros(Rewriter &R, Intrinsic::ID Count,
                         ArrayRef<Value *> Words) {
  IRBuilderBase &B = R.getBuilder();
  Value *Result = nullptr;
  unsigned Before = Words.size() * WordBits;
  for (Value *Word : Words) {
    Before -= WordBits;
    Value *Here = countInWord(Count, Word, R);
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
    Result = countZeros(R, Intrinsic::ctlz, Words);
    if (Padding != 0)
      Result = B.CreateSub(Result, constantLike(Result, Padding));
  } else if (I.getIntrinsicID() == Intrinsic::cttz) {
    // A set bit ends the count before the padding.
    if (Padding != 0)
      Words.back() = B.CreateOr(Words.back(), uint64_t(1) << Bits % WordBits);
    std::reverse(Words.begin(), Words.end());
    Result = countZeros(R, Intrinsic::cttz, Words);
  } else {
    for (Value *Word : Words) {
      Value *Ones = countInWord(Intrinsic::ctpop, Word, R);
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

  if (auto *Known = dyn_cast<ConstantInt>(I.getArgOperand(2))) {
    unsigned Amount = Known->getValue().urem(Bits);
    if (Amount == 0)
      return IsLeft ? High : Low;
    unsigned Up = IsLeft ? Amount : Bits - Amount;
    High = B.CreateShl(High, Up);
    return B.CreateOr(High, B.CreateLShr(Low, Bits - Up));
  }

  Value *Amount = R.freeze(I.getArgOperand(2));
  Amount = isPowerOf2_32(Bits) ? B.CreateAnd(Amount, Bits - 1)
                               : B.CreateURem(Amount, constantLike(Low, Bits));
  // Two steps, because a shift by all N bits would be poison.
  Value *Rest = B.CreateSub(constantLike(Low, Bits - 1), Amount);
  High = IsLeft ? B.CreateShl(High, Amount)
                : B.CreateShl(B.CreateShl(High, 1), Rest);
  Low = IsLeft ? B.CreateLShr(B.CreateLShr(Low, 1), Rest)
               : B.CreateLShr(Low, Amount);
  return B.CreateOr(High, Low);
}
