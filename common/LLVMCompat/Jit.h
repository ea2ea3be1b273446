// Jit.h - One spelling for the parts of ORC that differ between LLVM releases.

#pragma once

#include "llvm/Config/llvm-config.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"

namespace IGC::compat {

/// Returns the JIT's target as Module::setTargetTriple takes it.
inline auto getTriple(const llvm::orc::LLJIT &Jit) {
#if LLVM_VERSION_MAJOR >= 21
  return Jit.getTargetTriple();
#else
  return Jit.getTargetTriple().str();
#endif
}

template <typename Signature>
llvm::Expected<Signature *> lookUp(llvm::orc::LLJIT &Jit,
                                   llvm::StringRef Name) {
  auto Symbol = Jit.lookup(Name);
  if (!Symbol)
    return Symbol.takeError();
#if LLVM_VERSION_MAJOR >= 15
  return reinterpret_cast<Signature *>(Symbol->getValue());
#else
  return reinterpret_cast<Signature *>(Symbol->getAddress());
#endif
}

} // namespace IGC::compat
