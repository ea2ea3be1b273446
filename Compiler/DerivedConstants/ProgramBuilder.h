// ProgramBuilder.h - Builds a program in which no operation appears twice.

#pragma once

#include "Compiler/DerivedConstants/IndexedProgram.h"
#include "common/IR/Values.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVector.h"

#include <optional>

namespace IGC::derived {

/// The scalars that make up a value of the IR.
using Lanes = llvm::SmallVector<ValueId, 4>;

/// Returns the type of the lanes of \p T, or nothing if no program can hold it.
std::optional<ValueType> getLaneType(llvm::Type *T);
llvm::Type *getIRType(ValueType T, llvm::LLVMContext &C);
llvm::Constant *makeConstant(llvm::Type *T, uint64_t Bits);

/// Drafts one function's additions to a program, without copying the program.
class ProgramBuilder {
public:
  explicit ProgramBuilder(const IndexedProgram &Base)
      : Base(&Base), BaseSize(Base.size()), NextDword(Base.getResultDwords()) {}

  /// Holds for the operations that are added from now on.
  void setKeepsDenormals(bool Keeps) { KeepsDenormals = Keeps; }
  bool keepsDenormals() const { return KeepsDenormals; }

  ValueId add(Opcode Op, ValueType Type, llvm::ArrayRef<ValueId> Operands);
  /// The result has the type of the first operand.
  ValueId add(Opcode Op, llvm::ArrayRef<ValueId> Operands) {
    return add(Op, getType(Operands[0]), Operands);
  }
  ValueId addInput(Opcode Op, ValueType Type, uint64_t Immediate);
  ValueId addConstant(ValueType Type, uint64_t Bits) {
    return addInput(Opcode::Constant, Type, Bits & getMask(getBits(Type)));
  }
  /// \p Value must be exact in \p Type.
  ValueId addFloat(ValueType Type, double Value);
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

  /// The operations added since it became true must not feed a result. It
  /// leaves room to pad a 64-bit result, and to pack the booleans.
  bool isOverfull() const {
    return size() + HasWideValues + (NumBooleans ? 2 * NumBooleans + 33 : 0) >
           MaxOperations;
  }

  unsigned size() const { return BaseSize + Added.size(); }
  /// Takes back the operations added since size() was \p Size.
  void truncate(unsigned Size);

  ValueType getType(ValueId Id) const { return get(Id).Type; }
  std::optional<uint64_t> getConstant(ValueId Id) const;

  bool isResult(ValueId Id) const {
    return Base->findResult(Id) || NewResults.count(Id);
  }
  /// Gives dwords to those of \p Ids that need them, and booleans a bit each.
  /// If the results start at a \p FirstDword, each 64-bit one is at an even
  /// one.
  void placeResults(llvm::ArrayRef<ValueId> Ids,
                    std::optional<unsigned> FirstDword);
  unsigned getResultDwords() const { return NextDword; }

  struct Flag {
    ValueId Word;
    uint32_t Mask;
  };
  /// Returns the result that holds \p Id, if it shares one with other booleans.
  std::optional<Flag> findFlag(ValueId Id) const;
  /// Returns the first dword of \p Id among the results.
  unsigned getDword(ValueId Id) const {
    return Base->findResult(Id).value_or(NewResults.lookup(Id));
  }
  bool hasNewResults() const { return !NewResults.empty(); }

  /// Adds the new results, and the operations that they need, to \p Program,
  /// which must equal the base. That ends the builder's use.
  void appendTo(IndexedProgram &Program) const;

private:
  const Operation &get(ValueId Id) const {
    return Id < BaseSize ? Base->getListing().Operations[Id]
                         : Added[Id - BaseSize];
  }
  ValueId intern(const Operation &O);
  void packBooleans(llvm::MutableArrayRef<ValueId> Ids);
  std::vector<bool> findLiveOperations() const;

  const IndexedProgram *Base;
  unsigned BaseSize;
  /// They are numbered from BaseSize.
  std::vector<Operation> Added;
  llvm::DenseMap<OperationKey, ValueId> Known;
  /// The first dword of each.
  llvm::MapVector<unsigned, unsigned> NewResults;
  llvm::DenseMap<unsigned, Flag> Flags;
  unsigned NextDword;
  unsigned NumBooleans = 0;
  bool KeepsDenormals = false;
  bool HasWideValues = false;
};

} // namespace IGC::derived
