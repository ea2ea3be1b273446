// Memory.cpp - Loads and stores of types that memory does not have.
//
// A scalar or a vector stays one access, of exactly the original bytes.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "Compiler/Legalize/Lanes.h"
#include "Compiler/Legalize/Types.h"
#include "common/IR/Editing.h"
#include "common/IR/Promises.h"
#include "common/LLVMCompat/IR.h"

using namespace llvm;
using namespace IGC;

static Value *getAddressOf(IRBuilderBase &B, Value *Pointer, Type *T,
                           uint64_t Offset) {
  unsigned Space = Pointer->getType()->getPointerAddressSpace();
  if (Offset != 0)
    Pointer = B.CreateConstInBoundsGEP1_64(
        B.getInt8Ty(),
        B.CreateBitCast(Pointer, compat::getPointerTo(B.getInt8Ty(), Space)),
        Offset);
  Type *PointerType = compat::getPointerTo(T, Space);
  // The back end finds a buffer's offset only right behind an access.
  if (auto *Cast = dyn_cast<IntToPtrInst>(Pointer);
      Cast && Cast->getType() != PointerType)
    return B.CreateIntToPtr(Cast->getOperand(0), PointerType);
  return B.CreateBitCast(Pointer, PointerType);
}

/// Copies what an access says about the memory, but not about the value.
static void copyAccessMetadata(const Instruction &From, Instruction &To,
                               Type *FromType) {
  To.copyMetadata(From);
  // The tag of a whole aggregate is wrong for a field.
  keepOnly(To, promise::Scopes | promise::Invariance | promise::Parallelism |
                   (FromType->isAggregateType() ? 0 : promise::Type));
}

LoadInst *IGC::loadAs(LoadInst &I, Type *T, Rewriter &R, uint64_t Offset) {
  IRBuilderBase &B = R.getBuilder();
  LoadInst *New = B.CreateAlignedLoad(
      T, getAddressOf(B, I.getPointerOperand(), T, Offset),
      commonAlignment(I.getAlign(), Offset), I.isVolatile());
  New->setAtomic(I.getOrdering(), I.getSyncScopeID());
  copyAccessMetadata(I, *New, I.getType());
  return New;
}

StoreInst *IGC::storeAs(StoreInst &I, Value *V, Rewriter &R, uint64_t Offset) {
  IRBuilderBase &B = R.getBuilder();
  StoreInst *New = B.CreateAlignedStore(
      V, getAddressOf(B, I.getPointerOperand(), V->getType(), Offset),
      commonAlignment(I.getAlign(), Offset), I.isVolatile());
  New->setAtomic(I.getOrdering(), I.getSyncScopeID());
  copyAccessMetadata(I, *New, I.getValueOperand()->getType());
  return New;
}

// load volatile { i1, i32 }, %p
//   --> a volatile copy of its 8 bytes to a temporary, and a load from there
Value *IGC::stageVolatileAggregate(Instruction &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Type *T = getLoadStoreType(&I);
  Type *Bytes =
      ArrayType::get(B.getInt8Ty(), R.getLayout().getTypeStoreSize(T));
  R.moveTo(getFirstPoint(R.getFunction().getEntryBlock()));
  AllocaInst *Temporary = B.CreateAlloca(Bytes);
  Temporary->setAlignment(R.getLayout().getABITypeAlign(T));
  R.moveTo(I);
  Value *Typed = getAddressOf(B, Temporary, T, 0);
  if (auto *Load = dyn_cast<LoadInst>(&I)) {
    B.CreateStore(loadAs(*Load, Bytes, R), Temporary);
    return B.CreateLoad(T, Typed);
  }
  auto &Store = cast<StoreInst>(I);
  B.CreateStore(Store.getValueOperand(), Typed);
  return storeAs(Store, B.CreateLoad(Bytes, Temporary), R);
}

/// Whether lanes of \p T share bytes, so that poison in one could reach
/// another.
static bool isPackedVector(Type *T) {
  return T->isVectorTy() && T->getScalarSizeInBits() % 8 != 0;
}

static IntegerType *getStoredBitsType(Type *T, const DataLayout &Layout) {
  return IntegerType::get(T->getContext(), Layout.getTypeStoreSizeInBits(T));
}

/// Returns the type in which the bytes of \p T are accessed. Its lanes are as
/// wide as they can be without spanning two lanes of \p T.
static Type *getAccessType(Type *T, const DataLayout &Layout) {
  IntegerType *Whole = getStoredBitsType(T, Layout);
  unsigned Bits = Whole->getBitWidth();
  bool HasByteLanes = T->isVectorTy() && !isPackedVector(T);
  if (hasIrregularLanes(T) && !HasByteLanes && isStandardWidth(Bits))
    return Whole;

  unsigned Widest = Layout.getLargestLegalIntTypeSizeInBits();
  unsigned Unit = Widest < 8 ? 64 : 1u << Log2_32(std::min(Widest, 64u));
  while ((HasByteLanes ? T->getScalarSizeInBits() : Bits) % Unit != 0)
    Unit /= 2;
  Type *Lane = IntegerType::get(T->getContext(), Unit);
  return Unit == Bits ? Lane : FixedVectorType::get(Lane, Bits / Unit);
}

static IntegerType *getValueBitsType(Type *T) {
  return IntegerType::get(T->getContext(), T->getPrimitiveSizeInBits());
}

// load i21
//   --> trunc (bitcast (load <3 x i8>) to i24)
Value *IGC::lowerLoad(LoadInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Type *T = I.getType();
  IntegerType *Stored = getStoredBitsType(T, R.getLayout());
  Value *V = loadAs(I, getAccessType(T, R.getLayout()), R);
  if (isPackedVector(T))
    V = R.freeze(V);
  if (Stored != getValueBitsType(T))
    V = B.CreateTrunc(B.CreateBitCast(V, Stored), getValueBitsType(T));
  return B.CreateBitCast(V, T);
}

bool IGC::isSplitStore(const StoreInst &I, const LegalizeOptions &Options) {
  Type *T = I.getValueOperand()->getType();
  return !Options.KeepsStandardStores && !I.isAtomic() &&
         getAccessType(T, I.getModule()->getDataLayout()) != T;
}

// store i21 %v
//   --> store (bitcast (zext %v to i24) to <3 x i8>)
Value *IGC::lowerStore(StoreInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *V = I.getValueOperand();
  Type *T = V->getType();
  IntegerType *Stored = getStoredBitsType(T, R.getLayout());
  if (isPackedVector(T))
    V = R.freeze(V);
  if (Stored != getValueBitsType(T))
    V = B.CreateZExt(buildBitCast(B, V, getValueBitsType(T)), Stored);
  return storeAs(I, buildBitCast(B, V, getAccessType(T, R.getLayout())), R);
}
