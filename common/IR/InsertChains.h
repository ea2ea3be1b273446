// InsertChains.h - Finds the insertvalue that wrote a leaf of an aggregate.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/ImmutableMap.h"

namespace llvm {
class InsertValueInst;
class Value;
} // namespace llvm

namespace IGC {

/// An answer takes logarithmic time, however long the chain and whichever leaf.
///
/// The insertvalues that it has seen must stay allocated, and keep the links
/// between them. What a chain starts from, and what it inserts, may change.
class InsertChains {
public:
  /// Returns the last insertvalue up to \p Aggregate that writes the leaf at
  /// \p Path, or else what the chain starts from. It must not be a cycle, as
  /// unreachable code can be.
  llvm::Value *skipOtherLeaves(llvm::Value *Aggregate,
                               llvm::ArrayRef<unsigned> Path);

private:
  /// From the number of a path to the last insertvalue with that very path.
  using WriterMap = llvm::ImmutableMap<unsigned, llvm::InsertValueInst *>;

  /// The maps share their nodes, so a long chain costs little.
  struct Link {
    llvm::InsertValueInst *First;
    unsigned Position;
    WriterMap Writers;
  };

  const Link &getLink(llvm::InsertValueInst *Last);
  llvm::InsertValueInst *findWriter(const Link &Last,
                                    llvm::ArrayRef<unsigned> Path) const;

  llvm::DenseMap<llvm::ArrayRef<unsigned>, unsigned> PathNumbers;
  WriterMap::Factory WriterMaps{/*Canonicalize=*/false};
  llvm::DenseMap<llvm::Value *, Link> Links;
};

} // namespace IGC
