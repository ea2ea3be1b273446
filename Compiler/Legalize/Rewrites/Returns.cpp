// Returns.cpp - Gives a function one exit.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "Compiler/Target/Forms.h"

using namespace llvm;
using namespace IGC;

SmallVector<ReturnInst *> IGC::findReturnsToMerge(Function &F) {
  SmallVector<ReturnInst *> Exits;
  for (BasicBlock &Block : F)
    if (auto *Return = dyn_cast<ReturnInst>(&Block.back());
        Return && target::isExit(Return))
      Exits.push_back(Return);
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
