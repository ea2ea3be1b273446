// Sweep.cpp - Picks out the few instructions that may need work.
//
// This is the only code that sees every instruction, so it sets the pass's
// time.

#include "Compiler/Legalize/Sweep.h"

#include "Compiler/Legalize/Dispatch.h"
#include "Compiler/Legalize/Rewrites.h"
#include "Compiler/Legalize/Types.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace IGC;

static bool isUnusualType(Type *T) {
  switch (T->getTypeID()) {
  case Type::IntegerTyID:
    return !isStandardWidth(T->getIntegerBitWidth());
  case Type::FixedVectorTyID:
  case Type::ScalableVectorTyID:
    return hasIrregularLanes(T);
  case Type::StructTyID:
  case Type::ArrayTyID:
    return isIrregular(T);
  default:
    return false;
  }
}

bool IGC::hasUnusualValue(const Instruction &I,
                          const LegalizeOptions &Options) {
  for (const Value *V : I.operands())
    if (isUnusualType(V->getType()) ||
        (isa<ConstantExpr, ConstantAggregate>(V) &&
         needsExpansion(*V, Options)))
      return true;
  return isUnusualType(I.getType());
}

static void add(Findings &Found, Instruction &I, const DataLayout &Layout,
                const LegalizeOptions &Options) {
  bool IsUnusual = hasUnusualValue(I, Options);
  Found.HasUnusualValues |= IsUnusual;
  if (IsUnusual || findRule(I, Layout, Options))
    Found.Candidates.push_back(&I);
  if (auto *Return = dyn_cast<ReturnInst>(&I))
    Found.Returns.push_back(Return);
  else if (I.getOpcode() == Instruction::FDiv && !Options.Target.HasFDiv)
    Found.Divisions.push_back(&I);
}

namespace {

/// Recognizes the bulk of a shader: common operations on common scalars. It
/// branches once on the opcode, and otherwise only on what is rarely true.
class QuickFilter {
public:
  explicit QuickFilter(LLVMContext &C)
      : Word(Type::getInt32Ty(C)), Long(Type::getInt64Ty(C)),
        Float(Type::getFloatTy(C)) {}

  /// False means only that \p I needs a closer look.
  bool isLegal(const Instruction &I) const {
    Type *T = I.getType();
    switch (I.getOpcode()) {
    case Instruction::Add:
    case Instruction::Sub:
    case Instruction::Mul:
    case Instruction::Shl:
    case Instruction::LShr:
    case Instruction::AShr:
    case Instruction::And:
    case Instruction::Or:
    case Instruction::Xor:
    case Instruction::FAdd:
    case Instruction::FSub:
    case Instruction::FMul:
      return isCommon(T) && isSimple(I.getOperand(0)) &&
             isSimple(I.getOperand(1));
    case Instruction::Select:
    case Instruction::PHI:
      return isCommon(T) && all_of(I.operands(), isSimple);
    case Instruction::FCmp:
      return !isMissingPredicate(cast<FCmpInst>(I).getPredicate()) &&
             readsCommon(I);
    case Instruction::ICmp:
      return I.getOperand(0)->getType() == Word && readsCommon(I);
    case Instruction::ExtractElement:
      return isCommon(T) && isSimple(I.getOperand(0)) &&
             isCommon(I.getOperand(1));
    case Instruction::ZExt:
    case Instruction::SExt:
    case Instruction::SIToFP:
    case Instruction::FPToSI:
    case Instruction::BitCast:
      return isCommon(T) && isCommon(I.getOperand(0));
    case Instruction::IntToPtr:
      return isCommon(I.getOperand(0));
    case Instruction::Load:
      return isCommon(T) && isSimple(I.getOperand(0));
    case Instruction::Br:
      return isSimple(I.getOperand(0));
    case Instruction::Call:
      return isPlainCall(cast<CallInst>(I));
    default:
      return false;
    }
  }

private:
  static bool isSimple(const Value *V) {
    return !isa<ConstantExpr, ConstantAggregate>(V);
  }
  bool isCommon(const Type *T) const {
    return (T == Word) | (T == Float) | (T == Long);
  }
  bool isCommon(const Value *V) const {
    return isCommon(V->getType()) && isSimple(V);
  }
  bool readsCommon(const Instruction &I) const {
    return isCommon(I.getOperand(0)) && isSimple(I.getOperand(1));
  }

  bool isPlainCall(const CallInst &I) const {
    const Function *Callee = I.getCalledFunction();
    switch (Callee ? Callee->getIntrinsicID() : Intrinsic::not_intrinsic) {
    case Intrinsic::fma:
    case Intrinsic::fabs:
    case Intrinsic::minnum:
    case Intrinsic::maxnum:
      return I.getType() == Float && all_of(I.operands(), isSimple);
    default:
      return false;
    }
  }

  const Type *Word;
  const Type *Long;
  const Type *Float;
};

} // namespace

/// The sweep mostly waits for memory, one list node after another. Instructions
/// tend to lie in the order of their creation, so the next ones can be guessed.
static void prefetchBeyond(const Instruction &I) {
  for (uintptr_t Distance : {1024, 1088, 1152})
    __builtin_prefetch(reinterpret_cast<const void *>(
        reinterpret_cast<uintptr_t>(&I) + Distance));
}

Findings IGC::sweep(Function &F, const LegalizeOptions &Options) {
  const DataLayout &Layout = F.getParent()->getDataLayout();
  QuickFilter Filter(F.getContext());
  Findings Found;
  unsigned Count = 0;
  for (BasicBlock &Block : F)
    for (Instruction &I : Block) {
      prefetchBeyond(I);
      ++Count;
      if (Filter.isLegal(I))
        continue;
      Count -= isa<DbgInfoIntrinsic>(I);
      add(Found, I, Layout, Options);
    }
  Found.InstructionCount = Count;
  return Found;
}

Findings IGC::sweep(Instruction &I, const LegalizeOptions &Options) {
  Findings Found;
  add(Found, I, I.getModule()->getDataLayout(), Options);
  return Found;
}
