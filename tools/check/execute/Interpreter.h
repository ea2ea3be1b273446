// Interpreter.h - The state of one run, shared by the interpreter's files.

#pragma once

#include "tools/check/execute/Aliasing.h"
#include "tools/check/execute/Callees.h"
#include "tools/check/execute/Convergence.h"
#include "tools/check/execute/Execution.h"

#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

namespace IGC::check {

using Operands = llvm::ArrayRef<const Lanes *>;

/// Applies the operation that a reduction or an atomic calls \p Name.
std::optional<Lane> combineByName(llvm::StringRef Name, const Lane &A,
                                  const Lane &B, const FloatUnit &Unit);

/// Computes each lane of a \p T. An operand with one lane serves for all.
Lanes mapLanes(llvm::Type *T, Operands Ops,
               llvm::function_ref<Lane(llvm::ArrayRef<Lane>)> Compute);

/// Returns nothing unless \p Call is to an OpenCL builtin that only computes,
/// and that has a model.
std::optional<Lanes> computeBuiltin(const llvm::CallInst &Call,
                                    const Callee &Builtin, Operands Ops,
                                    const FloatModel &Model);

/// The same for GenISA's arithmetic.
std::optional<Lanes> computeArithmetic(const llvm::CallInst &Call,
                                       llvm::StringRef Name, Operands Ops,
                                       const FloatModel &Model);

/// What a function can promise not to do.
enum Effect : unsigned {
  ReadsMemory = 1,
  WritesMemory = 2,
  ReachesGlobals = 4,
  ReachesVisibleMemory = 8,
  Synchronizes = 16,
  Converges = 32,
  MayUnwind = 64,
  MayNotReturn = 128,
};

/// After stop(), a member may return a value of any shape. The caller looks at
/// isStopped() before it uses one.
class Interpreter {
public:
  Interpreter(const llvm::Module &M, const Input &In, const Environment &Env);

  Run run(const llvm::Function &F);

private:
  struct Frame {
    const llvm::Function *F;
    /// Null for the function that is checked.
    const llvm::CallInst *Call;
    llvm::BasicBlock::const_iterator Next;
    ValueTable Values;
    std::vector<uint64_t> Allocas;
    std::map<uint64_t, std::pair<llvm::Type *, Lanes>> SpillSlots;
    Iterations Loops;
    /// The effects that it or a caller has promised not to have.
    unsigned Forbidden;
    /// The size of the work-item's provenance before the call.
    uint16_t FirstBase;
  };

  struct WorkItem {
    /// Among those that run, and within the work-group.
    unsigned Index, Number;
    /// Empty once it has returned.
    std::deque<Frame> Frames = {};
    Lanes Result = {};
    /// Whom it waits for, and the operands of the call at which it does.
    Gathering Awaits = Gathering::None;
    std::vector<Lanes> Offered = {};
    Provenance Bases = {};
    TaggedAccesses Tagged = {};
    uint64_t NumTracedCalls = 0;
  };

  struct Pointer {
    const Lane &Address;
    unsigned AddrSpace;

    Pointer(const Lane &Address, unsigned AddrSpace)
        : Address(Address), AddrSpace(AddrSpace) {}
    Pointer(const Lane &Address, llvm::Type *T)
        : Address(Address), AddrSpace(T->getPointerAddressSpace()) {}
    Pointer(const llvm::User &U, Operands Ops, unsigned Operand)
        : Pointer(Ops[Operand]->front(), U.getOperand(Operand)->getType()) {}
  };

  struct Location {
    Object *Owner = nullptr;
    uint64_t Offset = 0;
    explicit operator bool() const { return Owner; }
  };

  /// How an access is ordered. The default is that of a builtin's atomic.
  struct Ordering {
    llvm::AtomicOrdering Kind = llvm::AtomicOrdering::Monotonic;
    llvm::SyncScope::ID Scope = llvm::SyncScope::System;
    bool IsVolatile = false;

    unsigned getQualifiers() const;
  };

