// Symbols.cpp - Gives globals and functions one address in all versions.

#include "tools/check/execute/Symbols.h"

#include "tools/check/execute/Execution.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace IGC::check {

using Indices = StringMap<size_t>;

static std::string getName(const GlobalValue &G, unsigned &NumUnnamed) {
  return "@" + (G.hasName() ? G.getName().str() : std::to_string(NumUnnamed++));
}

static void addVariables(const Module &M, Indices &ByName,
                         std::vector<SymbolTable::Variable> &Variables) {
  constexpr uint64_t UnsizedArrayBytes = 4096;
  const DataLayout &DL = M.getDataLayout();
  unsigned NumUnnamed = 0;
  for (const GlobalVariable &G : M.globals()) {
    if (!G.getValueType()->isSized() || G.hasAppendingLinkage())
      continue;
    std::string Name = getName(G, NumUnnamed);
    uint64_t Size = DL.getTypeAllocSize(G.getValueType());
    if (!Size && G.isDeclaration())
      Size = UnsizedArrayBytes;
    uint64_t Alignment = DL.getPreferredAlign(&G).value();
    bool IsNarrow = hasNarrowAddresses(G.getAddressSpace(), DL);

    auto [Entry, IsFirst] = ByName.try_emplace(Name, Variables.size());
    SymbolTable::Variable *Old = IsFirst ? nullptr : &Variables[Entry->second];
    // Sharing an address would hide a lost alignment.
    if (Old && Old->Size == Size && Old->IsNarrow == IsNarrow &&
        Old->Alignment <= Alignment) {
      Old->Alignment = Alignment;
      Old->Versions.push_back(&G);
    } else {
      Variables.push_back({Name, Size, Alignment, IsNarrow, {&G}});
    }
  }
}

SymbolTable::SymbolTable(ArrayRef<const Module *> Versions) {
  Indices VariablesByName, FunctionsByName;
  for (const Module *M : Versions) {
    addVariables(*M, VariablesByName, Variables);
    unsigned NumUnnamed = 0;
    for (const Function &F : *M) {
      if (!F.hasAddressTaken())
        continue;
      auto [Entry, IsFirst] =
          FunctionsByName.try_emplace(getName(F, NumUnnamed), Functions.size());
      if (IsFirst)
        Functions.emplace_back();
      Functions[Entry->second].push_back(&F);
    }
  }
}

} // namespace IGC::check
