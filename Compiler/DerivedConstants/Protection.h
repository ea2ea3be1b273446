// Protection.h - Finds what a result that must not change depends on.

#pragma once

#include "Compiler/Uniforms.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

namespace IGC::derived {

using InstructionSet = llvm::SmallPtrSet<const llvm::Instruction *, 4>;

/// Follows operands, the conditions of all branches, and the contents of
/// allocas.
inline InstructionSet findProtected(const llvm::Function &F,
                                    const DerivedConstantsOptions &Driver) {
  using namespace llvm;
  InstructionSet Found, Addresses;
  SmallVector<const Instruction *> Pending;
  auto Add = [&](const Value *V) {
    if (const auto *I = dyn_cast<Instruction>(V); I && Found.insert(I).second)
      Pending.push_back(I);
  };
  auto AddAccesses = [&](const Instruction *Alloca) {
    for (SmallVector<const Value *> Pointers = {Alloca}; !Pointers.empty();)
      for (const User *U : Pointers.pop_back_val()->users()) {
        const auto *I = cast<Instruction>(U);
        if (I->mayWriteToMemory())
          Add(I);
        if (I->getType()->isPointerTy() && Addresses.insert(I).second)
          Pointers.push_back(I);
      }
  };

  unsigned Invariant = F.getContext().getMDKindID("igc.invariant");
  for (const Instruction &I : instructions(F))
    if (I.hasMetadata(Invariant) ||
        (Driver.IsProtected && Driver.IsProtected(I)))
      Add(&I);
  if (Found.empty())
    return Found;
  for (const BasicBlock &Block : F)
    if (Block.getTerminator()->getNumSuccessors() > 1)
      Add(Block.getTerminator());
  while (!Pending.empty()) {
    const Instruction *I = Pending.pop_back_val();
    for (const Value *Operand : I->operands())
      Add(Operand);
    if (isa<AllocaInst>(I))
      AddAccesses(I);
  }
  return Found;
}

} // namespace IGC::derived
