// BitCasts.cpp - Bypasses the integers that only carry a vector's bits.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "Compiler/Legalize/Lanes.h"
#include "Compiler/Legalize/Types.h"
#include "Compiler/Target/Forms.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace IGC;

/// Whether \p T is a vector whose lanes can be read as they are.
static bool hasPlainLanes(Type *T) {
  return isa<FixedVectorType>(T) && !hasIrregularLanes(T) &&
         T->getScalarSizeInBits() <= 64;
}

/// Returns the vector that \p V reinterprets as a non-native integer, or null.
static Value *getVectorBehind(Value *V, const DataLayout &Layout) {
  auto *Cast = dyn_cast<BitCastInst>(V);
  if (!Cast || !Layout.isLittleEndian() || !hasPlainLanes(Cast->getSrcTy()) ||
      !target::isNonNativeInteger(Cast->getType(), Layout))
    return nullptr;
  return Cast->getOperand(0);
}

// bitcast <2 x float> <float 0.0, float 1.875> to double
//   --> double 1.0
Value *IGC::foldConstantBitCast(BitCastInst &I, Rewriter &R) {
  return dyn_cast_or_null<ConstantFP>(
      ConstantFoldInstruction(&I, R.getLayout()));
}

// bitcast (trunc i32 %x to i24) to <3 x i8>
//   --> lanes 0 to 2 of (bitcast %x to <4 x i8>)
Value *IGC::lowerBitCastOfTrunc(BitCastInst &I, Rewriter &R) {
  auto *Trunc = dyn_cast<TruncInst>(I.getOperand(0));
  if (!Trunc || !Trunc->getType()->isIntegerTy() ||
      !hasOddLanes(Trunc->getType()) || hasOddLanes(Trunc->getSrcTy()) ||
      !hasPlainLanes(I.getType()))
    return nullptr;
  IRBuilderBase &B = R.getBuilder();
  Type *Lane = I.getType()->getScalarType();
  unsigned Lanes =
      Trunc->getSrcTy()->getIntegerBitWidth() / Lane->getScalarSizeInBits();
  Value *Whole =
      buildBitCast(B, Trunc->getOperand(0), FixedVectorType::get(Lane, Lanes));
  return buildLanes(B, I.getType(),
                    [&](unsigned Index) { return getLane(B, Whole, Index); });
}

// trunc (lshr (bitcast <4 x i32> %v to i128), 64) to i32
//   --> extractelement %v, 2
Value *IGC::lowerTruncOfVector(TruncInst &I, Rewriter &R) {
  Value *Source = I.getOperand(0);
  Value *Shifted = nullptr;
  uint64_t Offset = 0;
  if (match(Source, m_OneUse(m_LShr(m_Value(Shifted), m_ConstantInt(Offset)))))
    Source = Shifted;
  Value *Vector = getVectorBehind(Source, R.getLayout());
  if (!Vector || hasIrregularLanes(I.getType()))
    return nullptr;

  IRBuilderBase &B = R.getBuilder();
  unsigned TotalBits = Source->getType()->getIntegerBitWidth();
  unsigned LaneBits = Vector->getType()->getScalarSizeInBits();
  unsigned Bits = I.getType()->getIntegerBitWidth();
  if (Offset >= TotalBits)
    return nullptr;
  if (Bits != LaneBits && TotalBits % Bits == 0 && Offset % Bits == 0) {
    auto *Regrouped = FixedVectorType::get(I.getType(), TotalBits / Bits);
    return getLane(B, buildBitCast(B, Vector, Regrouped), Offset / Bits);
  }
  if (Bits < LaneBits || Offset % LaneBits != 0)
    return nullptr;

  Value *Result = joinLanes(B, Vector, Offset / LaneBits, I.getType());
  // A float lane need not go through an integer.
  if (auto *Cast = dyn_cast<BitCastInst>(Result))
    for (User *U : make_early_inc_range(I.users()))
      if (isa<BitCastInst>(U) && U->getType() == Cast->getSrcTy())
        R.replace(*cast<Instruction>(U), Cast->getOperand(0));
  return Result;
}

