// ProgramBuilder.h - Builds a program in which no operation appears twice.

#pragma once

#include "Compiler/DerivedConstants/Runtime/Listing.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

#include <optional>
#include <tuple>

namespace llvm {
class Type;
} // namespace llvm

namespace IGC::derived {

/// The scalars that make up a value of the IR.
using Lanes = llvm::SmallVector<ValueId, 4>;

/// Returns the type of the lanes of \p T, or nothing if no program can hold it.
std::optional<ValueType> getLaneType(llvm::Type *T);

/// A scalar has one.
unsigned countLanes(llvm::Type *T);

class ProgramBuilder {
public:
  /// Extends \p Start, whose results keep their places.
  explicit ProgramBuilder(Listing Start);

  ValueId add(Opcode Op, ValueType Type, llvm::ArrayRef<ValueId> Operands);
  /// The result has the type of the first operand.
  ValueId add(Opcode Op, llvm::ArrayRef<ValueId> Operands) {
    return add(Op, getType(Operands[0]), Operands);
  }
  ValueId addInput(Opcode Op, ValueType Type, uint64_t Immediate);
  ValueId addConstant(ValueType Type, uint64_t Bits) {
    return addInput(Opcode::Constant, Type, Bits & getMask(getBits(Type)));
  }
  ValueId addCompare(Opcode Op, ValueId A, ValueId B) {
    return add(Op, ValueType::I1, {A, B});
  }
  ValueId addSelect(ValueId Condition, ValueId IfTrue, ValueId IfFalse) {
    return add(Opcode::Select, getType(IfTrue), {Condition, IfTrue, IfFalse});
  }
  ValueId addNot(ValueId A) {
    return add(Opcode::Xor, {A, addConstant(getType(A), UINT64_MAX)});
  }
  /// Adds nothing if \p A has the type already.
  ValueId addCast(Opcode Op, ValueType Type, ValueId A) {
    return getType(A) == Type ? A : add(Op, Type, A);
  }

  /// The operations added since it became true must not feed a result.
  bool isOverfull() const { return Program.Operations.size() > MaxOperations; }

  unsigned size() const { return Program.Operations.size(); }
  ValueType getType(ValueId Id) const { return Program.getType(Id); }
  std::optional<uint64_t> getConstant(ValueId Id) const;

  bool isResult(ValueId Id) const { return ResultDwords.count(Id); }
  /// Returns the first dword of \p Id among the results, adding it if need be.
  unsigned placeResult(ValueId Id);

  /// Returns the program, without the operations that no result needs.
  Listing finish() const;

private:
  /// In dwords, because DenseMap may hash only the low half of a uint64_t.
  using Key = std::tuple<unsigned, unsigned, unsigned, unsigned>;

  static Key makeKey(const Operation &O);
  ValueId intern(const Operation &O);

  Listing Program;
  llvm::DenseMap<Key, ValueId> Known;
  llvm::DenseMap<unsigned, unsigned> ResultDwords;
};

} // namespace IGC::derived
