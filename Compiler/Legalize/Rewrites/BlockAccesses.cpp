// BlockAccesses.cpp - memcpy, memmove and memset, as loads and stores.
//
// A short block is done in a row. Any other takes a loop over chunks, and then
// the bytes that are left. If a memmove must go backward, every access goes to
// its mirror image in the block, so one loop serves both directions.
//
// LLVM's LowerMemIntrinsics needs a TargetTransformInfo, and without a target
// copies a byte at a time.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "Compiler/Legalize/Arithmetic.h"
#include "Compiler/Legalize/Lanes.h"
#include "common/IR/Promises.h"
#include "common/ResourceAddrSpace.h"

using namespace llvm;
using namespace IGC;

static constexpr uint64_t ChunkBytes = 16;
static constexpr uint64_t MaxBytesInARow = 128;

namespace {

class BlockAccess {
public:
  BlockAccess(MemIntrinsic &I, Rewriter &R)
      : I(I), Copy(dyn_cast<MemTransferInst>(&I)), R(R), B(R.getBuilder()) {}

  void lower();

private:
  /// \p Offset is a multiple of \p Alignment.
  struct Piece {
    Value *Offset;
    uint64_t Size;
    Align Alignment;
  };

  Value *goesBackward();
  Piece orient(Piece P);
  Value *fill(uint64_t Size);
  Value *read(const Piece &P);
  void write(const Piece &P, Value *V);
  void annotate(Instruction &Access);
  void accessInARow(uint64_t Begin, uint64_t End);
  void accessInALoop(Value *Begin, Value *End, uint64_t Size);

  MemIntrinsic &I;
  /// Null for a memset.
  MemTransferInst *Copy;
  Rewriter &R;
  IRBuilderBase &B;
  Value *Length = nullptr;
  /// Null if it always goes forward.
  Value *IsBackward = nullptr;
  /// The byte of a memset, four times.
  Value *Word = nullptr;
};

} // namespace

/// Whether the destination lies above the source, if they overlap at all.
/// Returns null if they cannot.
Value *BlockAccess::goesBackward() {
  Value *To = Copy->getRawDest(), *From = Copy->getRawSource();
  bool IsForGPU = R.getOptions().HasGPUAddressSpaces;
  if (IsForGPU && Copy->getSourceAddressSpace() == ADDRESS_SPACE_CONSTANT)
    return nullptr;
  unsigned Generic = IsForGPU ? unsigned(ADDRESS_SPACE_GENERIC) : 0;
  if (Copy->getDestAddressSpace() == Generic)
    From = B.CreatePointerBitCastOrAddrSpaceCast(From, To->getType());
  else if (Copy->getSourceAddressSpace() == Generic)
    To = B.CreatePointerBitCastOrAddrSpaceCast(To, From->getType());
  if (To->getType() == From->getType())
    return B.CreateICmpUGT(To, From);
  // Two other spaces are apart, or else have the same addresses.
  To = B.CreatePtrToInt(To, B.getInt64Ty());
  return B.CreateICmpUGT(To, B.CreatePtrToInt(From, B.getInt64Ty()));
}

BlockAccess::Piece BlockAccess::orient(Piece P) {
  if (!IsBackward)
    return P;
  Value *Mirrored =
      B.CreateSub(B.CreateSub(Length, constantLike(Length, P.Size)), P.Offset);
  auto *Known = dyn_cast<ConstantInt>(Length);
  return {
      B.CreateSelect(IsBackward, Mirrored, P.Offset), P.Size,
      commonAlignment(P.Alignment, Known ? Known->getZExtValue() - P.Size : 1)};
}

static Type *getVectorOrLane(Type *Lane, uint64_t Count) {
  return Count == 1 ? Lane : FixedVectorType::get(Lane, Count);
}

Value *BlockAccess::fill(uint64_t Size) {
  bool IsWords = Size % 4 == 0;
  Value *Lane = IsWords ? Word : cast<MemSetInst>(I).getValue();
  return buildLanes(B,
                    getVectorOrLane(Lane->getType(), IsWords ? Size / 4 : Size),
                    [&](unsigned) { return Lane; });
}

