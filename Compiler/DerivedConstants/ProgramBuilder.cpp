// ProgramBuilder.cpp - Builds a program in which no operation appears twice.

#include "Compiler/DerivedConstants/ProgramBuilder.h"

#include "common/Limits.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/DerivedTypes.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::derived;

unsigned derived::countLanes(Type *T) {
  auto *Vector = dyn_cast<FixedVectorType>(T);
  return Vector ? Vector->getNumElements() : 1;
}

std::optional<ValueType> derived::getLaneType(Type *T) {
  if (isa<ScalableVectorType>(T) || countLanes(T) > MaxVectorLanes)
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

ProgramBuilder::Key ProgramBuilder::makeKey(const Operation &O) {
  auto Join = [](unsigned High, unsigned Low) { return High << 16 | Low; };
  unsigned Kind = static_cast<unsigned>(O.Op) * NumValueTypes +
                  static_cast<unsigned>(O.Type);
  return {Join(Kind, O.Operands[0]), Join(O.Operands[1], O.Operands[2]),
          Hi_32(O.Immediate), Lo_32(O.Immediate)};
}

ProgramBuilder::ProgramBuilder(Listing Start) : Program(std::move(Start)) {
  for (unsigned Id = 0; Id < size(); ++Id)
    Known.try_emplace(makeKey(Program.Operations[Id]), Id);
  unsigned Dword = 0;
  for (ValueId Id : Program.Results) {
    ResultDwords.try_emplace(Id, Dword);
    Dword += getDwords(getType(Id));
  }
}

ValueId ProgramBuilder::intern(const Operation &O) {
  assert(!Program.findFault(O) && "the evaluator would refuse it");
  assert(size() < UINT16_MAX && "the caller ignored isOverfull()");
  auto [Entry, IsNew] = Known.try_emplace(makeKey(O), size());
  if (IsNew)
    Program.Operations.push_back(O);
  return Entry->second;
}

ValueId ProgramBuilder::add(Opcode Op, ValueType Type,
                            ArrayRef<ValueId> Operands) {
  assert(Operands.size() == getArity(Op));
  Operation O{Op, Type};
  llvm::copy(Operands, O.Operands.begin());
  return intern(O);
}

ValueId ProgramBuilder::addInput(Opcode Op, ValueType Type,
                                 uint64_t Immediate) {
  return intern({Op, Type, {}, Immediate});
}

std::optional<uint64_t> ProgramBuilder::getConstant(ValueId Id) const {
  const Operation &O = Program.Operations[Id];
  if (O.Op != Opcode::Constant)
    return std::nullopt;
  return O.Immediate;
}

unsigned ProgramBuilder::placeResult(ValueId Id) {
  auto [Entry, IsNew] = ResultDwords.try_emplace(Id);
  if (IsNew) {
    Entry->second = Program.countResultDwords();
    Program.Results.push_back(Id);
  }
  return Entry->second;
}

Listing ProgramBuilder::finish() const {
  std::vector<bool> IsLive(size());
  for (ValueId Id : Program.Results)
    IsLive[Id] = true;
  for (unsigned Id = size(); Id--;) {
    const Operation &O = Program.Operations[Id];
    for (unsigned I = 0; IsLive[Id] && I < getArity(O.Op); ++I)
      IsLive[O.Operands[I]] = true;
  }

  Listing Live;
  Live.Flush = Program.Flush;
  std::vector<ValueId> NewId(size());
  for (unsigned Id = 0; Id < size(); ++Id) {
    if (!IsLive[Id])
      continue;
    NewId[Id] = Live.Operations.size();
    Operation &O = Live.Operations.emplace_back(Program.Operations[Id]);
    for (unsigned I = 0; I < getArity(O.Op); ++I)
      O.Operands[I] = NewId[O.Operands[I]];
  }
  for (ValueId Id : Program.Results)
    Live.Results.push_back(NewId[Id]);
  return Live;
}
