// Memory.cpp - Loads and stores of types that memory does not have.
//
// Exactly the original bytes are accessed: in one access, if the back end has
// one of that size.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "Compiler/Legalize/Lanes.h"
#include "Compiler/Legalize/Types.h"
#include "common/IR/Editing.h"
#include "common/IR/Promises.h"
#include "common/LLVMCompat/IR.h"

using namespace llvm;
using namespace IGC;

Value *IGC::getAddressOf(IRBuilderBase &B, Value *Pointer, Type *T,
                         Value *Offset) {
  unsigned Space = Pointer->getType()->getPointerAddressSpace();
  Type *PointerType = compat::getPointerTo(T, Space);
  if (auto *Known = dyn_cast_or_null<ConstantInt>(Offset);
      Known && Known->isZero())
    Offset = nullptr;
  if (!Offset && Pointer->getType() == PointerType)
    return Pointer;
  if (auto *Cast = dyn_cast<BitCastInst>(Pointer);
      Cast && Cast->getSrcTy()->isPointerTy())
    Pointer = Cast->getOperand(0);

  // Intel's back end finds a buffer's offset only right behind an access.
  const DataLayout &Layout = B.GetInsertBlock()->getModule()->getDataLayout();
  if (auto *Cast = dyn_cast<IntToPtrInst>(Pointer);
      Cast && (!Offset || Cast->isNoopCast(Layout))) {
    Value *Address = Cast->getOperand(0);
    if (Offset)
      Address =
          B.CreateAdd(Address, B.CreateSExtOrTrunc(Offset, Address->getType()));
    return B.CreateIntToPtr(Address, PointerType);
  }
  if (Offset)
    Pointer = B.CreateGEP(
        B.getInt8Ty(),
        B.CreateBitCast(Pointer, compat::getPointerTo(B.getInt8Ty(), Space)),
        B.CreateSExtOrTrunc(Offset, Layout.getIndexType(PointerType)));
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
      T, getAddressOf(B, I.getPointerOperand(), T, B.getInt64(Offset)),
      commonAlignment(I.getAlign(), Offset), I.isVolatile());
  New->setAtomic(I.getOrdering(), I.getSyncScopeID());
  copyAccessMetadata(I, *New, I.getType());
  return New;
}

StoreInst *IGC::storeAs(StoreInst &I, Value *V, Rewriter &R, uint64_t Offset) {
  IRBuilderBase &B = R.getBuilder();
  StoreInst *New = B.CreateAlignedStore(
      V,
      getAddressOf(B, I.getPointerOperand(), V->getType(), B.getInt64(Offset)),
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
  uint64_t Size = R.getLayout().getTypeStoreSize(T);
  R.moveTo(getFirstPoint(R.getFunction().getEntryBlock()));
  AllocaInst *Temporary = B.CreateAlloca(R.getTypes().getStorageType(T));
  Align Own = R.getLayout().getABITypeAlign(T);
  Temporary->setAlignment(Own);
  R.moveTo(I);
  Value *Typed = getAddressOf(B, Temporary, T);
  Value *Pointer = getLoadStorePointerOperand(&I);
  Align Stated = getLoadStoreAlignment(&I);
  if (isa<LoadInst>(I)) {
    B.CreateMemCpy(Temporary, Own, Pointer, Stated, Size, /*isVolatile=*/true);
    return B.CreateLoad(T, Typed);
  }
  B.CreateStore(I.getOperand(0), Typed);
  return B.CreateMemCpy(Pointer, Stated, Temporary, Own, Size,
                        /*isVolatile=*/true);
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

bool IGC::isAccessible(Type *T, Rewriter &R) {
  // An atomic access, or one of irregular lanes, has an earlier rule.
  return !isa<FixedVectorType>(T) ||
         (!R.getTypes().isSplitVector(T) &&
          (R.takes(BackEnd::AnyAccessSize) ||
           target::isAccessSize(R.getLayout().getTypeStoreSize(T))));
}

/// Cuts the vector \p T into the largest pieces that can be accessed. \p Visit
/// gets the type, the first lane and the offset of each.
static void forEachPiece(Type *T, Rewriter &R,
                         function_ref<void(Type *, unsigned, uint64_t)> Visit) {
  Type *Lane = T->getScalarType();
  uint64_t LaneBytes = R.getLayout().getTypeStoreSize(Lane);
  for (unsigned First = 0, Count = 0; First != getLaneCount(T);
       First += Count) {
    Count = std::min<unsigned>(getLaneCount(T) - First, target::MaxAccessBytes);
    while (Count > 1 && !isAccessible(FixedVectorType::get(Lane, Count), R))
      --Count;
    Visit(Count == 1 ? Lane : FixedVectorType::get(Lane, Count), First,
          First * LaneBytes);
  }
}

// load <3 x i8>
//   --> a load of <2 x i8>, and one of i8
Value *IGC::splitVectorLoad(LoadInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  SmallVector<Value *> Lanes;
  forEachPiece(I.getType(), R, [&](Type *T, unsigned, uint64_t Offset) {
    Value *Piece = loadAs(I, T, R, Offset);
    for (unsigned Index = 0; Index != getLaneCount(T); ++Index)
      Lanes.push_back(getLane(B, Piece, Index));
  });
  return forwardToExtracts(
      I, buildLanes(B, I.getType(), [&](unsigned At) { return Lanes[At]; }), R);
}

// store <3 x i8> %v
//   --> a store of <2 x i8>, and one of i8
Value *IGC::splitVectorStore(StoreInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *Whole = I.getValueOperand();
  forEachPiece(Whole->getType(), R,
               [&](Type *T, unsigned First, uint64_t Offset) {
                 storeAs(I,
                         buildLanes(B, T,
                                    [&](unsigned At) {
                                      return getLane(B, Whole, First + At);
                                    }),
                         R, Offset);
               });
  R.erase(I);
  return nullptr;
}
