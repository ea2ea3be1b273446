// IR.h - One spelling for the IR interfaces that differ between LLVM releases.

#pragma once

#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"

#include <optional>

#if LLVM_VERSION_MAJOR >= 16
#include "llvm/TargetParser/Triple.h"
#else
#include "llvm/ADT/Triple.h"
#endif

namespace IGC::compat {

/// What LLVM takes to insert or move an instruction before \p I.
inline auto before(llvm::Instruction *I) {
#if LLVM_VERSION_MAJOR >= 20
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

/// Returns "dx.CBuffer" for that target type, and "" for any other kind.
inline llvm::StringRef getTargetTypeName([[maybe_unused]] llvm::Type *T) {
#if LLVM_VERSION_MAJOR >= 16
  if (T->isTargetExtTy())
    return T->getTargetExtName();
#endif
  return "";
}

/// Unlike llvm::Triple, it parses nothing.
inline llvm::StringRef getTripleName(const llvm::Module &M) {
#if LLVM_VERSION_MAJOR >= 21
  return M.getTargetTriple().str();
#else
  return M.getTargetTriple();
#endif
}

inline void setTripleName(llvm::Module &M, llvm::StringRef Name) {
#if LLVM_VERSION_MAJOR >= 21
  M.setTargetTriple(llvm::Triple(Name));
#else
  M.setTargetTriple(Name);
#endif
}

inline llvm::Function *
declareIntrinsic(llvm::Module &M, llvm::Intrinsic::ID ID,
                 llvm::ArrayRef<llvm::Type *> Overloads) {
#if LLVM_VERSION_MAJOR >= 20
  return llvm::Intrinsic::getOrInsertDeclaration(&M, ID, Overloads);
#else
  return llvm::Intrinsic::getDeclaration(&M, ID, Overloads);
#endif
}

inline llvm::Intrinsic::ID lookUpIntrinsic(llvm::StringRef Name) {
#if LLVM_VERSION_MAJOR >= 20
  return llvm::Intrinsic::lookupIntrinsicID(Name);
#else
  return llvm::Function::lookupIntrinsicID(Name);
#endif
}

/// Whether an entry of an intrinsic's table is an overloaded pointer to a lane.
inline bool isAnyPointerToElement(
    [[maybe_unused]] const llvm::Intrinsic::IITDescriptor &Entry) {
#if LLVM_VERSION_MAJOR == 15 || LLVM_VERSION_MAJOR == 16
  return Entry.Kind == llvm::Intrinsic::IITDescriptor::AnyPtrToElt;
#else
  return false;
#endif
}

/// Moves all blocks of \p From to the end of \p To.
inline void moveBlocks(llvm::Function &From, llvm::Function &To) {
#if LLVM_VERSION_MAJOR >= 16
  To.splice(To.end(), &From);
#else
  To.getBasicBlockList().splice(To.end(), From.getBasicBlockList());
#endif
}

/// An unset lane of a shuffle's mask gives undef before LLVM 17.
constexpr bool UnsetShuffleLaneIsPoison = LLVM_VERSION_MAJOR >= 17;

/// Returns the "less than" of llvm.scmp or llvm.ucmp, or nothing for any other
/// intrinsic.
inline std::optional<llvm::CmpInst::Predicate>
getThreeWayOrder([[maybe_unused]] llvm::Intrinsic::ID ID) {
#if LLVM_VERSION_MAJOR >= 19
  if (ID == llvm::Intrinsic::scmp)
    return llvm::CmpInst::ICMP_SLT;
  if (ID == llvm::Intrinsic::ucmp)
    return llvm::CmpInst::ICMP_ULT;
#endif
  return std::nullopt;
}

} // namespace IGC::compat
