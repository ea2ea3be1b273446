// IR.h - One spelling for the IR interfaces that differ between LLVM releases.

#pragma once

#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Instructions.h"

namespace IGC::compat {

/// What the constructors of instructions take to insert before \p I.
inline auto before(llvm::Instruction *I) {
#if LLVM_VERSION_MAJOR >= 19
  return I->getIterator();
#else
  return I;
#endif
}

/// Returns the type of a pointer to \p Pointee, typed or opaque as its context
/// has them.
inline llvm::PointerType *getPointerTo(llvm::Type *Pointee,
                                       unsigned AddrSpace) {
#if LLVM_VERSION_MAJOR >= 17
  return llvm::PointerType::get(Pointee->getContext(), AddrSpace);
#else
  return llvm::PointerType::get(Pointee, AddrSpace);
#endif
}

/// Returns null for an opaque pointer.
inline llvm::Type *getPointeeType(llvm::PointerType *T) {
  return T->getNumContainedTypes() ? T->getContainedType(0) : nullptr;
}

} // namespace IGC::compat
