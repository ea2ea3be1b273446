// QuickFilter.h - Recognizes the bulk of a shader at a glance.
//
// These are the common operations on common types. Only the rules with the
// trait Common apply to them, which the matcher asserts.

#pragma once

#include "Compiler/Legalize/Options.h"
#include "Compiler/Target/Forms.h"

#include <array>

namespace IGC {

/// Branches once on the opcode, and otherwise only on what is rarely true.
class QuickFilter {
public:
  /// No type is common on a back end with rules for the vectors that hold it.
  QuickFilter(llvm::LLVMContext &C, const llvm::DataLayout &Layout,
              const LegalizeOptions &Options)
      : HasTwoRoots(Options.RoundsCorrectly) {
    const BackEnd &Back = *Options.Back;
    if (!Back.takes(BackEnd::AnyVector) || !Back.takes(BackEnd::AnyStructure))
      return;
    Bool = llvm::Type::getInt1Ty(C);
    Word = llvm::Type::getInt32Ty(C);
    Long = Options.Target.HasInt64 ? llvm::Type::getInt64Ty(C) : nullptr;
    Float = llvm::Type::getFloatTy(C);
    NativeWord = target::isNonNativeInteger(Word, Layout) ? nullptr : Word;
  }

  /// False means only that \p I needs a closer look. \p HasNoRule is called in
  /// each case, so that it is compiled for that case's opcodes.
  template <typename TestT>
  LLVM_ATTRIBUTE_ALWAYS_INLINE bool isLegal(const llvm::Instruction &I,
                                            TestT HasNoRule) const {
    using namespace llvm;
    Type *T = I.getType();
    switch (I.getOpcode()) {
    case Instruction::Add:
    case Instruction::Sub:
    case Instruction::Mul:
    case Instruction::Shl:
    case Instruction::LShr:
    case Instruction::AShr:
    case Instruction::FAdd:
    case Instruction::FSub:
    case Instruction::FMul:
      return isCommon(T) && readsTwoSimple(I) && HasNoRule();
    case Instruction::And:
    case Instruction::Or:
    case Instruction::Xor:
      return (isCommon(T) || T == Bool) && readsTwoSimple(I) && HasNoRule();
    case Instruction::FDiv:
    case Instruction::FCmp:
      return I.getOperand(0)->getType() == Float && readsTwoSimple(I) &&
             HasNoRule();
    case Instruction::Select:
    case Instruction::PHI:
      return isCommon(T) && all_of(I.operands(), isSimple) && HasNoRule();
    case Instruction::Store:
      return cast<StoreInst>(I).isSimple() &&
             isNative(I.getOperand(0)->getType()) && readsTwoSimple(I) &&
             HasNoRule();
    case Instruction::ICmp:
      return isNative(I.getOperand(0)->getType()) && readsTwoSimple(I) &&
             HasNoRule();
    case Instruction::ExtractElement:
      return hasCommonLanes(I.getOperand(0)->getType()) &&
             isCommon(I.getOperand(1)->getType()) && readsTwoSimple(I) &&
             HasNoRule();
    case Instruction::InsertElement:
      return hasCommonLanes(T) && isCommon(I.getOperand(2)->getType()) &&
             readsTwoSimple(I) && isSimple(I.getOperand(2)) && HasNoRule();
    case Instruction::ZExt:
    case Instruction::SExt:
      return isCommon(T) && !hasOddLanes(I.getOperand(0)->getType()) &&
             isSimple(I.getOperand(0)) && HasNoRule();
    case Instruction::SIToFP:
    case Instruction::UIToFP:
    case Instruction::FPToSI:
    case Instruction::FPToUI:
    case Instruction::FNeg:
    case Instruction::BitCast:
      return isCommon(T) && readsCommon(I) && HasNoRule();
    case Instruction::IntToPtr:
      return readsCommon(I) && HasNoRule();
    case Instruction::Load:
      return hasCommonLanes(T) && getLaneCount(T) <= 4 &&
             cast<LoadInst>(I).isSimple() && isSimple(I.getOperand(0)) &&
             HasNoRule();
    case Instruction::Br:
      return isSimple(I.getOperand(0)) && HasNoRule();
    case Instruction::Ret:
      return I.getNumOperands() == 0 && HasNoRule();
    case Instruction::Call:
      return callsLegalFunction(cast<CallInst>(I)) &&
             all_of(I.operands(), isSimple);
    default:
      return false;
    }
  }

  /// The rule for a call depends on the callee alone, so one that needed none
  /// vouches for the rest. Only a funnel shift depends on its operands too,
  /// and a root on its marks.
  void noteLegal(const llvm::CallInst &I) {
    const llvm::Function *Callee = getExactCallee(I);
    llvm::Intrinsic::ID ID = I.getIntrinsicID();
    if (Callee && ID != llvm::Intrinsic::fshl && ID != llvm::Intrinsic::fshr &&
        !(ID == llvm::Intrinsic::sqrt && HasTwoRoots))
      LegalCallees[getSlot(Callee)] = Callee;
  }

private:
  static constexpr unsigned Slots = 64;

  static bool isSimple(const llvm::Value *V) {
    return !llvm::isa<llvm::ConstantExpr, llvm::ConstantAggregate>(V);
  }
  LLVM_ATTRIBUTE_ALWAYS_INLINE static bool
  readsTwoSimple(const llvm::Instruction &I) {
    return isSimple(I.getOperand(0)) && isSimple(I.getOperand(1));
  }
  bool isCommon(const llvm::Type *T) const {
    return (T == Word) | (T == Float) | (T == Long);
  }
  bool hasCommonLanes(const llvm::Type *T) const {
    const auto *Vector = llvm::dyn_cast<llvm::FixedVectorType>(T);
    return isCommon(Vector ? Vector->getElementType() : T);
  }
  bool isNative(const llvm::Type *T) const {
    return (T == NativeWord) | (T == Float);
  }
  bool readsCommon(const llvm::Instruction &I) const {
    return isCommon(I.getOperand(0)->getType()) && isSimple(I.getOperand(0));
  }

  /// Returns null unless the callee's signature gives every operand its type.
  static const llvm::Function *getExactCallee(const llvm::CallInst &I) {
    const auto *Callee = llvm::dyn_cast<llvm::Function>(I.getCalledOperand());
    bool IsExact = Callee && Callee->getFunctionType() == I.getFunctionType() &&
                   Callee->arg_size() + 1 == I.getNumOperands();
    return IsExact ? Callee : nullptr;
  }
  static unsigned getSlot(const llvm::Function *Callee) {
    return llvm::DenseMapInfo<const void *>::getHashValue(Callee) % Slots;
  }
  bool callsLegalFunction(const llvm::CallInst &I) const {
    const llvm::Function *Callee = getExactCallee(I);
    return Callee && LegalCallees[getSlot(Callee)] == Callee;
  }

  bool HasTwoRoots;
  const llvm::Type *Bool = nullptr;
  const llvm::Type *Word = nullptr;
  const llvm::Type *Long = nullptr;
  const llvm::Type *Float = nullptr;
  /// Null if the data layout has no registers for it.
  const llvm::Type *NativeWord = nullptr;
  /// A collision only costs a closer look.
  std::array<const llvm::Function *, Slots> LegalCallees = {};
};

} // namespace IGC
