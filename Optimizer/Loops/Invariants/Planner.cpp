// Planner.cpp - Chooses the moves that a loop's registers can afford.
//
// If all the moves fit, it takes them all. Otherwise it takes the moves that
// cost no register, alone and then in groups, and then the others in order of
// the work that they save for each register.
//
// Where each dword saves as much as a division, all the moves may together fill
// the registers of the usual width, at the risk of the widest.

#include "Optimizer/Loops/Invariants/Candidates.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::licm;

namespace {

class Planner {
public:
  Planner(ArrayRef<Move> Moves, const LoopSite &Site)
      : Moves(Moves), Site(Site),
        Pressure(Site.L, Site.Blocks, Site.LI, Site.Around),
        IsChosen(Moves.size()), Refusals(Moves.size(), Obstacle::Budget) {}

  SmallVector<unsigned> plan();

private:
  enum class Accept { IfFree, IfWithinBudget, IfEither };

  int64_t getResultDwords(const Move &M) const;
  void model(const Move &M, int Sign);
  bool tryGroup(ArrayRef<unsigned> Group, Accept When);
  void takeFreeGroups();
  SmallVector<unsigned> rank() const;
  void tryWithNeeds(unsigned Index, Accept When);
  void sweep(ArrayRef<unsigned> Order, Accept When);

  ArrayRef<Move> Moves;
  const LoopSite &Site;
  LoopPressure Pressure;
  SmallVector<unsigned> Chosen;
  BitVector IsChosen;
  SmallVector<Obstacle> Refusals;
  /// Bounds the steps spent on long chains, which may be refused many times.
  size_t Fuel = 0;
};

} // namespace

int64_t Planner::getResultDwords(const Move &M) const {
  // Whatever is stored, some lanes may skip the store.
  if (M.Promotes)
    return Site.Around.getDwordsInEveryLane(
        *M.Promotes->Store->getValueOperand());
  return Site.Around.getDwords(*M.I);
}

void Planner::model(const Move &M, int Sign) {
  if (M.Promotes)
    Pressure.reserve(Sign * getResultDwords(M));
  else
    Pressure.hoist(*M.I, Sign);
}

/// Takes all of \p Group, which is sorted and has what it needs, or none.
bool Planner::tryGroup(ArrayRef<unsigned> Group, Accept When) {
  int64_t ThroughBefore = Pressure.getThrough();
  int64_t PeakBefore = Pressure.getPeak();
  int64_t PreheaderPeak = 0;
  double Saves = 0;
  for (unsigned Index : Group) {
    model(Moves[Index], 1);
    PreheaderPeak = std::max(PreheaderPeak, Pressure.getEntry());
    Saves += Moves[Index].Saves;
  }

  int64_t Growth = Pressure.getThrough() - ThroughBefore;
  double LaneDwords = std::max(double(Growth) / target::LanesPerThread, 1.0);
  bool OutweighsWidth = When == Accept::IfWithinBudget &&
                        Saves >= Site.GPU.Costs.Sequence * LaneDwords;
  int64_t Budget =
      OutweighsWidth ? Site.Budget.AtUsualWidth : Site.Budget.AtSameWidth;
  bool Fits = (When != Accept::IfWithinBudget && Growth <= 0) ||
              (When != Accept::IfFree && Pressure.getPeak() <= Budget);
  // The preheader is part of the loop around this one.
  Fits &= Site.L.isOutermost() || PreheaderPeak <= std::max(Budget, PeakBefore);
  // What is live at a suspend point is stored to the frame and loaded again.
  bool Pays = !Site.Suspends || Growth < 0 ||
              Saves > Site.GPU.Costs.Memory * LaneDwords;
  if (Fits && Pays) {
    for (unsigned Index : Group)
      IsChosen.set(Index);
    append_range(Chosen, Group);
    return true;
  }
  for (unsigned Index : reverse(Group))
    model(Moves[Index], -1);
  Refusals[Group.back()] = Pays ? Obstacle::Budget : Obstacle::Suspend;
  return false;
}

