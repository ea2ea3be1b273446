// HostFlags.cpp - Stands for a host's library that has flags of its own.
//
// It registers each name in $HOST_FLAGS as it loads.

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"

#include <cstdlib>

using namespace llvm;

[[maybe_unused]] static const bool IsRegistered = [] {
  for (StringRef Name : split(std::getenv("HOST_FLAGS"), ' '))
    new cl::opt<bool>(Name);
  return true;
}();
