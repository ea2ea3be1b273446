// igfxfmid.h - Makes the ids of Intel's GPUs global, as Intel's header does.
//
// A driver that has Intel's header includes that first, or in place of this.

#pragma once

#include "common/PlatformIds.h"

#ifndef __IGFXFMID_H__
using namespace IGC::fmid;
#endif
