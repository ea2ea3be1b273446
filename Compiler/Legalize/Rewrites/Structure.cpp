// Structure.cpp - The rules of SPIR-V's validator that LLVM does not have.
//
// With the other rewrites, these see to it that:
//
// - blocks are in order of dominance, none is unreachable, and no phi has two
//   edges from one block;
// - allocas have no count, and open the entry block;
// - no index or switch is of i1, no constant lane is out of range, no fcmp is
//   true or false, and a select of vectors has a vector of conditions;
// - constant expressions are instructions, and no alloca or getelementptr has
//   an empty array.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "common/IR/Editing.h"
#include "common/LLVMCompat/IR.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"

using namespace llvm;
using namespace IGC;

// fcmp true %a, %b
//   --> true
Value *IGC::foldTrivialCompare(FCmpInst &I, Rewriter &) {
  return ConstantInt::get(I.getType(), I.getPredicate() == CmpInst::FCMP_TRUE);
}

// extractelement <4 x float> %v, 7
//   --> poison
Value *IGC::foldMissingLane(Instruction &I, Rewriter &) {
  return PoisonValue::get(I.getType());
}

// alloca i32, 4
//   --> alloca [4 x i32]
Value *IGC::foldAllocaCount(AllocaInst &I, Rewriter &R) {
  uint64_t Count = cast<ConstantInt>(I.getArraySize())->getLimitedValue();
  return replaceAlloca(I, ArrayType::get(I.getAllocatedType(), Count), nullptr,
                       R);
}

using DetourMap = SmallDenseMap<BasicBlock *, BasicBlock *, 2>;

/// Sends the repeated edges from \p From into a phi through a block of their
/// own.
/// \p Detours has that block, by the edge's end and then its start.
static void addDetours(BasicBlock &From,
                       DenseMap<BasicBlock *, DetourMap> &Detours,
                       Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Instruction &Branch = *From.getTerminator();
  SmallDenseMap<BasicBlock *, unsigned> Counts;
  for (BasicBlock *To : successors(&From))
    ++Counts[To];
  for (unsigned Index = 0; Index != Branch.getNumSuccessors(); ++Index) {
    BasicBlock *To = Branch.getSuccessor(Index);
    if (Counts[To] == 1 || !isa<PHINode>(To->front()))
      continue;
    BasicBlock *&Detour = Detours[To][&From];
    if (!Detour) {
      Detour = BasicBlock::Create(B.getContext(), "edge", From.getParent(),
                                  From.getNextNode());
      R.moveTo(Branch);
      B.SetInsertPoint(Detour);
      B.CreateBr(To)->copyMetadata(Branch, LLVMContext::MD_loop);
      R.noteChangedCFG();
    }
    Branch.setSuccessor(Index, Detour);
  }
}

static void followDetours(BasicBlock &Block, const DetourMap &Detours) {
  for (PHINode &Phi : Block.phis()) {
    SmallVector<std::pair<Value *, BasicBlock *>> Incoming;
    SmallPtrSet<BasicBlock *, 8> Seen;
    for (auto [V, From] : zip(Phi.incoming_values(), Phi.blocks()))
      if (BasicBlock *Detour = Detours.lookup(From); Seen.insert(From).second)
        Incoming.emplace_back(V, Detour ? Detour : From);
    setIncoming(Phi, Incoming);
  }
}

/// A block that follows one of its predecessors follows its dominators too.
static void orderBlocks(Function &F, Rewriter &R) {
  SmallPtrSet<BasicBlock *, 32> Reached = {&F.getEntryBlock()};
  if (all_of(F, [&](BasicBlock &Block) {
        bool IsInOrder = Reached.contains(&Block);
        Reached.insert(succ_begin(&Block), succ_end(&Block));
        return IsInOrder;
      }))
    return;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    if (Block != &F.back())
      Block->moveAfter(&F.back());
  R.noteEdit();
}

static void gatherAllocas(BasicBlock &Entry, Rewriter &R) {
  Instruction *Next = &*find_if_not(
      Entry, [](const Instruction &I) { return isStaticAlloca(&I); });
  for (Instruction &I :
       make_early_inc_range(make_range(Next->getIterator(), Entry.end())))
    if (isStaticAlloca(&I)) {
      I.moveBefore(compat::before(Next));
      R.noteEdit();
    }
}

void IGC::tidyStructure(Rewriter &R) {
  Function &F = R.getFunction();
  DenseMap<BasicBlock *, DetourMap> Detours;
  for (BasicBlock &Block : F)
    addDetours(Block, Detours, R);
  for (BasicBlock &Block : F)
    if (auto Found = Detours.find(&Block); Found != Detours.end())
      followDetours(Block, Found->second);
  orderBlocks(F, R);
  gatherAllocas(F.getEntryBlock(), R);
}
