// PlatformIds.h - How a driver identifies an Intel GPU.
//
// The names and numbers are those of Intel's igfxfmid.h. They have a namespace,
// so that the library is the same whichever of the two headers a driver uses.

#pragma once

namespace IGC::fmid {

enum PRODUCT_FAMILY : int {
  IGFX_UNKNOWN = 0,
  IGFX_SKYLAKE = 18,
  IGFX_TIGERLAKE_LP = 29,
  IGFX_ALDERLAKE_S = 31,
  IGFX_ALDERLAKE_P = 32,
  IGFX_ALDERLAKE_N = 33,
  IGFX_DG1 = 1210,
  IGFX_XE_HP_SDV = 1250,
  IGFX_DG2 = 1270,
  IGFX_PVC = 1271,
  IGFX_METEORLAKE = 1272,
  IGFX_ARROWLAKE = 1273,
  IGFX_BMG = 1274,
  IGFX_LUNARLAKE = 1275,
  IGFX_PTL = 1300,
  IGFX_NVL_XE3G = 1340,
  IGFX_NVL = 1360,
  IGFX_CRI = 1380,
};

enum GFXCORE_FAMILY : int {
  IGFX_UNKNOWN_CORE = 0,
  IGFX_GEN9_CORE = 12,
  IGFX_GEN12_CORE = 17,
  IGFX_GEN12LP_CORE = 18,
  IGFX_XE_HP_CORE = 0xc05,
  IGFX_XE_HPG_CORE = 0xc07,
  IGFX_XE_HPC_CORE = 0xc08,
  IGFX_XE2_HPG_CORE = 0xc09,
  IGFX_XE3_CORE = 0x1e00,
  IGFX_XE3P_CORE = 0x2300,
};

/// Values of PLATFORM::usRevId.
enum : unsigned short {
  REVISION_A0 = 0,
  REVISION_B = 3,
  REVISION_C = 4,
  REVISION_D = 5,
};

} // namespace IGC::fmid
