// MoveInvariants.h - Runs code motion over all the loops of a function.

#pragma once

#include "Compiler/CISACodeGen/Platform.hpp"
#include "Compiler/Target/AddressSpaces.h"

#include <optional>

namespace llvm {
class AAResults;
class DominatorTree;
class Function;
} // namespace llvm

namespace IGC::licm {

struct Options {
  /// The dwords that may be live in each lane, shared or not. With none, each
  /// function may fill the registers that it has at its width.
  std::optional<unsigned> Budget;
  PlatformCapabilities GPU;
  target::AddressSpaces Spaces;
};

enum class Change { None, Instructions, ControlFlow };

/// Keeps \p DT up to date.
Change moveInvariants(llvm::Function &F, llvm::DominatorTree &DT,
                      llvm::AAResults &AA, const Options &Opts);

} // namespace IGC::licm
