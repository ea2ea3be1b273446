// FirstIteration.cpp - Finds the code that runs whenever a loop is entered.
//
// LLVM's LoopSafetyInfo answers for one block at a time, in quadratic time
// overall, and takes a subloop to end without proof.

#include "Optimizer/Loops/Invariants/LoopSite.h"

#include "Compiler/Target/Operations.h"

#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

static ICmpInst *getBranchCompare(BasicBlock &Block) {
  auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
  return Branch && Branch->isConditional()
             ? dyn_cast<ICmpInst>(Branch->getCondition())
             : nullptr;
}

static ConstantInt *getInitialValue(Value *V, const Loop &L) {
  if (auto *Phi = dyn_cast<PHINode>(V);
      Phi && Phi->getParent() == L.getHeader())
    V = Phi->getIncomingValueForBlock(L.getLoopPreheader());
  return dyn_cast<ConstantInt>(V);
}

/// Returns null unless constants decide the branch in the first iteration.
static BasicBlock *getFirstSuccessor(BasicBlock &Block, const Loop &L) {
  ICmpInst *Compare = getBranchCompare(Block);
  if (!Compare)
    return nullptr;
  ConstantInt *Left = getInitialValue(Compare->getOperand(0), L);
  ConstantInt *Right = getInitialValue(Compare->getOperand(1), L);
  if (!Left || !Right)
    return nullptr;
  bool Holds = ICmpInst::compare(Left->getValue(), Right->getValue(),
                                 Compare->getPredicate());
  return Block.getTerminator()->getSuccessor(Holds ? 0 : 1);
}

/// Returns the addition of a constant that steps \p V, or that \p V is.
static BinaryOperator *getStep(Value *V, const Loop &L) {
  Value *Counter = V;
  match(V, m_Add(m_Value(Counter), m_ConstantInt()));
  auto *Phi = dyn_cast<PHINode>(Counter);
  if (!Phi || Phi->getParent() != L.getHeader())
    return nullptr;
  Value *Next = Phi->getIncomingValueForBlock(L.getLoopLatch());
  return (V == Phi || V == Next) &&
                 match(Next, m_Add(m_Specific(Phi), m_ConstantInt()))
             ? dyn_cast<BinaryOperator>(Next)
             : nullptr;
}

/// Whether \p Block, which every iteration runs, leaves \p L on a counter.
static bool countsToExit(BasicBlock &Block, const Loop &L) {
  ICmpInst *Compare = getBranchCompare(Block);
  if (!Compare || !L.isLoopExiting(&Block))
    return false;
  BinaryOperator *Step = getStep(Compare->getOperand(0), L);
  if (!Step || !L.isLoopInvariant(Compare->getOperand(1)))
    return false;
  // A counter that may not wrap runs out. An odd step takes every value, the
  // bound among them.
  const APInt &Stride = cast<ConstantInt>(Step->getOperand(1))->getValue();
  if (Step->hasNoSignedWrap() || Step->hasNoUnsignedWrap())
    return !Stride.isZero();
  bool ExitsIfTrue = !L.contains(Block.getTerminator()->getSuccessor(0));
  return Stride[0] && Compare->isTrueWhenEqual() == ExitsIfTrue;
}

/// Synchronization, which lets a mustprogress loop go on for ever, is the
/// caller's to look for.
static bool isKnownToEnd(const Loop &L) {
  BasicBlock *Latch = L.getLoopLatch();
  return isMustProgress(&L) || (Latch && (countsToExit(*Latch, L) ||
                                          countsToExit(*L.getHeader(), L)));
}

/// Whether the edge is the back edge of a subloop of \p L that ends.
static bool repeatsFinitely(BasicBlock &From, BasicBlock &To, const Loop &L,
                            const LoopInfo &LI) {
  const Loop *Inner = LI.getLoopFor(&To);
  return Inner != &L && Inner->getHeader() == &To && Inner->contains(&From) &&
         isKnownToEnd(*Inner);
}

DenseSet<const Instruction *>
IGC::licm::findCertainInstructions(const Loop &L, ArrayRef<BasicBlock *> Blocks,
                                   const LoopInfo &LI) {
  // Every path so far waits at a block of the frontier. The sweep ends at the
  // first way in which a path might never get further.
  DenseSet<const Instruction *> Certain;
  DenseSet<const BasicBlock *> Frontier = {L.getHeader()}, Seen;
  for (BasicBlock *Block : Blocks) {
    Seen.insert(Block);
    if (!Frontier.erase(Block))
      continue;
    bool IsInSubloop = LI.getLoopFor(Block) != &L;
    for (Instruction &I : *Block) {
      if (Frontier.empty())
        Certain.insert(&I);
      if (!target::alwaysContinues(I) ||
          (IsInSubloop &&
           (target::hasTrait(I, target::Synchronizes) || I.isVolatile())))
        return Certain;
    }
    BasicBlock *Only = getFirstSuccessor(*Block, L);
    for (BasicBlock *Successor : successors(Block)) {
      if (Only && Successor != Only)
        continue;
      if (!L.contains(Successor))
        return Certain;
      if (!Seen.contains(Successor))
        Frontier.insert(Successor);
      else if (!repeatsFinitely(*Block, *Successor, L, LI))
        return Certain;
    }
  }
  return Certain;
}
