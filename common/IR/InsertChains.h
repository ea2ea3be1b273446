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
  /// Returns the operand that the leaf at \p Path of \p V comes from, and makes
  /// \p Path the leaf's place there. Returns null if \p V is the leaf, or is no
  /// insertvalue or extractvalue. There must be no cycle, as unreachable code
  /// can have.
  llvm::Value *stepBack(llvm::Value *V, llvm::SmallVectorImpl<unsigned> &Path);

  /// Steps back as far as it can.
  llvm::Value *trace(llvm::Value *V, llvm::SmallVectorImpl<unsigned> &Path) {
    while (llvm::Value *Source = stepBack(V, Path))
      V = Source;
    return V;
  }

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
