// AddrSpaceCasts.cpp - Lowers OpenCL's casts from local memory.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "Compiler/Legalize/Lanes.h"
#include "common/ResourceAddrSpace.h"

using namespace llvm;
using namespace IGC;

/// Local memory overlaps only the generic space, and null stays null.
static bool givesNull(const User &Cast) {
  return Cast.getType()->getPointerAddressSpace() != ADDRESS_SPACE_GENERIC ||
         isa<ConstantPointerNull, ConstantAggregateZero>(Cast.getOperand(0));
}

bool IGC::isLoweredAddrSpaceCast(const User &Cast,
                                 const LegalizeOptions &Options) {
  return Options.IsOpenCL && Options.HasGPUAddressSpaces &&
         Cast.getOperand(0)->getType()->getPointerAddressSpace() ==
             ADDRESS_SPACE_LOCAL &&
         Cast.getType()->getPointerAddressSpace() != ADDRESS_SPACE_PRIVATE &&
         (givesNull(Cast) || Options.LocalWindowStart);
}

// addrspacecast ptr addrspace(3) %p to ptr addrspace(4)
//   --> inttoptr (window start + zext (ptrtoint %p to i16))
Value *IGC::lowerAddrSpaceCast(AddrSpaceCastInst &I, Rewriter &R) {
  if (givesNull(I))
    return Constant::getNullValue(I.getType());
  IRBuilderBase &B = R.getBuilder();
  if (I.getType()->isVectorTy())
    return scalarize(B, I);
  Value *Start =
      B.CreatePtrToInt(R.getOptions().LocalWindowStart, B.getInt64Ty());
  // The window is 64 KB long.
  Value *Offset = B.CreateZExt(
      B.CreatePtrToInt(I.getOperand(0), B.getInt16Ty()), B.getInt64Ty());
  return B.CreateIntToPtr(B.CreateAdd(Start, Offset), I.getType());
}
