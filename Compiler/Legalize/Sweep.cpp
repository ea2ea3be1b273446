// Sweep.cpp - Picks out the few instructions that may need work.
//
// This is the only code that sees every instruction, so it sets the pass's
// time.

#include "Compiler/Legalize/Sweep.h"

#include "Compiler/Legalize/Dispatch.h"
#include "Compiler/Legalize/Rewrites.h"
#include "Compiler/Legalize/Types.h"

#include "llvm/IR/InstIterator.h"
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

static bool isUnusual(const Value &V, const LegalizeOptions &Options) {
  return isUnusualType(V.getType()) ||
         (isa<ConstantExpr, ConstantAggregate>(V) &&
          needsExpansion(V, Options));
}

bool IGC::hasUnusualValue(const Instruction &I,
                          const LegalizeOptions &Options) {
  return isUnusualType(I.getType()) ||
         any_of(I.operands(),
                [&](const Value *V) { return isUnusual(*V, Options); });
}

/// Like hasUnusualValue, less the operands that are tested where they are
/// defined.
static bool bringsUnusualValue(const Instruction &I,
                               const LegalizeOptions &Options) {
  for (const Value *V : I.operands())
    if (isa<Constant>(V) && !isa<GlobalValue, ConstantFP>(V) &&
        isUnusual(*V, Options))
      return true;
  return isUnusualType(I.getType());
}

LLVM_ATTRIBUTE_ALWAYS_INLINE static void add(Findings &Found, Instruction &I,
                                             bool IsUnusual,
                                             const DataLayout &Layout,
                                             const LegalizeOptions &Options) {
  bool IsCandidate = IsUnusual;
  switch (I.getOpcode()) {
  case Instruction::FAdd:
  case Instruction::FSub:
  case Instruction::FMul:
  case Instruction::Br:
    break; // The commonest, and they have no rule.
  case Instruction::Ret:
    Found.Returns.push_back(cast<ReturnInst>(&I));
    break;
  case Instruction::FDiv:
    if (!Options.Target.HasFDiv)
      Found.Divisions.push_back(&I);
    break;
  default:
    Found.InstructionCount -= isa<DbgInfoIntrinsic>(I);
    IsCandidate = IsCandidate || findRule(I, Layout, Options);
  }
  ++Found.InstructionCount;
  if (IsCandidate)
    Found.Candidates.push_back(&I);
}

/// Most functions have no unusual value, and this finds that out cheaply. It
/// returns false as soon as it meets one.
static bool sweepUsual(Findings &Found, Function &F,
                       const LegalizeOptions &Options) {
  if (any_of(F.getFunctionType()->params(), isUnusualType))
    return false;
  const DataLayout &Layout = F.getParent()->getDataLayout();
  for (BasicBlock &Block : F)
    for (Instruction &I : Block) {
      if (bringsUnusualValue(I, Options))
        return false;
      add(Found, I, /*IsUnusual=*/false, Layout, Options);
    }
  return true;
}

static void addAny(Findings &Found, Instruction &I,
                   const LegalizeOptions &Options) {
  bool IsUnusual = hasUnusualValue(I, Options);
  Found.HasUnusualValues |= IsUnusual;
  add(Found, I, IsUnusual, I.getModule()->getDataLayout(), Options);
}

Findings IGC::sweep(Function &F, const LegalizeOptions &Options) {
  Findings Found;
  if (sweepUsual(Found, F, Options))
    return Found;
  Found = {};
  for (Instruction &I : instructions(F))
    addAny(Found, I, Options);
  return Found;
}

Findings IGC::sweep(Instruction &I, const LegalizeOptions &Options) {
  Findings Found;
  addAny(Found, I, Options);
  return Found;
}
