// Timing.h - The CPU time of Intel's passes and of ours.
//
// Each result is a file of microseconds in the working folder, one to a line.

#pragma once

#include "llvm/Pass.h"

namespace preload {

/// Times the legalization in \p Plugin, which takes \p Flags, in turns with the
/// function pass \p Intels, unless that is null. This writes ours.us and
/// intel.us, with a line for each round, and ends the process.
llvm::Pass *createRacePass(llvm::StringRef Plugin, llvm::StringRef Flags,
                           llvm::Pass *Intels);

enum class ClockAction { Start, Stop };

/// One stands on each side of \p Timed, so that the time includes the analyses
/// that it starts. The sum over all such passes goes to clock.us.
llvm::Pass *createClockPass(const llvm::Pass &Timed, ClockAction Action);

} // namespace preload
