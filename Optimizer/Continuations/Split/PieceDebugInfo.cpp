// PieceDebugInfo.cpp - Gives the pieces of a function their debug information.

#include "Optimizer/Continuations/Split/PieceDebugInfo.h"

#include "common/IR/Values.h"
#include "common/LLVMCompat/DebugRecords.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace IGC::continuations {

PieceDebugInfo::PieceDebugInfo(Function &Draft)
    : Source(Draft.getSubprogram()),
      Builder(*Draft.getParent(), false, Source ? Source->getUnit() : nullptr) {
  if (!Source) {
    // Stray variables would refer to the draft from the pieces.
    stripDebugInfo(Draft);
    return;
  }
  for (Instruction &I : make_early_inc_range(instructions(Draft))) {
    for (compat::DebugVariableUse *Use : compat::getDebugVariables(I)) {
      if (!Use->isAddressOfVariable())
        continue;
      Value *Address = Use->getVariableLocationOp(0);
      if (!Address || !isStaticAlloca(Address))
        continue;
      Declarations[Address].push_back(
          {Use->getVariable(), Use->getExpression(), Use->getDebugLoc()});
      Use->eraseFromParent();
    }
  }
}

DebugLoc PieceDebugInfo::getDefaultLocation() const {
  return Source ? DILocation::get(Source->getContext(), 0, 0, Source) : nullptr;
}

void PieceDebugInfo::declare(const AllocaInst *Alloca, Value *Address,
                             BasicBlock *BB) {
  for (const Declaration &D : Declarations.lookup(Alloca))
    Builder.insertDeclare(Address, D.Variable, D.Expression, D.Location.get(),
                          BB);
}

void PieceDebugInfo::remapVariables(
    Function &Piece, const DenseMap<Value *, Value *> &Copies) const {
  if (!Source)
    return;
  DominatorTree Tree(Piece);
  for (Instruction &I : instructions(Piece)) {
    for (compat::DebugVariableUse *Use : compat::getDebugVariables(I)) {
      for (unsigned Op = 0; Op != Use->getNumVariableLocationOps(); ++Op) {
        Value *Old = Use->getVariableLocationOp(Op);
        auto *Local = dyn_cast_or_null<Instruction>(Old);
        if (!isa_and_nonnull<Argument>(Old) &&
            (!Local || Local->getFunction() == &Piece))
          continue;
        Value *New = Copies.lookup(Old);
        if (!New || !Tree.dominates(New, &I))
          New = UndefValue::get(Old->getType());
        Use->replaceVariableLocationOp(Op, New);
      }
    }
  }
}

void PieceDebugInfo::adopt(Function &Piece) {
  if (!Source)
    return;
  LLVMContext &C = Piece.getContext();
  DISubprogram *Own = Builder.createFunction(
      Source->getFile(), Piece.getName(), Piece.getName(), Source->getFile(),
      Source->getLine(),
      Builder.createSubroutineType(Builder.getOrCreateTypeArray({})),
      Source->getScopeLine(), DINode::FlagArtificial,
      DISubprogram::toSPFlags(Piece.hasLocalLinkage(), true,
                              Source->isOptimized()));
  Builder.finalizeSubprogram(Own);
  Piece.setSubprogram(Own);

  DILocation *CallSite =
      DILocation::getDistinct(C, Source->getScopeLine(), 0, Own);
  DenseMap<const MDNode *, MDNode *> Cache;
  auto Inline = [&](const DebugLoc &Given) -> DebugLoc {
    DebugLoc Old = Given ? Given : getDefaultLocation();
    return DILocation::get(
        C, Old.getLine(), Old.getCol(), Old->getScope(),
        DebugLoc::appendInlinedAt(Old, CallSite, C, Cache).get());
  };
  for (Instruction &I : instructions(Piece)) {
    I.setDebugLoc(Inline(I.getDebugLoc()));
    compat::updateDebugRecordLocations(I, Inline);
    updateLoopMetadataDebugLocations(I, [&](Metadata *MD) -> Metadata * {
      auto *Location = dyn_cast_or_null<DILocation>(MD);
      return Location ? Inline(Location).get() : MD;
    });
  }
}

} // namespace IGC::continuations
