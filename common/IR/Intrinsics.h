// Intrinsics.h - Finds LLVM's intrinsics by name.

#pragma once

#include "common/LLVMCompat/IR.h"

#include "llvm/ADT/StringExtras.h"

namespace IGC {

/// Returns those of \p Names, such as "sqrt fabs", that this release has.
inline llvm::SmallVector<llvm::Intrinsic::ID, 4>
findIntrinsics(llvm::StringRef Names) {
  llvm::SmallVector<llvm::Intrinsic::ID, 4> Found;
  for (llvm::StringRef Word : llvm::split(Names, ' ')) {
    std::string Name = ("llvm." + Word).str();
    // LLVM reads whatever follows a known name as a suffix of types.
    llvm::Intrinsic::ID ID = compat::lookUpIntrinsic(Name);
    if (ID && llvm::Intrinsic::getBaseName(ID) == Name)
      Found.push_back(ID);
  }
  return Found;
}

} // namespace IGC
