// Remarks.h - Keeps the remarks that passes emit.

#pragma once

#include <string>
#include <vector>

namespace llvm {
class LLVMContext;
} // namespace llvm

namespace IGC {

/// Turns every kind of remark on. The list lives as long as \p Context.
std::vector<std::string> &collectRemarks(llvm::LLVMContext &Context);

} // namespace IGC
