// Pressure.cpp - Estimates the dwords that are live in a loop, as code moves.

#include "Optimizer/Loops/Invariants/Pressure.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

#include <algorithm>
#include <numeric>

using namespace llvm;
using namespace IGC;
using namespace IGC::licm;

FunctionPressure::FunctionPressure(Function &F, const BlockOrder &Order,
                                   const LoopInfo &LI,
                                   DenseSet<const Value *> Shared)
    : DL(F.getParent()->getDataLayout()),
      Ranges(Order.getBlocks(), LI,
             SmallVector<Value *>(make_pointer_range(F.args()))),
      Shared(std::move(Shared)) {
  std::vector<int64_t> Live(Ranges.NumSlots + 1), Ending(Live.size());
  for (const auto &[V, Slots] : Ranges.Values) {
    int64_t Dwords = getDwords(*V);
    Live[Slots.Begin] += Dwords;
    Live[Slots.End] -= Dwords;
    Ending[Slots.End] += Dwords;
  }
  std::partial_sum(Live.begin(), Live.end(), Live.begin());
  Peak = *std::max_element(Live.begin(), Live.end());
  for (const auto &[L, Slots] : Ranges.Loops)
    Passing[L] = Live[Slots.Begin] - Ending[Slots.End];
}

int64_t FunctionPressure::getDwords(const Value &V) const {
  return Shared.contains(&V) ? IGC::getDwords(V, DL) : getDwordsInEveryLane(V);
}

FunctionPressure::Fate FunctionPressure::getFate(const Value *V,
                                                 const Loop &L) const {
  Range Live = Ranges.Values.lookup(V), Slots = Ranges.Loops.lookup(&L);
  if (Live.Begin > Slots.Begin || Live.End < Slots.End)
    return Fate::Unknown;
  return Live.End == Slots.End ? Fate::EndsWithLoop : Fate::Passes;
}

void FunctionPressure::noteSunkUse(const Value &V, const Loop &L) {
  if (!isa<Instruction, Argument>(V))
    return;
  // A value that is new in this round has no range, and may not be counted yet.
  for (const Loop *Left = &L; Left && Left->isLoopInvariant(&V);
       Left = Left->getParentLoop())
    if (getFate(&V, *Left) != Fate::Passes)
      Passing[Left] += getDwords(V);
  forget(&V);
}

Profile::Profile(unsigned NumSlots)
    : NumLeaves(NextPowerOf2(NumSlots)), Nodes(2 * NumLeaves) {}

void Profile::updateAncestors(size_t Index) {
  for (Index /= 2; Index; Index /= 2)
    Nodes[Index].Peak =
        Nodes[Index].Added +
        std::max(Nodes[2 * Index].Peak, Nodes[2 * Index + 1].Peak);
}

void Profile::add(Range Slots, int64_t Amount) {
  if (!Amount || Slots.Begin == Slots.End)
    return;
  auto AddTo = [&](Node &N) {
    N.Added += Amount;
    N.Peak += Amount;
  };
  size_t Begin = NumLeaves + Slots.Begin, End = NumLeaves + Slots.End;
  for (size_t Low = Begin, High = End; Low < High; Low /= 2, High /= 2) {
    if (Low % 2)
      AddTo(Nodes[Low++]);
    if (High % 2)
      AddTo(Nodes[--High]);
  }
  updateAncestors(Begin);
  updateAncestors(End - 1);
}

LoopPressure::LoopPressure(const Loop &L, ArrayRef<BasicBlock *> Blocks,
                           const LoopInfo &LI, const FunctionPressure &Around)
    : L(L), Around(Around), Through(Around.getPassing(L)) {
  LiveRanges Ranges(Blocks, LI);
  NumSlots = Ranges.NumSlots;
  Local = Profile(NumSlots);
  for (BasicBlock *Block : Blocks)
    for (Instruction &I : *Block)
      trackDefinition(I, Ranges.Values.lookup(&I));
  for (BasicBlock *Block : Blocks)
    for (Instruction &I : *Block)
      for (Use &U : I.operands())
        trackUse(U);
  for (PHINode &Phi : L.getHeader()->phis())
    HeaderPhis += Around.getDwords(Phi);
}

void LoopPressure::trackDefinition(Instruction &I, Range Slots) {
  Tracked &T = Values[&I];
  T.Dwords = Around.getDwords(I);
  T.IsLiveAfter = any_of(
      I.users(), [&](User *U) { return !L.contains(cast<Instruction>(U)); });
  T.Slots = {Slots.Begin, T.IsLiveAfter ? NumSlots : Slots.End};
  Local.add(T.Slots, T.Dwords);
}

void LoopPressure::trackUse(Use &U) {
  auto *Phi = dyn_cast<PHINode>(U.getUser());
  if (!isa<Instruction, Argument>(U.get()) ||
      (Phi && !L.contains(Phi->getIncomingBlock(U))))
    return;
  auto [Entry, IsFromOutside] = Values.try_emplace(U.get());
  Tracked &T = Entry->second;
  ++T.Uses;
  if (!IsFromOutside)
    return;
  FunctionPressure::Fate Fate = Around.getFate(U.get(), L);
  T.Dwords = Around.getDwords(*U.get());
  T.IsLiveAfter = Fate != FunctionPressure::Fate::EndsWithLoop;
  if (Fate != FunctionPressure::Fate::Passes)
    Through += T.Dwords;
}

double LoopPressure::getFreedByUse(const Value *V) const {
  Tracked T = Values.lookup(V);
  return T.IsLiveAfter || !T.Uses ? 0 : double(T.Dwords) / T.Uses;
}

void LoopPressure::hoist(Instruction &I, int Sign) {
  const Tracked &Result = Values.find(&I)->second;
  Local.add(Result.Slots, -Sign * Result.Dwords);
  Through += Sign * getHeld(Result);
  for (Value *Operand : I.operands()) {
    auto Entry = Values.find(Operand);
    if (Entry == Values.end())
      continue;
    Tracked &T = Entry->second;
    Through -= getHeld(T);
    T.Uses -= Sign;
    Through += getHeld(T);
  }
}

bool LoopPressure::trySink(Instruction &I, int64_t Limit) {
  // The operands from outside are live in the whole loop already.
  SmallSetVector<Tracked *, 4> Extended;
  for (Value *Operand : I.operands())
    if (!L.isLoopInvariant(Operand))
      Extended.insert(&Values.find(Operand)->second);
  const Tracked &Result = Values.find(&I)->second;
  auto Apply = [&](int Sign) {
    Local.add(Result.Slots, -Sign * Result.Dwords);
    for (Tracked *T : Extended)
      Local.add({T->Slots.End, NumSlots}, Sign * T->Dwords);
  };
  Apply(1);
  if (getPeak() > Limit) {
    Apply(-1);
    return false;
  }
  for (Tracked *T : Extended)
    T->Slots.End = NumSlots;
  return true;
}
