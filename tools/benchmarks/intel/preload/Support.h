// Support.h - Failures and bitcode, inside a process that is not ours.

#pragma once

#include "llvm/ADT/Twine.h"
#include "llvm/IR/Module.h"

#include <string>

namespace preload {

/// Ends ocloc without its destructors, which a half-run pipeline would upset.
[[noreturn]] void stop(int Status);

[[noreturn]] void fail(const llvm::Twine &Message);

void writeFile(llvm::StringRef Path, llvm::StringRef Contents);

/// Keeps the order of use lists, on which the back end's output depends.
std::string getBitcode(const llvm::Module &M);

} // namespace preload
