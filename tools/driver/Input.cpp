// Input.cpp - Reads a module for a tool, or says why it cannot.

#include "tools/driver/Input.h"

#include "tools/driver/CommandLine.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/SourceMgr.h"

#include <cstdlib>

using namespace llvm;
using namespace IGC;

using ModuleOrStatus = absl::StatusOr<std::unique_ptr<Module>>;

namespace {

/// LLVM's readers trust their input: damaged bitcode can crash them, and deep
/// nesting can exhaust the stack. While this lives, either is an error.
class ReaderGuard {
public:
  explicit ReaderGuard(StringRef Name) {
    FileName = Name;
    [[maybe_unused]] static const bool IsInstalled =
        (sys::AddSignalHandler(onCrash, nullptr), true);
    remove_fatal_error_handler();
    install_fatal_error_handler(onFatalError);
  }
  ~ReaderGuard() { FileName = ""; }

private:
  static void onCrash(void *) {
    if (!FileName.empty())
      onFatalError(nullptr,
                   "LLVM cannot read it: it is corrupt, or nested too deeply",
                   false);
  }

  static void onFatalError(void *, const char *Reason, bool) {
    std::_Exit(
        reportFailure(FileName + (FileName.empty() ? "" : ": ") + Reason));
  }

  static inline StringRef FileName;
};

} // namespace

static absl::Status refuse(StringRef Name, const Twine &Cause) {
  return absl::InvalidArgumentError((Name + ": " + Cause).str());
}

static ModuleOrStatus readBitcode(MemoryBufferRef File, LLVMContext &Context) {
  Expected<std::unique_ptr<Module>> M = parseBitcodeFile(File, Context);
  if (M)
    return std::move(*M);
  std::string Detail = toString(M.takeError());
  StringRef Name = File.getBufferIdentifier();

  auto Producer = expectedToOptional(getBitcodeProducerString(File));
  StringRef Version = Producer ? StringRef(*Producer) : "";
  if (Version.consume_front("LLVM") &&
      Version.compare_numeric(LLVM_VERSION_STRING) > 0)
    return refuse(Name, "the bitcode is from LLVM " + Version +
                            ", which is newer than this tool's LLVM " +
                            LLVM_VERSION_STRING);
  return refuse(Name, "the bitcode is cut short or corrupt (" + Detail + ")");
}

static bool isSPIRV(StringRef Bytes) {
  StringRef Magic = Bytes.take_front(4);
  return Magic == "\x03\x02\x23\x07" || Magic == "\x07\x23\x02\x03" ||
         Bytes.take_front(8) == "; SPIR-V";
}

static bool looksLikeOpenCL(StringRef Name, StringRef Text) {
  return sys::path::extension(Name) == ".cl" ||
         Regex("^(__)?kernel[ \t\r]|^(__)?kernel$", Regex::Newline).match(Text);
}

static ModuleOrStatus readText(MemoryBufferRef File, LLVMContext &Context) {
  StringRef Name = File.getBufferIdentifier();
  StringRef Text = File.getBuffer();
  // Windows editors and shells begin a file with a byte order mark.
  std::string Converted;
  ArrayRef<char> Bytes(Text.data(), Text.size());
  if (hasUTF16ByteOrderMark(Bytes) &&
      convertUTF16ToUTF8String(Bytes, Converted))
    Text = Converted;
  Text.consume_front("\xEF\xBB\xBF");

  SMDiagnostic Problem;
  if (std::unique_ptr<Module> M =
          parseAssembly(MemoryBufferRef(Text, Name), Problem, Context))
    return M;
  if (looksLikeOpenCL(Name, Text))
    return refuse(Name, "this is OpenCL C source, not LLVM IR; compile it with "
                        "'clang -target spir64 -S -emit-llvm' first");
  if (Text.contains('\0'))
    return refuse(Name, "this is a binary file, and not LLVM bitcode");
  constexpr size_t MaxQuoteLength = 200;
  return refuse(
      (Name + ":" + Twine(Problem.getLineNo()) + ":" +
       Twine(Problem.getColumnNo() + 1))
          .str(),
      Problem.getMessage() + "\n" +
          Problem.getLineContents().take_front(MaxQuoteLength).rtrim());
}

std::string IGC::getDisplayName(StringRef Path) {
  return Path == "-" ? "<stdin>" : Path.str();
}

ModuleOrStatus IGC::readModule(StringRef Path, LLVMContext &Context) {
  std::string Name = getDisplayName(Path);
  ErrorOr<std::unique_ptr<MemoryBuffer>> File =
      MemoryBuffer::getFileOrSTDIN(Path);
  if (!File)
    return refuse(Name, File.getError().message());
  StringRef Bytes = (*File)->getBuffer();
  if (isSPIRV(Bytes))
    return refuse(Name, "this is SPIR-V, not LLVM IR; convert it with "
                        "'llvm-spirv -r' first");

  ReaderGuard Guard(Name);
  ModuleOrStatus M = identify_magic(Bytes) == file_magic::bitcode
                         ? readBitcode(**File, Context)
                         : readText(**File, Context);
  std::string Faults;
  raw_string_ostream OS(Faults);
  if (M.ok() && verifyModule(**M, &OS))
    return refuse(Name, "the IR is invalid: " + StringRef(OS.str()).rtrim());
  return M;
}
