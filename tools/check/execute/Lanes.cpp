// Lanes.cpp - A value at run time, and which of its bits have a meaning.

#include "tools/check/execute/Lanes.h"

#include "common/IR/Aggregates.h"
#include "common/LLVMCompat/Semantics.h"
#include "tools/check/execute/Floats.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace IGC::check {

Lane Lane::derive(APInt Bits, APInt Unknown, Taint Cause) {
  if (Cause == Taint::Poison)
    Unknown.setAllBits();
  Lane Result;
  Result.Kind = Unknown.isZero() ? Taint::None : std::max(Cause, Taint::Chosen);
  Result.Bits = std::move(Bits);
  Result.Unknown = std::move(Unknown);
  return Result;
}

Lane Lane::unknown(unsigned Width, Taint Cause) {
  return derive(APInt(Width, 0), APInt::getAllOnes(Width), Cause);
}

APInt Lane::min(bool IsSigned) const {
  APInt Least = Bits & ~Unknown;
  if (IsSigned && Unknown.isNegative())
    Least.setSignBit();
  return Least;
}

APInt Lane::max(bool IsSigned) const {
  APInt Most = Bits | Unknown;
  if (IsSigned && Unknown.isNegative())
    Most.clearSignBit();
  return Most;
}

Taint getWorstTaint(ArrayRef<Lane> Value) {
  Taint Worst = Taint::None;
  for (const Lane &L : Value)
    Worst = std::max(Worst, L.Kind);
  return Worst;
}

bool isRepresentable(Type *T) {
  constexpr unsigned MaxBits = 1 << 17, MaxLanes = 1 << 16;
  if (T->isIntegerTy())
    return T->getIntegerBitWidth() <= MaxBits;
  if (T->isAggregateType() || isa<FixedVectorType>(T))
    return T->isSized() && all_of(T->subtypes(), isRepresentable) &&
           countLanes(T) <= MaxLanes;
  return T->isVoidTy() || T->isPointerTy() || T->isHalfTy() ||
         T->isBFloatTy() || T->isFloatTy() || T->isDoubleTy() ||
         compat::isOpaqueHandle(T);
}

bool isNumber(Type *T) { return T->isIntegerTy() || T->isFloatingPointTy(); }

bool haveSameShape(Type *A, Type *B) {
  if (A == B || A->getTypeID() != B->getTypeID())
    return A == B;
  if (A->isPointerTy())
    return A->getPointerAddressSpace() == B->getPointerAddressSpace();
  return !A->subtypes().empty() && countLanes(A) == countLanes(B) &&
         !compat::isOpaqueHandle(A) &&
         std::equal(A->subtype_begin(), A->subtype_end(), B->subtype_begin(),
                    B->subtype_end(), haveSameShape);
}

uint64_t countLanes(Type *T) {
  if (auto *Vector = dyn_cast<FixedVectorType>(T))
    return Vector->getNumElements();
  if (T->isArrayTy())
    return SaturatingMultiply(T->getArrayNumElements(),
                              countLanes(T->getArrayElementType()));
  if (!T->isStructTy())
    return T->isVoidTy() ? 0 : 1;
  uint64_t Count = 0;
  for (Type *Field : T->subtypes())
    Count += countLanes(Field);
  return Count;
}

SmallVector<Type *, 4> getLaneTypes(Type *T) {
  SmallVector<Type *, 4> Types;
  for (const Leaf &L : getLeaves(T))
    Types.append(countLanes(L.Ty), L.Ty->getScalarType());
  return Types;
}

unsigned getLaneWidth(Type *T, const DataLayout &DL) {
  if (compat::isOpaqueHandle(T))
    return DL.getTypeSizeInBits(T);
  return T->isPtrOrPtrVectorTy() ? DL.getPointerTypeSizeInBits(T)
                                 : T->getScalarSizeInBits();
}

Lanes makeUnknown(Type *T, const DataLayout &DL, Taint Cause) {
  Lanes Result;
  for (Type *Scalar : getLaneTypes(T))
    Result.push_back(Lane::unknown(getLaneWidth(Scalar, DL), Cause));
  return Result;
}

Lanes regroup(ArrayRef<Lane> Value, unsigned Width) {
  unsigned OldWidth = Value.front().width();
  unsigned Total = OldWidth * Value.size();
  APInt Bits(Total, 0), Unknown(Total, 0);
  for (unsigned I = 0; I < Value.size(); ++I) {
    Bits.insertBits(Value[I].Bits, I * OldWidth);
    Unknown.insertBits(Value[I].Unknown, I * OldWidth);
  }
  Lanes Result;
  for (unsigned Low = 0; Low < Total; Low += Width) {
    unsigned First = Low / OldWidth, Last = (Low + Width - 1) / OldWidth;
    Result.push_back(Lane::derive(
        Bits.extractBits(Width, Low), Unknown.extractBits(Width, Low),
        getWorstTaint(Value.slice(First, Last - First + 1))));
  }
  return Result;
}

std::string toString(const Lane &Value, Type *T) {
  if (Value.isPoison())
    return "poison";
  if (Value.Kind == Taint::AnyNaN && T)
    return "nan";
  if (Value.Unknown.isAllOnes())
    return Value.Kind == Taint::Undef ? "undef" : "any";

  std::string Digits;
  for (unsigned Low = 0; Low < Value.width(); Low += 4) {
    unsigned Count = std::min(4u, Value.width() - Low);
    unsigned Digit = Value.Bits.extractBitsAsZExtValue(Count, Low);
    bool IsUnknown = Value.Unknown.extractBitsAsZExtValue(Count, Low);
    Digits += IsUnknown ? '?' : hexdigit(Digit, /*LowerCase=*/true);
  }
  while (Digits.size() > 1 && Digits.back() == '0')
    Digits.pop_back();
  std::string Text = "0x" + std::string(Digits.rbegin(), Digits.rend());
  if (T && T->isFloatingPointTy() && Value.isKnown())
    raw_string_ostream(Text) << format(" (%.9g)", toDouble(Value.Bits, T));
  return Text;
}

std::string toString(ArrayRef<Lane> Value, Type *T) {
  if (T->isVoidTy())
    return "void";
  SmallVector<std::string> Parts;
  for (auto [L, Scalar] : zip(Value, getLaneTypes(T)))
    Parts.push_back(toString(L, Scalar));
  std::string Text = join(Parts, ", ");
  if (T->isAggregateType())
    return "{" + Text + "}";
  return T->isVectorTy() ? "<" + Text + ">" : Text;
}

} // namespace IGC::check
