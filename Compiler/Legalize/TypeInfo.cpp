// TypeInfo.cpp - Answers what takes a walk over the fields of a struct or
// array.

#include "Compiler/Legalize/TypeInfo.h"

#include "common/IR/Limits.h"

#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;
using namespace IGC;

TypeInfo::Summary &TypeInfo::summarize(Type *Aggregate) {
  auto [Entry, IsNew] = Summaries.try_emplace(Aggregate);
  Summary &Result = Entry->second;
  if (!IsNew)
    return Result;
  Result.IsIrregular = isLackedArray(Aggregate);
  SmallVector<Type *> Pending = {Aggregate};
  SmallPtrSet<Type *, 8> Seen;
  while (!Pending.empty())
    for (Type *Member : Pending.pop_back_val()->subtypes()) {
      Result.HoldsOddWidth |= hasOddLanes(Member);
      Result.IsIrregular |= isIrregularLeaf(Member) || isLackedArray(Member);
      if (Member->isAggregateType() && Seen.insert(Member).second)
        Pending.push_back(Member);
    }
  return Result;
}

std::optional<std::string> TypeInfo::findExceededLimit(Type *T) {
  if (!T->isAggregateType())
    return IGC::findExceededLimit(T);
  bool &Fits = summarize(T).IsKnownToFit;
  std::optional<std::string> Limit =
      Fits ? std::nullopt : IGC::findExceededLimit(T);
  Fits = !Limit;
  return Limit;
}

Type *TypeInfo::getMirror(Type *T, unsigned Depth) {
  if (Depth > MaxTypeDepth)
    return nullptr;
  if (auto Found = Mirrors.find(T); Found != Mirrors.end())
    return Found->second;
  Type *Result = buildMirror(T, Depth);
  if (Result && Layout.getTypeAllocSize(Result) != Layout.getTypeAllocSize(T))
    Result = nullptr;
  return Mirrors[T] = Result;
}

Type *TypeInfo::buildMirror(Type *T, unsigned Depth) {
  if (auto *Struct = dyn_cast<StructType>(T))
    return mirrorStruct(Struct, Depth);
  if (auto *Array = dyn_cast<ArrayType>(T)) {
    Type *Element = getMirror(Array->getElementType(), Depth + 1);
    return Element && !isLackedArray(T)
               ? ArrayType::get(Element, Array->getNumElements())
               : nullptr;
  }
  return isIrregularLeaf(T) ? mirrorLeaf(T) : T;
}

Type *TypeInfo::mirrorLeaf(Type *T) const {
  uint64_t Bytes = Layout.getTypeAllocSize(T);
  uint64_t Unit = MinAlign(Bytes, 8);
  if (Bytes > Unit)
    Unit = MinAlign(Unit, Layout.getABITypeAlign(T).value());
  Type *Word = IntegerType::get(T->getContext(), 8 * Unit);
  return Unit == Bytes ? Word : ArrayType::get(Word, Bytes / Unit);
}

Type *TypeInfo::mirrorStruct(StructType *T, unsigned Depth) {
  SmallVector<Type *> Fields;
  for (Type *Field : T->elements())
    if (!Fields.emplace_back(getMirror(Field, Depth + 1)))
      return nullptr;
  if (T->elements().equals(Fields))
    return T;
  auto *Result = StructType::get(T->getContext(), Fields, T->isPacked());
  bool HasSameOffsets = Layout.getStructLayout(Result)->getMemberOffsets() ==
                        Layout.getStructLayout(T)->getMemberOffsets();
  return HasSameOffsets ? Result : nullptr;
}

Type *TypeInfo::getStorageType(Type *T) {
  Type *Same = getMirror(T);
  return Same ? Same
              : ArrayType::get(
                    Type::getInt8Ty(T->getContext()),
                    std::max<uint64_t>(Layout.getTypeAllocSize(T), 1));
}
