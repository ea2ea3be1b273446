// DebugRecords.h - One way to handle debug variables, which older releases keep
// in intrinsic calls and newer ones in records.

#pragma once

#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IntrinsicInst.h"

namespace IGC::compat {

#if LLVM_VERSION_MAJOR >= 19
using DebugVariableUse = llvm::DbgVariableRecord;
#else
using DebugVariableUse = llvm::DbgVariableIntrinsic;
#endif

/// Returns the variables that \p I describes, or that are attached before it.
inline llvm::SmallVector<DebugVariableUse *, 2>
getDebugVariables(llvm::Instruction &I) {
  llvm::SmallVector<DebugVariableUse *, 2> Variables;
#if LLVM_VERSION_MAJOR >= 19
  for (DebugVariableUse &Use : llvm::filterDbgVars(I.getDbgRecordRange()))
    Variables.push_back(&Use);
#else
  if (auto *Use = llvm::dyn_cast<DebugVariableUse>(&I))
    Variables.push_back(Use);
#endif
  return Variables;
}

/// Gives \p To the records before \p From. \p To must be in a block.
inline void cloneDebugRecords([[maybe_unused]] llvm::Instruction &From,
                              [[maybe_unused]] llvm::Instruction &To) {
#if LLVM_VERSION_MAJOR >= 19
  To.cloneDebugInfoFrom(&From);
#endif
}

/// Maps the location of each record before \p I through \p Update.
inline void updateDebugRecordLocations(
    [[maybe_unused]] llvm::Instruction &I,
    [[maybe_unused]] llvm::function_ref<llvm::DebugLoc(const llvm::DebugLoc &)>
        Update) {
#if LLVM_VERSION_MAJOR >= 19
  for (llvm::DbgRecord &Record : I.getDbgRecordRange())
    Record.setDebugLoc(Update(Record.getDebugLoc()));
#endif
}

/// Removes dbg.assign and its links to stores.
inline void dropAssignmentTracking([[maybe_unused]] llvm::Function &F) {
#if LLVM_VERSION_MAJOR >= 16
  llvm::at::deleteAll(&F);
#endif
}

} // namespace IGC::compat
