// Callers.h - Finds the functions that suspend, themselves or in a callee.

#pragma once

#include "Optimizer/Continuations/Analysis/Obstacles.h"

#include "llvm/ADT/SetVector.h"

namespace IGC::continuations {

/// Returns the function that \p I calls, unless that is a suspend point itself.
llvm::Function *getKnownCallee(const llvm::Instruction &I);

class SuspendingFunctions {
public:
  /// It ignores the functions that \p IsDone holds for.
  SuspendingFunctions(llvm::Module &M,
                      llvm::function_ref<bool(const llvm::Function &)> IsDone);

  bool empty() const { return InModuleOrder.empty(); }
  llvm::ArrayRef<llvm::Function *> list(bool CalleesFirst) const {
    return CalleesFirst ? BottomUp : InModuleOrder;
  }
  /// Those that suspend.
  llvm::ArrayRef<llvm::Function *> getCallees(const llvm::Function &F) const {
    return Nodes.find(&F)->second.Callees.getArrayRef();
  }

  /// Says why the frames of its callees cannot lie within that of \p F.
  std::optional<Obstacle> findObstacle(const llvm::Function &F) const;

private:
  struct Node {
    llvm::SmallSetVector<llvm::Function *, 2> Callees;
    llvm::SmallVector<llvm::Function *, 2> Callers;
    /// The callees that are not in BottomUp yet.
    unsigned Waiting = 0;
    /// Whether it has a suspend intrinsic.
    bool NamesPieces = false;
  };

  /// Whether it is on a cycle of calls, or reaches one.
  bool isRecursive(const llvm::Function &F) const {
    return Nodes.find(&F)->second.Waiting;
  }

  llvm::DenseMap<const llvm::Function *, Node> Nodes;
  std::vector<llvm::Function *> InModuleOrder, BottomUp;
};

} // namespace IGC::continuations
