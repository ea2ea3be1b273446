// RematPlan.h - Chooses the values that are computed again instead of stored.

#pragma once

#include "Compiler/ContinuationOptions.h"
#include "Compiler/Target/AddressSpaces.h"
#include "Compiler/Target/Cost.h"
#include "Optimizer/Continuations/Analysis/Crossing.h"

namespace IGC::continuations {

/// What may be repeated after a cut.
class RematRules {
public:
  RematRules(const llvm::Function &F, const target::AddressSpaces &Spaces,
             const PlatformCapabilities &GPU, unsigned Threshold,
             const ContinuationOptions &Driver);

  bool isFree(const llvm::Value *V) const {
    return llvm::isa<llvm::Constant>(V) || isStaticAlloca(V);
  }
  bool isRepeatable(const llvm::Value *V) const;
  /// The longest chain of instructions to repeat for one value.
  unsigned maxDepth() const { return MaxDepth; }

private:
  const target::AddressSpaces &Spaces;
  const PlatformCapabilities &GPU;
  const ContinuationOptions &Driver;
  unsigned MaxDepth;
  bool AreTexturesFixed;
};

/// For each value to compute again, the instructions to repeat, with itself.
/// An operand of those is stored, or free, or has a recipe of its own.
using Recipes =
    llvm::DenseMap<llvm::Value *, llvm::SmallVector<llvm::Instruction *, 4>>;

/// The place of each instruction in an order that has operands first.
using InstructionOrder = llvm::DenseMap<const llvm::Value *, unsigned>;

/// Each choice shrinks what crosses some cut, and adds to what crosses none.
Recipes planRemat(const Crossing &Live, const RematRules &Rules,
                  const InstructionOrder &Order, const llvm::DataLayout &DL);

/// Takes the small parts of a value before the cut if only they are used behind
/// it, and repeats behind a cut what is cheaper to compute than to keep. \p
/// Live must hold only storable values, and is kept up to date. Returns the
/// repeated instructions.
llvm::SmallPtrSet<const llvm::Instruction *, 16>
shrinkCrossing(const Partition &Parts, Crossing &Live, const RematRules &Rules);

} // namespace IGC::continuations
