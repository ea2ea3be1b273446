// Fields.cpp - The smallest form in which a value can wait in memory.

#include "Optimizer/Continuations/Analysis/Fields.h"

#include "common/IR/Limits.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;

namespace IGC::continuations {

bool isStorable(Type *T) {
  return !findExceededLimit(T) && T->isSized() &&
         none_of(getLeaves(T), [](const Leaf &L) {
           return isa<ScalableVectorType>(L.Ty) || L.Ty->isX86_AMXTy();
         });
}

static unsigned roundUpToNativeWidth(unsigned Bits) {
  return Bits <= 1 ? 1 : std::max<unsigned>(8, PowerOf2Ceil(Bits));
}

static void narrowInteger(Field &F, const Value &V, const DataLayout &DL) {
  unsigned Width = V.getType()->getIntegerBitWidth();
  unsigned Unsigned = roundUpToNativeWidth(
      Width - computeKnownBits(&V, DL).countMinLeadingZeros());
  unsigned Signed =
      roundUpToNativeWidth(Width - ComputeNumSignBits(&V, DL) + 1);
  unsigned Needed = std::min(Unsigned, Signed);
  if (Needed >= Width)
    return;
  F.Form = Needed == Unsigned ? Field::ZeroExtended : Field::SignExtended;
  F.Stored = Type::getIntNTy(V.getContext(), Needed);
}

static void packLanes(Field &F) {
  LLVMContext &C = F.Part.Ty->getContext();
  unsigned Lanes = cast<FixedVectorType>(F.Part.Ty)->getNumElements();
  if (Lanes <= 64) {
    F.Form = Field::LaneBits;
    F.Stored = Type::getIntNTy(C, std::max(8u, roundUpToNativeWidth(Lanes)));
  } else {
    F.Form = Field::LaneBytes;
    F.Stored = FixedVectorType::get(Type::getInt8Ty(C), Lanes);
  }
}

Fields getFields(const Value &V, const DataLayout &DL) {
  assert(isStorable(V.getType()));
  Fields Result;
  for (const Leaf &Part : getLeaves(V.getType())) {
    Field F{Part, Field::Whole, Part.Ty, 1, Align(1)};
    if (V.getType()->isIntegerTy())
      narrowInteger(F, V, DL);
    else if (Part.Ty->isVectorTy() && Part.Ty->isIntOrIntVectorTy(1))
      packLanes(F);
    if (!F.Stored->isIntegerTy(1)) {
      F.Bits = DL.getTypeStoreSizeInBits(F.Stored);
      // A GPU reads a vector lane by lane, and needs no more than that.
      F.Alignment = DL.getABITypeAlign(F.Stored->getScalarType());
    }
    Result.push_back(std::move(F));
  }
  return Result;
}

uint64_t getStoredBits(const Value &V, const DataLayout &DL) {
  uint64_t Bits = 0;
  for (const Field &F : getFields(V, DL))
    Bits += F.Bits;
  return Bits;
}

static Value *gatherLanes(Value *Vector, Type *WordType, IRBuilderBase &B) {
  unsigned Lanes = cast<FixedVectorType>(Vector->getType())->getNumElements();
  Value *Word = nullptr;
  for (unsigned I = 0; I != Lanes; ++I) {
    Value *Bit = B.CreateZExt(B.CreateExtractElement(Vector, I), WordType);
    Word = Word ? B.CreateOr(Word, B.CreateShl(Bit, I)) : Bit;
  }
  return Word;
}

static Value *scatterLanes(Value *Word, Type *VectorType, IRBuilderBase &B) {
  unsigned Lanes = cast<FixedVectorType>(VectorType)->getNumElements();
  Value *Masked =
      PoisonValue::get(FixedVectorType::get(Word->getType(), Lanes));
  for (unsigned I = 0; I != Lanes; ++I)
    Masked =
        B.CreateInsertElement(Masked, B.CreateAnd(Word, uint64_t(1) << I), I);
  return B.CreateIsNotNull(Masked);
}

Value *Field::encode(Value *V, IRBuilderBase &B) const {
  if (!Part.Path.empty())
    V = B.CreateExtractValue(V, Part.Path);
  // Poison in one value or lane would spread to those that share its byte.
  bool HasOddLanes =
      Part.Ty->isVectorTy() && Part.Ty->getScalarSizeInBits() % 8;
  if (isBit() || HasOddLanes)
    V = B.CreateFreeze(V);
  switch (Form) {
  case Whole:
    return V;
  case ZeroExtended:
  case SignExtended:
    return isBit() ? B.CreateIsNotNull(V) : B.CreateTrunc(V, Stored);
  case LaneBits:
    return gatherLanes(V, Stored, B);
  case LaneBytes:
    return B.CreateZExt(V, Stored);
  }
  llvm_unreachable("every encoding is handled");
}

Value *Field::decode(Value *Encoded, Value *Aggregate, IRBuilderBase &B) const {
  Value *V = Encoded;
  if (Form == ZeroExtended || Form == SignExtended)
    V = B.CreateIntCast(Encoded, Part.Ty, Form == SignExtended);
  else if (Form == LaneBits)
    V = scatterLanes(Encoded, Part.Ty, B);
  else if (Form == LaneBytes)
    V = B.CreateIsNotNull(Encoded);
  return Part.Path.empty() ? V : B.CreateInsertValue(Aggregate, V, Part.Path);
}

} // namespace IGC::continuations
