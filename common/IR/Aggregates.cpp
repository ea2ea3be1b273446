// Aggregates.cpp - Flattens structs and arrays into their leaves.

#include "common/IR/Aggregates.h"

#include "llvm/IR/DerivedTypes.h"

using namespace llvm;
using namespace IGC;

static void appendLeaves(Type *T, SmallVector<unsigned, 4> &Path,
                         SmallVectorImpl<Leaf> &Leaves) {
  if (!T->isAggregateType()) {
    Leaves.push_back({T, Path});
    return;
  }
  unsigned Count =
      T->isArrayTy() ? T->getArrayNumElements() : T->getStructNumElements();
  for (unsigned I = 0; I != Count; ++I) {
    Path.push_back(I);
    appendLeaves(T->getContainedType(T->isArrayTy() ? 0 : I), Path, Leaves);
    Path.pop_back();
  }
}

SmallVector<Leaf, 4> IGC::getLeaves(Type *T) {
  SmallVector<Leaf, 4> Leaves;
  SmallVector<unsigned, 4> Path;
  appendLeaves(T, Path, Leaves);
  return Leaves;
}
