// Output.cpp - Writes files so that a failure leaves the old ones.
//
// llvm::writeToOutput will not do: it renames after a failed write, replaces a
// link or a pipe with a file, and cannot hold one file back for another.

#include "tools/driver/Output.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/ToolOutputFile.h"

#include <filesystem>
#include <list>

using namespace llvm;
using namespace IGC;
namespace fs = std::filesystem;

/// Follows links, also to a file that does not exist yet.
static fs::path resolve(StringRef Name) {
  constexpr unsigned MaxLinks = 40;
  std::error_code Ignored;
  fs::path Path = fs::absolute(Name.str(), Ignored);
  for (unsigned I = 0; I != MaxLinks && fs::is_symlink(Path, Ignored); ++I)
    Path = Path.parent_path() / fs::read_symlink(Path, Ignored);
  fs::path Canonical = fs::weakly_canonical(Path, Ignored);
  return Canonical.empty() ? Path : Canonical;
}

bool IGC::isSameOutput(StringRef A, StringRef B) {
  auto Resolve = [](StringRef Name) {
    return resolve(Name == "-" ? "/dev/stdout" : Name);
  };
  return Resolve(A) == Resolve(B) && Resolve(A) != "/dev/null";
}

static Error describe(const Output &Each, std::error_code Failure) {
  return createStringError(Failure, Each.Path + ": " + Failure.message());
}

static std::error_code write(const Output &Each, raw_fd_ostream &File) {
  Each.Write(File);
  File.flush();
  std::error_code Failure = File.error();
  File.clear_error();
  return Failure;
}

static std::error_code writeInPlace(const Output &Each) {
  std::error_code Failure;
  raw_fd_ostream File(Each.Path, Failure);
  return Failure ? Failure : write(Each, File);
}

namespace {

/// A temporary file beside its target. Unless it is renamed, it is removed,
/// even on a signal.
class Replacement {
public:
  explicit Replacement(const Output &Source)
      : Source(Source), Target(resolve(Source.Path)) {}

  std::error_code prepare() {
    ErrorOr<sys::fs::perms> Old = sys::fs::getPermissions(Source.Path);
    std::error_code Failure =
        Old ? sys::fs::access(Source.Path, sys::fs::AccessMode::Write)
            : std::error_code();
    if (Failure)
      return Failure;

    // A `%` in the folder's name must not become a digit.
    SmallString<32> Leaf;
    sys::fs::createUniquePath(".igc-%%%%%%%%%%%%", Leaf,
                              /*MakeAbsolute=*/false);
    Temporary = Target.parent_path() / Leaf.c_str();
    File.emplace(Temporary, Failure, sys::fs::OF_None);
    if (!Failure && Old)
      Failure = sys::fs::setPermissions(Temporary, *Old);
    return Failure ? Failure : write(Source, File->os());
  }

  std::error_code commit() {
    return sys::fs::rename(Temporary, Target.string());
  }

  const Output &Source;

private:
  fs::path Target;
  std::string Temporary;
  std::optional<ToolOutputFile> File;
};

} // namespace

static bool isReplaceable(const std::string &Path) {
  std::error_code Ignored;
  fs::file_type Type = fs::status(Path, Ignored).type();
  return !Path.empty() && Path != "-" && !isSameOutput(Path, "-") &&
         (Type == fs::file_type::regular || Type == fs::file_type::not_found);
}

Error IGC::writeOutputs(ArrayRef<Output> Outputs) {
  std::list<Replacement> Replacements;
  SmallVector<const Output *> Others;
  for (const Output &Each : Outputs)
    if (!isReplaceable(Each.Path))
      Others.push_back(&Each);
    else if (auto Failure = Replacements.emplace_back(Each).prepare())
      return describe(Each, Failure);

  for (const Output *Each : Others)
    if (std::error_code Failure = writeInPlace(*Each))
      return describe(*Each, Failure);
  for (Replacement &Each : Replacements)
    if (std::error_code Failure = Each.commit())
      return describe(Each.Source, Failure);
  return Error::success();
}
