// Limbs.cpp - Arithmetic on an integer of any width, held in standard ones.

#include "Compiler/Legalize/Widths/Limbs.h"

#include "Compiler/Legalize/Arithmetic.h"
#include "Compiler/Legalize/Types.h"

using namespace llvm;
using namespace IGC;

unsigned Limbs::getWordBits(unsigned Bits) {
  if (isStandardWidth(Bits))
    return Bits;
  return Bits < 64 ? getPromotedWidth(Bits) : 32;
}

unsigned Limbs::getWordCount(unsigned Bits) {
  return divideCeil(Bits, getWordBits(Bits));
}

static bool isZero(Value *V) {
  auto *C = dyn_cast<Constant>(V);
  return C && C->isNullValue();
}

Limbs IGC::getConstantLimbs(Constant &C) {
  unsigned Bits = C.getType()->getScalarSizeInBits();
  unsigned WordBits = Limbs::getWordBits(Bits);
  unsigned Count = Limbs::getWordCount(Bits);
  Type *WordType = withIntegerLanes(C.getType(), WordBits);
  // The base of a vector that is being built is not worth spelling out.
  if (isa<UndefValue>(C) && WordType->isVectorTy())
    return {SmallVector<Value *, 2>(Count, UndefValue::get(WordType)), Bits};

  Limbs Result = {{}, Bits, Padding::Zeros};
  for (unsigned Word = 0; Word != Count; ++Word) {
    SmallVector<Constant *> Lanes;
    for (unsigned Lane = 0; Lane != getLaneCount(WordType); ++Lane) {
      // An undefined lane becomes zero, which keeps the padding known.
      auto *Number = dyn_cast<ConstantInt>(
          WordType->isVectorTy() ? C.getAggregateElement(Lane) : &C);
      unsigned First = Word * WordBits;
      Lanes.push_back(
          ConstantInt::get(WordType->getScalarType(),
                           Number ? Number->getValue().extractBitsAsZExtValue(
                                        std::min(WordBits, Bits - First), First)
                                  : 0));
    }
    Result.Words.push_back(WordType->isVectorTy() ? ConstantVector::get(Lanes)
                                                  : Lanes[0]);
  }
  return Result;
}

Value *LimbBuilder::buildOr(Value *X, Value *Y) {
  return isZero(X) ? Y : isZero(Y) ? X : B.CreateOr(X, Y);
}

Value *LimbBuilder::buildSum(Value *X, Value *Y) {
  return isZero(X) ? Y : isZero(Y) ? X : B.CreateAdd(X, Y);
}

Value *LimbBuilder::buildShift(Instruction::BinaryOps Opcode, Value *X,
                               Value *Amount) {
  return isZero(X) || isZero(Amount) ? X : B.CreateBinOp(Opcode, X, Amount);
}

Limbs LimbBuilder::pad(Limbs X, Padding Kind) {
  if (Kind == Padding::Garbage)
    return X;
  if (!X.isPadded(Kind)) {
    Value *&Top = X.Words.back();
    unsigned Spare = X.getPaddingBits();
    Top = Kind == Padding::Signs
              ? B.CreateAShr(B.CreateShl(Top, Spare), Spare)
              : B.CreateAnd(
                    Top, maskTrailingOnes<uint64_t>(X.getWordBits() - Spare));
  }
  X.Pad = Kind;
  return X;
}

Limbs LimbBuilder::resize(Limbs X, unsigned Bits, Padding Extension) {
  Padding Pad = Bits > X.Bits ? Extension : Padding::Garbage;
  X = pad(std::move(X), Pad);
  bool IsSigned = Pad == Padding::Signs;
  unsigned WordBits = Limbs::getWordBits(Bits);
  Type *WordType = withIntegerLanes(X.Words[0]->getType(), WordBits);

  SmallVector<Value *, 2> Words;
  for (Value *Word : X.Words)
    if (Words.size() * WordBits < Bits)
      Words.push_back(B.CreateIntCast(Word, WordType, IsSigned));
  if (WordBits == 64 && X.Words.size() > 1)
    Words[0] =
        buildOr(Words[0], B.CreateShl(B.CreateZExt(X.Words[1], WordType), 32));
  else if (Bits > 64 && X.getWordBits() == 64)
    Words.push_back(B.CreateTrunc(B.CreateLShr(X.Words[0], 32), WordType));

  if (unsigned Count = Limbs::getWordCount(Bits); Words.size() < Count)
    Words.resize(Count, IsSigned ? B.CreateAShr(Words.back(), WordBits - 1)
                                 : Constant::getNullValue(WordType));
  return {std::move(Words), Bits, Pad};
}

Limbs LimbBuilder::combine(const Limbs &X, const Limbs &Y,
                           function_ref<Value *(Value *, Value *)> Operation) {
  Limbs Result = {{}, X.Bits, X.Pad == Y.Pad ? X.Pad : Padding::Garbage};
  for (auto [XWord, YWord] : zip(X.Words, Y.Words))
    Result.Words.push_back(Operation(XWord, YWord));
  return Result;
}

