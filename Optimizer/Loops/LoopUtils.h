// LoopUtils.h - LLVM's loop utilities of August 2019, on every later release.
//
// A function that LLVM has kept as it was is LLVM's own, by a
// using-declaration. Call them all as IGC::name: argument-dependent lookup also
// finds LLVM's.

#pragma once

#include "Optimizer/Loops/CodeMotion.h"
#include "Optimizer/Loops/LoopEvolution.h"
#include "Optimizer/Loops/LoopForm.h"
#include "Optimizer/Loops/LoopMetadata.h"
#include "Optimizer/Loops/Reductions.h"
