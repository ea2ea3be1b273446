// LeafFinder.h - Finds, or makes, the scalar that is a leaf of an aggregate.

#pragma once

#include "common/IR/Aggregates.h"
#include "common/IR/InsertChains.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Instructions.h"

#include <vector>

namespace IGC {

/// The leaves of a type are numbered in memory order.
class LeafFinder {
public:
  /// Looks through the phis, insertvalues and extractvalues of \p Web. Any
  /// other aggregate is taken apart where it is defined.
  LeafFinder(llvm::Function &F, const llvm::DenseSet<llvm::Value *> &Web)
      : F(F), Web(Web) {}

  llvm::ArrayRef<Leaf> getLeavesOf(llvm::Type *T);

  /// Returns the number of the first leaf at or after \p Path.
  unsigned getFirstLeaf(llvm::Type *T, llvm::ArrayRef<unsigned> Path);

  /// A new phi in the result lacks its inputs until completePhis().
  llvm::Value *find(llvm::Value *Aggregate, unsigned Index);

  void completePhis();

  /// Names the new instructions after their aggregates, if they are in use.
  void nameLeaves();

  /// The phis and extractvalues that find() has made.
  llvm::ArrayRef<llvm::Instruction *> getNewInstructions() const {
    return NewInstructions;
  }

private:
  using LeafOf = std::pair<llvm::Value *, unsigned>;

  LeafOf stepBack(LeafOf Wanted);
  llvm::Value *materialize(LeafOf Wanted);
  llvm::Instruction *createPhi(llvm::PHINode &Old, unsigned Index);
  llvm::Instruction *getPointAfter(llvm::Value *Aggregate);

  llvm::Function &F;
  const llvm::DenseSet<llvm::Value *> &Web;
  llvm::DenseMap<llvm::Type *, std::vector<Leaf>> Leaves;
  InsertChains Chains;
  llvm::DenseMap<LeafOf, llvm::Value *> Found;
  llvm::DenseMap<llvm::Value *, llvm::Instruction *> PointsAfter;
  llvm::SmallVector<LeafOf> IncompletePhis;
  llvm::SmallVector<llvm::Instruction *> NewInstructions;
  /// The leaf that each of them is.
  llvm::SmallVector<LeafOf> NewLeaves;
};

} // namespace IGC
