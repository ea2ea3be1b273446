// Widths.h - The integer widths that the back end has. Any other is odd.

#pragma once

#include "llvm/IR/DerivedTypes.h"

namespace IGC {

inline bool isStandardWidth(unsigned Bits) {
  return Bits == 32 || Bits == 1 || Bits == 64 || Bits == 16 || Bits == 8;
}

/// Whether \p T is an integer of an odd width, or a vector of them.
inline bool hasOddLanes(const llvm::Type *T) {
  const auto *Lane = llvm::dyn_cast<llvm::IntegerType>(T->getScalarType());
  return Lane && !isStandardWidth(Lane->getBitWidth());
}

} // namespace IGC
