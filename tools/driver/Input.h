// Input.h - Reads a module for a tool.

#pragma once

#include "absl/status/statusor.h"
#include "llvm/IR/Module.h"

#include <memory>

namespace IGC {

/// The name by which messages refer to \p Path.
std::string getDisplayName(llvm::StringRef Path);

/// Reads and verifies text or bitcode; "-" means standard input. The message of
/// a failure names the file and the cause.
absl::StatusOr<std::unique_ptr<llvm::Module>>
readModule(llvm::StringRef Path, llvm::LLVMContext &Context);

} // namespace IGC
