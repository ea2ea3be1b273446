// Test.h - The headers that most tests parse, to be precompiled.

#include "common/precompiled/LLVM.h"

#include "gmock/gmock.h"
