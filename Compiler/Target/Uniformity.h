// Uniformity.h - Which values are the same in every lane of a dispatch.

#pragma once

#include "Compiler/Target/AddressSpaces.h"
#include "Compiler/Target/Operations.h"

#include "llvm/ADT/DenseSet.h"

namespace IGC::target {

/// Divergence spreads from its sources to their users. Once a branch diverges,
/// so does every phi: that is coarse, and safe in any control flow.
class Uniformity {
public:
  Uniformity(const llvm::Function &F, const AddressSpaces &Spaces);

  bool isUniform(const llvm::Value &V) const { return !Divergent.count(&V); }

  /// Whether each path to \p I may get its own copy. Lanes that would run it
  /// together must not be parted, and are not if they all take one path.
  bool mayCopy(const llvm::Instruction &I) const {
    return !hasTrait(I, NoDuplicate |
                            (HasUniformFlow ? Pure : OnQuad | Convergent));
  }

private:
  llvm::DenseSet<const llvm::Value *> Divergent;
  bool HasUniformFlow = true;
};

} // namespace IGC::target
