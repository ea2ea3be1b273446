// Roots.h - Finds the values that the driver knows at a draw.

#pragma once

#include "Compiler/DerivedConstants/Runtime/Listing.h"
#include "Compiler/Uniforms.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

#include <optional>

namespace llvm {
class CallInst;
class DataLayout;
class Function;
class LoadInst;
} // namespace llvm

namespace IGC::derived {

/// A uniform, or a read of a resource's dimensions.
struct Root {
  /// One Load or ResInfo for each lane, or none if there is an obstacle.
  llvm::SmallVector<Operation, 4> Inputs;
  /// Why the driver cannot do the read.
  const char *Obstacle = nullptr;
};

/// What the context says of one function's uniforms.
struct RootScope {
  const DerivedConstantsOptions &Driver;
  unsigned InlineSlot;
  /// The dwords of the payload that hold results already.
  unsigned FirstResult, EndOfResults;
  /// Whether results can be passed as the arguments are.
  bool TakesArguments;
};

class RootFinder {
public:
  RootFinder(const llvm::Function &F, const RootScope &Scope);

  /// Returns nothing if \p V does not even look like a uniform.
  std::optional<Root> match(const llvm::Value &V);

private:
  /// A pointer as a constant distance from a global, a parameter, or null.
  struct Place {
    const llvm::Value *Base = nullptr;
    std::optional<llvm::APInt> Offset;
  };

  bool has(DerivedConstantsOptions::Spelling S) const {
    return Scope.Driver.Uniforms & S;
  }
  Root read(const UniformBlock &Block, uint64_t Offset, llvm::Type *T) const;
  Root read(const UniformAddress &Start, const llvm::LoadInst &Load);
  std::optional<Root> matchLoad(const llvm::LoadInst &Load);
  std::optional<Root> matchGenISA(const llvm::CallInst &Call) const;
  std::optional<Root> matchPushConstant(const llvm::CallInst &Call) const;
  std::optional<Root> matchBindless(const llvm::CallInst &Call) const;
  Root matchResInfo(const llvm::CallInst &Call) const;
  std::optional<unsigned> findPushedDword(const llvm::Value &V) const;
  Place findPlace(const llvm::Value *Pointer);

  const llvm::DataLayout &DL;
  const RootScope Scope;
  const bool HasGPUAddressSpaces;
  /// Remembered, so that many loads along one chain of GEPs take linear time.
  llvm::DenseMap<const llvm::Value *, Place> Places;
  /// The members of the cbuffers that are met so far.
  llvm::DenseMap<const llvm::Value *, std::optional<UniformAddress>> Members;
};

} // namespace IGC::derived
