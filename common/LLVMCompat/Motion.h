// Motion.h - One spelling for what it takes to move an instruction.

#pragma once

#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Instruction.h"

namespace IGC::compat {

/// Drops the attributes that may hold only where \p I stands.
inline void dropGuardedAttributes(llvm::Instruction &I) {
  llvm::SmallVector<std::pair<unsigned, llvm::MDNode *>> Attached;
  I.getAllMetadata(Attached);
  llvm::SmallVector<unsigned> Kinds(llvm::make_first_range(Attached));
#if LLVM_VERSION_MAJOR >= 17
  I.dropUBImplyingAttrsAndUnknownMetadata(Kinds);
#else
  I.dropUndefImplyingAttrsAndUnknownMetadata(Kinds);
#endif
}

/// Answers yes after looking at \p MaxUses uses.
inline bool mayBeCaptured(const llvm::Value *Pointer, unsigned MaxUses) {
#if LLVM_VERSION_MAJOR >= 21
  return llvm::PointerMayBeCaptured(Pointer, /*ReturnCaptures=*/true, MaxUses);
#else
  return llvm::PointerMayBeCaptured(Pointer, /*ReturnCaptures=*/true,
                                    /*StoreCaptures=*/true, MaxUses);
#endif
}

} // namespace IGC::compat
