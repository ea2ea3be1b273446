// CodeGenPublic.h - The path under which IGC's code includes the context.
//
// Like the other headers with IGC's names, it brings in what IGC's own does of
// LLVM and of this project, since code that was written for IGC relies on that.

#pragma once

// IWYU pragma: begin_exports
#include "Compiler/CodeGenContext.h"
#include "Compiler/CodeGenContextWrapper.hpp"

#include "common/LLVMWarningsPush.hpp"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/AssemblyAnnotationWriter.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/LLVMRemarkStreamer.h"
#include "llvm/IR/ValueMap.h"
#include "llvm/Support/ToolOutputFile.h"

#include "common/LLVMWarningsPop.hpp"

#include <cstring>
#include <sstream>
#include <unordered_map>
#include <unordered_set>
// IWYU pragma: end_exports
