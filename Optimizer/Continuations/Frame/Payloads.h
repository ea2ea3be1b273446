// Payloads.h - Turns the payloads of suspend calls into values.
//
// It applies to an alloca of at most 256 bytes whose other uses are memset, and
// loads and stores at constant offsets that do not partly overlap.

#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace IGC::continuations {

/// A payload is an alloca whose address goes only to suspend calls that are
/// done with it when they return. It becomes values, which are copied in and
/// out around each call, so that only those that are needed later cross a cut.
/// Returns whether there was any.
bool promotePayloads(llvm::Function &F, bool AllCallsCopy);

} // namespace IGC::continuations
