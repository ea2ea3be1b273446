// Vectors.cpp - Spells out shuffles and constant vectors, lane by lane.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "Compiler/Legalize/Lanes.h"
#include "common/LLVMCompat/IR.h"

using namespace llvm;
using namespace IGC;

/// Returns the operand of \p I that has more lanes in place than the other.
static std::optional<unsigned> findBaseOperand(const ShuffleVectorInst &I) {
  if (I.changesLength())
    return std::nullopt;
  ArrayRef<int> Mask = I.getShuffleMask();
  unsigned InPlace[2] = {};
  for (unsigned Lane = 0; Lane != Mask.size(); ++Lane) {
    // The base's lane may be poison, and so cannot stand for undef.
    if (Mask[Lane] < 0 && !compat::UnsetShuffleLaneIsPoison)
      return std::nullopt;
    if (Mask[Lane] >= 0 && Mask[Lane] % Mask.size() == Lane)
      ++InPlace[Mask[Lane] / Mask.size()];
  }
  if (InPlace[0] == InPlace[1])
    return std::nullopt;
  return InPlace[1] > InPlace[0];
}

// shufflevector %a, %b, <0, 5, 2, 3>
//   --> insertelement %a, (extractelement %b, 1), 1
Value *IGC::lowerShuffle(ShuffleVectorInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  unsigned SourceLanes = getLaneCount(I.getOperand(0)->getType());
  auto GetLane = [&](unsigned Lane) -> Value * {
    int Source = I.getMaskValue(Lane);
    if (Source < 0)
      return UndefValue::get(I.getType()->getScalarType());
    return getLane(B, I.getOperand(Source / SourceLanes), Source % SourceLanes);
  };

  std::optional<unsigned> Base = findBaseOperand(I);
  if (!Base)
    return buildLanes(B, I.getType(), GetLane);
  Value *Result = I.getOperand(*Base);
  for (unsigned Lane = 0; Lane != SourceLanes; ++Lane) {
    int Source = I.getMaskValue(Lane);
    if (Source >= 0 && unsigned(Source) != *Base * SourceLanes + Lane)
      Result = insertLane(B, Result, GetLane(Lane), Lane);
  }
  return Result;
}

// select %c, <2 x float> %a, <2 x float> %b
//   --> a select for each lane
Value *IGC::lowerVectorSelect(SelectInst &I, Rewriter &R) {
  // Freeze: with one condition, every lane must come from the same arm.
  if (!I.getCondition()->getType()->isVectorTy())
    I.setCondition(R.freeze(I.getCondition()));
  return lowerByLanes(I, R);
}

// store <2 x i32> <i32 1, i32 2>, %p
//   --> store (insertelement (insertelement undef, 1, 0), 2, 1), %p
Value *IGC::expandConstantVector(Instruction &I, Rewriter &R) {
  Use &Vector = I.getOperandUse(0);
  R.setOperand(
      Vector, buildLanes(R.getBuilder(), Vector->getType(), [&](unsigned Lane) {
        return findLane(Vector, Lane);
      }));
  return nullptr;
}
