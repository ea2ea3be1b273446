// TypeInfo.h - Answers what takes a walk over the fields of a struct or array.

#pragma once

#include "Compiler/Legalize/Types.h"

#include "llvm/ADT/DenseMap.h"

#include <optional>
#include <string>

namespace IGC {

/// It walks each type once: a function can have thousands of instructions on a
/// struct of thousands of fields.
class TypeInfo {
public:
  explicit TypeInfo(const llvm::DataLayout &Layout) : Layout(Layout) {}

  const llvm::DataLayout &getLayout() const { return Layout; }

  /// Like hasOddLanes and hasIrregularLanes, at any depth of an aggregate.
  bool holdsOddWidth(llvm::Type *T) {
    return T->isAggregateType() ? summarize(T).HoldsOddWidth : hasOddLanes(T);
  }
  bool isIrregular(llvm::Type *T) {
    return T->isAggregateType() ? summarize(T).IsIrregular
                                : hasIrregularLanes(T);
  }

  /// Like isIrregular, but a lone i1 is usual.
  bool isUnusual(llvm::Type *T) {
    if (const auto *Integer = llvm::dyn_cast<llvm::IntegerType>(T))
      return !isStandardWidth(Integer->getBitWidth());
    return T->getNumContainedTypes() && isIrregular(T);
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

  Summary &summarize(llvm::Type *Aggregate);
  llvm::Type *buildMirror(llvm::Type *T, unsigned Depth);
  llvm::Type *mirrorLeaf(llvm::Type *T) const;
  llvm::Type *mirrorStruct(llvm::StructType *T, unsigned Depth);

  const llvm::DataLayout &Layout;
  llvm::DenseMap<llvm::Type *, Summary> Summaries;
  llvm::DenseMap<llvm::Type *, llvm::Type *> Mirrors;
};

} // namespace IGC
