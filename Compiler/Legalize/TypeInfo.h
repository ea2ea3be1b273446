// TypeInfo.h - Answers what takes a walk over the fields of a struct or array.

#pragma once

#include "Compiler/CISACodeGen/Platform.hpp"
#include "Compiler/Legalize/Types.h"
#include "Compiler/Target/Forms.h"

#include "llvm/ADT/DenseMap.h"

#include <optional>
#include <string>

namespace IGC {

/// It walks each type once: a function can have thousands of instructions on a
/// struct of thousands of fields.
class TypeInfo {
public:
  TypeInfo(const llvm::DataLayout &Layout, const BackEnd &Back)
      : Layout(Layout), Back(Back) {}
  TypeInfo(const llvm::DataLayout &Layout, const BackEnd &Back,
           const PlatformCapabilities &GPU)
      : Layout(Layout), Back(Back), LacksFP64(!GPU.HasFP64),
        LacksInt64(!GPU.HasInt64) {}

  const llvm::DataLayout &getLayout() const { return Layout; }

  /// Whether the lanes of \p T are doubles or i64 that the device lacks.
  bool isEmulated(const llvm::Type *T) const {
    return (LacksFP64 && hasDoubleLanes(T)) ||
           (LacksInt64 && T->isIntOrIntVectorTy(64));
  }

  /// Like hasOddLanes, at any depth of an aggregate.
  bool holdsOddWidth(llvm::Type *T) {
    return T->isAggregateType() ? summarize(T).HoldsOddWidth : hasOddLanes(T);
  }
  /// As Types.h defines it.
  bool isIrregular(llvm::Type *T) {
    return T->isAggregateType() ? summarize(T).IsIrregular : isIrregularLeaf(T);
  }

  /// Whether a value of type \p T must be taken apart into its lanes. One with
  /// odd lanes becomes vectors of words first.
  bool isSplitVector(const llvm::Type *T) const {
    return llvm::isa<llvm::FixedVectorType>(T) && !hasOddLanes(T) &&
           (isLacked(T) ||
            (hasBoolLanes(T) && !Back.takes(BackEnd::VectorArithmetic)));
  }
  /// Whether a value of type \p T must be taken apart into its leaves.
  bool isSplitAggregate(llvm::Type *T) {
    return T->isAggregateType() &&
           (!Back.takes(BackEnd::Aggregate) || isIrregular(T));
  }

  /// Whether a value of type \p T may need work whatever is done with it.
  LLVM_ATTRIBUTE_ALWAYS_INLINE bool isUnusual(llvm::Type *T) {
    if (const auto *Integer = llvm::dyn_cast<llvm::IntegerType>(T))
      return !isStandardWidth(Integer->getBitWidth()) ||
             (LacksInt64 && Integer->getBitWidth() == 64);
    return T->isAggregateType()
               ? isSplitAggregate(T)
               : (T->isVectorTy() || T->isBFloatTy() || T->isDoubleTy()) &&
                     isIrregularLeaf(T);
  }

  /// As in Limits.h.
  std::optional<std::string> findExceededLimit(llvm::Type *T);

  /// Returns the regular type that has the fields of \p T at the same offsets,
  /// or null if there is none.
  llvm::Type *getMirror(llvm::Type *T, unsigned Depth = 0);

  /// Returns a regular type that takes the same room as \p T.
  llvm::Type *getStorageType(llvm::Type *T);

private:
  struct Summary {
    bool HoldsOddWidth = false;
    bool IsIrregular = false;
    bool IsKnownToFit = false;
  };

  bool isLacked(const llvm::Type *T) const {
    if (hasBFloatLanes(T) && !Back.takes(BackEnd::BFloat))
      return true;
    // An i64 is split where it is computed on, and is a type like any other.
    if (isEmulated(T) && !T->isIntegerTy())
      return true;
    return !Back.takes(BackEnd::AnyVector) &&
           llvm::isa<llvm::FixedVectorType>(T) &&
           (T->isPtrOrPtrVectorTy() ||
            !target::isOpenCLLength(getLaneCount(T)));
  }
  bool isIrregularLeaf(const llvm::Type *T) const {
    return hasIrregularLanes(T) || isLacked(T);
  }
  bool isLackedArray(const llvm::Type *T) const {
    return T->isArrayTy() && T->getArrayNumElements() == 0 &&
           !Back.takes(BackEnd::AnyStructure);
  }

  Summary &summarize(llvm::Type *Aggregate);
  llvm::Type *buildMirror(llvm::Type *T, unsigned Depth);
  llvm::Type *mirrorLeaf(llvm::Type *T) const;
  llvm::Type *mirrorStruct(llvm::StructType *T, unsigned Depth);

  const llvm::DataLayout &Layout;
  const BackEnd &Back;
  bool LacksFP64 = false, LacksInt64 = false;
  llvm::DenseMap<llvm::Type *, Summary> Summaries;
  llvm::DenseMap<llvm::Type *, llvm::Type *> Mirrors;
};

} // namespace IGC
