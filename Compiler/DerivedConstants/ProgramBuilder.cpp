// ProgramBuilder.cpp - Builds a program in which no operation appears twice.

#include "Compiler/DerivedConstants/ProgramBuilder.h"

#include "common/IR/Limits.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/DerivedTypes.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::derived;

std::optional<ValueType> derived::getLaneType(Type *T) {
  if (isa<ScalableVectorType>(T) || getLaneCount(T) > MaxVectorLanes)
    return std::nullopt;
  T = T->getScalarType();
  if (T->isHalfTy())
    return ValueType::F16;
  if (T->isFloatTy())
    return ValueType::F32;
  if (T->isDoubleTy())
    return ValueType::F64;
  for (ValueType Integer : {ValueType::I1, ValueType::I8, ValueType::I16,
                            ValueType::I32, ValueType::I64})
    if (T->isIntegerTy(getBits(Integer)))
      return Integer;
  return std::nullopt;
}

ValueId ProgramBuilder::intern(const Operation &O) {
  assert(size() < UINT16_MAX && "the caller ignored isOverfull()");
  HasWideValues |= getDwords(O.Type) == 2;
  if (std::optional<ValueId> Id = Base->find(O))
    return *Id;
  auto [Entry, IsNew] = Known.try_emplace(makeKey(O), size());
  if (IsNew)
    Added.push_back(O);
  return Entry->second;
}

void ProgramBuilder::truncate(unsigned Size) {
  for (; size() > Size; Added.pop_back())
    Known.erase(makeKey(Added.back()));
}

ValueId ProgramBuilder::add(Opcode Op, ValueType Type,
                            ArrayRef<ValueId> Operands) {
  assert(Operands.size() == getArity(Op));
  Operation O{Op, Type};
  O.KeepsDenormals = KeepsDenormals;
  llvm::copy(Operands, O.Operands.begin());
  return intern(O);
}

ValueId ProgramBuilder::addInput(Opcode Op, ValueType Type,
                                 uint64_t Immediate) {
  return intern({Op, Type, {}, Immediate});
}

std::optional<uint64_t> ProgramBuilder::getConstant(ValueId Id) const {
  const Operation &O = get(Id);
  if (O.Op != Opcode::Constant)
    return std::nullopt;
  return O.Immediate;
}

void ProgramBuilder::placeResults(ArrayRef<ValueId> Ids, unsigned FirstDword) {
  auto NeedsDwords = [&](ValueId Id) {
    return !getConstant(Id) && !isResult(Id);
  };
  auto Place = [&](ValueId Id) {
    NewResults.insert({Id, NextDword});
    NextDword += getDwords(getType(Id));
  };
  for (ValueId Id : make_filter_range(Ids, NeedsDwords)) {
    if (getDwords(getType(Id)) == 2 && (FirstDword + NextDword) % 2) {
      // A later result fills the gap if it can. If none can, all that are left
      // take two dwords, and so one of an odd number is spare.
      const ValueId *Filler = find_if(Ids, [&](ValueId Other) {
        return getDwords(getType(Other)) == 1 && NeedsDwords(Other);
      });
      Place(Filler != Ids.end() ? *Filler : addConstant(ValueType::I32, 0));
    }
    Place(Id);
  }
}

/// Of the added operations, marks those that a new result needs.
std::vector<bool> ProgramBuilder::findLiveOperations() const {
  std::vector<bool> IsLive(size());
  for (auto [Id, Dword] : NewResults)
    IsLive[Id] = true;
  for (unsigned Id = size(); Id-- > BaseSize;) {
    const Operation &O = get(Id);
    for (unsigned I = 0; IsLive[Id] && I < getArity(O.Op); ++I)
      IsLive[O.Operands[I]] = true;
  }
  return IsLive;
}

void ProgramBuilder::appendTo(IndexedProgram &Program) const {
  assert(Program.size() == BaseSize);
  std::vector<bool> IsLive = findLiveOperations();
  std::vector<ValueId> NewIds(Added.size());
  auto Renumber = [&](ValueId Id) {
    return Id < BaseSize ? Id : NewIds[Id - BaseSize];
  };
  for (unsigned Id = BaseSize; Id < size(); ++Id) {
    if (!IsLive[Id])
      continue;
    Operation O = get(Id);
    for (unsigned I = 0; I < getArity(O.Op); ++I)
      O.Operands[I] = Renumber(O.Operands[I]);
    NewIds[Id - BaseSize] = Program.addOperation(O);
  }
  for (auto [Id, Dword] : NewResults)
    Program.addResult(Renumber(Id));
}
