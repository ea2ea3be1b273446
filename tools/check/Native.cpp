// Native.cpp - Holds the interpreter to what LLVM's back end makes of the IR.
//
// Native code sees its memory at the interpreter's addresses, so pointers and
// whatever is computed from them can be compared as they are.

#include "tools/check/Native.h"

#include "common/LLVMCompat/Jit.h"
#include "tools/check/HostModule.h"
#include "tools/check/Isolation.h"
#include "tools/check/compare/Inputs.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/ExecutionEngine/Orc/ExecutionUtils.h"
#include "llvm/Support/TargetSelect.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

namespace IGC::check {

namespace {

using Bytes = std::vector<uint8_t>;
using Entry = void(const void *Arguments, void *Result);

/// A call of a declared function gets what its model gave the interpreter.
/// Only the child process touches this.
struct Replay {
  static inline std::vector<Bytes> Results;
  static inline size_t Turn;

  static const void *next() { return Results.at(Turn++).data(); }
};

} // namespace

static Bytes toBytes(const Storage &Source) {
  Bytes Result;
  for (const Byte &B : Source.Bytes)
    Result.push_back(B.Bits);
  return Result;
}

static Bytes toBytes(ArrayRef<Lane> Value, Type *T, const DataLayout &DL) {
  if (T->isVoidTy())
    return {};
  Storage Scratch;
  Scratch.Bytes.resize(DL.getTypeAllocSize(T));
  Scratch.store(0, T, DL, Value);
  return toBytes(Scratch);
}

static Memory getInitialState(const Function &F, const Input &In,
                              Environment Machine) {
  Machine.MaxSteps = 0;
  return interpret(F, In, Machine).State;
}

static uint8_t *getHostAddress(const Object &O) {
  return reinterpret_cast<uint8_t *>(O.Address);
}

/// Claims the addresses of the arguments' buffers and of the globals.
static bool mapMemory() {
  void *Start = reinterpret_cast<void *>(Memory::FirstWideAddress);
  return Start == mmap(Start,
                       Memory::FirstStackAddress - Memory::FirstWideAddress,
                       PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

static Expected<Entry *> compile(orc::LLJIT &Jit, Module &M) {
  // First, because the bitcode reader adapts the layout to a GPU's triple.
  M.setTargetTriple(compat::getTriple(Jit));
  // The JIT must own the module's context, so the module moves as bitcode.
  std::string Bitcode;
  raw_string_ostream OS(Bitcode);
  WriteBitcodeToFile(M, OS);
  auto Context = std::make_unique<LLVMContext>();
  auto Copy = parseBitcodeFile(MemoryBufferRef(Bitcode, ""), *Context);
  if (!Copy)
    return Copy.takeError();
  auto Library = orc::DynamicLibrarySearchGenerator::GetForCurrentProcess(
      Jit.getDataLayout().getGlobalPrefix());
  if (!Library)
    return Library.takeError();
  Jit.getMainJITDylib().addGenerator(std::move(*Library));
  if (Error Failure = Jit.addIRModule({std::move(*Copy), std::move(Context)}))
    return std::move(Failure);
  return compat::lookUp<Entry>(Jit, HostEntry);
}

/// Returns the run as the interpreter would describe it.
static Run runNatively(Entry *Code, const Function &F, const Input &In,
                       const Memory &Start, const Run &Expected,
                       const DataLayout &Host) {
  for (const auto &[Name, O] : Start.getVisibleObjects())
    copy(toBytes(*O), getHostAddress(*O));
  Lanes Arguments;
  for (const Lanes &Argument : In.Arguments)
    Arguments.append(Argument);
  Replay::Turn = 0;
  Replay::Results.clear();
  for (const auto &[T, Value] : Expected.ExternalResults)
    Replay::Results.push_back(toBytes(Value, T, Host));
  Type *T = F.getReturnType();
  Bytes Result = toBytes(Expected.Result, T, Host);
  for (uint8_t &Bits : Result)
    Bits = ~Bits;

  Code(toBytes(Arguments, getArgumentsType(F), Host).data(), Result.data());

  Run Actual;
  Actual.Trace = Expected.Trace;
  Actual.State = Expected.State;
  Storage Returned;
  Returned.assign(Result);
  Actual.Result = Returned.load(0, T, Host);
  for (const auto &[Name, O] : Start.getVisibleObjects()) {
    Storage Final;
    Final.assign({getHostAddress(*O), O->Bytes.size()});
    Actual.State.find(O->Address)->overwrite(0, Final.Bytes);
  }
  return Actual;
}

static bool fitsHost(const Memory &State) {
  return all_of(State.getVisibleObjects(), [](const auto &Named) {
    return Named.second->Address >= Memory::FirstWideAddress;
  });
}

static Verdict runAll(Entry *Code, const Function &F, ArrayRef<Input> Inputs,
                      Environment Machine, const DataLayout &Host) {
  Machine.KeepsChoicesOpen = Machine.RecordsExternalResults = true;
  Verdict Total;
  for (const Input &In : Inputs) {
    Run Expected = interpret(F, In, Machine);
    if (Expected.End != Ending::Returned || !fitsHost(Expected.State))
      continue;
    Run Actual = runNatively(Code, F, In, getInitialState(F, In, Machine),
                             Expected, Host);
    if (auto Found = findDifference(Expected, Actual, F, Tolerance())) {
      if (dependsOnStack(F, In, Machine, Expected))
        continue;
      return {Verdict::Differs,
              "the interpreter (before) and ORC (after) disagree on " +
                  describeCall(F, In) + ": " + *Found};
    }
    Total.Result = Verdict::Agrees;
  }
  return Total;
}

// A verdict crosses from the child as its kind, and then its detail.
static std::string encode(const Verdict &Found) {
  return static_cast<char>(Found.Result) + Found.Detail;
}

static Verdict decode(StringRef Answer) {
  return {Verdict::Kind(Answer.front()), Answer.drop_front().str()};
}

static Verdict compileAndRun(const Function &F, ArrayRef<Input> Inputs,
                             const Environment &Machine, unsigned Seconds) {
  // The back end's complaints only mean that this function is not for it.
  dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
  limitTime(Seconds);
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  auto Jit = orc::LLJITBuilder().create();
  if (!Jit)
    return {Verdict::NotRun, toString(Jit.takeError())};
  const DataLayout &Host = (*Jit)->getDataLayout();
  Memory Start = getInitialState(F, Inputs.front(), Machine);
  std::unique_ptr<Module> M =
      fitsHost(Start) ? makeHostModule(F, Host, Start, Replay::next) : nullptr;
  if (!M || !mapMemory())
    return {Verdict::NotRun, "it needs what the host lacks"};
  Expected<Entry *> Code = compile(**Jit, *M);
  if (!Code)
    return {Verdict::NotRun, toString(Code.takeError())};

  // A second process tells a crash of the code from one of the back end.
  limitTime(0);
  absl::StatusOr<std::string> Answer = runIsolated([&] {
    limitTime(Seconds);
    return encode(runAll(*Code, F, Inputs, Machine, Host));
  });
  if (Answer.ok())
    return decode(*Answer);
  return {Verdict::Differs, "under ORC, @" + F.getName().str() + " " +
                                std::string(Answer.status().message())};
}

Verdict compareWithNative(const Function &F, ArrayRef<Input> Inputs,
                          const Environment &Machine, unsigned Seconds) {
  const FloatModel &Floats = Machine.Floats;
  if (Inputs.empty() || !Machine.Models.empty() || Floats.FlushesHalf ||
      Floats.FlushesFloat || Floats.FlushesDouble ||
      Floats.Reciprocals != Reciprocal::Exact)
    return {Verdict::NotRun, "the host is not the machine that is modeled"};
  absl::StatusOr<std::string> Answer = runIsolated(
      [&] { return encode(compileAndRun(F, Inputs, Machine, Seconds)); });
  if (Answer.ok())
    return decode(*Answer);
  return {Verdict::NotRun,
          "the back end " + std::string(Answer.status().message())};
}

} // namespace IGC::check
