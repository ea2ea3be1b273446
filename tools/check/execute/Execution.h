// Execution.h - Runs a function in the reference interpreter.

#pragma once

#include "Compiler/DerivedConstants/Runtime/Program.h"
#include "tools/check/execute/Floats.h"
#include "tools/check/execute/Memory.h"
#include "tools/check/execute/Random.h"
#include "tools/check/execute/Symbols.h"

#include <array>
#include <functional>

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace IGC::check {

/// What a function is called with.
struct Input {
  /// Memory that an argument points to, or into.
  struct Buffer {
    std::vector<uint8_t> Contents;
    std::string Name;
    /// Whether its address should fit 16 bits.
    bool IsNarrow;
    /// Whether its argument is noalias.
    bool IsExclusive = false;

    Object *allocateIn(Memory &State) const;
  };

  std::vector<Lanes> Arguments;
  std::vector<Buffer> Buffers;
  /// These decide the rest of the world: resources, globals that have no
  /// initializer, and the results of stand-ins.
  uint64_t Seed = 0;
  Flavor Sort = Flavor::Mixed;

  /// Adds a buffer, and returns its address.
  uint64_t addBuffer(std::vector<uint8_t> Contents, std::string Name,
                     bool IsNarrow = false);
};

using ConstantBuffers = std::array<std::vector<uint8_t>, NumConstantBuffers>;

/// Computes the result of a call of a declared function.
using Model = std::function<Lanes(llvm::ArrayRef<Lanes> Arguments, Memory &)>;

/// The machine that a function runs on.
struct Environment {
  FloatModel Floats;
  /// An instruction is a step, and so is each line of memory that it covers.
  uint64_t MaxSteps = 2'000'000;
  /// Bounds the memory that a run takes. See Run::NumRecords.
  uint64_t MaxRecords = UINT64_MAX;
  /// Must cover the module that runs. If null, the module has one of its own.
  const SymbolTable *Symbols = nullptr;

  /// An empty buffer is filled from the input's seed.
  ConstantBuffers Constants;
  /// May overwrite the seeded dwords that RuntimeValue reads, or add more.
  std::function<void(ConstantBuffers &, std::vector<uint32_t> &Payload)>
      FillPayload;

  /// By function name. A call is traced unless its callee only reads memory.
  std::map<std::string, Model> Models;
  /// A stand-in hashes its arguments, and writes no memory. GenISA intrinsics,
  /// suspend functions and functions that touch no memory always have one; this
  /// gives one to every other declaration.
  bool StandsInForAll = false;

  /// Whether what the target may choose, such as frozen poison, stays unknown.
  /// Otherwise it is junk, which shows wherever it is not masked.
  bool KeepsChoicesOpen = false;
  /// Two choices that are too common to leave open: how fmuladd rounds, and
  /// what a stand-in makes of an operand that is written as undef.
  bool FusesMultiplyAdd = false;
  bool ZeroesUndefOperands = false;
  bool RecordsExternalResults = false;
  /// Moves the allocas, to show whether a result depends on their addresses.
  uint64_t StackOffset = 0;
  /// Sees each float result beside the operands, and may replace it.
  std::function<void(const llvm::Instruction &,
                     llvm::ArrayRef<const Lanes *> Operands, Lanes &Result)>
      OnFloatResult;
};

/// Which objects a callee may read, apart from those that it is passed.
enum class Sight {
  None,
  /// All but the buffers of noalias arguments.
  Shared,
  /// It lets other threads run, and they share those buffers too.
  All,
};

/// A call or a fence that the world outside the module sees.
struct TracedCall {
  std::string Callee;
  std::vector<llvm::Type *> Types;
  std::vector<Lanes> Arguments;

  /// A fence has its ordering and scope in place of a callee.
  bool IsFence = false;
  /// Whether visible memory was accessed since the call or fence before it.
  bool FollowsAccess = false;

  Sight Sees = Sight::None;
  /// The names of the visible objects that it may read through its arguments.
  std::vector<std::string> PassedObjects;
  /// By argument, what it may read of an alloca or is passed by value.
  std::map<unsigned, Storage> Payloads;
  /// The lines of visible objects that were written between this call and the
  /// next, by name and offset, as they were before that.
  std::map<std::pair<std::string, uint64_t>, SavedLine> Overwritten;
};

enum class Ending {
  Returned,
  /// It had undefined behavior, or its path depended on an open choice.
  Undefined,
  OutOfSteps,
  /// It needs something that the interpreter has no model of.
  Unsupported,
};

struct Run {
  Ending End = Ending::Returned;
  /// Why it did not return.
  std::string Reason;
  const llvm::Instruction *Where = nullptr;
  Lanes Result;
  Memory State;
  std::vector<TracedCall> Trace;
  /// What each call of a declared function returned, if they are recorded.
  std::vector<std::pair<llvm::Type *, Lanes>> ExternalResults;
  uint64_t Steps = 0;
  /// Counts the calls, fences, lines of memory and volatile bytes that it kept.
  uint64_t NumRecords = 0;
  /// Sums the sizes of its accesses to visible memory that is not constant.
  uint64_t BytesAccessed = 0;

  /// Returns the reason, with the instruction.
  std::string explain() const;
};

Run interpret(const llvm::Function &F, const Input &In, const Environment &Env);

/// Whether \p AddrSpace names a bound resource, whose addresses are offsets.
bool isResource(unsigned AddrSpace);
/// Whether objects in \p AddrSpace get addresses of 16 bits where they fit.
bool hasNarrowAddresses(unsigned AddrSpace, const llvm::DataLayout &DL);

/// What the model of resinfoptr returns. It fits FoldDerivedConstant.
void getResourceInfo(unsigned Result[4], unsigned Id, unsigned Lod, bool IsUAV);

} // namespace IGC::check
