// IndexedProgram.h - A program whose operations and results can be looked up.

#pragma once

#include "Compiler/DerivedConstants/Runtime/Listing.h"

#include "llvm/ADT/DenseMap.h"

#include <optional>
#include <tuple>

namespace IGC::derived {

/// In dwords, because DenseMap may hash only the low half of a uint64_t.
using OperationKey = std::tuple<unsigned, unsigned, unsigned, unsigned>;

OperationKey makeKey(const Operation &O);

/// It only grows, so operations and results keep their places.
class IndexedProgram {
public:
  IndexedProgram() = default;
  explicit IndexedProgram(const Listing &Start);

  const Listing &getListing() const { return Program; }
  unsigned size() const { return Program.Operations.size(); }

  std::optional<ValueId> find(const Operation &O) const;
  /// Returns the first dword of \p Id among the results, if it is one.
  std::optional<unsigned> findResult(ValueId Id) const;
  unsigned getResultDwords() const { return ResultDwords; }

  ValueId addOperation(const Operation &O);
  void addResult(ValueId Id);

private:
  Listing Program;
  llvm::DenseMap<OperationKey, ValueId> Known;
  llvm::DenseMap<unsigned, unsigned> DwordOf;
  unsigned ResultDwords = 0;
};

} // namespace IGC::derived
