// Native.cpp - Holds the interpreter to what LLVM's back end makes of the IR.
//
// Native code sees its memory at the interpreter's addresses, so pointers and
// whatever is computed from them can be compared as they are.

#include "tools/check/Native.h"

#include "common/LLVMCompat/Jit.h"
#include "tools/check/HostModule.h"
#include "tools/check/Isolation.h"
#include "tools/check/search/Inputs.h"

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

static Bytes toBytes(ArrayRef<Byte> Source) {
  Bytes Result;
  for (const Byte &B : Source)
    Result.push_back(B.Bits);
  return Result;
}

static Bytes toBytes(ArrayRef<Lane> Value, Type *T, const DataLayout &DL) {
  if (T->isVoidTy())
    return {};
  Bytes Result = toBytes(encode(Value, T, DL));
  Result.resize(DL.getTypeAllocSize(T));
  return Result;
}

static Memory getInitialState(const Function &F, const Input &In,
                              Environment Machine) {
  Machine.MaxSteps = 0;
  Machine.RecordsExternalResults = true;
  return interpret(F, In, Machine).State;
}

/// Visits all of a small object, and the lines of a large one that the
/// interpreter has used, with those beside them.
static void forEachPart(
    const Object &Used,
    function_ref<void(uint64_t Offset, MutableArrayRef<uint8_t> Host)> Visit) {
  constexpr uint64_t SmallBytes = 16384;
  auto VisitRange = [&](uint64_t Begin, uint64_t End) {
    Visit(Begin, {reinterpret_cast<uint8_t *>(Used.Address + Begin),
                  std::min(End, Used.Size) - Begin});
  };
  if (Used.Size <= SmallBytes)
    return VisitRange(0, Used.Size);
  for (const ByteSet *Touched : {&Used.Reads, &Used.Writes})
    for (uint64_t Start : make_first_range(Touched->getLines()))
      VisitRange(Start - std::min(Start, LineBytes), Start + 2 * LineBytes);
}

static bool claim(uint64_t Begin, uint64_t End) {
  void *Start = reinterpret_cast<void *>(Begin);
  return Start == mmap(Start, End - Begin, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

/// Claims the addresses of the arguments' buffers and of the globals.
static bool mapMemory(ArrayRef<Input> Inputs) {
  uint64_t End = 0;
  for (const Input &In : Inputs)
    for (const Input::Buffer &Buffer : In.Buffers)
      End = std::max(End, Buffer.Address + Buffer.Size);
  return claim(AddressPool::FirstWideAddress, AddressPool::FirstStackAddress) &&
         (End < AddressPool::FirstFarAddress ||
          claim(AddressPool::FirstFarAddress, End));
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

/// \p Actual comes as the interpreter's run, and leaves as the native one.
static void runNatively(Entry *Code, const Function &F, const Input &In,
                        const Memory &Start, Run &Actual,
                        const DataLayout &Host) {
  auto Initial = Start.getVisibleObjects();
  for (const auto &[Name, O] : Actual.State.getVisibleObjects())
    forEachPart(*O, [&Data = Initial[Name]->Data](auto Offset, auto Part) {
      copy(toBytes(Data.read(Offset, Part.size())), Part.begin());
    });
  Lanes Arguments;
  for (const Lanes &Argument : In.Arguments)
    Arguments.append(Argument);
  Replay::Turn = 0;
  Replay::Results.clear();
  for (const auto &[T, Value] : Actual.ExternalResults)
    Replay::Results.push_back(toBytes(Value, T, Host));
  Type *T = F.getReturnType();
  Bytes Result = toBytes(Actual.Result, T, Host);
  for (uint8_t &Bits : Result)
    Bits = ~Bits;

  Code(toBytes(Arguments, getArgumentsType(F), Host).data(), Result.data());

  if (!T->isVoidTy())
    Actual.Result = decode(toByteString(Result), T, Host);
  for (const auto &[Name, O] : Actual.State.getVisibleObjects())
    forEachPart(*O, [&Data = O->Data](auto Offset, auto Part) {
      Data.write(Offset, toByteString(Part));
    });
}

static bool fitsHost(const Memory &State) {
  return all_of(State.getVisibleObjects(), [](const auto &Named) {
    return Named.second->Address >= AddressPool::FirstWideAddress;
  });
}

static Verdict runAll(Entry *Code, const Function &F, ArrayRef<Input> Inputs,
                      Environment Machine, const DataLayout &Host) {
  Machine.KeepsChoicesOpen = Machine.RecordsExternalResults = true;
  Verdict Total;
  for (const Input &In : Inputs) {
    Run Expected = interpret(F, In, Machine);
    // Native code is one thread, and only the results of its calls are
    // replayed.
    if (Expected.End != Ending::Returned || !fitsHost(Expected.State) ||
        In.Items.Count > 1 || !In.Implicit.empty() ||
        Expected.HasExternalWrites)
      continue;
    Run Actual = interpret(F, In, Machine);
    runNatively(Code, F, In, getInitialState(F, In, Machine), Actual, Host);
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
  if (!M || !mapMemory(Inputs))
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
  if (Inputs.empty() || isKernel(F) || !Machine.Models.empty() ||
      Floats.FlushesHalf || Floats.FlushesFloat || Floats.FlushesDouble ||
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
