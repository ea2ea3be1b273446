// Types.cpp - Sorts types by what legalization must do about them.

#include "Compiler/Legalize/Types.h"

#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;
using namespace IGC;

static bool anyLeaf(Type *T, bool (*Test)(const Type *)) {
  if (!T->isAggregateType())
    return Test(T);
  SmallVector<Type *> Pending = {T};
  SmallPtrSet<Type *, 8> Seen;
  while (!Pending.empty())
    for (Type *Member : Pending.pop_back_val()->subtypes()) {
      if (Test(Member))
        return true;
      if (Member->isAggregateType() && Seen.insert(Member).second)
        Pending.push_back(Member);
    }
  return false;
}

bool IGC::holdsOddWidth(Type *T) { return anyLeaf(T, hasOddLanes); }

bool IGC::isIrregular(Type *T) { return anyLeaf(T, hasIrregularLanes); }

bool IGC::isNonNativeInteger(const Type *T, const DataLayout &Layout) {
  if (!T->isIntegerTy() || hasBoolLanes(T))
    return false;
  return hasOddLanes(T) || (!Layout.isLegalInteger(T->getIntegerBitWidth()) &&
                            Layout.getLargestLegalIntTypeSizeInBits() != 0);
}
