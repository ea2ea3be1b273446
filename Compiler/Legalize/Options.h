// Options.h - All that the rewrites know about the target and the shader.

#pragma once

#include "Compiler/BackEnd.h"
#include "Compiler/CISACodeGen/Platform.hpp"

namespace llvm {
class Argument;
} // namespace llvm

namespace IGC {

/// Which float compares must be right when an operand is NaN.
enum class NaNMode {
  Ignore,
  KeepTests, ///< Only those that ask whether a value is NaN.
  Preserve,
};

struct LegalizeOptions {
  PlatformCapabilities Target;
  const BackEnd *Back = &BackEnd::getKnown().front();
  /// If not, an instruction whose rule has the trait MayStay is never refused.
  bool IsBackEndNamed = false;
  bool EmitsGenISA = true;
  NaNMode NaNs = NaNMode::Preserve;
  bool IsOpenCL = true;
  /// Whether local and generic memory have OpenCL's numbers.
  bool HasGPUAddressSpaces = true;
  /// Does only what legal IR demands.
  bool SkipsOptionalRules = false;
  bool FastRelaxedMath = false;
  /// Whether a division or a root must be built correctly rounded, unless its
  /// own marks allow less.
  bool RoundsCorrectly = false;
  /// Whether a store of a standard width stays whole even if it is not native.
  bool KeepsStandardStores = false;
  /// Where the generic address space maps local memory, if the function knows.
  llvm::Argument *LocalWindowStart = nullptr;
};

} // namespace IGC
