// igfxfmid.h - Makes the ids of Intel's GPUs global, as Intel's header does.
//
// A driver that has Intel's header includes that first, or in place of this.

#pragma once

#include "common/PlatformIds.h"

#ifndef __IGFXFMID_H__
using namespace IGC::fmid;

// Global itself, so that a driver may declare it ahead. It may alias, since
// CPlatform::getPlatformInfo lends out a struct of the same layout.
struct [[gnu::may_alias]] PLATFORM {
  PRODUCT_FAMILY eProductFamily;
  GFXCORE_FAMILY eRenderCoreFamily;
  unsigned short usRevId;
};
#endif
