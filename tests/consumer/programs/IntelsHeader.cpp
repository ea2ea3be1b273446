// IntelsHeader.cpp - A driver that names its GPU with Intel's own igfxfmid.h.

#include <igfxfmid.h>

#include "Compiler/ContextProvider.h"

using namespace IGC;

int main() {
  PLATFORM Info = {};
  Info.eProductFamily = IGFX_PVC;
  Info.eDisplayCoreFamily = IGFX_GEN9_CORE;
  Info.eRenderCoreFamily = IGFX_XE_HPC_CORE;
  Info.usDeviceID = 0x0BD5;
  CPlatform First = Info;
  // The stepping, which is at another offset than in ours, decides an answer.
  Info.usRevId = REVISION_B;
  ContextSettings Settings;
  Settings.Platform = Info;
  ContextProvider Provider(Settings);
  const CPlatform &Second = Provider.getCurrent().platform;

  const PLATFORM &Kept = Second.getPlatformInfo();
  bool IsRight = !First.hasNoFullI64Support() && Second.hasNoFullI64Support() &&
                 !Second.hasNoFP64Inst() && Kept.eProductFamily == IGFX_PVC &&
                 Kept.eRenderCoreFamily == IGFX_XE_HPC_CORE &&
                 Kept.usRevId == REVISION_B;
  return IsRight ? 0 : 1;
}
