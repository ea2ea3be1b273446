// Launch.h - The work-items of a run, and what each knows of its place.

#pragma once

#include "llvm/ADT/StringRef.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace llvm {
class Function;
} // namespace llvm

namespace IGC::check {

enum class Query {
  Zero,
  WorkDim,
  GlobalId,
  GlobalOffset,
  GlobalSize,
  GroupId,
  NumGroups,
  LocalId,
  LocalSize,
  LocalLinearId,
  SubGroupId,
  NumSubGroups,
  SubGroupSize,
  MaxSubGroupSize,
  LaneId,
  ScratchAddress,
};

using Dimensions = std::array<uint64_t, 3>;

/// An ND-range, and the part of one work-group that runs. Work-items are
/// numbered within their group, with x changing fastest.
struct Launch {
  static constexpr unsigned MaxItems = 1024;
  /// The private memory of a sub-group, where IGC has lowered its allocas.
  static constexpr uint64_t ScratchBytes = 128 << 10;

  Dimensions LocalSize = {1, 1, 1}, NumGroups = {1, 1, 1};
  Dimensions Group = {}, Offset = {};
  unsigned SubGroupSize = 8;
  uint64_t ScratchAddress = 0;
  /// The work-items that run.
  unsigned First = 0, Count = 1;

  uint64_t getGroupSize() const {
    return LocalSize[0] * LocalSize[1] * LocalSize[2];
  }
  uint64_t ask(Query What, uint64_t Dimension, unsigned Item) const;
  /// Moves the launch so that the answer is \p Wanted, or near it. Returns
  /// whether anything moved.
  bool steer(Query What, uint64_t Dimension, uint64_t Wanted);
  std::string describe() const;
};

/// Returns what the OpenCL builtin or GenISA intrinsic \p Name asks.
std::optional<Query> findQuery(llvm::StringRef Name);

bool isKernel(const llvm::Function &F);

/// A lane of one of the parameters that IGC appends to a kernel's.
struct ImplicitLane {
  unsigned Argument, Lane;
  Query What;
  unsigned Dimension;
};
std::vector<ImplicitLane> findImplicitLanes(const llvm::Function &F);

} // namespace IGC::check
