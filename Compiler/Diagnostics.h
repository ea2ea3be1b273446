// Diagnostics.h - Words an error or a warning, and hands it to LLVM.

#pragma once

#include "Compiler/CodeGenContext.h"

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/ModuleSlotTracker.h"

namespace IGC {

class ErrorLocator {
public:
  /// All the locators for one module share \p Work.
  explicit ErrorLocator(size_t &Work) : Work(Work) {}

  /// Adds to \p Message the source line, function and text of \p Where. After
  /// many errors in a large module, it is as brief as locateBriefly.
  std::string locate(llvm::StringRef Message, const llvm::Value *Where);

private:
  std::string quote(const llvm::Instruction &I);

  size_t &Work;
  /// Printing an instruction numbers all that surround it; this does so once.
  std::optional<llvm::ModuleSlotTracker> Slots;
};

/// Like ErrorLocator::locate, but only names the instruction, which takes no
/// walk over its module.
std::string locateBriefly(llvm::StringRef Message, const llvm::Value *Where);

void report(llvm::LLVMContext &Context, llvm::DiagnosticSeverity Severity,
            const std::string &Text, UnhandledErrors Policy);

} // namespace IGC
