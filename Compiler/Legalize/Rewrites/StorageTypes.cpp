// StorageTypes.cpp - Takes irregular types out of allocas and GEPs.
//
// Every byte keeps its address, so the users of the memory need no change.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "Compiler/Legalize/Types.h"
#include "common/LLVMCompat/IR.h"

#include "llvm/IR/GetElementPtrTypeIterator.h"

using namespace llvm;
using namespace IGC;

Value *IGC::replaceAlloca(AllocaInst &I, Type *T, Value *Count, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  AllocaInst *New = B.CreateAlloca(T, I.getType()->getAddressSpace(), Count);
  New->setAlignment(I.getAlign());
  New->setUsedWithInAlloca(I.isUsedWithInAlloca());
  New->copyMetadata(I);
  New->takeName(&I);
  // A typed pointer's cast will die, and a variable must not go with it.
  if (I.isUsedByMetadata())
    ValueAsMetadata::handleRAUW(&I, New);
  return B.CreateBitCast(New, I.getType());
}

// alloca [4 x i1]
//   --> alloca [4 x i8]
Value *IGC::lowerAlloca(AllocaInst &I, Rewriter &R) {
  return replaceAlloca(I, R.getTypes().getStorageType(I.getAllocatedType()),
                       I.getArraySize(), R);
}

static Value *castPointee(IRBuilderBase &B, Value *Pointer, Type *Pointee) {
  Type *T =
      withLanes(Pointer->getType(),
                compat::getPointerTo(
                    Pointee, Pointer->getType()->getPointerAddressSpace()));
  auto *Cast = dyn_cast<BitCastInst>(Pointer);
  return Cast && Cast->getSrcTy() == T ? Cast->getOperand(0)
                                       : B.CreateBitCast(Pointer, T);
}

/// Does the arithmetic of \p I in bytes.
static Value *addOffsets(GetElementPtrInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  const DataLayout &Layout = R.getLayout();
  Type *IndexType =
      Layout.getIndexType(I.getPointerOperandType()->getScalarType());
  Value *Pointer = castPointee(B, I.getPointerOperand(), B.getInt8Ty());
  for (auto Step = gep_type_begin(I); Step != gep_type_end(I); ++Step) {
    Value *Index = Step.getOperand();
    Type *OffsetType = withLanes(Index->getType(), IndexType);
    Value *Offset = nullptr;
    if (StructType *Struct = Step.getStructTypeOrNull()) {
      uint64_t Field = cast<Constant>(Index)->getUniqueInteger().getZExtValue();
      Offset = ConstantInt::get(
          OffsetType, Layout.getStructLayout(Struct)->getElementOffset(Field));
    } else {
      Offset = B.CreateMul(
          B.CreateSExtOrTrunc(Index, OffsetType),
          ConstantInt::get(OffsetType,
                           Layout.getTypeAllocSize(Step.getIndexedType())));
    }
    Pointer = B.CreateGEP(B.getInt8Ty(), Pointer, Offset);
  }
  return Pointer;
}

static bool indexesIntoVector(const GetElementPtrInst &I) {
  bool WasVector = false;
  for (auto Step = gep_type_begin(I); Step != gep_type_end(I); ++Step) {
    if (WasVector)
      return true;
    WasVector = Step.getIndexedType()->isVectorTy();
  }
  return false;
}

// getelementptr { i1, i24 }, %p, 0, 1
//   --> getelementptr { i8, i32 }, %p, 0, 1
Value *IGC::lowerGEP(GetElementPtrInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Type *Same = R.getTypes().getMirror(I.getSourceElementType());
  if (!Same || indexesIntoVector(I))
    return B.CreateBitCast(addOffsets(I, R), I.getType());
  auto *New = GetElementPtrInst::Create(
      Same, castPointee(B, I.getPointerOperand(), Same),
      SmallVector<Value *>(I.indices()));
  New->copyMetadata(I);
  New->copyIRFlags(&I);
  New->setIsInBounds(I.isInBounds());
  return B.CreateBitCast(B.Insert(New), I.getType());
}
