// LoopMemory.h - What a loop reads and writes, at a bounded cost.

#pragma once

#include "Compiler/Target/AddressSpaces.h"
#include "common/IR/Promises.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Analysis/MemoryLocation.h"

#include <optional>

namespace llvm {
class AAResults;
class BasicBlock;
} // namespace llvm

namespace IGC::licm {

/// The alias queries for each look at a loop. After them, all may alias.
constexpr unsigned MaxAliasQueries = 8192;

class LoopMemory {
public:
  LoopMemory(llvm::ArrayRef<llvm::BasicBlock *> Blocks, llvm::AAResults &AA,
             const target::AddressSpaces &Spaces);

  /// Whether nothing in the loop writes what \p I reads.
  bool isUnchanged(llvm::Instruction &I);

  /// The loop's dealings with one location.
  struct Accesses {
    /// The plain loads and stores of exactly that location.
    llvm::SmallVector<llvm::Instruction *> Exact;
    bool HasOtherReaders = false;
  };

  /// Returns nothing if anything else may write where \p Store does. Only an
  /// access that \p CanReplace counts as exact.
  std::optional<Accesses>
  findAccesses(llvm::StoreInst &Store, bool TrustsTags,
               llvm::function_ref<bool(llvm::Instruction &)> CanReplace);

  /// Whether the loop starts scopes of noalias metadata, which then says
  /// nothing about two iterations.
  bool declaresScopes() const { return DeclaresScopes; }
  bool isExhausted() const { return QueriesLeft == 0; }

private:
  using List = llvm::SmallVector<llvm::Instruction *, 2>;
  using Visitor = llvm::function_ref<bool(llvm::Instruction &)>;

  /// Sorts accesses so that most pairs which cannot alias need no query.
  class Index {
  public:
    void add(llvm::Instruction &I, target::Region R,
             const llvm::Value *Pointer);
    /// Stops at, and returns false for, the first that \p Visit rejects.
    bool allOf(target::Region R, const llvm::Value *Pointer,
               Visitor Visit) const;
    bool empty() const { return Regions.empty(); }

  private:
    /// The key is an identified object, or null.
    using ByObject = llvm::MapVector<const llvm::Value *, List>;
    /// The key holds the fields of a Region.
    llvm::MapVector<std::pair<unsigned, unsigned>, ByObject> Regions;
  };

  void add(llvm::Instruction &I);
  bool spendQuery();
  bool isUnchanged(llvm::MemoryLocation Location);
  bool isShared(const llvm::MemoryLocation &Location);
  std::optional<Accesses> findAccesses(llvm::StoreInst &Store,
                                       const llvm::MemoryLocation &Location,
                                       Visitor CanReplace);
  llvm::MemoryLocation acrossIterations(llvm::MemoryLocation Location) const;

  llvm::AAResults &AA;
  const target::AddressSpaces &Spaces;
  Index Writers, Readers;
  bool Synchronizes = false;
  bool DeclaresScopes = false;
  unsigned QueriesLeft = MaxAliasQueries;
  llvm::DenseMap<llvm::MemoryLocation, bool> Unchanged;
};

/// Whether \p Pointer leads into an alloca whose address goes nowhere.
bool isPrivateToThread(const llvm::Value *Pointer);

/// What still holds of an instruction that leaves a loop, if it ran there.
inline unsigned getLastingPromises(bool LoopDeclaresScopes) {
  return promise::Value | promise::Type | promise::Invariance |
         (LoopDeclaresScopes ? promise::None : promise::Scopes);
}

} // namespace IGC::licm
