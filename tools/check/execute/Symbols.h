// Symbols.h - Gives globals and functions one address in all versions.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"

#include <string>
#include <vector>

namespace llvm {
class Function;
class GlobalValue;
class GlobalVariable;
class Module;
} // namespace llvm

namespace IGC::check {

/// Leads from globals and functions of a later version of a module to the
/// unnamed ones of the first version that they were.
using Origins =
    llvm::DenseMap<const llvm::GlobalValue *, const llvm::GlobalValue *>;

/// What takes up addresses, in order. Namesakes in the versions of a module
/// share an entry, so no address moves when a pass adds or removes another.
class SymbolTable {
public:
  struct Variable {
    std::string Name;
    uint64_t Size, Alignment;
    bool IsNarrow;
    llvm::SmallVector<const llvm::GlobalVariable *, 2> Versions;
  };

  explicit SymbolTable(llvm::ArrayRef<const llvm::Module *> Versions,
                       const Origins &Unnamed = Origins());

  /// Returns "@name", with a number in place of a missing name.
  std::string getName(const llvm::GlobalValue &G) const;

  std::vector<Variable> Variables;
  /// Those whose address is taken.
  std::vector<llvm::SmallVector<const llvm::Function *, 2>> Functions;

private:
  void assignNumbers(llvm::ArrayRef<const llvm::Module *> Versions,
                     const Origins &Unnamed);
  void addVariables(const llvm::Module &M, llvm::StringMap<size_t> &ByName);
  void addFunctions(const llvm::Module &M, llvm::StringMap<size_t> &ByName);

  llvm::DenseMap<const llvm::GlobalValue *, unsigned> Numbers;
};

} // namespace IGC::check