/// Hoists that share an operand may free it only together.
void Planner::takeFreeGroups() {
  IntEqClasses Classes(Moves.size());
  DenseMap<const Value *, unsigned> FirstUser;
  for (unsigned Index = 0; Index != Moves.size(); ++Index) {
    if (Moves[Index].Promotes || IsChosen[Index])
      continue;
    for (unsigned Needed : Moves[Index].Needs)
      if (!IsChosen[Needed])
        Classes.join(Index, Needed);
    for (Value *Operand : Moves[Index].I->operands())
      if (Pressure.getFreedByUse(Operand) > 0)
        Classes.join(Index,
                     FirstUser.try_emplace(Operand, Index).first->second);
  }
  Classes.compress();
  std::vector<SmallVector<unsigned, 2>> Groups(Classes.getNumClasses());
  for (unsigned Index = 0; Index != Moves.size(); ++Index)
    if (!Moves[Index].Promotes && !IsChosen[Index])
      Groups[Classes[Index]].push_back(Index);
  for (ArrayRef<unsigned> Group : Groups)
    if (!Group.empty())
      tryGroup(Group, Accept::IfFree);
}

/// Orders the moves by work saved for each register, best first. A move counts
/// its share of what it needs, and of the operands that it frees.
SmallVector<unsigned> Planner::rank() const {
  std::vector<double> Work(Moves.size()), Dwords(Moves.size());
  std::vector<unsigned> Dependents(Moves.size());
  for (const Move &M : Moves)
    for (unsigned Needed : M.Needs)
      ++Dependents[Needed];
  for (unsigned Index = 0; Index != Moves.size(); ++Index) {
    const Move &M = Moves[Index];
    if (IsChosen[Index])
      continue;
    Work[Index] = M.Saves;
    Dwords[Index] = getResultDwords(M);
    if (!M.Promotes)
      for (Value *Operand : M.I->operands())
        Dwords[Index] -= Pressure.getFreedByUse(Operand);
    for (unsigned Needed : M.Needs) {
      Work[Index] += Work[Needed] / Dependents[Needed];
      Dwords[Index] += Dwords[Needed] / Dependents[Needed];
    }
  }
  // A move that seems free may not be, if it shares its operands with others.
  auto Worth = [&](unsigned Index) {
    return std::pair(Dwords[Index] <= 0,
                     Work[Index] / std::max(Dwords[Index], 1.0));
  };
  auto Order = to_vector<8>(seq<unsigned>(0, Moves.size()));
  stable_sort(Order,
              [&](unsigned A, unsigned B) { return Worth(A) > Worth(B); });
  return {Order.begin(), Order.end()};
}

void Planner::tryWithNeeds(unsigned Index, Accept When) {
  constexpr size_t AlwaysTried = 8;
  SmallSetVector<unsigned, 8> Closure;
  Closure.insert(Index);
  for (size_t Next = 0; Next != Closure.size(); ++Next) {
    if (Next >= AlwaysTried && Fuel == 0)
      return;
    Fuel -= Next >= AlwaysTried;
    for (unsigned Needed : Moves[Closure[Next]].Needs)
      if (!IsChosen[Needed])
        Closure.insert(Needed);
  }
  auto Group = Closure.takeVector();
  sort(Group);
  tryGroup(Group, When);
}

void Planner::sweep(ArrayRef<unsigned> Order, Accept When) {
  Fuel = 4 * Moves.size();
  for (unsigned Index : Order)
    if (!IsChosen[Index])
      tryWithNeeds(Index, When);
}

SmallVector<unsigned> Planner::plan() {
  // Taken together, dear moves would pay for cheap ones to cross a suspend.
  auto All = to_vector<8>(seq<unsigned>(0, Moves.size()));
  if (!Site.Suspends && tryGroup(All, Accept::IfWithinBudget))
    return Chosen;
  // Alone first, or what one move frees would pay for another in its group.
  sweep(All, Accept::IfFree);
  takeFreeGroups();
  sweep(rank(), Accept::IfEither);
  // A chain too long to try at once is taken link by link, while there is room.
  if (Pressure.getPeak() < Site.Budget.AtSameWidth)
    sweep(All, Accept::IfEither);
  for (unsigned Index : All)
    if (const Move &M = Moves[Index]; !IsChosen[Index])
      Site.Log.heldBack(*M.I, M.Promotes ? Motion::Promote : Motion::Hoist,
                        Refusals[Index]);
  return Chosen;
}

SmallVector<unsigned> IGC::licm::planMoves(ArrayRef<Move> Moves,
                                           const LoopSite &Site) {
  return Planner(Moves, Site).plan();
}
