// Aliasing.h - Holds the accesses of a work-item to what the IR says of them.

#pragma once

#include "tools/check/execute/Memory.h"

#include "llvm/IR/Metadata.h"

#include <memory>

namespace llvm {
class Argument;
class Instruction;
} // namespace llvm

namespace IGC::check {

/// The pointer parameters of the calls under way. Each is based on an earlier
/// one, and Lane::Base numbers them.
class Provenance {
public:
  /// A pointer that went through memory or an integer has an unknown base.
  enum : uint16_t { Unknown, NoParameter, FirstParameter };

  uint16_t size() const { return FirstParameter + Parameters.size(); }
  /// Returns the base of what is computed from \p Parameter.
  uint16_t add(const llvm::Argument &Parameter, uint16_t Base,
               const Object *Target);
  void truncate(uint16_t Size) { Parameters.resize(Size - FirstParameter); }
  /// Returns what \p Base will be after a truncation to \p Size.
  uint16_t outlive(uint16_t Base, uint16_t Size) const;

  /// Returns the innermost parameter under \p Base that has \p Property.
  const llvm::Argument *
  find(uint16_t Base,
       llvm::function_ref<bool(const llvm::Argument &)> Property) const;

  /// Notes an access, and returns the parameter whose noalias it breaks.
  const llvm::Argument *access(uint16_t Base, const Object &Target,
                               uint64_t Offset, uint64_t Size, bool Writes);

private:
  struct Entry {
    const llvm::Argument *Parameter = nullptr;
    uint16_t Base = Unknown;
    /// Null unless the parameter is noalias.
    const Object *Target = nullptr;
    /// By whether the access was based on the parameter.
    ByteSet Touched[2] = {}, Written[2] = {};
  };
  std::vector<Entry> Parameters;
};

/// Asks LLVM's own analyses what !tbaa and alias scopes say.
class AliasOracle {
public:
  explicit AliasOracle(const llvm::Function &F);
  ~AliasOracle();
  bool areApart(const llvm::AAMDNodes &A, const llvm::AAMDNodes &B);

private:
  struct Analyses;
  std::unique_ptr<Analyses> Own;
  llvm::DenseMap<std::pair<llvm::AAMDNodes, llvm::AAMDNodes>, bool> Answers;
};

/// The accesses that have such metadata.
class TaggedAccesses {
public:
  /// Notes an access, and returns whether it meets an earlier one that the
  /// metadata says it is apart from.
  bool access(const llvm::Instruction &I, const Object &Target, uint64_t Offset,
              uint64_t Size, bool Writes, AliasOracle &Oracle);
  /// A scope starts anew where it is declared, and with each call.
  void restart(const llvm::MDNode &Scopes);
  void restart(const llvm::Function &F);
  void forget(const Object &Target) { Uses.erase(Target.Address); }

private:
  struct Use {
    llvm::AAMDNodes Tags;
    /// Null unless there are scopes.
    const llvm::Function *Owner;
    bool Writes;
    ByteSet Bytes;
  };
  void forgetIf(llvm::function_ref<bool(const Use &)> Property);

  llvm::DenseMap<uint64_t, std::vector<Use>> Uses;
};

} // namespace IGC::check
