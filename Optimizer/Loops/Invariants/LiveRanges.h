// LiveRanges.h - Lays a function out in a line, and finds where values live.
//
// A value is taken to be live from its definition to its last use in the line.
// That is never too little, unless control flow is irreducible, and unlike
// exact liveness it takes linear time however many values are live.

#pragma once

#include "common/IR/Values.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Analysis/LoopInfo.h"

namespace IGC::licm {

/// The reachable blocks in reverse post-order, with each loop's kept together.
class BlockOrder {
public:
  BlockOrder(llvm::Function &F, const llvm::LoopInfo &LI);

  llvm::ArrayRef<llvm::BasicBlock *> getBlocks() const { return Blocks; }
  llvm::ArrayRef<llvm::BasicBlock *> getBlocks(const llvm::Loop &L) const {
    return getBlocks().slice(Headers.lookup(&L), L.getNumBlocks());
  }

private:
  llvm::SmallVector<llvm::BasicBlock *> Blocks;
  llvm::DenseMap<const llvm::Loop *, unsigned> Headers;
};

/// The slots from Begin up to, but not including, End.
struct Range {
  unsigned Begin = 0;
  unsigned End = 0;
};

/// The ranges within a function, or within one loop. An instruction's slot is
/// the point just after it, and each loop has spare slots at its ends.
class LiveRanges {
public:
  /// Covers the values that \p Blocks define, and \p Inputs.
  LiveRanges(llvm::ArrayRef<llvm::BasicBlock *> Blocks,
             const llvm::LoopInfo &LI,
             llvm::ArrayRef<llvm::Value *> Inputs = {});

  llvm::DenseMap<const llvm::Value *, Range> Values;
  llvm::DenseMap<const llvm::Loop *, Range> Loops;
  unsigned NumSlots = 1;

private:
  void assignSlots(llvm::ArrayRef<llvm::BasicBlock *> Blocks,
                   const llvm::LoopInfo &LI);
  void noteUse(const llvm::Value *V, unsigned End, llvm::ArrayRef<Range> Nest);
  void noteEdges(const llvm::LoopInfo &LI, llvm::BasicBlock &Block,
                 llvm::ArrayRef<Range> Nest);

  /// The values that phis take from each block.
  llvm::DenseMap<const llvm::BasicBlock *, llvm::SmallVector<llvm::Use *, 2>>
      EdgeUses;
};

} // namespace IGC::licm
