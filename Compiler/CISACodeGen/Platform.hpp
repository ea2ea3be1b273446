// Platform.hpp - What a GPU can do.

#pragma once

#include "common/PlatformIds.h"
#include "common/Types.hpp"
#include "common/igfxfmid.h"

#include "llvm/ADT/ArrayRef.h"

namespace IGC {

/// What operations cost a GPU, in 32-bit additions.
struct OperationCosts {
  /// A reciprocal, a root, or another trip through the extended-math unit.
  unsigned Math = 4;
  /// What the back end expands, such as an integer division or a tangent.
  unsigned Sequence = 16;
  unsigned Memory = 8;
  unsigned Sampler = 32;
};

/// Describes a GPU. The defaults claim nothing, and are safe on any.
struct PlatformCapabilities {
  /// Its back end divides floats and takes their roots as exactly as the IR
  /// asks. Without this it has only a reciprocal, and a root, that are close.
  bool HasFDiv = false;
  /// Its sampler takes half-precision coordinates.
  bool HasSamplerFP16Input = false;
  bool HasFP64 = false;
  /// It has every 64-bit integer operation, the high product among them.
  bool HasFullI64 = false;
  /// Its arithmetic works on bytes.
  bool HasByteALU = false;
  /// Its arithmetic works on bfloat alone, with no float operand.
  bool HasPureBF16 = false;
  /// The dwords that one lane keeps in registers before it spills.
  unsigned RegisterBudget = 64;
  OperationCosts Costs = {};
  /// It rotates integers of 16 and 32 bits.
  bool HasRotate = false;
  /// It divides integers of up to 32 bits. Few GPUs leave that to the compiler.
  bool HasIntDivide = true;
  /// Its back end takes 64-bit integers, whether or not the hardware has them.
  bool HasInt64 = true;
  /// The SIMD widths, of 8, 16 and 32, between which its back end chooses by a
  /// function's need for registers. RegisterBudget holds at 16. If the two are
  /// equal, there is no choice, and RegisterBudget holds as it is.
  unsigned MinLanes = 16, MaxLanes = 16;
};

/// Names one of those, as in `&PlatformCapabilities::HasFP64`.
using Capability = bool PlatformCapabilities::*;

struct KnownCapability {
  /// What `-with=` and `-without=` call it.
  const char *Name;
  Capability Member;
  const char *Description;
};

llvm::ArrayRef<KnownCapability> getKnownCapabilities();

class CPlatform {
public:
  /// An Intel GPU. An unknown product answers as the first known one with its
  /// core does, and an unknown core has the default capabilities.
  CPlatform(const PLATFORM &Info) : CPlatform(convert<Ids>(Info), Named) {}

  /// Any other GPU.
  explicit CPlatform(const PlatformCapabilities &Capabilities)
      : Capabilities(Capabilities), Origin(Described) {}

  /// The same platform, with one capability more or less.
  [[nodiscard]] CPlatform with(Capability Added) const;
  [[nodiscard]] CPlatform without(Capability Removed) const;

  /// What stands in where nobody names a platform: tgllp for Intel's back end,
  /// and a device with every capability for any other.
  static CPlatform getDefault();
  bool isDefault() const { return Origin == Default; }
  bool isIntel() const { return Origin != Described; }

  bool hasFDIV() const { return Capabilities.HasFDiv; }
  bool supportSamplerFp16Input() const {
    return Capabilities.HasSamplerFP16Input;
  }
  bool hasNoFP64Inst() const { return !Capabilities.HasFP64; }
  bool hasNoFullI64Support() const { return !Capabilities.HasFullI64; }
  bool supportByteALUOperation() const { return Capabilities.HasByteALU; }
  bool supportsPureBF() const { return Capabilities.HasPureBF16; }

  const PlatformCapabilities &getCapabilities() const { return Capabilities; }
  /// The same, where the output is not for Intel's own back end. They differ
  /// only for the default platform.
  const PlatformCapabilities &getCapabilitiesElsewhere() const {
    return isDefault() ? Elsewhere : Capabilities;
  }
  /// With Intel's own PLATFORM, a copy that has the product, core and stepping.
  template <typename InfoT = PLATFORM> decltype(auto) getPlatformInfo() const {
    if constexpr (sizeof(InfoT) == sizeof(Ids))
      return reinterpret_cast<const InfoT &>(Info);
    else
      return convert<InfoT>(Info);
  }

private:
  friend class CodeGenContext; // Its regkeys take capabilities away.

  /// What we keep of a PLATFORM, whichever header defines that.
  struct Ids {
    fmid::PRODUCT_FAMILY eProductFamily;
    fmid::GFXCORE_FAMILY eRenderCoreFamily;
    unsigned short usRevId;
  };
  enum OriginKind { Named, Described, Default };

  CPlatform(const Ids &Info, OriginKind Origin);

  template <typename ToT, typename FromT>
  static ToT convert(const FromT &From) {
    ToT To = {};
    To.eProductFamily = decltype(To.eProductFamily)(From.eProductFamily);
    To.eRenderCoreFamily =
        decltype(To.eRenderCoreFamily)(From.eRenderCoreFamily);
    To.usRevId = From.usRevId;
    return To;
  }

  Ids Info = {};
  PlatformCapabilities Capabilities, Elsewhere;
  OriginKind Origin;
};

struct KnownPlatform {
  /// What follows `-platform` on a command line.
  const char *Name;
  fmid::PRODUCT_FAMILY Product;
  fmid::GFXCORE_FAMILY Core;
  PlatformCapabilities Capabilities;
};

llvm::ArrayRef<KnownPlatform> getKnownPlatforms();

} // namespace IGC