  // Interpreter.cpp
  Lanes stop(Ending End, const llvm::Twine &Reason);
  bool isStopped() const { return Outcome.End != Ending::Returned; }
  Frame &frame() { return Self->Frames.back(); }
  bool requireKnown(const Lane &Value, const char *Use);
  const Lanes &get(const llvm::Value *V);
  Lanes evaluateConstant(const llvm::Constant &C);
  void step();
  void enterFunction(const llvm::Function &F, const llvm::CallInst *Call,
                     Operands Arguments);
  void leaveFunction(Lanes Result);
  void popFrame();
  const llvm::BasicBlock *getSuccessor(const llvm::Instruction &Terminator);
  void enterBlock(const llvm::BasicBlock &To, const llvm::BasicBlock *From);
  bool getOperands(const llvm::Instruction &I,
                   llvm::SmallVectorImpl<const Lanes *> &Ops);
  Lanes execute(const llvm::Instruction &I, Operands Ops);
  void finish(const llvm::Instruction &I, Operands Ops, Lanes &Result);
  const llvm::Function *findCallee(const llvm::CallInst &Call);
  void executeCall(const llvm::CallInst &Call,
                   llvm::MutableArrayRef<const Lanes *> Ops);
  Lane freeze(const Lane &L);
  void settleChoices(Lanes &Value);
  void charge(uint64_t NumBytes) { Outcome.Steps += NumBytes / LineBytes; }

  // WorkGroup.cpp
  void runItems(const llvm::Function &F);
  void startItem(const llvm::Function &F);
  void advance();
  Position getPosition(const WorkItem &Item);
  std::vector<WorkItem *> findNextToGather();
  std::optional<Lanes> callCollective(const llvm::CallInst &Call,
                                      const Callee &Target);

  // Operators.cpp
  Lanes evaluate(const llvm::Instruction &I, Operands Ops);
  Lane evaluateLane(const llvm::Instruction &I, llvm::ArrayRef<Lane> Ops);
  Lane evaluateCast(const llvm::Instruction &I, const Lane &Source);
  Lane evaluateAddress(const llvm::GetElementPtrInst &GEP,
                       llvm::ArrayRef<Lane> Ops);
  void applyFastMathFlags(const llvm::Instruction &I, Operands Ops,
                          Lanes &Result);

  // Objects.cpp
  void createObjects();
  void createGlobal(const SymbolTable::Variable &V);
  void initialize(Object &O);
  Filler makeFiller(llvm::StringRef Name, uint64_t Salt = 0) const;
  Object &getResource(unsigned AddrSpace);
  Object *findOwner(uint64_t Address, unsigned AddrSpace);
  Location find(Pointer P);
  Object *createOnStack(uint64_t Size, uint64_t Alignment, unsigned AddrSpace);

  // Accesses.cpp
  Location locate(Pointer P, uint64_t Size, uint64_t Alignment,
                  unsigned Accesses);
  Lanes load(Pointer P, llvm::Type *T, uint64_t Alignment, Ordering Order);
  void store(Pointer P, llvm::Type *T, const Lanes &Value, uint64_t Alignment,
             Ordering Order);
  Lanes update(Pointer P, llvm::Type *T, llvm::StringRef Operation,
               const Lanes &Operand, uint64_t Alignment, Ordering Order);
  Lanes exchange(Pointer P, llvm::Type *T, const Lane &Expected,
                 const Lanes &New, uint64_t Alignment, Ordering Order,
                 llvm::AtomicOrdering OnFailure);
  void commit(Location At, uint64_t Size, Ordering Order, unsigned Does,
              unsigned Needs, llvm::function_ref<void()> Write = nullptr);
  Lanes executeAccess(const llvm::Instruction &I, Operands Ops);
  Lanes executeAlloca(const llvm::AllocaInst &Alloca, const Lane &Count);
  Lanes executeBlockAccess(const llvm::CallInst &Call, Operands Ops);
  ByteString readByValue(Pointer P, llvm::Type *T, llvm::MaybeAlign Stated);
  Lanes copyByValue(const llvm::Argument &Parameter, const Lane &Address);

  // WidenedAtomics.cpp
  /// Loads, or swaps if \p Expected is given. Returns nothing unless this dword
  /// may stand for a narrow atomic access of the original.
  std::optional<Lanes> accessWidened(Pointer P, llvm::Type *T,
                                     const Lane *Expected, const Lanes &New,
                                     Ordering Order,
                                     llvm::AtomicOrdering OnFailure);

  // Promises.cpp
  void breakPromise(llvm::StringRef Kind, const llvm::Twine &Description,
                    bool RulesOutInput = false);
  void requireDefined(const Lanes &Value);
  void requireDereferenceable(Pointer P, uint64_t Size, bool MayBeNull);
  void applyAttributes(llvm::AttributeSet Attributes, llvm::Type *T,
                       Lanes &Value);
  void applyMetadata(const llvm::Instruction &I, Lanes &Value);
  static unsigned findForbidden(const llvm::Function &F,
                                const llvm::CallInst *Call);
  void noteEffects(unsigned Effects);
  void noteCapture(llvm::ArrayRef<Lane> Value);
  void checkAccess(Pointer P, Location At, uint64_t Size, unsigned Accesses);
  void checkAddressSpace(unsigned AddrSpace, const Object &O);
  void checkAliasing(uint16_t Base, Location At, uint64_t Size, bool Writes);
  void checkExternalCall(const llvm::CallInst &Call, const TracedCall &Traced,
                         bool IsKnown);
  void checkReturn(const Lanes &Result);

