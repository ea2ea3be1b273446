// Mover.h - Has a function read what was chosen to move.

#pragma once

#include "Compiler/DerivedConstants/Analysis.h"
#include "Compiler/DerivedConstants/Destination.h"

#include "llvm/Analysis/OptimizationRemarkEmitter.h"

namespace IGC::derived {

constexpr char RemarkPass[] = "GenUpdateCB";

/// Also erases the dead code, and publishes the program. Returns whether
/// anything was chosen.
bool moveChosen(Analysis &A, const Tally &Choice, Destination &To,
                llvm::OptimizationRemarkEmitter &Remarks);

} // namespace IGC::derived
