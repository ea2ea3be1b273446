// Callers.cpp - Finds the functions that suspend, themselves or in a callee.

#include "Optimizer/Continuations/Analysis/Callers.h"

#include "Compiler/Target/GenISA.h"
#include "Compiler/Target/Operations.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace IGC::continuations {

Function *getKnownCallee(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && !Callee->isDeclaration() && !target::isSuspendCall(I) &&
                 Callee->getFunctionType() == Call->getFunctionType()
             ? Callee
             : nullptr;
}

SuspendingFunctions::SuspendingFunctions(
    Module &M, function_ref<bool(const Function &)> IsDone) {
  SmallVector<Function *> Found;
  for (Function &F : M) {
    if (IsDone(F) || none_of(instructions(F), target::isSuspendCall))
      continue;
    Found.push_back(&F);
    Nodes[&F].NamesPieces = any_of(instructions(F), [](const Instruction &I) {
      return getCalledGenISA(I) == GenISA::Suspend;
    });
  }
  for (size_t I = 0; I != Found.size(); ++I)
    for (User *U : Found[I]->users()) {
      auto *Call = dyn_cast<Instruction>(U);
      if (!Call || getKnownCallee(*Call) != Found[I] ||
          IsDone(*Call->getFunction()))
        continue;
      auto [Caller, IsNew] = Nodes.try_emplace(Call->getFunction());
      if (IsNew)
        Found.push_back(Call->getFunction());
      if (!Caller->second.Callees.insert(Found[I]))
        continue;
      ++Caller->second.Waiting;
      Nodes[Found[I]].Callers.push_back(Call->getFunction());
    }

  for (Function &F : M)
    if (Nodes.count(&F))
      InModuleOrder.push_back(&F);
  copy_if(InModuleOrder, std::back_inserter(BottomUp),
          [&](Function *F) { return !Nodes[F].Waiting; });
  for (size_t I = 0; I != BottomUp.size(); ++I)
    for (Function *Caller : Nodes[BottomUp[I]].Callers)
      if (!--Nodes[Caller].Waiting)
        BottomUp.push_back(Caller);
  copy_if(InModuleOrder, std::back_inserter(BottomUp),
          [&](Function *F) { return isRecursive(*F); });
}

std::optional<Obstacle>
SuspendingFunctions::findObstacle(const Function &F) const {
  for (const Function *Callee : getCallees(F)) {
    std::string Name = ("@" + Callee->getName()).str();
    if (isRecursive(*Callee))
      return Obstacle{"its call of " + Name +
                          " leads to a recursion that suspends, so its frame "
                          "would have no bound",
                      &F};
    // The hardware would go on with the callee's piece, and never come back.
    if (Nodes.find(Callee)->second.NamesPieces)
      return Obstacle{"the suspend intrinsic in " + Name +
                          " cannot name a piece of a caller, so inline it",
                      &F};
  }
  return std::nullopt;
}

} // namespace IGC::continuations
