// Rewrites.h - Every rewrite of one instruction, by the file that defines it.
//
// Rewriter.h gives their contract. Those that return bool edit in place, and
// say whether they did. Dispatch.cpp decides which applies.

#pragma once

#include "Compiler/Legalize/Rewriter.h"

namespace IGC {

// AddrSpaceCasts.cpp
bool isLoweredAddrSpaceCast(const llvm::User &Cast, const LegalizeOptions &);
llvm::Value *lowerAddrSpaceCast(llvm::AddrSpaceCastInst &, Rewriter &);

// BitCasts.cpp
llvm::Value *foldConstantBitCast(llvm::BitCastInst &, Rewriter &);
llvm::Value *lowerBitCastOfTrunc(llvm::BitCastInst &, Rewriter &);
llvm::Value *lowerTruncOfVector(llvm::TruncInst &, Rewriter &);
bool bypassTruncOfVector(llvm::TruncInst &, Rewriter &);
llvm::Value *lowerCompareOfTrunc(llvm::ICmpInst &, Rewriter &);

// BitIntrinsics.cpp
llvm::Value *lowerBitReversal(llvm::CallInst &, Rewriter &);
llvm::Value *lowerBitCount(llvm::CallInst &, Rewriter &);
llvm::Value *lowerFunnelShift(llvm::CallInst &, Rewriter &);

// Booleans.cpp
llvm::Value *lowerBoolSelect(llvm::SelectInst &, Rewriter &);
llvm::Value *lowerBoolPhi(llvm::PHINode &, Rewriter &);
llvm::Value *lowerBoolCompare(llvm::ICmpInst &, Rewriter &);
llvm::Value *lowerBoolArithmetic(llvm::BinaryOperator &, Rewriter &);
llvm::Value *lowerTruncToBool(llvm::TruncInst &, Rewriter &);
llvm::Value *lowerBoolInsert(llvm::InsertElementInst &, Rewriter &);
llvm::Value *lowerBoolExtract(llvm::ExtractElementInst &, Rewriter &);
llvm::Value *applyDeMorgan(llvm::BinaryOperator &, Rewriter &);
/// Returns the negation of \p Inverse, to replace \p Condition. The selects and
/// branches on \p Condition swap their arms and use \p Inverse itself.
llvm::Value *invertCondition(llvm::Instruction &Condition, llvm::Value *Inverse,
                             Rewriter &);
/// Does that with no new instruction, if \p I has no other kind of user.
bool invertInPlace(llvm::CmpInst &I, Rewriter &);

// ConstantExpressions.cpp
bool needsExpansion(const llvm::Value &, const LegalizeOptions &);
bool expandConstantOperands(llvm::Instruction &, Rewriter &);

// Conversions.cpp
llvm::Value *lowerIntToFloat(llvm::CastInst &, Rewriter &);
llvm::Value *lowerFloatToInt(llvm::CastInst &, Rewriter &);
llvm::Value *lowerSaturatingFloatToInt(llvm::CallInst &, Rewriter &);
llvm::Value *lowerBFloatResize(llvm::CastInst &, Rewriter &);

// FloatCompares.cpp
inline bool isMissingPredicate(llvm::CmpInst::Predicate P) {
  return P >= llvm::CmpInst::FCMP_ONE && P <= llvm::CmpInst::FCMP_ULE;
}
bool invertUnorderedCompare(llvm::FCmpInst &, Rewriter &);
llvm::Value *lowerFloatCompare(llvm::FCmpInst &, Rewriter &);
llvm::Value *lowerCompareKeepingNaNs(llvm::FCmpInst &, Rewriter &);
llvm::Value *lowerCompareIgnoringNaNs(llvm::FCmpInst &, Rewriter &);
llvm::Value *buildOrderedNotEqual(llvm::FCmpInst &, llvm::IRBuilderBase &);
llvm::Value *buildUnorderedOrEqual(llvm::FCmpInst &, llvm::IRBuilderBase &);

// FloatMath.cpp
llvm::Value *lowerCopySign(llvm::CallInst &, Rewriter &);
llvm::Value *lowerRounding(llvm::CallInst &, Rewriter &);
llvm::Value *computeInFloat(llvm::CallInst &, Rewriter &);
llvm::Value *lowerBFloatNegation(llvm::UnaryOperator &, Rewriter &);
llvm::Value *lowerDoubleSelect(llvm::SelectInst &, Rewriter &);

// GenISACalls.cpp
llvm::Value *lowerFPBinaryOperator(llvm::CallInst &, Rewriter &);
llvm::Value *lowerMulHigh(llvm::CallInst &, Rewriter &);
bool isHalfSample(const llvm::Instruction &);
llvm::Value *promoteHalfSample(llvm::CallInst &, Rewriter &);
bool promoteHalfSamples(llvm::CallInst &, Rewriter &);
/// Returns the high half of a product of 32-bit or 64-bit lanes.
llvm::Value *buildMulHigh(llvm::Value *, llvm::Value *, bool IsSigned,
                          Rewriter &);

// IntegerIntrinsics.cpp
llvm::Value *lowerOverflow(llvm::CallInst &, Rewriter &);
llvm::Value *lowerSaturation(llvm::CallInst &, Rewriter &);
llvm::Value *lowerSaturatingShift(llvm::CallInst &, Rewriter &);
llvm::Value *lowerMinMax(llvm::CallInst &, Rewriter &);
llvm::Value *lowerAbs(llvm::CallInst &, Rewriter &);
llvm::Value *lowerThreeWayCompare(llvm::CallInst &, Rewriter &);
llvm::Value *lowerReduction(llvm::CallInst &, Rewriter &);

// Memory.cpp
llvm::Value *lowerLoad(llvm::LoadInst &, Rewriter &);
bool isSplitStore(const llvm::StoreInst &, const llvm::DataLayout &,
                  const LegalizeOptions &);
llvm::Value *lowerStore(llvm::StoreInst &, Rewriter &);
/// Keeps a volatile access one access, though its value is split into leaves.
llvm::Value *stageVolatileAggregate(llvm::Instruction &, Rewriter &);
/// Repeat an access with another type, \p Offset bytes further on.
llvm::LoadInst *loadAs(llvm::LoadInst &, llvm::Type *, Rewriter &,
                       uint64_t Offset = 0);
llvm::StoreInst *storeAs(llvm::StoreInst &, llvm::Value *, Rewriter &,
                         uint64_t Offset = 0);

// OddOperands.cpp
bool resizeIndices(llvm::Instruction &, Rewriter &);
llvm::Value *lowerPointerCast(llvm::CastInst &, Rewriter &);
llvm::Value *lowerSwitch(llvm::SwitchInst &, Rewriter &);

// Remainder.cpp
bool mayApproximateRemainder(const llvm::Instruction &,
                             const LegalizeOptions &);
llvm::Value *lowerRemainder(llvm::BinaryOperator &, Rewriter &);

// Returns.cpp
/// Returns two or more of \p Returns, or none.
llvm::SmallVector<llvm::ReturnInst *>
findReturnsToMerge(llvm::ArrayRef<llvm::ReturnInst *> Returns);
void mergeReturns(llvm::ArrayRef<llvm::ReturnInst *> Exits, Rewriter &);

// StorageTypes.cpp
llvm::Value *lowerAlloca(llvm::AllocaInst &, Rewriter &);
llvm::Value *lowerGEP(llvm::GetElementPtrInst &, Rewriter &);

// Vectors.cpp
llvm::Value *lowerShuffle(llvm::ShuffleVectorInst &, Rewriter &);
bool isScalarizedSelect(const llvm::SelectInst &);
llvm::Value *lowerVectorSelect(llvm::SelectInst &, Rewriter &);
inline bool isConstantVector(const llvm::Value &V) {
  return llvm::isa<llvm::Constant>(V) &&
         llvm::isa<llvm::FixedVectorType>(V.getType()) &&
         !llvm::isa<llvm::UndefValue, llvm::ConstantExpr>(V);
}
/// Spells out a constant vector that is stored, or inserted into.
bool expandConstantVector(llvm::Instruction &, Rewriter &);

// WideDivision.cpp
llvm::Value *lowerWideDivision(llvm::BinaryOperator &, Rewriter &);

} // namespace IGC
