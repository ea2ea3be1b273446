// Regkeys.h - IGC's debug switches, which here belong to one compilation.

#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace IGC {

struct Regkeys {
  /// Treats the platform as having only a reciprocal.
  bool DisableFDIV = false;
  /// Has the standard pipeline expand divisions on every platform.
  bool EmulateFDIV = false;
  /// Treats the platform as having no double-precision instructions.
  bool ForceDPEmulation = false;
  /// Leaves stores of 8, 16, 32 and 64 bits whole, native or not.
  bool EnableTestSplitI64 = false;
  /// Accepted for IGC's sake. Adding GenUpdateCB to a pipeline enables it.
  bool EnableGenUpdateCB = false;
  bool EnableGenUpdateCBResInfo = false;
  /// The longest chain that is recomputed after a suspend point.
  unsigned RematThreshold = 6;

  /// Applies a list of the form `Key[=Value],...`. A bare key means 1.
  llvm::Error parse(llvm::StringRef List);
};

} // namespace IGC