Limbs LimbBuilder::applyBitwise(Instruction::BinaryOps Opcode, const Limbs &X,
                                const Limbs &Y) {
  bool IsAnd = Opcode == Instruction::And;
  Limbs Result = combine(X, Y, [&](Value *XWord, Value *YWord) {
    if (isZero(XWord) || isZero(YWord))
      return isZero(XWord) == IsAnd ? XWord : YWord;
    return B.CreateBinOp(Opcode, XWord, YWord);
  });
  if (IsAnd && (X.Pad == Padding::Zeros || Y.Pad == Padding::Zeros))
    Result.Pad = Padding::Zeros;
  return Result;
}

Limbs LimbBuilder::add(const Limbs &X, const Limbs &Y) {
  Limbs Result = {{}, X.Bits};
  Type *WordType = X.Words[0]->getType();
  Value *Carry = Constant::getNullValue(WordType);
  for (auto [XWord, YWord] : zip(X.Words, Y.Words)) {
    Value *Partial = buildSum(XWord, YWord);
    Value *Sum = Result.Words.emplace_back(buildSum(Partial, Carry));
    // A sum wrapped around if it is below what was added to.
    Value *Wrapped =
        Constant::getNullValue(CmpInst::makeCmpResultType(WordType));
    if (!isZero(XWord) && !isZero(YWord))
      Wrapped = B.CreateICmpULT(Partial, XWord);
    if (!isZero(Carry))
      Wrapped = buildOr(Wrapped, B.CreateICmpULT(Sum, Partial));
    Carry = B.CreateZExt(Wrapped, WordType);
  }
  return Result;
}

Limbs LimbBuilder::subtract(const Limbs &X, const Limbs &Y) {
  Limbs Result = {{}, X.Bits};
  Value *Borrow = nullptr;
  for (auto [XWord, YWord] : zip(X.Words, Y.Words)) {
    Value *Difference = B.CreateSub(XWord, YWord);
    Value *Wrapped = B.CreateICmpULT(XWord, YWord);
    if (Borrow) {
      Wrapped = B.CreateOr(Wrapped, B.CreateICmpULT(Difference, Borrow));
      Difference = B.CreateSub(Difference, Borrow);
    }
    Result.Words.push_back(Difference);
    Borrow = B.CreateZExt(Wrapped, Difference->getType());
  }
  return Result;
}

/// Long multiplication. A product of two words, plus two more, fits in an i64.
Limbs LimbBuilder::multiply(const Limbs &X, const Limbs &Y) {
  unsigned Count = X.Words.size();
  Type *WordType = X.Words[0]->getType();
  Type *Double = withIntegerLanes(WordType, 64);
  Value *Zero = Constant::getNullValue(WordType);
  SmallVector<Value *> WideY;
  for (Value *Word : Y.Words)
    WideY.push_back(B.CreateZExt(Word, Double));

  Limbs Result = {SmallVector<Value *, 2>(Count, Zero), X.Bits};
  for (unsigned Row = 0; Row != Count; ++Row) {
    if (isZero(X.Words[Row]))
      continue;
    Value *WideX = B.CreateZExt(X.Words[Row], Double);
    Value *Carry = Constant::getNullValue(Double);
    for (unsigned Column = Row; Column + 1 != Count; ++Column) {
      Value *Factor = WideY[Column - Row];
      if (isZero(Factor) && isZero(Carry))
        continue;
      Value *Sum = buildSum(Carry, B.CreateZExt(Result.Words[Column], Double));
      Sum = buildSum(Sum, isZero(Factor) ? Factor : B.CreateMul(WideX, Factor));
      Result.Words[Column] = B.CreateTrunc(Sum, WordType);
      Carry = B.CreateLShr(Sum, 32);
    }
    // Nothing carries out of the top word, so it needs no wide product.
    Value *&Top = Result.Words.back();
    Top = buildSum(Top, B.CreateTrunc(Carry, WordType));
    if (Value *Factor = Y.Words[Count - 1 - Row]; !isZero(Factor))
      Top = buildSum(Top, B.CreateMul(X.Words[Row], Factor));
  }
  return Result;
}

/// Moves the words of \p X towards the front of the list, by the whole words in
/// \p Amount. Each of its bits is one stage of a barrel shifter.
void LimbBuilder::shiftWords(Limbs &X, Value *Amount, Value *Fill) {
  unsigned Count = X.Words.size();
  for (unsigned Distance = 1; Distance < Count; Distance *= 2) {
    Value *Moves = B.CreateIsNotNull(B.CreateAnd(Amount, Distance * 32));
    if (isZero(Moves))
      continue;
    bool Always =
        isa<Constant>(Moves) && cast<Constant>(Moves)->isAllOnesValue();
    for (unsigned To = 0; To != Count; ++To) {
      Value *Moved = To + Distance < Count ? X.Words[To + Distance] : Fill;
      X.Words[To] = Always || Moved == X.Words[To]
                        ? Moved
                        : B.CreateSelect(Moves, Moved, X.Words[To]);
    }
  }
}