// extractelement (bitcast (trunc (bitcast <4 x i32> %v to i128) to i96)
//                 to <3 x i32>), %i
//   --> extractelement %v, %i
Value *IGC::bypassTruncOfVector(TruncInst &I, Rewriter &R) {
  Value *Vector = getVectorBehind(I.getOperand(0), R.getLayout());
  if (!Vector)
    return nullptr;
  SmallVector<ExtractElementInst *> Extracts;
  for (User *Cast : I.users()) {
    if (!isa<BitCastInst>(Cast) || !hasPlainLanes(Cast->getType()) ||
        Cast->getType()->getScalarSizeInBits() !=
            Vector->getType()->getScalarSizeInBits() ||
        !all_of(Cast->users(),
                [](User *U) { return isa<ExtractElementInst>(U); }))
      continue;
    for (User *U : Cast->users())
      Extracts.push_back(cast<ExtractElementInst>(U));
  }
  for (ExtractElementInst *Extract : Extracts)
    R.apply(*Extract, [&](ExtractElementInst &Old, Rewriter &) {
      IRBuilderBase &B = R.getBuilder();
      return B.CreateBitCast(
          B.CreateExtractElement(Vector, Old.getIndexOperand()), Old.getType());
    });
  return nullptr;
}

// icmp ult (trunc i32 %x to i4), 5
//   --> icmp ult (and %x, 15), 5
Value *IGC::lowerCompareOfTrunc(ICmpInst &I, Rewriter &R) {
  auto *Trunc = dyn_cast<TruncInst>(I.getOperand(0));
  if (!Trunc || hasOddLanes(Trunc->getSrcTy()))
    return nullptr;
  IRBuilderBase &B = R.getBuilder();
  Value *X = Trunc->getOperand(0);
  unsigned Bits = Trunc->getType()->getIntegerBitWidth();
  unsigned Spare = X->getType()->getIntegerBitWidth() - Bits;
  X = I.isSigned() ? B.CreateAShr(B.CreateShl(X, Spare), Spare)
                   : B.CreateAnd(X, maskTrailingOnes<uint64_t>(Bits));
  return B.CreateICmp(
      I.getPredicate(), X,
      B.CreateIntCast(I.getOperand(1), X->getType(), I.isSigned()));
}

bool IGC::isLackedInBetween(Type *T, Rewriter &R) {
  if (T->isDoubleTy())
    return R.getTypes().isEmulated(T);
  if (R.takes(BackEnd::BFloat) && R.takes(BackEnd::AnyStructure))
    return false;
  auto *Pointer = dyn_cast<PointerType>(T);
  Type *Pointee = Pointer ? compat::getPointeeType(Pointer) : nullptr;
  return T->isBFloatTy() || (Pointee && !R.takes(BackEnd::AnyStructure) &&
                             R.getTypes().isIrregular(Pointee));
}

// bitcast (bitcast i16 %x to bfloat) to half
//   --> bitcast %x to half
Value *IGC::bypassBitCast(CastInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  if (I.use_empty())
    return PoisonValue::get(I.getType());
  if (isa<UndefValue>(I.getOperand(0)))
    return B.CreateCast(I.getOpcode(), I.getOperand(0), I.getType());
  if (auto *Known = dyn_cast<ConstantFP>(I.getOperand(0));
      Known && !I.getType()->isBFloatTy())
    return buildBitCast(B, B.getInt(Known->getValueAPF().bitcastToAPInt()),
                        I.getType());
  auto *First = dyn_cast<CastInst>(I.getOperand(0));
  if (!First || !isLackedInBetween(First->getType(), R))
    return nullptr;
  if (First->getSrcTy() == I.getType() && isa<BitCastInst>(First))
    return First->getOperand(0);
  if (isa<BitCastInst>(First))
    return B.Insert(
        CastInst::Create(I.getOpcode(), First->getOperand(0), I.getType()));
  return I.getType()->isPointerTy()
             ? B.CreateCast(First->getOpcode(), First->getOperand(0),
                            I.getType())
             : nullptr;
}
