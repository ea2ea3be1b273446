// Uniformity.cpp - Which values are the same in every lane of a dispatch.

#include "Compiler/Target/Uniformity.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace IGC::target;

Uniformity::Uniformity(const Function &F, const AddressSpaces &Spaces) {
  SmallVector<const Value *> Pending, Phis;
  auto Mark = [&](const Value *V) {
    if (Divergent.insert(V).second)
      Pending.push_back(V);
  };

  // IGC passes a kernel its local ids as arguments.
  bool HasUniformArguments = F.getCallingConv() == CallingConv::SPIR_KERNEL &&
                             !F.getParent()->getNamedMetadata("igc.functions");
  for (const Argument &A : F.args())
    if (!HasUniformArguments || A.hasByValAttr())
      Mark(&A);
  for (const Instruction &I : instructions(F)) {
    if (isa<PHINode>(I))
      Phis.push_back(&I);
    else if (!isa<BranchInst, SwitchInst>(I) &&
             (!mayRepeat(I, Spaces) || hasTrait(I, PerLane)))
      Mark(&I);
  }

  while (!Pending.empty()) {
    const Value *V = Pending.pop_back_val();
    for_each(V->users(), Mark);
    const auto *I = dyn_cast<Instruction>(V);
    if (I && I->isTerminator() && I->getNumSuccessors() > 1 &&
        std::exchange(HasUniformFlow, false))
      for_each(Phis, Mark);
  }
}
