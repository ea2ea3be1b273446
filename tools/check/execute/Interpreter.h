// Interpreter.h - The state of one run, shared by the interpreter's files.

#pragma once

#include "tools/check/execute/Execution.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

#include <deque>
#include <optional>

namespace IGC::check {

using Operands = llvm::ArrayRef<const Lanes *>;

/// Applies the operation that a reduction or an atomic calls \p Name.
std::optional<Lane> combineByName(llvm::StringRef Name, const Lane &A,
                                  const Lane &B, const FloatUnit &Unit);

/// After stop(), a member may return a value of any shape. The caller looks at
/// isStopped() before it uses one.
class Interpreter {
public:
  Interpreter(const llvm::Module &M, const Input &In, const Environment &Env)
      : M(M), DL(M.getDataLayout()), In(In), Env(Env) {}

  Run run(const llvm::Function &F);

private:
  /// Values keep their addresses as more are added.
  class ValueTable {
  public:
    Lanes *find(const llvm::Value *V) const { return Index.lookup(V); }
    Lanes &operator[](const llvm::Value *V) {
      Lanes *&Slot = Index[V];
      if (!Slot)
        Slot = &Storage.emplace_back();
      return *Slot;
    }

  private:
    llvm::DenseMap<const llvm::Value *, Lanes *> Index;
    std::deque<Lanes> Storage;
  };

  struct Frame {
    ValueTable Values;
    std::vector<uint64_t> Allocas;
    std::map<uint64_t, std::pair<llvm::Type *, Lanes>> SpillSlots;
  };

  struct Location {
    Object *Owner = nullptr;
    uint64_t Offset = 0;
    explicit operator bool() const { return Owner; }
  };

  // Interpreter.cpp
  Lanes stop(Ending End, const llvm::Twine &Reason);
  bool isStopped() const { return Outcome.End != Ending::Returned; }
  bool requireKnown(const Lane &Value, const char *Use);
  void requireDefined(const Lanes &Value);
  const Lanes &get(const llvm::Value *V);
  Lanes evaluateConstant(const llvm::Constant &C);
  Lanes callDefinition(const llvm::Function &F, Operands Arguments);
  Lanes runBlocks(const llvm::Function &F);
  const llvm::BasicBlock *getSuccessor(const llvm::Instruction &Terminator);
  void enterBlock(const llvm::BasicBlock &To, const llvm::BasicBlock &From);
  Lanes execute(const llvm::Instruction &I);
  Lanes executeCall(const llvm::CallInst &Call, Operands Ops);
  void settleChoices(Lanes &Value);
  void placeFunctions();
  void charge(uint64_t NumBytes) { Outcome.Steps += NumBytes / LineBytes; }

  // Operators.cpp
  Lanes evaluate(const llvm::Instruction &I, Operands Ops);
  Lane evaluateLane(const llvm::Instruction &I, llvm::ArrayRef<Lane> Ops);
  Lane evaluateCast(const llvm::Instruction &I, const Lane &Source);
  Lane evaluateAddress(const llvm::GetElementPtrInst &GEP,
                       llvm::ArrayRef<Lane> Ops);
  void applyFastMathFlags(const llvm::Instruction &I, Operands Ops,
                          Lanes &Result);
  static Lanes mapLanes(llvm::Type *T, Operands Ops,
                        llvm::function_ref<Lane(llvm::ArrayRef<Lane>)> Compute);

  // Accesses.cpp
  void createArgumentBuffers();
  void createGlobals();
  void initialize(Object &O, uint64_t Offset, const llvm::Constant &Value);
  std::vector<uint8_t> getResourceContents(unsigned AddrSpace) const;
  Object *createOnStack(uint64_t Size, uint64_t Alignment, unsigned AddrSpace);
  Object *findOwner(uint64_t Address, unsigned AddrSpace);
  Location locate(const Lane &Pointer, llvm::Type *PointerType, uint64_t Size,
                  uint64_t Alignment, unsigned Accesses);
  Lanes executeAlloca(const llvm::AllocaInst &Alloca, const Lane &Count);
  Lanes executeLoad(const llvm::LoadInst &Load, const Lane &Pointer);
  Lanes executeStore(const llvm::StoreInst &Store, Operands Ops);
  Lanes executeAtomic(const llvm::AtomicRMWInst &Update, Operands Ops);
  Lanes executeExchange(const llvm::AtomicCmpXchgInst &Exchange, Operands Ops);
  Lanes executeBlockAccess(const llvm::CallInst &Call, Operands Ops);
  Storage readByValue(const Lane &Pointer, llvm::Type *PointerType,
                      llvm::Type *T);
  Lanes copyByValue(const llvm::Argument &Parameter, const Lane &Pointer);

  // Intrinsics.cpp
  Lanes callIntrinsic(const llvm::CallInst &Call, Operands Ops);
  Lanes callByLanes(const llvm::CallInst &Call, llvm::StringRef Name,
                    Operands Ops);
  Lanes reduce(const llvm::CallInst &Call, llvm::StringRef Name, Operands Ops);

  // Externals.cpp
  Lanes callDeclaration(const llvm::CallInst &Call,
                        const llvm::Function &Callee, Operands Ops);
  std::optional<Lanes> callGenISA(const llvm::CallInst &Call,
                                  const llvm::Function &Callee, Operands Ops);
  Lanes readPayload(llvm::Type *T, const Lane &Index);
  Lanes standIn(const llvm::CallInst &Call, const TracedCall &Traced,
                uint64_t Salt);

  // Trace.cpp
  TracedCall describe(const llvm::CallInst &Call, const llvm::Function &Callee,
                      Operands Ops);
  void traceCall(TracedCall Traced, const llvm::CallInst &Call, Operands Ops);
  void tracePointee(TracedCall &Traced, const llvm::CallInst &Call,
                    unsigned Operand, const Lane &Pointer);
  void traceFence(const llvm::FenceInst &Fence);
  void appendToTrace(TracedCall Traced);
  void traceAccess(Location At, uint64_t Size, unsigned Accesses);
  void saveLines(Location At, uint64_t Size);
  void traceVolatileValue(Object &Target);
  void countRecords(uint64_t Count);

  const llvm::Module &M;
  const llvm::DataLayout &DL;
  const Input &In;
  const Environment &Env;
  const SymbolTable *Symbols = nullptr;

  Run Outcome;
  std::deque<Frame> Frames;
  const llvm::Instruction *Current = nullptr;
  ValueTable Constants;
  const Lanes Nothing;
  std::vector<const llvm::Function *> FunctionsByAddress;
  std::vector<uint32_t> Payload;
  /// The entries of the trace that are not fences.
  uint64_t NumTracedCalls = 0;
  bool HasAccessSinceTrace = false;
  Random Junk{In.Seed};
};

} // namespace IGC::check
