// Input.h - What a function is called with, and the world that it meets.

#pragma once

#include "tools/check/execute/Launch.h"
#include "tools/check/execute/Memory.h"

namespace IGC::check {

struct Input {
  /// Memory that an argument points into. Its address is 0 if there is no room.
  struct Buffer : Placement {
    Filler Fill;
  };
  /// A value that is in memory from the start, unless the module decides it.
  struct Patch {
    unsigned AddrSpace;
    uint64_t Address;
    llvm::APInt Bits;
  };

  std::vector<Lanes> Arguments;
  /// The arguments of the other work-items, where they have their own.
  std::vector<std::vector<Lanes>> Neighbors;
  /// These lanes come from the launch instead.
  std::vector<ImplicitLane> Implicit;
  Launch Items;
  /// Whether the work-items are all that can reach their local memory.
  bool IsWholeGroup = false;
  /// Whether it matters which work-items are in step with each other.
  bool TracksConvergence = false;

  std::vector<Buffer> Buffers;
  AddressPool Addresses;
  std::vector<Patch> Patches;

  /// These decide the rest of the world: resources, globals that have no
  /// initializer, and the results of stand-ins.
  uint64_t Seed = 0;
  Flavor Sort = Flavor::Mixed;
  /// Stand-ins often return these.
  std::vector<llvm::APInt> Favorites;
  /// Whether calls, fences and atomics write what they are allowed to.
  bool WorldWrites = false;

  /// \p Index counts the work-items that run.
  std::vector<Lanes> &getArguments(unsigned Index) {
    return Index && Index <= Neighbors.size() ? Neighbors[Index - 1]
                                              : Arguments;
  }
  const std::vector<Lanes> &getArguments(unsigned Index) const {
    return const_cast<Input *>(this)->getArguments(Index);
  }
};

} // namespace IGC::check
