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

static Difference compareResults(const Run &Before, const Run &After, Type *T,
                                 double Ulps) {
  size_t Count = countLanes(T);
  for (size_t At = 0; At < Before.Result.size(); At += Count) {
    auto Old = ArrayRef<Lane>(Before.Result).slice(At, Count);
    auto New = ArrayRef<Lane>(After.Result).slice(At, Count);
    if (!refinesAll(Old, New, T, Ulps))
      return contrast(Count == Before.Result.size()
                          ? "the result differs"
                          : "the result of lane " + std::to_string(At / Count) +
                                " differs",
                      toString(Old, T), toString(New, T));
  }
  return std::nullopt;
}

static Difference comparePromises(const Run &Before, const Run &After) {
  for (const auto &[Kind, Broken] : After.BrokenPromises)
    if (!Before.BrokenPromises.count(Kind))
      return "the new code has undefined behavior: " +
             explain(Broken.Description, Broken.Where);
  return std::nullopt;
}

Difference findDifference(const Run &Before, const Run &After,
                          const Function &F, const Tolerance &Allowed) {
  Type *T = F.getReturnType();
  const Module &M = *F.getParent();
  if (After.End != Ending::Returned)
    return contrast(
        After.End == Ending::OutOfSteps ? "the new code does not finish"
                                        : "the new code has undefined behavior",
        toString(ArrayRef<Lane>(Before.Result).take_front(countLanes(T)), T),
        After.explain());
  // Each may assume that those before it found nothing.
  const std::function<Difference()> Checks[] = {
      [&] { return compareAtomics(Before, After, M); },
      [&] { return compareResults(Before, After, T, Allowed.Ulps); },
      [&] { return compareTraces(Before, After, M, Allowed.Ulps); },
      [&] { return compareMemory(Before.State, After.State, M, Allowed); },
      [&] { return compareVolatileOrder(Before.State, After.State); },
      [&] { return compareMemoryAtCalls(Before, After, M, Allowed.Ulps); },
      [&] { return compareExtents(Before.State, After.State); },
      [&] { return comparePromises(Before, After); },
  };
  for (const auto &Check : Checks)
    if (Difference Found = Check())
      return Found;
  return std::nullopt;
}

bool endsDifferently(const Run &First, const Run &Second, const Function &F) {
  return compareResults(First, Second, F.getReturnType(), 0) ||
         compareMemory(First.State, Second.State, *F.getParent(), {});
}

bool hasOnlyUndefinedOutputs(const Run &Done) {
  auto IsUndefined = [](const Lane &L) {
    return L.Kind >= Taint::Undef && L.Unknown.isAllOnes();
  };
  if (!Done.Trace.empty() || !all_of(Done.Result, IsUndefined))
    return false;
  bool HasOutput = !Done.Result.empty();
  for (auto [Name, O] : Done.State.getVisibleObjects())
    for (auto [Start, Mask] : O->Writes.getLines()) {
      ByteString Bytes = O->Data.read(Start, LineBytes);
      for (unsigned I = 0; I < LineBytes; ++I)
        if (Mask >> I & 1 && !IsUndefined(Bytes[I].withoutPoison()))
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
