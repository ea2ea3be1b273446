// Callees.h - Tells what sort of function a declaration is.

#pragma once

#include "Compiler/Target/GenISA.h"
#include "tools/check/execute/Launch.h"

namespace IGC::check {

/// Whom a call waits for.
enum class Gathering { None, SubGroup, WorkGroup };

struct Callee {
  explicit Callee(const llvm::Function &F);

  GenISA Kind;
  /// The name of a GenISA intrinsic or a builtin, without its types. It is
  /// empty for any other function.
  llvm::StringRef Name;
  /// Whether a builtin's first parameter is unsigned, or points to such.
  bool IsUnsigned = false;
  /// Whether it is a builtin of OpenCL, be it one that has no model.
  bool IsOpenCL = false;
  std::optional<Query> Asks;

  bool isBarrier() const;
  bool writesImage() const;
  bool readsImage() const;
  Gathering getGathering(const llvm::CallBase &Call) const;
};

} // namespace IGC::check
