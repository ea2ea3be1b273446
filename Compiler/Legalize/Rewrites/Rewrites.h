// Rewrites.h - The functions that Rules.def names, and what they share.

#pragma once

#include "Compiler/Legalize/Rewriter.h"
#include "Compiler/Target/GenISA.h"

#include "llvm/IR/IntrinsicInst.h"

namespace IGC {

#define RULE(Name, Class, Guard, Function, Traits)                             \
  llvm::Value *Function(llvm::Class &, Rewriter &);
#define BATCH(Name, Class, Guard, Function, Traits)                            \
  void Function(llvm::ArrayRef<llvm::Instruction *>, Rewriter &);
#define LACK(Name, Class, Guard, Traits)
#include "Compiler/Legalize/Rewrites/Rules.def"

bool isLoweredAddrSpaceCast(const llvm::User &Cast, const LegalizeOptions &);
bool needsExpansion(const llvm::Value &, const LegalizeOptions &);
bool hasConstantToExpand(const llvm::Instruction &, const LegalizeOptions &);
bool isHighProduct(const llvm::CallInst &);
bool isHalfSample(const llvm::CallInst &);
bool isSplitStore(const llvm::StoreInst &, const LegalizeOptions &);
bool isPlainArithmetic(const llvm::CallInst &);
bool isReordering(const llvm::IntrinsicInst &);
bool lacksDivision(llvm::Type *, Rewriter &);
/// Whether a division of i64 needs no loop.
bool isShortDivision(const llvm::BinaryOperator &, const llvm::DataLayout &);
bool isDoubleBuiltin(const llvm::CallInst &);
bool isAccessOfInt64(const llvm::Instruction &);
bool computesOnInt64(const llvm::Instruction &);
/// Whether the i64 \p V is known to be an extension of its low word.
bool fitsInWord(const llvm::Value *V, bool IsSigned, const llvm::DataLayout &);
/// Whether the GPU's own estimate will not do for an fdiv or a sqrt.
bool needsExactRounding(const llvm::Instruction &, const LegalizeOptions &);
bool hasExactInverse(const llvm::Value *Divisor);
bool isLaneWise(const llvm::Instruction &);
/// Whether the back end cannot do a lane-wise \p I on whole vectors.
bool mustGoByLanes(const llvm::Instruction &I, Rewriter &);
/// Whether one access can move the vector \p T.
bool isAccessible(llvm::Type *T, Rewriter &);
/// Whether a value of type \p T should not be left between two bitcasts.
bool isLackedInBetween(llvm::Type *T, Rewriter &);
/// These two take an atomic instruction.
bool needsSwapLoop(const llvm::Instruction &, Rewriter &);
bool isOutOfReach(const llvm::Instruction &, Rewriter &);

/// Whether an index or the condition of a switch cannot have the type \p T.
inline bool isOddSelector(const llvm::Type *T, const Rewriter &R) {
  return hasOddLanes(T) || (hasBoolLanes(T) && !R.takes(BackEnd::AnyStructure));
}

inline bool isConstantVector(const llvm::Value &V) {
  return llvm::isa<llvm::Constant>(V) &&
         llvm::isa<llvm::FixedVectorType>(V.getType()) &&
         !llvm::isa<llvm::UndefValue, llvm::ConstantExpr>(V);
}

/// Returns the negation of \p Inverse, to replace \p Condition. The selects and
/// branches on \p Condition swap their arms and use \p Inverse itself.
llvm::Value *invertCondition(llvm::Instruction &Condition, llvm::Value *Inverse,
                             Rewriter &);
/// Does the same with no new instruction, if \p I has no other users.
bool invertInPlace(llvm::CmpInst &I, Rewriter &);

llvm::Value *lowerCompareKeepingNaNs(llvm::FCmpInst &, Rewriter &);
llvm::Value *lowerCompareIgnoringNaNs(llvm::FCmpInst &, Rewriter &);
llvm::Value *buildOrderedNotEqual(llvm::FCmpInst &, llvm::IRBuilderBase &);
llvm::Value *buildUnorderedOrEqual(llvm::FCmpInst &, llvm::IRBuilderBase &);

/// Calls an intrinsic whose operands have the type of its result, for each
/// lane.
llvm::Value *callGenISA(GenISA, llvm::ArrayRef<llvm::Value *> Operands,
                        Rewriter &);

/// Builds the GPU's own `1.0 / Y`, marked with the error that it may have.
llvm::Value *buildReciprocal(llvm::IRBuilderBase &, llvm::Value *Y);

/// Converts a scalar to or from a float, in integer arithmetic. \p IsSigned is
/// for an integer operand, and \p Mode for a float result.
llvm::Value *buildSoftConversion(llvm::Value *X, llvm::Type *To, bool IsSigned,
                                 llvm::RoundingMode Mode, Rewriter &);

/// Returns the high half of a product.
llvm::Value *buildMulHigh(llvm::Value *, llvm::Value *, bool IsSigned,
                          Rewriter &);

/// Gives the users of single lanes of \p I theirs from \p Chain, and returns
/// it.
llvm::Value *forwardToExtracts(llvm::Instruction &I, llvm::Value *Chain,
                               Rewriter &);

/// Keeps every byte of a volatile access, though its value is split into
/// leaves.
llvm::Value *stageVolatileAggregate(llvm::Instruction &, Rewriter &);

/// Returns a pointer to a \p T that lies \p Offset bytes from \p Pointer.
llvm::Value *getAddressOf(llvm::IRBuilderBase &, llvm::Value *Pointer,
                          llvm::Type *T, llvm::Value *Offset = nullptr);

/// Builds an alloca like \p I, for \p Count values of type \p T.
llvm::Value *replaceAlloca(llvm::AllocaInst &I, llvm::Type *T,
                           llvm::Value *Count, Rewriter &);

/// Repeat an access with another type, \p Offset bytes further on.
llvm::LoadInst *loadAs(llvm::LoadInst &, llvm::Type *, Rewriter &,
                       uint64_t Offset = 0);
llvm::StoreInst *storeAs(llvm::StoreInst &, llvm::Value *, Rewriter &,
                         uint64_t Offset = 0);

/// Returns the exits of \p F, if it has more than one.
llvm::SmallVector<llvm::ReturnInst *> findReturnsToMerge(llvm::Function &F);
void mergeReturns(llvm::ArrayRef<llvm::ReturnInst *> Exits, Rewriter &);

/// Orders the blocks and allocas, and separates the repeated edges into phis.
void tidyStructure(Rewriter &);

/// GenOptLegalizer: undoes the odd widths that the optimizer makes from vectors
/// and from bytes.
bool undoOptimizerWidths(llvm::Function &F);

} // namespace IGC
