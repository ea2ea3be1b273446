// Emulated.cpp - Which operations of a function are emulated, and how many.

#include "Compiler/Legalize/Driver/Emulated.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace IGC;

Emulation IGC::getEmulation(const Instruction &I, const Rule *Row,
                            Rewriter &R) {
  if (!Row || Row->isLack() ||
      isa<BitCastInst, TruncInst, ZExtInst, SExtInst, PtrToIntInst,
          IntToPtrInst>(I) ||
      !isa<BinaryOperator, UnaryOperator, CmpInst, CastInst, CallInst>(I))
    return Emulation::None;
  const PlatformCapabilities &GPU = R.getOptions().Target;
  if (!GPU.HasFP64 && hasType(I, hasDoubleLanes))
    return Emulation::Double;
  if (!GPU.HasInt64 &&
      hasType(I, [](Type *T) { return T->isIntOrIntVectorTy(64); }))
    return Emulation::Int64;
  return Row->Traits & rule::RoundsExactly ? Emulation::Rounding
                                           : Emulation::None;
}

std::string IGC::describeEmulation(Rewriter &R) {
  // In the order of Emulation, with the calls in the place of None.
  static constexpr const char *Names[] = {
      "calls of shared routines", "operations on doubles",
      "operations on 64-bit integers", "correctly rounded divisions and roots"};
  unsigned Counts[std::size(Names)] = {};
  for (Instruction &I : instructions(R.getFunction())) {
    auto *Call = dyn_cast<CallInst>(&I);
    Emulation Kind = getEmulation(I, findOperationRule(I, R), R);
    if (Kind != Emulation::None)
      Counts[unsigned(Kind)] += getLaneCount(I.getType());
    else
      Counts[0] += Call && Call->hasFnAttr(RoutineAttribute);
  }
  SmallVector<std::string> Parts;
  for (auto [Name, Count] : zip(Names, Counts))
    if (Count)
      Parts.push_back(Name + (": " + Twine(Count)).str());
  return join(Parts, ", ");
}
