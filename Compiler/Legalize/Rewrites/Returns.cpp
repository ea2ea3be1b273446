// Returns.cpp - Gives a function one exit.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "Compiler/Target/GenISA.h"

using namespace llvm;
using namespace IGC;

// The thread ends at a suspend call, so the return after one stays there.
SmallVector<ReturnInst *>
IGC::findReturnsToMerge(ArrayRef<ReturnInst *> Returns) {
  SmallVector<ReturnInst *> Exits;
  if (Returns.size() > 1)
    copy_if(Returns, std::back_inserter(Exits), [](ReturnInst *Return) {
      return none_of(*Return->getParent(), isSuspendCall);
    });
  if (Exits.size() == 1)
    Exits.clear();
  return Exits;
}

void IGC::mergeReturns(ArrayRef<ReturnInst *> Exits, Rewriter &R) {
  if (Exits.empty())
    return;
  Function &F = R.getFunction();
  IRBuilderBase &B = R.getBuilder();
  auto *Unified = BasicBlock::Create(F.getContext(), "UnifiedReturnBlock", &F);
  R.moveTo(*Exits.back());
  B.SetInsertPoint(Unified);
  PHINode *Result = nullptr;
  if (F.getReturnType()->isVoidTy()) {
    B.CreateRetVoid();
  } else {
    Result = B.CreatePHI(F.getReturnType(), Exits.size(), "UnifiedRetVal");
    B.CreateRet(Result);
  }

  for (ReturnInst *Exit : Exits) {
    if (Result)
      Result->addIncoming(Exit->getReturnValue(), Exit->getParent());
    R.moveTo(*Exit);
    B.CreateBr(Unified);
    R.erase(*Exit);
  }
  R.noteChangedCFG();
}
