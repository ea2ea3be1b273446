// Roots.h - Finds the instructions whose values the driver knows at a draw.

#pragma once

#include "Compiler/DerivedConstants/Runtime/Listing.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

#include <optional>

namespace llvm {
class DataLayout;
class Instruction;
class LoadInst;
class Value;
} // namespace llvm

namespace IGC::derived {

/// A read of a constant buffer, or of a resource's dimensions.
struct Root {
  /// One Load or ResInfo for each lane, or none if there is an obstacle.
  llvm::SmallVector<Operation, 4> Inputs;
  /// Why the driver cannot do the read.
  const char *Obstacle = nullptr;
};

class RootFinder {
public:
  RootFinder(const llvm::DataLayout &DL, unsigned InlineSlot)
      : DL(DL), InlineSlot(InlineSlot) {}

  /// Returns nothing if \p I is no such read.
  std::optional<Root> match(const llvm::Instruction &I);

private:
  std::optional<Root> matchLoad(const llvm::LoadInst &Load);
  std::optional<llvm::APInt> findOffset(const llvm::Value *Pointer);

  const llvm::DataLayout &DL;
  unsigned InlineSlot;
  /// Remembered, so that many loads along one chain of GEPs take linear time.
  llvm::DenseMap<const llvm::Value *, std::optional<llvm::APInt>> Offsets;
};

} // namespace IGC::derived
