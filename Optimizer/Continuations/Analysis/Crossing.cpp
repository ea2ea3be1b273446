// Crossing.cpp - Finds the values that are live across each cut.
//
// Liveness runs backward from the uses. What is live at a cut then runs forward
// to the uses that it serves. Neither step assumes anything of the graph.

#include "Optimizer/Continuations/Analysis/Crossing.h"

#include "llvm/IR/Function.h"

using namespace llvm;

namespace IGC::continuations {

namespace {

/// The values that are used outside their own block.
struct GlobalValues {
  explicit GlobalValues(const BlockOrder &Order);
  void add(Value &V, const BasicBlock &Home, const BlockOrder &Order);

  std::vector<Value *> Values;
  BlockSets Defined;
  BlockSets Used;
};

} // namespace

GlobalValues::GlobalValues(const BlockOrder &Order)
    : Defined(Order.size()), Used(Order.size()) {
  BasicBlock &Entry = *Order.blocks().front();
  for (Argument &A : Entry.getParent()->args())
    add(A, Entry, Order);
  for (BasicBlock *BB : Order.blocks())
    for (Instruction &I : *BB)
      if (!isStaticAlloca(&I))
        add(I, *BB, Order);
}

void GlobalValues::add(Value &V, const BasicBlock &Home,
                       const BlockOrder &Order) {
  bool IsGlobal = false;
  for (User *U : V.users()) {
    BasicBlock *BB = cast<Instruction>(U)->getParent();
    // A merging phi takes its inputs from the blocks on its edges.
    if (BB == &Home || isMergingPhi(U))
      continue;
    Used[Order.numberOf(BB)].set(Values.size());
    IsGlobal = true;
  }
  if (!IsGlobal)
    return;
  Defined[Order.numberOf(&Home)].set(Values.size());
  Values.push_back(&V);
}

/// \p HasCrossed says which of \p Globals reach the top of a block from a cut.
static void findUsers(Crossing &Result, const BlockOrder &Order,
                      const DenseMap<Value *, unsigned> &Positions,
                      ArrayRef<unsigned> Globals, const BlockSets &HasCrossed) {
  for (BasicBlock *BB : Order.blocks()) {
    const IndexSet &Crossed = HasCrossed[Order.numberOf(BB)];
    for (Instruction &I : *BB) {
      if (isMergingPhi(&I))
        continue;
      for (Value *V : I.operands()) {
        auto Found = Positions.find(V);
        if (Found == Positions.end() || !Crossed.test(Globals[Found->second]))
          continue;
        auto &Users = Result.Values[Found->second].Users;
        if (Users.empty() || Users.back() != &I)
          Users.push_back(&I);
      }
    }
  }
}

/// The inverse of transpose, and as cheap.
static std::vector<IndexSet> findLiveSets(ArrayRef<CrossingValue> Values,
                                          unsigned PieceCount) {
  std::vector<IndexSet> Begins(PieceCount + 1), Ends(PieceCount + 1);
  for (unsigned I = 0; I != Values.size(); ++I) {
    for (Ranges::Run R : Values[I].Cuts.runs()) {
      Begins[R.Begin].set(I);
      Ends[R.End].set(I);
    }
  }
  std::vector<IndexSet> Sets(PieceCount);
  for (unsigned I = 1; I < PieceCount; ++I)
    Sets[I] = (Sets[I - 1] - Ends[I]) | Begins[I];
  return Sets;
}

Crossing findCrossing(const Partition &Parts) {
  const BlockOrder &Order = Parts.order();
  GlobalValues Globals(Order);
  BlockSets Live =
      propagate(Order, Direction::Backward, Globals.Used, Globals.Defined)
          .AtTop;

  std::vector<IndexSet> AtCuts;
  BlockSets Restored(Order.size());
  for (const Piece &P : Parts.pieces()) {
    unsigned Entry = Order.numberOf(P.Entry);
    Restored[Entry] = Live[Entry];
    AtCuts.push_back(Live[Entry]);
  }
  BlockSets HasCrossed =
      propagate(Order, Direction::Forward, Restored, Globals.Defined, &Live)
          .AtTop;
  for (unsigned I = 0; I != Order.size(); ++I)
    HasCrossed[I] |= Restored[I];

  Crossing Result;
  DenseMap<Value *, unsigned> Positions;
  std::vector<unsigned> GlobalIndices;
  std::vector<Ranges> Cuts = transpose(AtCuts, Globals.Values.size());
  for (unsigned I = 0; I != Cuts.size(); ++I) {
    if (Cuts[I].empty())
      continue;
    Positions[Globals.Values[I]] = Result.Values.size();
    GlobalIndices.push_back(I);
    Result.Values.push_back({Globals.Values[I], std::move(Cuts[I]), {}});
  }
  findUsers(Result, Order, Positions, GlobalIndices, HasCrossed);
  Result.LiveInto = findLiveSets(Result.Values, AtCuts.size());
  return Result;
}

} // namespace IGC::continuations
