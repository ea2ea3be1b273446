// Main.cpp - igc_fold evaluates a derived-constants program, or writes it out.

#include "Compiler/DeriveConstants.h"
#include "Compiler/DerivedConstants/Runtime/Program.h"
#include "common/LLVMCompat/IR.h"
#include "tools/driver/Flags.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

#include <cstdlib>
#include <map>

using namespace llvm;
using namespace IGC;

static cl::OptionCategory Category("igc_fold options");

static cl::opt<std::string> ProgramPath(cl::Positional, cl::Required,
                                        cl::desc("PROGRAM"), cl::cat(Category));

static cl::opt<bool> Dump("dump", cl::cat(Category),
                          cl::desc("Print the program instead of running it"));

static cl::opt<std::string> FunctionName(
    "emit-llvm", cl::cat(Category), cl::value_desc("NAME"), cl::ValueOptional,
    cl::desc("Print it as a function of LLVM IR (default: derive)"));
static cl::opt<std::string> TripleName("triple", cl::cat(Category),
                                       cl::desc("The function's target"));
static cl::opt<unsigned>
    AddressSpace("addrspace", cl::cat(Category), cl::value_desc("N"),
                 cl::desc("That of the function's pointers (default 0)"));

static cl::opt<std::string>
    PushConstantsPath("push-constants", cl::cat(Category),
                      cl::value_desc("FILE"),
                      cl::desc("The bytes of the payload (default: zeros)"));
static cl::list<std::string> ArgumentFlags(
    "arg", cl::cat(Category), cl::value_desc("N:FILE"),
    cl::desc("The bytes of a kernel's argument (default: zeros)"));
static cl::list<std::string>
    BindlessFlags("bindless", cl::cat(Category), cl::value_desc("HANDLE:FILE"),
                  cl::desc("The bytes of a bindless buffer (default: zeros)"));

static cl::list<std::string> ResInfoFlags(
    "resinfo", cl::cat(Category), cl::value_desc("{texture|uav}ID:LOD:X,Y,Z,W"),
    cl::desc("What resinfo gives for a resource (default: zeros)"));

namespace {

/// The flag --cbN.
struct BufferFlag {
  explicit BufferFlag(unsigned Index)
      : Name("cb" + std::to_string(Index)),
        Path(StringRef(Name), cl::value_desc("FILE"), cl::cat(Category),
             cl::desc("The bytes of this constant buffer (default: zeros)")) {}

  std::string Name;
  cl::opt<std::string> Path;
};

/// The key is a resource's id, its LOD, and whether it is a UAV.
using ResInfoTable =
    std::map<std::tuple<uint32_t, uint32_t, bool>, std::array<uint32_t, 4>>;

} // namespace

[[noreturn]] static void fail(const Twine &Subject, const Twine &Cause) {
  std::exit(reportFailure(Subject + ": " + Cause));
}

static std::unique_ptr<MemoryBuffer> readFile(StringRef Path) {
  auto File = MemoryBuffer::getFileOrSTDIN(Path);
  if (!File)
    fail(Path, File.getError().message());
  return std::move(*File);
}

static DerivedConstantsProgram decode(StringRef Bytes) {
  std::string Error;
  auto Program =
      DerivedConstantsProgram::decode(Bytes.data(), Bytes.size(), Error);
  if (!Program)
    fail(ProgramPath, Error);
  return *Program;
}

static void emit(StringRef Bytes) {
  LLVMContext Context;
  Module M("", Context);
  compat::setTripleName(M, TripleName);
  // A pointer's type has 24 bits for it.
  if (!isUInt<24>(AddressSpace))
    fail("--addrspace=" + Twine(AddressSpace),
         "there is no such address space");
  Expected<Function *> F = emitProgramFunction(
      arrayRefFromStringRef(Bytes), M,
      FunctionName.empty() ? "derive" : StringRef(FunctionName),
      {AddressSpace});
  if (!F)
    fail(ProgramPath, toString(F.takeError()));
  outs() << M;
}

