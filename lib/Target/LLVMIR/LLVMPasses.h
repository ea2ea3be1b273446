// LLVMPasses.h - The path and the name under which Triton has its pass.

#pragma once

#include "Optimizer/BreakStructPhiNodes/BreakStructPhiNodes.h"

#include "llvm/IR/PassManager.h"
#include "llvm/Pass.h"
#include "llvm/Support/CodeGen.h"

namespace llvm {
// Not a class of its own: the library defines no symbol in this namespace.
using IGC::BreakStructPhiNodesPass;
} // namespace llvm
