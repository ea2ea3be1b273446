// SplitAsyncUtils.h - The path under which IGC's code includes these utilities.

#pragma once

// IWYU pragma: begin_exports
#include "Compiler/CodeGenPublic.h"
#include "Optimizer/Continuations/SplitAsyncUtils.h"

#include "llvm/Support/raw_ostream.h"
// IWYU pragma: end_exports
