// Lanes.h - Takes vectors apart and puts them together.
//
// A scalar counts as a vector of one lane, so callers need not tell them apart.

#pragma once

#include "llvm/IR/IRBuilder.h"

namespace IGC {

/// Returns lane \p Index of \p V if a constant or a chain of insertelements
/// gives it, or else null.
llvm::Value *findLane(llvm::Value *V, unsigned Index);

/// Like findLane, but extracts the lane if it must.
llvm::Value *getLane(llvm::IRBuilderBase &B, llvm::Value *V, unsigned Index);

/// Inserts a lane even into a constant, where the builder would fold it away.
llvm::Value *insertLane(llvm::IRBuilderBase &B, llvm::Value *Vector,
                        llvm::Value *Lane, unsigned Index);

/// Builds a value of type \p T from the lanes that \p GetLane returns.
llvm::Value *buildLanes(llvm::IRBuilderBase &B, llvm::Type *T,
                        llvm::function_ref<llvm::Value *(unsigned)> GetLane);

/// Joins the lanes of \p Vector from \p First on into an integer of type \p T.
/// The lanes past its end are zero.
llvm::Value *joinLanes(llvm::IRBuilderBase &B, llvm::Value *Vector,
                       unsigned First, llvm::Type *T);

/// Bitcasts \p V. The builder would make a constant expression of a constant
/// whose number of lanes changes; this folds it, or builds an instruction.
llvm::Value *buildBitCast(llvm::IRBuilderBase &B, llvm::Value *V,
                          llvm::Type *T);

/// Repeats a lane-wise instruction for each lane, with its flags and hints.
llvm::Value *scalarize(llvm::IRBuilderBase &B, llvm::Instruction &I);

} // namespace IGC
