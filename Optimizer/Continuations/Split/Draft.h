// Draft.h - A copy of a function to work on, so that a refusal changes nothing.

#pragma once

#include "Compiler/Target/AddressSpaces.h"

#include "llvm/IR/Function.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace IGC::continuations {

class Draft {
public:
  /// The copy has no unreachable block, and no byval parameter in use. Each
  /// alloca that runs at most once, with a constant size, is static. It
  /// promises only what will hold in the pieces.
  Draft(llvm::Function &Original, const target::AddressSpaces &Spaces);
  Draft(const Draft &) = delete;
  Draft &operator=(const Draft &) = delete;
  /// Erases the copy, and the declarations that only it used.
  ~Draft();

  llvm::Function &get() const { return *Copy; }

  /// Returns the instruction that \p V is a copy of, or else the function.
  const llvm::Value *findOriginal(const llvm::Value *V) const;

private:
  llvm::Function &Original;
  llvm::ValueToValueMapTy Copies;
  llvm::Function *Copy;
};

} // namespace IGC::continuations
