// SplitAsyncUtils.h - Carries values across suspend points, by saving them or
// by computing them again.

#pragma once

#include "Compiler/CodeGenContext.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/ValueHandle.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

#include <optional>
#include <vector>

namespace llvm {
class DominatorTree;
class LoopInfo;
} // namespace llvm

namespace IGC {

/// A definition, and one instruction that uses it across a suspend point.
class Spill {
public:
  Spill(llvm::Value *Def, llvm::User *U)
      : Definition(Def), Consumer(llvm::cast<llvm::Instruction>(U)) {}

  /// Follows replaceAllUsesWith.
  llvm::Value *def() const { return Definition; }
  llvm::Instruction *user() const { return Consumer; }
  llvm::BasicBlock *userBlock() const { return Consumer->getParent(); }

private:
  llvm::WeakTrackingVH Definition;
  llvm::Instruction *Consumer;
};

/// Gives each edge into a block whose phis have several inputs a block of its
/// own, with a one-input phi for each of them. Only those then use a value from
/// elsewhere. An exception pad, or a target of indirectbr or callbr, is left as
/// it is: its edges cannot be split.
void rewritePHIs(llvm::Function &F);

/// Saves each definition with one SpillValue, and gives each run of entries
/// with the same definition and block one FillValue, at the top of that block.
/// Slots count from 0 by first appearance. A phi user is replaced and erased.
///
/// \p F must be as rewritePHIs leaves it, with no suspend point between a user
/// and the top of its block. Users that are phis of several inputs are ignored.
void insertSpills(CodeGenContext *CGCtx, llvm::Function &F,
                  const llvm::SmallVector<Spill, 8> &Spills);

/// Like insertSpills, but a clone of the defining instruction stands where the
/// fill would. Its operands are not cloned, and the original stays.
void rewriteMaterializableInstructions(
    const llvm::SmallVector<Spill, 8> &Spills);

/// Before a shader is split, or after. Only before is its payload at hand.
enum class RematStage { MID, LATE };

/// Decides which values can be computed again after a suspend point.
class RematChecker {
public:
  RematChecker(CodeGenContext &Ctx, RematStage Stage)
      : Ctx(Ctx), Stage(Stage) {}
  /// Given both analyses, it also admits phis of one input.
  RematChecker(CodeGenContext &Ctx, RematStage Stage, llvm::DominatorTree *DT,
               llvm::LoopInfo *LI)
      : Ctx(Ctx), Stage(Stage), AdmitsPhis(DT && LI) {}

  /// Returns the instructions that compute \p I from free operands and the keys
  /// of \p VM: once each, operands first, \p I last. \p Threshold bounds the
  /// depth at which each is first met, counting \p I as 1.
  std::optional<std::vector<llvm::Instruction *>>
  canFullyRemat(llvm::Instruction *I, uint32_t Threshold,
                llvm::ValueToValueMapTy *VM = nullptr) const;

  /// Whether \p I may run again later, given its operands.
  bool materializable(const llvm::Instruction &I) const;

  /// Whether \p V is available everywhere without being saved.
  bool isFreeOperand(const llvm::Value *V) const;

private:
  CodeGenContext &Ctx;
  RematStage Stage;
  bool AdmitsPhis = false;
};

} // namespace IGC
