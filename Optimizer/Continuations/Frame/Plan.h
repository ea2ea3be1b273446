// Plan.h - All that is decided about a function before its pieces are built.

#pragma once

#include "Optimizer/Continuations/Frame/Frame.h"

namespace IGC::continuations {

struct Plan {
  const Partition &Parts;
  const Crossing &Live;
  llvm::ArrayRef<AllocaLife> Allocas;
  const Frame &Layout;
};

} // namespace IGC::continuations