void BlockAccess::annotate(Instruction &Access) {
  Access.copyMetadata(I);
  keepOnly(Access, promise::Scopes);
}

/// Lanes of bytes keep poison in one byte from reaching the next.
Value *BlockAccess::read(const Piece &P) {
  if (!Copy)
    return fill(P.Size);
  Type *T = getVectorOrLane(B.getInt8Ty(), P.Size);
  LoadInst *Load = B.CreateAlignedLoad(
      T, getAddressOf(B, Copy->getRawSource(), T, P.Offset),
      std::min(Copy->getSourceAlign().valueOrOne(), P.Alignment),
      I.isVolatile());
  annotate(*Load);
  return Load;
}

void BlockAccess::write(const Piece &P, Value *V) {
  annotate(*B.CreateAlignedStore(
      V, getAddressOf(B, I.getRawDest(), V->getType(), P.Offset),
      std::min(I.getDestAlign().valueOrOne(), P.Alignment), I.isVolatile()));
}

/// Reads all before it writes any, so it is right for any overlap.
void BlockAccess::accessInARow(uint64_t Begin, uint64_t End) {
  SmallVector<std::pair<Piece, Value *>> Pieces;
  while (Begin != End) {
    uint64_t Size = std::min(End - Begin, target::MaxAccessBytes);
    Size = Size > 4 ? alignDown(Size, 4) : Size;
    Piece P = orient({constantLike(Length, Begin), Size,
                      commonAlignment(Align(MaxBytesInARow), Begin)});
    Pieces.emplace_back(P, read(P));
    Begin += Size;
  }
  for (const auto &[P, V] : Pieces)
    write(P, V);
}

void BlockAccess::accessInALoop(Value *Begin, Value *End, uint64_t Size) {
  BasicBlock *Entry =
      R.beginLoop(getIntrinsicName(I),
                  isa<Constant>(End) ? nullptr : B.CreateICmpNE(Begin, End));
  PHINode *Offset = B.CreatePHI(Begin->getType(), 2, "offset");
  Piece P = orient({Offset, Size, Align(Size)});
  write(P, read(P));
  Value *Next = B.CreateAdd(Offset, constantLike(Offset, Size));
  Offset->addIncoming(Begin, Entry);
  Offset->addIncoming(Next, B.GetInsertBlock());
  R.endLoop(B.CreateICmpNE(Next, End));
}

void BlockAccess::lower() {
  // An offset is signed, so a length that may be large needs the wide type.
  auto *Known = dyn_cast<ConstantInt>(I.getLength());
  Type *Index = Known && Known->getValue().isIntN(31)
                    ? B.getInt32Ty()
                    : R.getLayout().getIndexType(I.getRawDest()->getType());
  Length = B.CreateZExtOrTrunc(I.getLength(), Index);
  Known = dyn_cast<ConstantInt>(Length);
  if (!Copy)
    Word = B.CreateMul(
        B.CreateZExt(R.freeze(cast<MemSetInst>(I).getValue()), B.getInt32Ty()),
        B.getInt32(0x01010101));
  if (Known && !Known->uge(MaxBytesInARow + 1))
    return accessInARow(0, Known->getZExtValue());

  if (isa<MemMoveInst>(I))
    IsBackward = goesBackward();
  Value *Whole = B.CreateAnd(Length, constantLike(Length, -ChunkBytes));
  accessInALoop(constantLike(Length, 0), Whole, ChunkBytes);
  if (Known)
    accessInARow(cast<ConstantInt>(Whole)->getZExtValue(),
                 Known->getZExtValue());
  else
    accessInALoop(Whole, Length, 1);
}

Value *IGC::lowerBlockAccess(MemIntrinsic &I, Rewriter &R) {
  BlockAccess(I, R).lower();
  R.erase(I);
  return nullptr;
}
