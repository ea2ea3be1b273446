// Native.h - Holds the interpreter to what LLVM's own back end makes of the IR.
//
// It leaves out what a CPU cannot mimic: kernels, lanes, calls that write,
// bfloat, integers past 256 bits, vectors of odd-width lanes, fmuladd, results
// of more than two floats, indirect calls, local memory, bound resources, a
// different layout, flushing, and an inexact reciprocal.

#pragma once

#include "tools/check/compare/Equivalence.h"

namespace IGC::check {

/// Compiles \p F with ORC and runs it in a child process, on those of \p Inputs
/// for which it is defined. Its results and memory must be ones that the
/// interpreter allows. A function that the host cannot compile is not run.
Verdict compareWithNative(const llvm::Function &F, llvm::ArrayRef<Input> Inputs,
                          const Environment &Machine, unsigned Seconds);

} // namespace IGC::check
