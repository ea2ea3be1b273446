// ContinuationOptions.h - What a driver tells the pass that splits shaders.

#pragma once

#include <functional>
#include <optional>

namespace llvm {
class Instruction;
} // namespace llvm

namespace IGC {

struct ContinuationOptions {
  /// Where frames are. If it is set, a scheduler gets its frame from
  /// `__igc_get_frame`, which the driver defines. Otherwise it is an alloca.
  std::optional<unsigned> FrameAddressSpace = {};

  /// Whether to split the callers of a function that suspends.
  bool SplitsCallers = false;

  /// Whether every suspend call is done with the allocas that it is passed by
  /// the time that it returns. "igc-payload" says so of one parameter.
  bool CopiesPayloads = false;

  /// Whether an instruction may run again after a suspend point, in place of
  /// its result being stored, or nothing to leave that to the pass. It is asked
  /// about a copy of the function.
  std::function<std::optional<bool>(const llvm::Instruction &)> MayRepeat = {};
};

} // namespace IGC
