// ForeignTypes.h - The types that a back end lacks, and where a signature
// imposes one all the same.

#pragma once

#include "Compiler/BackEnd.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Function.h"

namespace IGC::legality {

/// Finds what a type holds, at any depth. It looks into each type once.
class TypeScanner {
public:
  explicit TypeScanner(const BackEnd &Back) : Back(Back) {}

  bool holdsBool(llvm::Type *T) { return get(T).Bool; }
  bool isForeign(llvm::Type *T) { return !get(T).Foreign.empty(); }

  /// Says which foreign type \p I has, reads or keeps in memory, if any.
  llvm::StringRef findForeignType(const llvm::Instruction &I);

private:
  struct Held {
    bool Bool = false;
    llvm::StringRef Foreign;
  };

  Held get(llvm::Type *T);
  llvm::StringRef checkOwnShape(const llvm::Type *T) const;

  const BackEnd &Back;
  llvm::DenseMap<llvm::Type *, Held> Known;
};

/// Finds the foreign types that a signature imposes: those that conversions
/// lead straight from a parameter or a call, or straight to a call or a return.
class Boundaries {
public:
  Boundaries(const llvm::Function &F, TypeScanner &Types);

  bool imposeTypesOf(const llvm::Instruction &I) const;

private:
  void addIncoming(const llvm::Value &Source);
  void addOutgoing(const llvm::Instruction &Sink);

  TypeScanner &Types;
  llvm::SmallPtrSet<const llvm::Value *, 16> Incoming;
  llvm::SmallPtrSet<const llvm::Value *, 16> Outgoing;
};

} // namespace IGC::legality
