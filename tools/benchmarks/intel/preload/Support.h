// Support.h - Failures, bitcode and the plugin, in a process not our own.

#pragma once

#include "llvm/ADT/Twine.h"
#include "llvm/IR/Module.h"
#include "llvm/PassInfo.h"

#include <string>

namespace preload {

/// Ends ocloc without its destructors, which a half-run pipeline would upset.
[[noreturn]] void stop(int Status);

[[noreturn]] void fail(const llvm::Twine &Message);

void writeFile(llvm::StringRef Path, llvm::StringRef Contents);

/// Keeps the order of use lists, on which the back end's output depends.
std::string getBitcode(const llvm::Module &M);

/// Loads \p Plugin, gives it \p Flags, and returns its pass called \p Name.
const llvm::PassInfo &loadPass(const std::string &Plugin, llvm::StringRef Name,
                               llvm::StringRef Flags);

} // namespace preload
