// Motion.h - One spelling for what it takes to move an instruction.

#pragma once

#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Instruction.h"

#if LLVM_VERSION_MAJOR >= 17
#include "llvm/TargetParser/Triple.h"
#else
#include "llvm/ADT/Triple.h"
#endif

namespace IGC::compat {

/// Drops the attributes and metadata that may hold only where \p I stands.
inline void dropGuardedFacts(llvm::Instruction &I) {
#if LLVM_VERSION_MAJOR >= 17
  I.dropUBImplyingAttrsAndUnknownMetadata(llvm::LLVMContext::MD_fpmath);
#else
  I.dropUndefImplyingAttrsAndUnknownMetadata(llvm::LLVMContext::MD_fpmath);
#endif
}

/// Answers yes after looking at \p MaxUses uses.
inline bool mayBeCaptured(const llvm::Value *Pointer, unsigned MaxUses) {
#if LLVM_VERSION_MAJOR >= 22
  return llvm::PointerMayBeCaptured(Pointer, /*ReturnCaptures=*/true, MaxUses);
#else
  return llvm::PointerMayBeCaptured(Pointer, /*ReturnCaptures=*/true,
                                    /*StoreCaptures=*/true, MaxUses);
#endif
}

} // namespace IGC::compat
