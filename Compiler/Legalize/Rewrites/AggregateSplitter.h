// AggregateSplitter.h - Splits the structs and arrays that hold an i1 or an odd
// width into their leaves.
//
// Each operation becomes one for every leaf, and a chain of insertvalues puts
// the results together. Every extractvalue then skips such chains, so only
// those that a call or a return needs stay alive.

#pragma once

#include "Compiler/Legalize/Rewriter.h"
#include "common/IR/Aggregates.h"
#include "common/IR/InsertChains.h"

namespace IGC {

class AggregateSplitter {
public:
  explicit AggregateSplitter(Rewriter &R) : R(R) {}

  /// Whether \p I produces or consumes such an aggregate in a way that lower()
  /// knows.
  static bool handles(const llvm::Instruction &I, TypeInfo &Types);

  /// Returns whether it changed anything.
  bool lower(llvm::Instruction &I);

private:
  using Path = llvm::SmallVector<unsigned, 4>;

  llvm::Value *lowerExtract(llvm::ExtractValueInst &I);
  llvm::Value *lowerPhi(llvm::PHINode &I);
  llvm::Value *lowerStore(llvm::StoreInst &I);
  llvm::Value *lowerLeafwise(llvm::Instruction &I);

  llvm::Value *getLeaf(llvm::Value *Aggregate, Path Where);
  llvm::Value *build(llvm::Type *T,
                     llvm::function_ref<llvm::Value *(const Leaf &)> GetLeaf);
  uint64_t getOffset(llvm::Type *T, const Leaf &L) const;

  Rewriter &R;
  InsertChains Chains;
};

} // namespace IGC
