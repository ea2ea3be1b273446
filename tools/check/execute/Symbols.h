// Symbols.h - Gives globals and functions one address in all versions.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <string>
#include <vector>

namespace llvm {
class Function;
class GlobalVariable;
class Module;
} // namespace llvm

namespace IGC::check {

/// What takes up addresses, in order. Namesakes in the versions of a module
/// share an entry, so no address moves when a pass adds or removes another.
struct SymbolTable {
  struct Variable {
    std::string Name;
    uint64_t Size, Alignment;
    bool IsNarrow;
    llvm::SmallVector<const llvm::GlobalVariable *, 2> Versions;
  };

  explicit SymbolTable(llvm::ArrayRef<const llvm::Module *> Versions);

  std::vector<Variable> Variables;
  /// Those whose address is taken.
  std::vector<llvm::SmallVector<const llvm::Function *, 2>> Functions;
};

} // namespace IGC::check
