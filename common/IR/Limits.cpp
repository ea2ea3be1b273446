// Limits.cpp - The largest values that a pass expands.

#include "common/IR/Limits.h"

#include "llvm/ADT/Twine.h"
#include "llvm/IR/DerivedTypes.h"

using namespace llvm;
using namespace IGC;

namespace {

/// Adds up a type, and stops at the first limit that it passes.
class TypeMeter {
public:
  bool add(Type *T, unsigned Depth);

  std::optional<std::string> Exceeded;

private:
  bool addLeaf(Type *T);
  bool check(uint64_t Amount, unsigned Limit, const char *Kind,
             const char *Unit);

  uint64_t Leaves = 0;
  uint64_t Bits = 0;
};

} // namespace

bool TypeMeter::check(uint64_t Amount, unsigned Limit, const char *Kind,
                      const char *Unit) {
  if (Amount > Limit)
    Exceeded =
        (Twine(Kind) + " exceeds the limit of " + Twine(Limit) + " " + Unit)
            .str();
  return !Exceeded;
}

bool TypeMeter::addLeaf(Type *T) {
  auto *Vector = dyn_cast<FixedVectorType>(T);
  uint64_t Lanes = Vector ? Vector->getNumElements() : 1;
  uint64_t LaneBits = T->getScalarSizeInBits();
  Bits += Lanes * LaneBits;
  return check(LaneBits, MaxIntegerBits, "an integer", "bits") &&
         check(Lanes, MaxVectorLanes, "a vector", "lanes") &&
         check(Lanes * LaneBits, MaxVectorBits, "a vector", "bits") &&
         check(++Leaves, MaxAggregateLeaves, "an aggregate", "leaves") &&
         check(Bits, MaxAggregateBits, "an aggregate", "bits");
}

bool TypeMeter::add(Type *T, unsigned Depth) {
  if (!T->isAggregateType())
    return addLeaf(T);
  uint64_t Count =
      T->isArrayTy() ? T->getArrayNumElements() : T->getStructNumElements();
  // An empty aggregate counts as a leaf, so that every step is paid for.
  if (Count == 0)
    return addLeaf(T);
  if (!check(Depth + 1, MaxTypeDepth, "a type", "levels of nesting"))
    return false;
  for (uint64_t I = 0; I != Count; ++I)
    if (!add(T->getContainedType(T->isArrayTy() ? 0 : I), Depth + 1))
      return false;
  return true;
}

std::optional<std::string> IGC::findExceededLimit(Type *T) {
  TypeMeter Meter;
  Meter.add(T, 0);
  return Meter.Exceeded;
}
