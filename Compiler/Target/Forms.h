// Forms.h - What the table of Compiler/BackEnd.h means for a type or an
// instruction.
//
// Legality/ judges the same from docs/legal-ir.md, and does not look here.

#pragma once

#include "Compiler/BackEnd.h"
#include "Compiler/Target/Operations.h"
#include "common/IR/Values.h"

#include "llvm/IR/DataLayout.h"
#include "llvm/IR/PatternMatch.h"

namespace IGC::target {

/// The most that one access moves, on a back end without AnyAccessSize.
constexpr uint64_t MaxAccessBytes = 32;

inline bool isAccessSize(uint64_t Bytes) {
  return Bytes <= 2 || (Bytes % 4 == 0 && Bytes <= MaxAccessBytes);
}

/// SPIR numbers no address space above this one.
constexpr unsigned LastSPIRSpace = 9;

/// The lengths that a back end without AnyVector has.
inline bool isOpenCLLength(unsigned Lanes) {
  return Lanes == 2 || Lanes == 3 || Lanes == 4 || Lanes == 8 || Lanes == 16;
}

/// Whether \p T is a scalar integer that the target has no registers for. A
/// layout that names no native widths has the standard ones.
inline bool isNonNativeInteger(const llvm::Type *T,
                               const llvm::DataLayout &Layout) {
  if (!T->isIntegerTy() || T->isIntegerTy(1))
    return false;
  return hasOddLanes(T) || (!Layout.isLegalInteger(T->getIntegerBitWidth()) &&
                            Layout.getLargestLegalIntTypeSizeInBits() != 0);
}

inline bool isMissingPredicate(llvm::CmpInst::Predicate P) {
  return P >= llvm::CmpInst::FCMP_ONE && P <= llvm::CmpInst::FCMP_ULE;
}

/// Whether \p I is an fdiv that is neither a reciprocal nor of doubles.
inline bool needsDivider(const llvm::Instruction &I) {
  using namespace llvm::PatternMatch;
  return I.getOpcode() == llvm::Instruction::FDiv &&
         I.getType()->getScalarSizeInBits() <= 32 &&
         !match(I.getOperand(0), m_FPOne());
}

/// The errors of the GPU's reciprocal, and of a quotient or a root of floats
/// that is made from its estimates, in units of the last place.
constexpr float ReciprocalUlps = 1, EstimateUlps = 2.5;

/// Whether the flags or the !fpmath of an fdiv or a sqrt allow those errors.
inline bool allowsApproximation(const llvm::Instruction &I) {
  bool Divides = I.getOpcode() == llvm::Instruction::FDiv;
  bool IsClose =
      I.getType()->getScalarSizeInBits() == 16 || (Divides && !needsDivider(I));
  return I.hasApproxFunc() || (Divides && I.hasAllowReciprocal()) ||
         llvm::cast<llvm::FPMathOperator>(I).getFPAccuracy() >=
             (IsClose ? ReciprocalUlps : EstimateUlps);
}

/// IGC's vectorizer marks the operations that the back end emits as one.
inline bool isVectorized(const llvm::Instruction &I) {
  llvm::Type *Lane = I.getType()->getScalarType();
  return (Lane->isIntegerTy(32) || Lane->isFloatTy()) &&
         I.getMetadata("vectorized");
}

/// A function has one exit. The thread ends at a suspend call, so a return in
/// the block of one does not count.
inline bool isExit(const llvm::ReturnInst *Return) {
  return llvm::none_of(*Return->getParent(), isSuspendCall);
}

} // namespace IGC::target
