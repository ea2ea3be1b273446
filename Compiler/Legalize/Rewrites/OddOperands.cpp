// OddOperands.cpp - Indices, addresses and switches of odd widths.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "Compiler/Legalize/Types.h"

using namespace llvm;
using namespace IGC;

/// An index is cut to 64 bits. A GEP does that anyway; any other index that
/// does not fit is out of range.
static void resize(Use &Index, bool IsSigned, Rewriter &R) {
  Type *T = Index->getType();
  Type *Resized =
      withIntegerLanes(T, getPromotedWidth(T->getScalarSizeInBits()));
  R.setOperand(Index, R.getBuilder().CreateIntCast(Index, Resized, IsSigned));
}

// extractelement %v, i5 %i
//   --> extractelement %v, (zext %i to i32)
Value *IGC::resizeIndex(Instruction &I, Rewriter &R) {
  resize(I.getOperandUse(I.getNumOperands() - 1), /*IsSigned=*/false, R);
  return nullptr;
}

// getelementptr %p, i24 %i
//   --> getelementptr %p, (sext %i to i32)
Value *IGC::resizeOffsets(GetElementPtrInst &I, Rewriter &R) {
  for (Use &Index : I.indices())
    if (isOddSelector(Index->getType(), R))
      resize(Index, /*IsSigned=*/true, R);
  return nullptr;
}

// ptrtoint %p to i48
//   --> trunc (ptrtoint %p to i64) to i48
Value *IGC::lowerPointerCast(CastInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *X = I.getOperand(0);
  bool GivesPointer = isa<IntToPtrInst>(I);
  Type *Pointer = GivesPointer ? I.getType() : X->getType();
  Type *Address = withIntegerLanes(
      Pointer,
      getPromotedWidth(R.getLayout().getPointerTypeSizeInBits(Pointer)));
  if (GivesPointer)
    return B.CreateIntToPtr(B.CreateZExtOrTrunc(X, Address), Pointer);
  // For a global, the builder would fold the two casts back into the one.
  return B.CreateZExtOrTrunc(B.Insert(new PtrToIntInst(X, Address)),
                             I.getType());
}

// switch i24 %x
//   --> switch (zext %x to i32)
// switch i128 %x
//   --> switch on the number of the case that equals %x
Value *IGC::resizeSwitch(SwitchInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *X = I.getCondition();
  unsigned Bits = X->getType()->getIntegerBitWidth();
  bool IsWide = Bits > 64;
  IntegerType *T = B.getIntNTy(IsWide ? 32 : getPromotedWidth(Bits));
  auto GetLabel = [&](const SwitchInst::CaseHandle &Case) {
    return ConstantInt::get(T, IsWide ? Case.getCaseIndex() + 1
                                      : Case.getCaseValue()->getZExtValue());
  };

  Value *Key = IsWide ? B.getInt32(0) : B.CreateZExt(X, T);
  if (IsWide)
    for (const SwitchInst::CaseHandle &Case : I.cases())
      Key = B.CreateSelect(B.CreateICmpEQ(X, Case.getCaseValue()),
                           GetLabel(Case), Key);
  SwitchInst *New = B.CreateSwitch(Key, I.getDefaultDest(), I.getNumCases());
  for (const SwitchInst::CaseHandle &Case : I.cases())
    New->addCase(GetLabel(Case), Case.getCaseSuccessor());
  New->copyMetadata(I);
  return New;
}
