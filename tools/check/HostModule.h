// HostModule.h - Turns a GPU function into one that the CPU can call.

#pragma once

#include "tools/check/execute/Memory.h"

#include <memory>

namespace llvm {
class Function;
class Module;
class StructType;
} // namespace llvm

namespace IGC::check {

/// The name of `void(Arguments *, Result *)`, which calls the function.
constexpr const char *HostEntry = "igc.check.entry";

/// Returns the type that the entry reads the arguments of \p F from.
llvm::StructType *getArgumentsType(const llvm::Function &F);

/// Copies \p F and what it calls. Globals become the addresses that they have
/// in \p State, and a declared function returns what \p NextResult points to.
/// Returns null if the code would mean something else on the host, or has forms
/// that CPU back ends are known to get wrong.
std::unique_ptr<llvm::Module> makeHostModule(const llvm::Function &F,
                                             const llvm::DataLayout &Host,
                                             const Memory &State,
                                             const void *(*NextResult)());

} // namespace IGC::check
