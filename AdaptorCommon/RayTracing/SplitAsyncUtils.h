// SplitAsyncUtils.h - The path under which IGC's code includes these utilities.

#pragma once

#include "Optimizer/Continuations/SplitAsyncUtils.h" // IWYU pragma: export
