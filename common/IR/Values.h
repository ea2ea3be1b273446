// Values.h - Small questions about a type or a value.

#pragma once

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Intrinsics.h"

namespace IGC {

/// The integer widths that the back end has. Any other is odd.
inline bool isStandardWidth(unsigned Bits) {
  return Bits == 32 || Bits == 1 || Bits == 64 || Bits == 16 || Bits == 8;
}

/// Whether \p T is an integer of an odd width, or a vector of them.
inline bool hasOddLanes(const llvm::Type *T) {
  const auto *Lane = llvm::dyn_cast<llvm::IntegerType>(T->getScalarType());
  return Lane && !isStandardWidth(Lane->getBitWidth());
}

/// A scalar has one lane.
inline unsigned getLaneCount(const llvm::Type *T) {
  const auto *Vector = llvm::dyn_cast<llvm::FixedVectorType>(T);
  return Vector ? Vector->getNumElements() : 1;
}

/// The dwords that \p V takes in each lane.
inline int64_t getDwords(const llvm::Value &V, const llvm::DataLayout &DL) {
  if (!V.getType()->isSized())
    return 0;
  // The cap is past any budget, and keeps sums from overflowing.
  uint64_t Bits = DL.getTypeSizeInBits(V.getType()).getKnownMinValue();
  return llvm::divideCeil(std::min<uint64_t>(Bits, uint64_t(1) << 37), 32);
}

/// Whether \p V is an alloca of constant size in the entry block.
inline bool isStaticAlloca(const llvm::Value *V) {
  const auto *Alloca = llvm::dyn_cast<llvm::AllocaInst>(V);
  return Alloca && Alloca->isStaticAlloca();
}

/// Whether \p U is a phi of several inputs.
inline bool isMergingPhi(const llvm::User *U) {
  return llvm::isa<llvm::PHINode>(U) && U->getNumOperands() > 1;
}

/// Returns "sqrt" for a call of llvm.sqrt.f32, and "" unless \p V calls one of
/// LLVM's intrinsics. Names serve where only some releases have the id.
inline llvm::StringRef getIntrinsicName(const llvm::Value &V) {
  const auto *Call = llvm::dyn_cast<llvm::CallBase>(&V);
  llvm::Intrinsic::ID ID = Call ? Call->getIntrinsicID() : 0;
  return ID ? llvm::Intrinsic::getBaseName(ID).split('.').second : "";
}

/// Returns "sqrt" for a call of the declared function `_Z4sqrtd`.
inline llvm::StringRef getBuiltinName(const llvm::CallBase &Call) {
  const llvm::Function *Callee = Call.getCalledFunction();
  llvm::StringRef Name =
      Callee && Callee->isDeclaration() ? Callee->getName() : "";
  size_t Length = 0;
  if (!Name.consume_front("_Z") || Name.consumeInteger(10, Length) ||
      Length >= Name.size() || Call.isMustTailCall())
    return "";
  return Name.take_front(Length);
}

/// \p List has words that spaces separate.
inline bool isOneOf(llvm::StringRef Word, llvm::StringRef List) {
  return !Word.empty() && llvm::is_contained(llvm::split(List, ' '), Word);
}

/// Names \p I in a remark, as in "fmul %x".
inline std::string describe(const llvm::Instruction &I) {
  std::string Text = I.getOpcodeName();
  return I.hasName() ? Text + " %" + I.getName().str() : Text;
}

} // namespace IGC
