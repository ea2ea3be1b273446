// CodeGenContextWrapper.hpp - Carries the context to legacy passes.

#pragma once

#include "Compiler/CodeGenContext.h"
#include "Compiler/ContextProvider.h"

#include "llvm/IR/PassManager.h"
#include "llvm/Pass.h"

namespace IGC {

class CodeGenContextWrapper : public llvm::ImmutablePass {
public:
  static char ID;

  /// Builds a context with the default settings.
  CodeGenContextWrapper();
  /// Borrows the driver's context.
  CodeGenContextWrapper(CodeGenContext *Context);
  explicit CodeGenContextWrapper(ContextProvider Provider);

  /// Never null.
  CodeGenContext *getCodeGenContext() { return &Provider.getCurrent(); }

  /// Also serves a host that skips doInitialization.
  CodeGenContext &getContextFor(llvm::Module &M) { return Provider.get(M); }

  bool doInitialization(llvm::Module &M) override;
  llvm::StringRef getPassName() const override;

private:
  ContextProvider Provider;
};

} // namespace IGC
