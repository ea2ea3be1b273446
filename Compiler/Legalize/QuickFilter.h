// QuickFilter.h - Recognizes the bulk of a shader at a glance.
//
// These are the common operations on common types. Only the rules with the
// trait Common apply to them, which the matcher asserts.

#pragma once

#include "Compiler/Legalize/Options.h"
#include "Compiler/Target/Forms.h"
#include "Compiler/Target/GenISA.h"

#include <array>

namespace IGC {

/// Branches once on the opcode, and otherwise only on what is rarely true.
class QuickFilter {
public:
  /// No type is common on a back end with rules for the vectors that hold it.
  QuickFilter(llvm::LLVMContext &C, const llvm::DataLayout &Layout,
              const LegalizeOptions &Options)
      : Back(*Options.Back), HasTwoRoots(Options.RoundsCorrectly) {
    if (!Back.takes(BackEnd::AnyVector) || !Back.takes(BackEnd::AnyStructure))
      return;
    Bool = llvm::Type::getInt1Ty(C);
    Word = llvm::Type::getInt32Ty(C);
    Long = Options.Target.HasInt64 ? llvm::Type::getInt64Ty(C) : nullptr;
    Float = llvm::Type::getFloatTy(C);
    NativeWord = target::isNonNativeInteger(Word, Layout) ? nullptr : Word;
  }

  /// False means only that \p I needs a closer look. \p HasNoRule is called in
  /// each case that has Common rules, and so is compiled for that case.
  template <typename TestT>
  LLVM_ATTRIBUTE_ALWAYS_INLINE bool isLegal(const llvm::Instruction &I,
                                            TestT HasNoRule) {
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
      return isCommon(T) && readsSimple<BinaryOperator, 2>(I);
    case Instruction::And:
    case Instruction::Or:
    case Instruction::Xor:
      return readsSimple<BinaryOperator, 2>(I) &&
             (isCommon(T) || (T == Bool && HasNoRule()));
    case Instruction::FDiv:
      return T == Float && readsSimple<BinaryOperator, 2>(I) && HasNoRule();
    case Instruction::FCmp:
      return getInputType<CmpInst>(I) == Float && readsSimple<CmpInst, 2>(I) &&
             HasNoRule();
    case Instruction::ICmp:
      return isNative(getInputType<CmpInst>(I)) && readsSimple<CmpInst, 2>(I);
    case Instruction::Select:
      return readsSimple<SelectInst, 3>(I) &&
             (isCommon(T) || (T == Bool && HasNoRule()));
    case Instruction::PHI:
      return hasCommonLanes(T) &&
             all_of(cast<PHINode>(I).incoming_values(), isSimple);
    case Instruction::Load:
      return isAccessedWhole(T) && cast<LoadInst>(I).isSimple() &&
             readsSimple<LoadInst, 1>(I);
    case Instruction::Store:
      T = getInputType<StoreInst>(I);
      return (T->isVectorTy() ? isAccessedWhole(T) : isNative(T)) &&
             cast<StoreInst>(I).isSimple() && readsSimple<StoreInst, 2>(I) &&
             HasNoRule();
    case Instruction::ExtractElement:
      return hasCommonLanes(getInputType<ExtractElementInst>(I)) &&
             isCommon(getInputType<ExtractElementInst>(I, 1)) &&
             readsSimple<ExtractElementInst, 2>(I);
    case Instruction::InsertElement:
      return hasCommonLanes(T) &&
             isCommon(getInputType<InsertElementInst>(I, 2)) &&
             readsSimple<InsertElementInst, 3>(I) && HasNoRule();
    case Instruction::ZExt:
    case Instruction::SExt:
      return isCommon(T) && !hasOddLanes(getInputType<CastInst>(I)) &&
             readsSimple<CastInst, 1>(I);
    case Instruction::SIToFP:
    case Instruction::UIToFP:
    case Instruction::FPToSI:
    case Instruction::FPToUI:
    case Instruction::FNeg:
    case Instruction::BitCast:
      return isCommon(T) && readsCommon(I);
    case Instruction::Freeze:
      return T == Bool && Back.takes(BackEnd::Freeze) &&
             readsSimple<FreezeInst, 1>(I);
    case Instruction::IntToPtr:
      return readsCommon(I);
    case Instruction::Br:
      return cast<BranchInst>(I).isUnconditional() ||
             isSimple(cast<BranchInst>(I).getCondition());
    case Instruction::Ret:
      return I.getNumOperands() == 0;
    case Instruction::Call:
      return callsLegalFunction(cast<CallInst>(I)) &&
             all_of(cast<CallInst>(I).operands(), isSimple);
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
  // With the class of an instruction, its operands are at fixed offsets.
  template <typename InstT>
  static llvm::Type *getInputType(const llvm::Instruction &I,
                                  unsigned Index = 0) {
    return llvm::cast<InstT>(I).getOperand(Index)->getType();
  }
  template <typename InstT, unsigned Count>
  LLVM_ATTRIBUTE_ALWAYS_INLINE static bool
  readsSimple(const llvm::Instruction &I) {
    bool AreSimple = true;
    for (unsigned Index = 0; Index != Count; ++Index)
      AreSimple &= isSimple(llvm::cast<InstT>(I).getOperand(Index));
    return AreSimple;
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
  bool isAccessedWhole(const llvm::Type *T) const {
    return hasCommonLanes(T) && getLaneCount(T) <= 4;
  }
  bool readsCommon(const llvm::Instruction &I) const {
    return isCommon(getInputType<llvm::UnaryInstruction>(I)) &&
           readsSimple<llvm::UnaryInstruction, 1>(I);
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
  bool callsLegalFunction(const llvm::CallInst &I) {
    const llvm::Function *Callee = getExactCallee(I);
    if (!Callee)
      return false;
    const llvm::Function *&Known = LegalCallees[getSlot(Callee)];
    if (Known != Callee && isCommonIntrinsic(*Callee))
      Known = Callee;
    return Known == Callee;
  }
  /// Every kernel calls several of these, which no rule is for.
  bool isCommonIntrinsic(const llvm::Function &F) const {
    using namespace llvm;
    ArrayRef<Type *> Types = F.getFunctionType()->subtypes();
    if (Intrinsic::ID ID = F.getIntrinsicID())
      return all_of(Types, [&](Type *T) { return T == Float; }) &&
             Back.takes(ID, Float) && !F.isTargetIntrinsic() &&
             !(ID == Intrinsic::sqrt && HasTwoRoots);
    // GenISA has rules only for halves, and for up to three operands.
    return F.arg_size() > 3 && Back.takes(BackEnd::GenISA) &&
           all_of(Types,
                  [&](Type *T) {
                    return hasCommonLanes(T) || T->isPointerTy() ||
                           T->isVoidTy();
                  }) &&
           isIntelsIntrinsic(F);
  }

  const BackEnd &Back;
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
