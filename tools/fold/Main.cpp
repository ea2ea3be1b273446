// Main.cpp - igc_fold evaluates a derived-constants program, or prints it.

#include "Compiler/DerivedConstants/Runtime/Program.h"
#include "tools/driver/Flags.h"

#include "llvm/ADT/StringRef.h"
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

static DerivedConstantsProgram readProgram(StringRef Path) {
  std::unique_ptr<MemoryBuffer> File = readFile(Path);
  std::string Error;
  auto Program = DerivedConstantsProgram::decode(File->getBufferStart(),
                                                 File->getBufferSize(), Error);
  if (!Program)
    fail(Path, Error);
  return *Program;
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
  for (unsigned I = 0; I < NumConstantBuffers; ++I) {
    if (!BufferFlags[I]->Path.getNumOccurrences())
      continue;
    MemoryBuffer &File = *Files.emplace_back(readFile(BufferFlags[I]->Path));
    Bindings.Buffers[I] = {File.getBufferStart(), File.getBufferSize()};
  }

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
             "Evaluates a derived-constants program, one dword a line\n");

  DerivedConstantsProgram Program = readProgram(ProgramPath);
  if (Dump)
    outs() << Program.print();
  else
    evaluate(Program, BufferFlags);

  outs().flush();
  if (std::error_code Error = outs().error()) {
    outs().clear_error();
    fail("standard output", Error.message());
  }
  return 0;
}
