// ProgramBuilder.cpp - Builds a program in which no operation appears twice.

#include "Compiler/DerivedConstants/ProgramBuilder.h"

#include "common/IR/Limits.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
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

Type *derived::getIRType(ValueType T, LLVMContext &C) {
  if (!isFloat(T))
    return Type::getIntNTy(C, getBits(T));
  if (T == ValueType::F16)
    return Type::getHalfTy(C);
  return T == ValueType::F32 ? Type::getFloatTy(C) : Type::getDoubleTy(C);
}

Constant *derived::makeConstant(Type *T, uint64_t Bits) {
  APInt Pattern(T->getScalarSizeInBits(), Bits);
  if (T->isIntegerTy())
    return ConstantInt::get(T, Pattern);
  return ConstantFP::get(T->getContext(),
                         APFloat(T->getFltSemantics(), Pattern));
}

ValueId ProgramBuilder::intern(const Operation &O) {
  assert(size() < UINT16_MAX && "the caller ignored isOverfull()");
  HasWideValues |= getDwords(O.Type) == 2;
  if (std::optional<ValueId> Id = Base->find(O)) {
    NumBooleans += O.Type == ValueType::I1;
    return *Id;
  }
  auto [Entry, IsNew] = Known.try_emplace(makeKey(O), size());
  if (IsNew) {
    Added.push_back(O);
    NumBooleans += O.Type == ValueType::I1;
  }
  return Entry->second;
}

void ProgramBuilder::truncate(unsigned Size) {
  for (; size() > Size; Added.pop_back()) {
    Known.erase(makeKey(Added.back()));
    NumBooleans -= Added.back().Type == ValueType::I1;
  }
}

ValueId ProgramBuilder::addFloat(ValueType Type, double Value) {
  APFloat Literal(Value);
  bool LosesInfo;
  if (Type != ValueType::F64)
    Literal.convert(Type == ValueType::F16 ? APFloat::IEEEhalf()
                                           : APFloat::IEEEsingle(),
                    APFloat::rmNearestTiesToEven, &LosesInfo);
  return addConstant(Type, Literal.bitcastToAPInt().getZExtValue());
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

/// Replaces the booleans among \p Ids by the words that hold them.
void ProgramBuilder::packBooleans(MutableArrayRef<ValueId> Ids) {
  SmallSetVector<unsigned, 32> Booleans;
  for (ValueId Id : Ids)
    if (getType(Id) == ValueType::I1 && !getConstant(Id) && !isResult(Id))
      Booleans.insert(Id);
  setKeepsDenormals(false);
  // One that is left over is a word as it is.
  for (ArrayRef<unsigned> Rest = Booleans.getArrayRef(); Rest.size() > 1;) {
    ArrayRef<unsigned> Group = Rest.take_front(32);
    Rest = Rest.drop_front(Group.size());
    ValueId Zero = addConstant(ValueType::I32, 0), Word = Zero;
    for (unsigned Bit = 0; Bit < Group.size(); ++Bit) {
      ValueId Own =
          addSelect(Group[Bit], addConstant(ValueType::I32, 1U << Bit), Zero);
      Word = Bit ? add(Opcode::Or, {Word, Own}) : Own;
    }
    for (unsigned Bit = 0; Bit < Group.size(); ++Bit)
      Flags[Group[Bit]] = {Word, 1U << Bit};
  }
  for (ValueId &Id : Ids)
    if (std::optional<Flag> Packed = findFlag(Id))
      Id = Packed->Word;
}

std::optional<ProgramBuilder::Flag> ProgramBuilder::findFlag(ValueId Id) const {
  auto Entry = Flags.find(Id);
  return Entry == Flags.end() ? std::nullopt : std::optional(Entry->second);
}

void ProgramBuilder::placeResults(ArrayRef<ValueId> Values,
                                  std::optional<unsigned> FirstDword) {
  SmallVector<ValueId> Ids(Values.begin(), Values.end());
  packBooleans(Ids);
  auto NeedsDwords = [&](ValueId Id) {
    return !getConstant(Id) && !isResult(Id);
  };
  auto Place = [&](ValueId Id) {
    NewResults.insert({Id, NextDword});
    NextDword += getDwords(getType(Id));
  };
  for (ValueId Id : make_filter_range(Ids, NeedsDwords)) {
    if (getDwords(getType(Id)) == 2 && FirstDword &&
        (*FirstDword + NextDword) % 2) {
      // A later result fills the gap if it can.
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