Limbs LimbBuilder::shift(Instruction::BinaryOps Opcode, Limbs X,
                         const Limbs &Y) {
  bool IsLeft = Opcode == Instruction::Shl;
  bool IsSigned = Opcode == Instruction::AShr;
  X = pad(std::move(X), IsSigned ? Padding::Signs
                        : IsLeft ? Padding::Garbage
                                 : Padding::Zeros);
  if (IsLeft)
    X.Pad = Padding::Garbage;
  if (X.Words.size() == 1) {
    X.Words[0] =
        buildShift(Opcode, X.Words[0], pad(Y, Padding::Zeros).Words[0]);
    return X;
  }

  // An amount that needs a second word gives poison anyway.
  Value *Amount = Y.Words[0];
  Value *Fill =
      IsSigned ? B.CreateAShr(X.Words.back(), 31) : constantLike(Amount, 0);
  // In reverse order, a left shift moves words the way a right shift does.
  if (IsLeft)
    std::reverse(X.Words.begin(), X.Words.end());
  shiftWords(X, Amount, Fill);

  auto Along = IsLeft ? Instruction::Shl : Instruction::LShr;
  auto Against = IsLeft ? Instruction::LShr : Instruction::Shl;
  Value *Part = B.CreateAnd(Amount, 31);
  if (!isZero(Part)) {
    // What enters from the next word moves by 32 - Part. Unless Part is known
    // not to be 0, that takes two steps.
    bool IsKnown = isa<ConstantInt>(Part);
    Value *First = constantLike(Part, IsKnown ? 0 : 1);
    Value *Second = B.CreateSub(constantLike(Part, IsKnown ? 32 : 31), Part);
    for (unsigned Word = 0; Word + 1 != X.Words.size(); ++Word) {
      Value *Staying = buildShift(Along, X.Words[Word], Part);
      Value *Entering = buildShift(Against, X.Words[Word + 1], First);
      X.Words[Word] = buildOr(Staying, buildShift(Against, Entering, Second));
    }
    X.Words.back() = buildShift(Opcode, X.Words.back(), Part);
  }
  if (IsLeft)
    std::reverse(X.Words.begin(), X.Words.end());
  return X;
}

Limbs LimbBuilder::apply(Instruction::BinaryOps Opcode, const Limbs &X,
                         const Limbs &Y) {
  if (Instruction::isBitwiseLogicOp(Opcode))
    return applyBitwise(Opcode, X, Y);
  if (Instruction::isShift(Opcode))
    return shift(Opcode, X, Y);
  if (Instruction::isIntDivRem(Opcode)) {
    assert(X.Words.size() == 1 && "wide division is a loop by now");
    bool IsSigned = Opcode == Instruction::SDiv || Opcode == Instruction::SRem;
    Padding Kind = IsSigned ? Padding::Signs : Padding::Zeros;
    Value *Dividend = pad(X, Kind).Words[0];
    return {
        {B.CreateBinOp(Opcode, Dividend, pad(Y, Kind).Words[0])}, X.Bits, Kind};
  }
  if (X.Words.size() == 1)
    return {{B.CreateBinOp(Opcode, X.Words[0], Y.Words[0])}, X.Bits};
  if (Opcode == Instruction::Mul)
    return multiply(X, Y);
  return Opcode == Instruction::Add ? add(X, Y) : subtract(X, Y);
}

Value *LimbBuilder::compare(CmpInst::Predicate Predicate, Limbs X, Limbs Y) {
  // Sign extension keeps the unsigned order too, and a constant pads for free.
  auto HasSigns = [](const Limbs &L) {
    return L.Pad == Padding::Signs || isa<Constant>(L.Words.back());
  };
  Padding Kind = CmpInst::isSigned(Predicate) || (HasSigns(X) && HasSigns(Y))
                     ? Padding::Signs
                     : Padding::Zeros;
  X = pad(std::move(X), Kind);
  Y = pad(std::move(Y), Kind);
  unsigned Count = X.Words.size();

  if (Count > 1 && ICmpInst::isEquality(Predicate)) {
    Value *Difference = constantLike(X.Words[0], 0);
    for (Value *Word : applyBitwise(Instruction::Xor, X, Y).Words)
      Difference = buildOr(Difference, Word);
    return B.CreateICmp(Predicate, Difference, constantLike(Difference, 0));
  }

  // A word decides, unless it is equal and leaves that to the words below.
  Value *Result = nullptr;
  for (unsigned Word = 0; Word != Count; ++Word) {
    auto Order = Word + 1 == Count || !CmpInst::isSigned(Predicate)
                     ? Predicate
                     : ICmpInst::getUnsignedPredicate(Predicate);
    Value *Decides =
        B.CreateICmp(Word ? CmpInst::getStrictPredicate(Order) : Order,
                     X.Words[Word], Y.Words[Word]);
    if (Result)
      Result =
          B.CreateAnd(B.CreateICmpEQ(X.Words[Word], Y.Words[Word]), Result);
    Result = Result ? B.CreateOr(Decides, Result) : Decides;
  }
  return Result;
}
