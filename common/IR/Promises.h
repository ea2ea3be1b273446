// Promises.h - What an instruction may still claim once it is copied or moved.

#pragma once

#include "llvm/IR/Attributes.h"
#include "llvm/IR/Instruction.h"

namespace IGC {

/// The kinds of fact that metadata states, as bits.
namespace promise {
enum : unsigned {
  None = 0,
  /// The result's range or alignment, or that it is defined.
  Value = 1,
  /// The type of the memory.
  Type = 2,
  /// The accesses that it does not alias.
  Scopes = 4,
  /// That the memory never changes.
  Invariance = 8,
  /// That the iterations of its loop are independent.
  Parallelism = 16,
};
} // namespace promise

/// Leaves \p I the metadata that makes \p Promises, and the hints, which hold
/// anywhere. Metadata that is not known here goes.
void keepOnly(llvm::Instruction &I, unsigned Promises);

/// For a call or a declaration whose parameters get other types.
inline llvm::AttributeList withoutParameters(llvm::AttributeList List,
                                             llvm::LLVMContext &C) {
  return llvm::AttributeList::get(C, List.getFnAttrs(), List.getRetAttrs(), {});
}

} // namespace IGC
