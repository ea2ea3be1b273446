// Joins.cpp - Chooses the shared code that becomes a piece instead of being
// copied.
//
// A region is a block that several pieces reach by separate paths, or an entry,
// with all that it dominates. If each region is a piece, nothing is copied. But
// a join costs a trip through the frame and the scheduler, so the smallest are
// dissolved into their callers for as long as a budget of copies lasts. One
// with a call that may not be copied stays in a single piece, whatever its
// size.
//
// A noduplicate call may never be copied. A convergent call or a derivative may
// be only if every branch of the function is uniform.

#include "Optimizer/Continuations/Analysis/Joins.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace IGC::continuations {

/// Any function may grow by this many instructions before it gets a join.
static constexpr uint64_t MinCopyBudget = 256;

static uint64_t measure(const BasicBlock &BB) {
  const auto *Switch = dyn_cast<SwitchInst>(BB.getTerminator());
  return (Switch ? Switch->getNumCases() : 0) +
         count_if(
             BB, [](const Instruction &I) { return !I.isDebugOrPseudoInst(); });
}

namespace {

struct Region {
  BasicBlock *Head = nullptr;
  uint64_t Size = 0;
  bool IsEntry = false;
  /// Whether it, or a region that was dissolved into it, may not be copied.
  bool IsUnique = false;
  SmallSetVector<unsigned, 4> Preds;
  /// Leaves out the entries, which are across a cut.
  SmallVector<unsigned, 2> Succs;

  bool IsPiece = true;
  /// The regions in the piece that starts here, and their size.
  SmallSetVector<unsigned, 4> Members;
  uint64_t PieceSize = 0;
  /// The pieces, past and present, that hold a copy of this region.
  SmallVector<unsigned, 2> Holders;
};

class JoinChooser {
public:
  JoinChooser(ArrayRef<BasicBlock *> Entries, const target::Uniformity &Lanes);
  std::vector<JoinPoint> choose();

private:
  void findRegions(ArrayRef<BasicBlock *> Entries);
  void addMember(unsigned Holder, unsigned Member);
  bool fitsWithoutJoins(uint64_t Limit) const;
  void dissolveIfAffordable(unsigned Join, uint64_t &Budget);

  std::vector<Region> Regions;
  DenseMap<BasicBlock *, unsigned> RegionOf;
};

} // namespace

JoinChooser::JoinChooser(ArrayRef<BasicBlock *> Entries,
                         const target::Uniformity &Lanes) {
  findRegions(Entries);
  for (auto [BB, Index] : RegionOf)
    for (const Instruction &I : *BB)
      Regions[Index].IsUnique |= isa<CallBase>(I) && !Lanes.mayCopy(I);
  for (BasicBlock *Entry : Entries)
    Regions[RegionOf[Entry]].IsEntry = true;
  for (unsigned I = 0; I != Regions.size(); ++I) {
    addMember(I, I);
    if (Regions[I].IsEntry)
      continue;
    for (BasicBlock *Pred : predecessors(Regions[I].Head))
      if (unsigned From = RegionOf[Pred];
          From != I && Regions[I].Preds.insert(From))
        Regions[From].Succs.push_back(I);
  }
}

void JoinChooser::findRegions(ArrayRef<BasicBlock *> Entries) {
  // The heads are the blocks that only a root above all entries dominates.
  Function &F = *Entries[0]->getParent();
  BasicBlock *Root = BasicBlock::Create(F.getContext(), "", &F, Entries[0]);
  IRBuilder<> B(Root);
  SwitchInst *Fan = B.CreateSwitch(B.getInt32(0), Entries[0], Entries.size());
  for (unsigned I = 1; I != Entries.size(); ++I)
    Fan->addCase(B.getInt32(I), Entries[I]);

  DominatorTree Tree(F);
  SmallVector<BasicBlock *> Blocks;
  for (BasicBlock &Head : drop_begin(F)) {
    if (Tree.getNode(&Head)->getIDom()->getBlock() != Root)
      continue;
    Regions.emplace_back().Head = &Head;
    Tree.getDescendants(&Head, Blocks);
    for (BasicBlock *BB : Blocks) {
      RegionOf[BB] = Regions.size() - 1;
      Regions.back().Size += measure(*BB);
    }
  }
  Root->eraseFromParent();
}

