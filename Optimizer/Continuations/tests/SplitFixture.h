// SplitFixture.h - Runs IR before and after it is split, and compares.

#pragma once

#include "Compiler/ContextProvider.h"
#include "tools/check/execute/Execution.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace IGC::continuations {

class SplitFixture : public ::testing::Test {
protected:
  SplitFixture();

  /// Starts over with an empty module, or with \p Text.
  void reset(llvm::StringRef Text = "");
  llvm::Function &get(llvm::StringRef Name = "f") const;
  llvm::Instruction *find(llvm::StringRef Name) const;
  std::string print(llvm::StringRef Name = "") const;
  CodeGenContext &context() { return Provider.get(*M); }

  /// Runs the legacy pass, and returns whether it reports a change.
  bool runPass();

  /// Applies \p Change, and checks that the module is valid and that @f is
  /// defined, and behaves as before, on every input that is tried.
  void expectSameBehavior(llvm::function_ref<void()> Change);

  /// Splits the module. Checks its behavior, the form of the pieces, and that a
  /// second run changes nothing. Returns the size of the frame of @f.
  uint64_t split();
  uint64_t split(llvm::StringRef Text);

  /// Checks that the pass leaves \p Text as it is, and returns the error.
  std::string refuse(llvm::StringRef Text);

  unsigned count(llvm::StringRef Function, unsigned Opcode) const;
  check::Run call(llvm::StringRef Function,
                  llvm::ArrayRef<uint64_t> Arguments) const;

  llvm::LLVMContext Context;
  std::unique_ptr<llvm::Module> M;
  ContextProvider Provider;
  check::Environment World;
  std::vector<std::string> &Remarks;
};

} // namespace IGC::continuations
