// Promises.cpp - The list of the metadata that the passes know.

#include "common/IR/Promises.h"

#include "common/IR/Values.h"

#include "llvm/IR/LLVMContext.h"

using namespace llvm;
using namespace IGC;

static constexpr std::pair<unsigned, StringLiteral> Known[] = {
    {promise::None, "fpmath prof unpredictable nontemporal llvm.loop srcloc "
                    "annotation DIAssignID"},
    // What IGC tells its back end.
    {promise::None, "vectorized lsc.cache.ctrl enable.vmask forceFlushNone"},
    {promise::Value, "range nonnull noundef nofpclass align callees "
                     "dereferenceable dereferenceable_or_null"},
    {promise::Type, "tbaa tbaa.struct"},
    {promise::Scopes, "alias.scope noalias"},
    {promise::Invariance, "invariant.load"},
    {promise::Parallelism, "llvm.access.group llvm.mem.parallel_loop_access"},
};

void IGC::keepOnly(Instruction &I, unsigned Promises) {
  if (!I.hasMetadataOtherThanDebugLoc())
    return;
  SmallVector<StringRef, 64> Names;
  I.getContext().getMDKindNames(Names);
  SmallVector<std::pair<unsigned, MDNode *>> Attached;
  I.getAllMetadataOtherThanDebugLoc(Attached);
  for (auto &Entry : Attached)
    if (none_of(Known, [&](const auto &Row) {
          return !(Row.first & ~Promises) &&
                 isOneOf(Names[Entry.first], Row.second);
        }))
      I.setMetadata(Entry.first, nullptr);
}
