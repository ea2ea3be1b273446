// Platform.cpp - The table of Intel's GPUs.

#include "Compiler/CISACodeGen/Platform.hpp"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace IGC;

// The budget is that of 128 registers at 16 lanes: they hold 32 bytes each up
// to Xe-HPG, and 64 from Xe-HPC on.
// clang-format off
//                                     fdiv   fp16   fp64   i64    byte   bf16  budget   rotate idiv   int64 lanes
constexpr PlatformCapabilities Gen9 = {true,  false, true,  true,  true,  false,  64, {}, false, true,  true,  8, 32};
constexpr PlatformCapabilities XeLP = {false, true,  false, false, true,  false,  64, {}, true,  true,  true,  8, 32};
constexpr PlatformCapabilities XeHP = {false, true,  true,  true,  true,  false,  64, {}, true,  false, true,  8, 32};
constexpr PlatformCapabilities HPG  = {false, true,  false, false, true,  false,  64, {}, true,  false, true,  8, 32};
constexpr PlatformCapabilities LPG  = {false, true,  true,  false, true,  false,  64, {}, true,  false, true,  8, 32};
constexpr PlatformCapabilities HPC  = {false, true,  true,  true,  false, false, 128, {}, true,  false, true, 16, 32};
constexpr PlatformCapabilities Xe2  = {false, true,  true,  false, false, false, 128, {}, true,  false, true, 16, 32};
constexpr PlatformCapabilities Xe3P = {false, true,  true,  false, false, true,  128, {}, true,  false, true, 16, 32};

namespace IGC::fmid {
constexpr KnownPlatform Platforms[] = {
    {"skl",      IGFX_SKYLAKE,      IGFX_GEN9_CORE,    Gen9},
    {"tgllp",    IGFX_TIGERLAKE_LP, IGFX_GEN12_CORE,   XeLP},
    {"adls",     IGFX_ALDERLAKE_S,  IGFX_GEN12LP_CORE, XeLP},
    {"adlp",     IGFX_ALDERLAKE_P,  IGFX_GEN12LP_CORE, XeLP},
    {"adln",     IGFX_ALDERLAKE_N,  IGFX_GEN12LP_CORE, XeLP},
    {"dg1",      IGFX_DG1,          IGFX_GEN12LP_CORE, XeLP},
    {"xehpsdv",  IGFX_XE_HP_SDV,    IGFX_XE_HP_CORE,   XeHP},
    {"dg2",      IGFX_DG2,          IGFX_XE_HPG_CORE,  HPG},
    {"pvc",      IGFX_PVC,          IGFX_XE_HPC_CORE,  HPC},
    {"mtl",      IGFX_METEORLAKE,   IGFX_XE_HPG_CORE,  LPG},
    {"arl",      IGFX_ARROWLAKE,    IGFX_XE_HPG_CORE,  LPG},
    {"bmg",      IGFX_BMG,          IGFX_XE2_HPG_CORE, Xe2},
    {"lnl",      IGFX_LUNARLAKE,    IGFX_XE2_HPG_CORE, Xe2},
    {"Ptl",      IGFX_PTL,          IGFX_XE3_CORE,     Xe2},
    {"Nvl_Xe3g", IGFX_NVL_XE3G,     IGFX_XE3_CORE,     Xe2},
    {"Nvl",      IGFX_NVL,          IGFX_XE3P_CORE,    Xe3P},
    {"Cri",      IGFX_CRI,          IGFX_XE3P_CORE,    Xe3P},
};
} // namespace IGC::fmid
using fmid::Platforms;

constexpr KnownCapability CapabilityNames[] = {
    {"fp64",          &PlatformCapabilities::HasFP64,             "doubles"},
    {"int64",         &PlatformCapabilities::HasInt64,            "64-bit integers"},
    {"full-i64",      &PlatformCapabilities::HasFullI64,          "the high product of those"},
    {"fdiv",          &PlatformCapabilities::HasFDiv,             "exact division and roots of floats"},
    {"idiv",          &PlatformCapabilities::HasIntDivide,        "division of up to 32 bits"},
    {"rotate",        &PlatformCapabilities::HasRotate,           "rotation"},
    {"byte-alu",      &PlatformCapabilities::HasByteALU,          "arithmetic on bytes"},
    {"bf16",          &PlatformCapabilities::HasPureBF16,         "arithmetic on bfloat"},
    {"fp16-sampling", &PlatformCapabilities::HasSamplerFP16Input, "half coordinates in the sampler"},
};
// clang-format on

ArrayRef<KnownCapability> IGC::getKnownCapabilities() {
  return CapabilityNames;
}

ArrayRef<KnownPlatform> IGC::getKnownPlatforms() { return Platforms; }

CPlatform::CPlatform(const Ids &Info, OriginKind Origin)
    : Info(Info), Origin(Origin) {
  const KnownPlatform *Row = find_if(Platforms, [&](const KnownPlatform &P) {
    return P.Product == Info.eProductFamily;
  });
  if (Row == std::end(Platforms))
    Row = find_if(Platforms, [&](const KnownPlatform &P) {
      return P.Core == Info.eRenderCoreFamily;
    });
  if (Row == std::end(Platforms))
    return;
  Capabilities = Row->Capabilities;
  // The one capability that depends on the stepping.
  if (Row->Product == fmid::IGFX_PVC && Info.usRevId >= fmid::REVISION_B)
    Capabilities.HasFullI64 = false;
}

CPlatform CPlatform::getDefault() {
  CPlatform Result({fmid::IGFX_TIGERLAKE_LP, fmid::IGFX_GEN12_CORE, 0},
                   Default);
  for (const KnownCapability &Each : CapabilityNames)
    Result.Elsewhere.*Each.Member = true;
  return Result;
}

CPlatform CPlatform::with(Capability Added) const {
  CPlatform Result = *this;
  Result.Capabilities.*Added = Result.Elsewhere.*Added = true;
  return Result;
}

CPlatform CPlatform::without(Capability Removed) const {
  CPlatform Result = *this;
  Result.Capabilities.*Removed = Result.Elsewhere.*Removed = false;
  return Result;
}