void JoinChooser::addMember(unsigned Holder, unsigned Member) {
  if (!Regions[Holder].Members.insert(Member))
    return;
  Regions[Holder].PieceSize += Regions[Member].Size;
  Regions[Holder].IsUnique |= Regions[Member].IsUnique;
  Regions[Member].Holders.push_back(Holder);
}

bool JoinChooser::fitsWithoutJoins(uint64_t Limit) const {
  uint64_t Total = 0;
  for (unsigned Entry = 0; Entry != Regions.size(); ++Entry) {
    if (!Regions[Entry].IsEntry)
      continue;
    SmallSetVector<unsigned, 8> Reached;
    Reached.insert(Entry);
    for (size_t I = 0; I != Reached.size(); ++I) {
      const Region &R = Regions[Reached[I]];
      Total += R.Size;
      if (Total > Limit || (R.IsUnique && !R.IsEntry))
        return false;
      Reached.insert(R.Succs.begin(), R.Succs.end());
    }
  }
  return true;
}

void JoinChooser::dissolveIfAffordable(unsigned Join, uint64_t &Budget) {
  Region &R = Regions[Join];
  SmallSetVector<unsigned, 8> Callers;
  for (unsigned Pred : R.Preds)
    for (unsigned Holder : Regions[Pred].Holders)
      if (Holder != Join && Regions[Holder].IsPiece)
        Callers.insert(Holder);

  uint64_t Cost = (Callers.size() - 1) * R.PieceSize;
  if (Cost > Budget || (R.IsUnique && Callers.size() > 1))
    return;
  Budget -= Cost;
  R.IsPiece = false;
  for (unsigned Caller : Callers)
    for (unsigned Member : R.Members)
      addMember(Caller, Member);
}

std::vector<JoinPoint> JoinChooser::choose() {
  uint64_t Size = 0;
  SmallVector<unsigned> Candidates;
  for (unsigned I = 0; I != Regions.size(); ++I) {
    Size += Regions[I].Size;
    if (!Regions[I].IsEntry)
      Candidates.push_back(I);
  }
  uint64_t Budget = std::max(Size, MinCopyBudget);
  if (fitsWithoutJoins(Size + Budget))
    return {};

  SmallVector<unsigned> BySize = Candidates;
  stable_sort(BySize, [&](unsigned A, unsigned B) {
    return Regions[A].Size < Regions[B].Size;
  });
  // Dissolving neighbours costs ever more, so first take only lone regions.
  for (unsigned I : BySize)
    if (Regions[I].Members.size() == 1 &&
        all_of(Regions[I].Preds,
               [&](unsigned P) { return Regions[P].IsPiece; }))
      dissolveIfAffordable(I, Budget);
  for (unsigned I : BySize)
    if (Regions[I].IsPiece)
      dissolveIfAffordable(I, Budget);

  std::vector<JoinPoint> Joins;
  for (unsigned I : Candidates) {
    if (!Regions[I].IsPiece)
      continue;
    Joins.push_back({Regions[I].Head, {}});
    for (BasicBlock *Pred : predecessors(Regions[I].Head))
      if (RegionOf[Pred] != I)
        Joins.back().Sources.push_back(Pred);
  }
  return Joins;
}

std::vector<JoinPoint> chooseJoins(ArrayRef<BasicBlock *> Entries,
                                   const target::Uniformity &Lanes) {
  return JoinChooser(Entries, Lanes).choose();
}

} // namespace IGC::continuations