  // Intrinsics.cpp
  Lanes callIntrinsic(const llvm::CallInst &Call, Operands Ops);
  Lanes callByLanes(const llvm::CallInst &Call, llvm::StringRef Name,
                    Operands Ops);
  Lanes reduce(const llvm::CallInst &Call, llvm::StringRef Name, Operands Ops);

  // GenISAModels.cpp
  std::optional<Lanes> callGenISA(const llvm::CallInst &Call,
                                  const Callee &Target, Operands Ops);
  std::optional<Lanes> accessRaw(const llvm::CallInst &Call,
                                 llvm::StringRef Name, Operands Ops);

  // Uniforms.cpp
  const std::vector<uint32_t> &getPushConstants();
  std::vector<uint8_t> readConstantBuffer(unsigned Id, uint64_t Size);
  std::vector<uint8_t> readArgument(const llvm::Argument &Parameter,
                                    const Lanes &Value, uint64_t Size);
  std::vector<uint32_t> evaluate(const DerivedConstantsProgram &Program,
                                 const llvm::Function *F,
                                 llvm::ArrayRef<Lanes> Arguments);
  void appendDerivedArguments(const llvm::Function &F,
                              std::vector<Lanes> &Arguments);
  Lanes readPayload(llvm::Type *T, const Lane &Index);

  // OpenCLAccesses.cpp
  std::optional<Lanes> accessByBuiltin(const llvm::CallInst &Call,
                                       const Callee &Builtin, Operands Ops);

  // Externals.cpp
  const Callee &classify(const llvm::Function &F);
  Lanes callDeclaration(const llvm::CallInst &Call, const llvm::Function &F,
                        Operands Ops);
  std::optional<Lanes> callModel(const llvm::CallInst &Call,
                                 const Callee &Target, Operands Ops);
  Lanes callCustomModel(const llvm::CallInst &Call, const Model &Custom,
                        Operands Ops);
  TracedCall describe(const llvm::CallInst &Call, const llvm::Function &F,
                      Operands Ops);
  std::optional<uint64_t> hashMemory(const llvm::CallInst &Call,
                                     const Reach &Reads, Operands Ops);
  Lanes standIn(const llvm::CallInst &Call, const TracedCall &Traced,
                uint64_t Salt);

  // World.cpp
  Reach findReach(const llvm::CallInst &Call, Operands Ops, Access Kind);
  void traceCall(TracedCall Traced, const llvm::CallInst &Call,
                 const Callee &Target, Operands Ops);
  void traceFence(llvm::StringRef Noun, Ordering Order);
  void appendToTrace(TracedCall Traced);
  bool doesWorldWrite() const;
  void refill(const Reach &Writes);
  Ordering traceAtomic(Location At, uint64_t Size, Ordering Order,
                       unsigned Does, unsigned Needs);
  void traceAccess(Location At, uint64_t Size, unsigned Accesses);
  void write(Location At, llvm::ArrayRef<Byte> Bytes, bool IsVolatile);
  void countRecords(uint64_t Count);

  const llvm::Module &M;
  const llvm::DataLayout &DL;
  const Input &In;
  const Environment &Env;
  const SymbolTable *Symbols = nullptr;
  /// Whether address spaces have the meanings that SPIR gives them.
  const bool IsSPIR;
  const uint64_t MaxSteps;

  Run Outcome;
  std::deque<WorkItem> Items;
  WorkItem *Self = nullptr;
  /// The work-items that make the current call together, if it is convergent.
  llvm::ArrayRef<WorkItem *> Peers;
  const llvm::Instruction *Current = nullptr;

  const Lanes Nothing;
  std::vector<const llvm::Function *> FunctionsByAddress;
  std::map<const llvm::Function *, Callee> Callees;
  std::map<const llvm::Function *, BlockOrder> Orders;
  std::optional<AliasOracle> Oracle;
  std::vector<uint32_t> Payload;
  bool HasResults = false;
  Random Junk{In.Seed};

  /// The calls in the trace, and the rows of equal fences.
  uint64_t NumEvents = 0;
  /// The last event at which the world wrote all that it shares.
  uint64_t LastRefill = 0;
  /// How far this run has followed the original's calls and atomics.
  size_t OriginalCall = 0, OriginalAtomic = 0;
  bool HasAccessSinceTrace = false;
  /// How often each image has been written, by a hash of its handle.
  std::map<uint64_t, uint64_t> ImageWrites;
};

} // namespace IGC::check
