// Support.cpp - Failures and bitcode, inside a process that is not ours.

#include "tools/benchmarks/intel/preload/Support.h"

#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Support/raw_ostream.h"

#include <cstdlib>

using namespace llvm;

void preload::stop(int Status) { std::_Exit(Status); }

void preload::fail(const Twine &Message) {
  errs() << "error: " << Message << "\n";
  stop(EXIT_FAILURE);
}

void preload::writeFile(StringRef Path, StringRef Contents) {
  std::error_code Problem;
  raw_fd_ostream File(Path, Problem);
  if (Problem)
    fail("cannot write " + Path + ": " + Problem.message());
  File << Contents;
}

std::string preload::getBitcode(const Module &M) {
  std::string Bitcode;
  raw_string_ostream Stream(Bitcode);
  WriteBitcodeToFile(M, Stream, /*ShouldPreserveUseListOrder=*/true);
  return Bitcode;
}
