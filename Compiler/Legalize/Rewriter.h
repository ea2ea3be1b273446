// Rewriter.h - The bookkeeping that every rewrite shares.
//
// A rewrite is a function `Value *lowerX(Instruction &, Rewriter &)`. It builds
// and returns the replacement. It returns null if the instruction stays: it has
// then edited through the rewriter, or declined before it built anything.

#pragma once

#include "Compiler/Legalize/Options.h"
#include "Compiler/Legalize/QuickFilter.h"
#include "Compiler/Legalize/TypeInfo.h"
#include "common/IR/InsertChains.h"
#include "common/LLVMCompat/IR.h"

#include "llvm/IR/IRBuilder.h"

namespace IGC {

class Rewriter {
public:
  Rewriter(llvm::Function &F, const LegalizeOptions &Options);
  Rewriter(const Rewriter &) = delete;
  Rewriter &operator=(const Rewriter &) = delete;
  ~Rewriter();

  llvm::Function &getFunction() const { return F; }
  const llvm::DataLayout &getLayout() const { return Types.getLayout(); }
  TypeInfo &getTypes() { return Types; }
  QuickFilter &getFilter() { return Filter; }
  const LegalizeOptions &getOptions() const { return Options; }
  llvm::IRBuilderBase &getBuilder() { return Builder; }
  bool takes(BackEnd::Form Form) const { return Options.Back->takes(Form); }
  bool takes(llvm::Intrinsic::ID ID, const llvm::Type *T) const {
    return Options.Back->takes(ID, T) && !Types.isEmulated(T);
  }

  /// Builds before \p I from now on, at its location, with no fast-math flags.
  void moveTo(llvm::Instruction &I);

  /// Runs a rewrite on \p I, and puts what it returns in the place of \p I.
  /// Returns false if the rewrite declines.
  template <typename InstT, typename RewriteT>
  bool apply(InstT &I, RewriteT &&Rewrite) {
    size_t Before = getEditCount();
    moveTo(I);
    if (llvm::Value *Replacement = Rewrite(I, *this))
      replace(I, Replacement);
    return getEditCount() != Before;
  }

  /// Gives \p New the name and the uses of \p Old, and erases \p Old.
  void replace(llvm::Instruction &Old, llvm::Value *New);

  /// Erases \p Old, whose users go too. A single part takes over its name, and
  /// the variables that it described.
  void replaceByParts(llvm::Instruction &Old,
                      llvm::ArrayRef<llvm::Value *> Parts);

  /// \p I stays allocated while the rewriter lives, so lists may still hold it.
  void erase(llvm::Instruction &I);
  static bool isErased(const llvm::Instruction &I) { return !I.getParent(); }

  /// Changes an operand in place. Its user is looked at again.
  void setOperand(llvm::Use &Operand, llvm::Value *New);

  /// Inserts \p I at the builder, without the builder's folding and naming.
  llvm::Instruction *insert(llvm::Instruction *I) {
    I->insertBefore(compat::before(&*Builder.GetInsertPoint()));
    Builder.SetInstDebugLocation(I);
    Created.push_back(I);
    return I;
  }

  /// Returns a form of \p V that gives every use the same value. On a back end
  /// with no freeze, every value that is computed is taken to be such.
  llvm::Value *freeze(llvm::Value *V);

  /// Forgotten whenever dead code is erased.
  InsertChains &getChains() { return Chains ? *Chains : Chains.emplace(); }

  /// Converts the incoming values of \p Phi, once at the end of each of its
  /// predecessors. The results are in the order of its operands.
  llvm::SmallVector<llvm::Value *>
  convertIncoming(llvm::PHINode &Phi,
                  llvm::function_ref<llvm::Value *(llvm::Value *)> Convert);

  /// Builds a phi like \p Phi that merges converted values, and leaves the
  /// builder after the phis of the block.
  llvm::PHINode *
  convertPhi(llvm::PHINode &Phi, llvm::Type *NewType,
             llvm::function_ref<llvm::Value *(llvm::Value *)> Convert);

  /// Returns the first place where the argument or instruction \p V is known.
  llvm::Instruction &getPointAfter(llvm::Value &V);

  /// Splits the block at the builder, and moves the builder into a loop of one
  /// block between the halves. Returns the half that enters the loop, which it
  /// does if \p Enters holds or is null.
  llvm::BasicBlock *beginLoop(const llvm::Twine &Name,
                              llvm::Value *Enters = nullptr);
  /// Closes that loop, and moves the builder back to where it was. If \p GoesOn
  /// is null, the block runs once at most.
  void endLoop(llvm::Value *GoesOn);

  /// Moves into \p Stack, first on top, the instructions built or affected
  /// since the last call.
  void takeNewWork(llvm::SmallVectorImpl<llvm::Instruction *> &Stack);
  /// Says that what was built since then is legal, and needs no second look.
  void skipNewInstructions() { HandedOut = Created.size(); }

  /// Erases what the rewrites so far have left unused.
  void eraseDeadCode();
  /// Says that new phis may keep each other alive, as the parts of a split
  /// value do when nothing reads them.
  void expectDeadCycles() { MayHaveDeadCycles = true; }

  /// Grows with every edit.
  size_t getEditCount() const { return Edits + Created.size(); }
  /// The instructions built, less those erased.
  ptrdiff_t getGrowth() const { return Created.size() - Erased.size(); }
  void noteEdit() { ++Edits; }
  bool hasChangedCFG() const { return ChangedCFG; }
  void noteChangedCFG() { ChangedCFG = true; }

private:
  llvm::Instruction &getPointAfterPhis(llvm::BasicBlock &Block);
  void eraseDeadCycles();

  llvm::Function &F;
  TypeInfo Types;
  QuickFilter Filter;
  const LegalizeOptions &Options;
  llvm::SmallVector<llvm::Instruction *, 128> Created;
  llvm::IRBuilder<llvm::ConstantFolder, llvm::IRBuilderCallbackInserter>
      Builder;

  /// How much of Created has been handed out, and checked for uses.
  size_t HandedOut = 0;
  size_t Swept = 0;
  llvm::SmallVector<llvm::Instruction *> Affected;
  llvm::SmallVector<llvm::Instruction *, 32> MaybeDead;
  llvm::SmallVector<llvm::Instruction *, 32> Erased;
  llvm::DenseMap<llvm::BasicBlock *, llvm::Instruction *> PointsAfterPhis;
  std::optional<InsertChains> Chains;
  llvm::BasicBlock *LoopExit = nullptr;
  size_t Edits = 0;
  bool MayHaveDeadCycles = false;
  bool ChangedCFG = false;
};

} // namespace IGC
