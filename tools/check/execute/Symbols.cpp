// Symbols.cpp - Gives globals and functions one address in all versions.

#include "tools/check/execute/Symbols.h"

#include "tools/check/execute/Execution.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace IGC::check {

std::string SymbolTable::getName(const GlobalValue &G) const {
  auto Found = Numbers.find(&G);
  // The sign keeps @0 apart from @"0".
  if (Found != Numbers.end())
    return "@#" + std::to_string(Found->second);
  return "@" + G.getName().str();
}

void SymbolTable::assignNumbers(ArrayRef<const Module *> Versions,
                                const Origins &Unnamed) {
  unsigned Next = 0;
  for (const Module *M : Versions)
    for (const GlobalValue &G :
         concat<const GlobalValue>(M->globals(), M->functions())) {
      if (const GlobalValue *Origin = Unnamed.lookup(&G))
        Numbers.try_emplace(&G, Numbers.lookup(Origin));
      else if (!G.hasName())
        Numbers.try_emplace(&G, Next++);
    }
}

void SymbolTable::addVariables(const Module &M, StringMap<size_t> &ByName) {
  constexpr uint64_t UnsizedArrayBytes = 4096;
  const DataLayout &DL = M.getDataLayout();
  for (const GlobalVariable &G : M.globals()) {
    if (!G.getValueType()->isSized() || G.hasAppendingLinkage())
      continue;
    std::string Name = getName(G);
    uint64_t Size = DL.getTypeAllocSize(G.getValueType());
    if (!Size && G.isDeclaration())
      Size = UnsizedArrayBytes;
    uint64_t Alignment = DL.getPreferredAlign(&G).value();
    bool IsNarrow = hasNarrowAddresses(G.getAddressSpace(), DL);

    auto [Entry, IsFirst] = ByName.try_emplace(Name, Variables.size());
    Variable *Old = IsFirst ? nullptr : &Variables[Entry->second];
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

void SymbolTable::addFunctions(const Module &M, StringMap<size_t> &ByName) {
  for (const Function &F : M) {
    if (!F.hasAddressTaken())
      continue;
    auto [Entry, IsFirst] = ByName.try_emplace(getName(F), Functions.size());
    if (IsFirst)
      Functions.emplace_back();
    Functions[Entry->second].push_back(&F);
  }
}

SymbolTable::SymbolTable(ArrayRef<const Module *> Versions,
                         const Origins &Unnamed) {
  assignNumbers(Versions, Unnamed);
  StringMap<size_t> VariablesByName, FunctionsByName;
  for (const Module *M : Versions) {
    addVariables(*M, VariablesByName);
    addFunctions(*M, FunctionsByName);
  }
}

} // namespace IGC::check