static bool parseResInfo(StringRef Text, ResInfoTable &Table) {
  bool IsUAV = Text.consume_front("uav");
  uint32_t Id, Lod;
  if ((!IsUAV && !Text.consume_front("texture")) ||
      Text.consumeInteger(10, Id) || !Text.consume_front(":") ||
      Text.consumeInteger(10, Lod))
    return false;
  StringRef Separator = ":";
  for (uint32_t &Field : Table[{Id, Lod, IsUAV}]) {
    if (!Text.consume_front(Separator) || Text.consumeInteger(10, Field))
      return false;
    Separator = ",";
  }
  return Text.empty();
}

static void evaluate(const DerivedConstantsProgram &Program,
                     ArrayRef<std::unique_ptr<BufferFlag>> BufferFlags) {
  DrawBindings Bindings;
  std::vector<std::unique_ptr<MemoryBuffer>> Files;
  auto Open = [&](StringRef Path) {
    MemoryBuffer &File = *Files.emplace_back(readFile(Path));
    return DrawBindings::Buffer{File.getBufferStart(), File.getBufferSize()};
  };
  auto OpenAll = [&](const cl::list<std::string> &Flags) {
    std::map<uint32_t, DrawBindings::Buffer> Buffers;
    for (StringRef Flag : Flags) {
      auto [Number, Path] = Flag.split(':');
      uint32_t Id;
      if (Number.getAsInteger(0, Id) || Path.empty())
        fail("--" + Flags.ArgStr + "=" + Flag, "expected a form like 2:file");
      Buffers[Id] = Open(Path);
    }
    return Buffers;
  };
  for (unsigned I = 0; I < NumConstantBuffers; ++I)
    if (BufferFlags[I]->Path.getNumOccurrences())
      Bindings.Buffers[I] = Open(BufferFlags[I]->Path);
  if (PushConstantsPath.getNumOccurrences())
    Bindings.PushConstants = Open(PushConstantsPath);
  auto Arguments = OpenAll(ArgumentFlags), Bindless = OpenAll(BindlessFlags);
  for (const auto &[Block, Bytes] : Program.getInputs())
    if (Block.Kind == UniformBlock::Argument) {
      Bindings.Arguments.resize(Block.Id + 1);
      Bindings.Arguments[Block.Id] = Arguments[Block.Id];
    }
  Bindings.GetBindlessBuffer = [&](uint32_t Handle) {
    return Bindless[Handle];
  };

  ResInfoTable Table;
  for (const std::string &Flag : ResInfoFlags)
    if (!parseResInfo(Flag, Table))
      fail("--resinfo=" + Flag, "expected a form like texture2:0:640,480,1,10");
  Bindings.GetResInfo = [&](uint32_t *Result, uint32_t Id, uint32_t Lod,
                            bool IsUAV) {
    llvm::copy(Table[{Id, Lod, IsUAV}], Result);
  };

  std::vector<uint32_t> Results(Program.getResultDwords());
  Program.evaluate(Bindings, Results.data());
  for (uint32_t Dword : Results)
    outs() << format_hex(Dword, 10) << '\n';
}

int main(int Argc, char **Argv) {
  std::vector<std::unique_ptr<BufferFlag>> BufferFlags;
  BufferFlags.reserve(NumConstantBuffers);
  for (unsigned I = 0; I < NumConstantBuffers; ++I)
    BufferFlags.push_back(std::make_unique<BufferFlag>(I));
  cl::HideUnrelatedOptions(Category);
  parseFlags(Argc, Argv,
             "Evaluates a derived-constants program, one dword a line.\n"
             "To see what it computes:\n\n"
             "  igc_fold --dump shader.cb\n");

  std::unique_ptr<MemoryBuffer> File = readFile(ProgramPath);
  if (Dump)
    outs() << decode(File->getBuffer()).print();
  else if (FunctionName.getNumOccurrences())
    emit(File->getBuffer());
  else
    evaluate(decode(File->getBuffer()), BufferFlags);

  outs().flush();
  if (std::error_code Error = outs().error()) {
    outs().clear_error();
    fail("standard output", Error.message());
  }
  return 0;
}
