// SplitFixture.h - The fixture, with what the splitter's tests ask of a module.

#pragma once

#include "tests/support/PassTest.h"

namespace IGC::continuations {

class SplitFixture : public PassTest {
protected:
  SplitFixture();

  /// Starts over with \p Text, which may call @pause, @yield, @fetch and @show.
  void reset(llvm::StringRef Text);

  llvm::Function &get(llvm::StringRef Name = "f") const {
    return Result.getFunction(Name);
  }
  llvm::Instruction *find(llvm::StringRef Name) const;
  std::string print(llvm::StringRef Name = "") const;
  CodeGenContext &context() { return Result.getContext(); }

  /// Runs the pass alone, and returns whether it reports a change.
  bool runPass();

  /// Applies \p Change once, with the fixture's checks.
  void expectSameBehavior(llvm::function_ref<void()> Change);

  /// Splits the module, and checks the form of the pieces too. Returns the size
  /// of the frame of @f.
  uint64_t split();
  uint64_t split(llvm::StringRef Text);

  /// Returns the error.
  std::string refuse(llvm::StringRef Text);

  unsigned count(llvm::StringRef Function, unsigned Opcode) const;
  /// Counts over the whole module.
  unsigned countCalls(llvm::StringRef Callee) const {
    return get(Callee).getNumUses();
  }

  Outcome Result;
  llvm::Module *M = nullptr;
};

} // namespace IGC::continuations
