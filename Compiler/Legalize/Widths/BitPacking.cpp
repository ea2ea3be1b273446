// BitPacking.cpp - Bitcasts whose lanes do not line up with the target's words.

#include "Compiler/Legalize/Widths/Limbs.h"

#include "Compiler/Legalize/Arithmetic.h"
#include "Compiler/Legalize/Lanes.h"
#include "Compiler/Legalize/Types.h"

using namespace llvm;
using namespace IGC;

namespace {

/// Hands out the bits of a value in memory order, as many at a time as asked.
class BitReader {
public:
  BitReader(IRBuilderBase &B, const Limbs &Source) : B(B), Source(Source) {}

  /// Returns a \p Word with the next \p Count bits, and garbage above them.
  Value *read(unsigned Count, IntegerType *Word) {
    LimbBuilder Math(B);
    Value *Result = ConstantInt::get(Word, 0);
    for (unsigned Filled = 0; Filled != Count;) {
      if (Used == PieceBits)
        loadNextPiece();
      unsigned Taken = std::min(Count - Filled, PieceBits - Used);
      Value *Part = B.CreateZExtOrTrunc(
          Math.buildShift(Instruction::LShr, Piece, constantLike(Piece, Used)),
          Word);
      // The next piece goes above this one.
      if (Filled + Taken != Count && HasPadding)
        Part = B.CreateAnd(Part, maskTrailingOnes<uint64_t>(Taken));
      Result =
          Math.buildOr(Result, Math.buildShift(Instruction::Shl, Part,
                                               constantLike(Part, Filled)));
      Filled += Taken;
      Used += Taken;
    }
    return Result;
  }

private:
  void loadNextPiece() {
    unsigned Count = Source.Words.size();
    bool IsTop = Pieces % Count == Count - 1;
    Piece = getLane(B, Source.Words[Pieces % Count], Pieces / Count);
    PieceBits = Source.getWordBits() - (IsTop ? Source.getPaddingBits() : 0);
    HasPadding = IsTop && !Source.isPadded(Padding::Zeros);
    Used = 0;
    ++Pieces;
  }

  IRBuilderBase &B;
  const Limbs &Source;
  /// A piece is one word of one lane.
  unsigned Pieces = 0;
  Value *Piece = nullptr;
  unsigned PieceBits = 0;
  unsigned Used = 0;
  bool HasPadding = false;
};

} // namespace

Limbs IGC::regroupBits(IRBuilderBase &B, const Limbs &Source, Type *To) {
  unsigned Bits = To->getScalarSizeInBits();
  unsigned WordBits = Limbs::getWordBits(Bits);
  unsigned Count = Limbs::getWordCount(Bits);

  BitReader Reader(B, Source);
  SmallVector<Value *> Pieces;
  for (unsigned Lane = 0; Lane != getLaneCount(To); ++Lane)
    for (unsigned First = 0; First < Bits; First += WordBits)
      Pieces.push_back(
          Reader.read(std::min(WordBits, Bits - First), B.getIntNTy(WordBits)));

  Limbs Result = {{}, Bits};
  for (unsigned Word = 0; Word != Count; ++Word)
    Result.Words.push_back(
        buildLanes(B, withIntegerLanes(To, WordBits),
                   [&](unsigned Lane) { return Pieces[Lane * Count + Word]; }));
  return Result;
}
