// Execution.h - Runs a function in the reference interpreter.

#pragma once

#include "Compiler/DerivedConstants/Runtime/Program.h"
#include "tools/check/execute/Floats.h"
#include "tools/check/execute/Input.h"
#include "tools/check/execute/Run.h"
#include "tools/check/execute/Symbols.h"

#include <array>
#include <functional>

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace IGC::check {

using ConstantBuffers = std::array<std::vector<uint8_t>, NumConstantBuffers>;

/// Computes the result of a call of a declared function.
using Model = std::function<Lanes(llvm::ArrayRef<Lanes> Arguments, Memory &)>;

/// The machine that a function runs on.
struct Environment {
  FloatModel Floats;
  /// For each eight work-items. An instruction is a step, and so is each line
  /// of memory that it covers.
  uint64_t MaxSteps = 2'000'000;
  /// Bounds the memory that a run takes. See Run::NumRecords.
  uint64_t MaxRecords = 600'000;
  /// Must cover the module that runs. If null, the module has one of its own.
  const SymbolTable *Symbols = nullptr;

  /// An empty buffer is filled from the input's seed.
  ConstantBuffers Constants;
  /// Its results overwrite the seeded dwords that RuntimeValue reads.
  std::optional<DerivedConstantsProgram> PayloadProgram;
  size_t FirstResult = 0;
  /// Its results are the arguments that an input lacks.
  std::optional<DerivedConstantsProgram> KernelProgram;

  /// By function name. A call is traced unless its callee only reads memory.
  std::map<std::string, Model> Models;
  /// A stand-in hashes what it can see. GenISA intrinsics, OpenCL's builtins,
  /// suspend functions and functions that write no memory always have one; this
  /// gives one to every other declaration.
  bool StandsInForAll = false;

  /// Whether what the target may choose, such as frozen poison, stays unknown.
  /// Otherwise it is junk, which shows wherever it is not masked.
  bool KeepsChoicesOpen = false;
  /// Unless choices stay open, every result is as if frozen, as on a back end
  /// that has no freeze.
  bool FreezesResults = false;
  /// Two choices that are too common to leave open: how fmuladd rounds, and
  /// what a stand-in makes of an operand that is written as undef.
  bool FusesMultiplyAdd = false;
  bool ZeroesUndefOperands = false;
  /// Whether a zero changes its sign where nsz lets it.
  bool NegatesZeros = false;
  /// A run of the first version on the same input. The world writes what it
  /// wrote there, however the passes have laid out private memory.
  const Run *Original = nullptr;

  bool RecordsExternalResults = false;
  bool RecordsValues = false;
  /// Runs the last work-item first, to show whether a result depends on a race.
  bool ReversesItems = false;
  /// Moves the allocas, to show whether a result depends on their addresses.
  uint64_t StackOffset = 0;
  /// Sees each float result beside the operands, and may replace it.
  std::function<void(const llvm::Instruction &,
                     llvm::ArrayRef<const Lanes *> Operands, Lanes &Result)>
      OnFloatResult;
};

Run interpret(const llvm::Function &F, const Input &In, const Environment &Env);

/// Whether \p AddrSpace names a bound resource, whose addresses are offsets.
bool isResource(unsigned AddrSpace);
/// Whether objects in \p AddrSpace get addresses of 16 bits where they fit.
bool hasNarrowAddresses(unsigned AddrSpace, const llvm::DataLayout &DL);

/// What the model of resinfoptr returns. It fits FoldDerivedConstant.
void getResourceInfo(unsigned Result[4], unsigned Id, unsigned Lod, bool IsUAV);

} // namespace IGC::check
