// Refinement.cpp - Decides whether one run may stand in for another.

#include "tools/check/compare/Refinement.h"

#include "tools/check/compare/Differences.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace IGC::check {

bool refines(const Lane &Before, const Lane &After, Type *T, double Ulps) {
  if (Before.isPoison())
    return true;
  if (After.isPoison() ||
      (After.Kind == Taint::Undef && Before.Kind != Taint::Undef))
    return false;
  if (T && T->isFloatingPointTy()) {
    if (isNaN(Before, T))
      return isNaN(After, T);
    if (Ulps > 0 && Before.isKnown() && After.isKnown())
      return measureUlps(toDouble(After.Bits, T), toDouble(Before.Bits, T),
                         T) <= Ulps;
  }
  return ((Before.Bits ^ After.Bits) | After.Unknown)
      .isSubsetOf(Before.Unknown);
}

bool refinesAll(ArrayRef<Lane> Before, ArrayRef<Lane> After, Type *T,
                double Ulps) {
  for (auto [Old, New, Scalar] : zip(Before, After, getLaneTypes(T)))
    if (!refines(Old, New, Scalar, Ulps))
      return false;
  return true;
}

std::string contrast(const Twine &What, const std::string &Before,
                     const std::string &After) {
  return (What + "\n  before: " + Before + "\n  after:  " + After).str();
}

Difference findDifference(const Run &Before, const Run &After,
                          const Function &F, const Tolerance &Allowed) {
  Type *T = F.getReturnType();
  const DataLayout &DL = F.getParent()->getDataLayout();
  if (After.End != Ending::Returned)
    return contrast(After.End == Ending::OutOfSteps
                        ? "the new code does not finish"
                        : "the new code has undefined behavior",
                    toString(Before.Result, T), After.explain());
  if (!refinesAll(Before.Result, After.Result, T, Allowed.Ulps))
    return contrast("the result differs", toString(Before.Result, T),
                    toString(After.Result, T));
  if (Difference Found = compareTraces(Before, After, DL, Allowed.Ulps))
    return Found;
  if (Difference Found = compareMemory(Before.State, After.State, DL, Allowed))
    return Found;
  return compareMemoryAtCalls(Before, After, DL, Allowed.Ulps);
}

bool hasOnlyUndefinedOutputs(const Run &Done) {
  auto IsUndefined = [](const Lane &L) {
    return L.Kind >= Taint::Undef && L.Unknown.isAllOnes();
  };
  if (!Done.Trace.empty() || !all_of(Done.Result, IsUndefined))
    return false;
  bool HasOutput = !Done.Result.empty();
  for (const auto &[Name, O] : Done.State.getVisibleObjects())
    for (const Byte &B : O->Bytes) {
      if (!(B.Accesses & Written))
        continue;
      if (!IsUndefined(B.withoutPoison()))
        return false;
      HasOutput = true;
    }
  return HasOutput;
}

bool dependsOnStack(const Function &F, const Input &In, Environment Machine,
                    const Run &Done) {
  for (uint64_t Offset : {0x1234567, 0x2edcba98}) {
    Machine.StackOffset = Offset;
    if (findDifference(Done, interpret(F, In, Machine), F, Tolerance()))
      return true;
  }
  return false;
}

} // namespace IGC::check
