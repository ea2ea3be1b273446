// Declarations.h - Changes the types of functions and of global variables.

#pragma once

#include "Compiler/Legalize/TypeInfo.h"

namespace IGC {

/// Whether \p T has a type that SPIR-V lacks anywhere, even behind a pointer.
bool mentionsLackedType(llvm::Type *T, TypeInfo &Types);

/// Whether \p F takes or returns a value that the back end has no type for.
bool hasForeignSignature(const llvm::Function &F, TypeInfo &Types);

/// Moves the name, the body and the callers of \p F to a function with types
/// that the back end has, and returns that. Returns null, and changes nothing,
/// unless every use of \p F is a plain call in its module. Of a kernel, only
/// the doubles can change.
llvm::Function *retypeFunction(llvm::Function &F, TypeInfo &Types,
                               bool RetypesKernels);

/// Moves the body and the callers of an exported \p F to an internal function,
/// which \p F then calls, and returns that. Returns null, and changes nothing,
/// unless \p F takes or returns doubles and its module calls it.
llvm::Function *splitOffBody(llvm::Function &F);

/// Declares as bytes each variable that holds numbers of an irregular type.
/// Every byte keeps its address and its value, so the accesses need no change.
bool retypeGlobals(llvm::Module &M, TypeInfo &Types);

/// Replaces \p G by a variable in global memory. Returns false, and changes
/// nothing, if its address goes anywhere but to accesses.
bool moveToGlobalMemory(llvm::GlobalVariable &G);

} // namespace IGC
