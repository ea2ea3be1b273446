// Variations.h - The single changes to an input that callers are free to make.

#pragma once

#include "tools/check/search/Inputs.h"

namespace IGC::check {

using Variation = std::function<void(Input &, Random &)>;

/// Returns the extremes of \p T, an integer or a float.
std::vector<llvm::APInt> getExtremes(llvm::Type *T);

/// Returns the constants in \p Blocks and their neighbors, by type.
std::map<llvm::Type *, std::vector<llvm::APInt>>
findLandmarks(llvm::ArrayRef<const llvm::BasicBlock *> Blocks);

/// \p Globals is the memory of any run.
std::vector<Variation> listVariations(const InputSpace &Space,
                                      const llvm::Function &After,
                                      const Memory &Globals);

/// Moves a pointer argument, so that one of its accesses in \p Done meets an
/// access of another object. Returns false if there are no such two.
bool makeAccessesMeet(const InputSpace &Space, Input &In, Memory &Done,
                      Random &Source);

} // namespace IGC::check
