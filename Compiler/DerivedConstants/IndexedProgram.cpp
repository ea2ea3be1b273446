// IndexedProgram.cpp - A program whose operations and results can be looked up.

#include "Compiler/DerivedConstants/IndexedProgram.h"

#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::derived;

OperationKey derived::makeKey(const Operation &O) {
  auto Join = [](unsigned High, unsigned Low) { return High << 16 | Low; };
  unsigned Kind = static_cast<unsigned>(O.Op) * NumValueTypes +
                  static_cast<unsigned>(O.Type);
  return {Join(2 * Kind + O.KeepsDenormals, O.Operands[0]),
          Join(O.Operands[1], O.Operands[2]), Hi_32(O.Immediate),
          Lo_32(O.Immediate)};
}

IndexedProgram::IndexedProgram(const Listing &Start) {
  Program.Flush = Start.Flush;
  for (const Operation &O : Start.Operations)
    addOperation(O);
  for (ValueId Id : Start.Results)
    addResult(Id);
}

std::optional<ValueId> IndexedProgram::find(const Operation &O) const {
  auto Entry = Known.find(makeKey(O));
  if (Entry == Known.end())
    return std::nullopt;
  return Entry->second;
}

std::optional<unsigned> IndexedProgram::findResult(ValueId Id) const {
  auto Entry = DwordOf.find(Id);
  if (Entry == DwordOf.end())
    return std::nullopt;
  return Entry->second;
}

ValueId IndexedProgram::addOperation(const Operation &O) {
  assert(size() < MaxOperations && !Program.findFault(O) &&
         "the evaluator would refuse it");
  ValueId Id = size();
  Known.try_emplace(makeKey(O), Id);
  Program.Operations.push_back(O);
  return Id;
}

void IndexedProgram::addResult(ValueId Id) {
  DwordOf.try_emplace(Id, ResultDwords);
  ResultDwords += getDwords(Program.getType(Id));
  Program.Results.push_back(Id);
}
