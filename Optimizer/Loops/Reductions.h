// Reductions.h - Folds the lanes of a vector into a scalar.
//
// `Op` is a binary opcode, or ICmp or FCmp for a minimum or maximum. The new
// operations get the flags that all of `RedOps` have, so those must hold in the
// order that the reduction takes.

#pragma once

#include "llvm/Analysis/IVDescriptors.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/IRBuilder.h"

namespace IGC {

/// Was a member of RecurrenceDescriptor.
enum MinMaxRecurrenceKind {
  MRK_Invalid,
  MRK_UIntMin,
  MRK_UIntMax,
  MRK_SIntMin,
  MRK_SIntMax,
  MRK_FloatMin,
  MRK_FloatMax,
};

/// Was a member of TargetTransformInfo.
struct ReductionFlags {
  bool IsMaxOp = false;
  bool IsSigned = false;
  bool NoNaN = false;
};

/// For floats, the result is \p Right if either is a NaN. For integers, it is a
/// compare and a select on LLVM 14, and an intrinsic on later releases.
llvm::Value *createMinMaxOp(llvm::IRBuilderBase &Builder,
                            MinMaxRecurrenceKind RK, llvm::Value *Left,
                            llvm::Value *Right);

/// Folds the lanes of \p Src into \p Acc, lane 0 first.
llvm::Value *getOrderedReduction(llvm::IRBuilderBase &Builder, llvm::Value *Acc,
                                 llvm::Value *Src, unsigned Op,
                                 MinMaxRecurrenceKind MinMaxKind = MRK_Invalid,
                                 llvm::ArrayRef<llvm::Value *> RedOps = {});

/// Halves \p Src, whose length is a power of two, until one lane is left.
llvm::Value *getShuffleReduction(llvm::IRBuilderBase &Builder, llvm::Value *Src,
                                 unsigned Op,
                                 MinMaxRecurrenceKind MinMaxKind = MRK_Invalid,
                                 llvm::ArrayRef<llvm::Value *> RedOps = {});

/// Uses shuffles if the target would expand the reduction intrinsic and they
/// can do its work, and the intrinsic otherwise. \p Opcode is add, mul, and,
/// or, xor, fadd, fmul, icmp or fcmp: any other gives null.
llvm::Value *createSimpleTargetReduction(
    llvm::IRBuilderBase &B, const llvm::TargetTransformInfo *TTI,
    unsigned Opcode, llvm::Value *Src, ReductionFlags Flags = {},
    llvm::ArrayRef<llvm::Value *> RedOps = {});

/// Does that with the kind and the fast-math flags of \p Desc. Returns null for
/// a kind that no opcode describes, such as an any-of reduction.
llvm::Value *createTargetReduction(llvm::IRBuilderBase &B,
                                   const llvm::TargetTransformInfo *TTI,
                                   llvm::RecurrenceDescriptor &Desc,
                                   llvm::Value *Src, bool NoNaN = false);

/// Gives \p I the flags common to \p VL, or to those of its members that have
/// the opcode of \p OpValue.
void propagateIRFlags(llvm::Value *I, llvm::ArrayRef<llvm::Value *> VL,
                      llvm::Value *OpValue = nullptr);

} // namespace IGC
