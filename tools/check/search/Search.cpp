// Search.cpp - Looks for inputs that reach the code, and the edges of its
// cases.
//
// First it steers toward the frontier: the blocks that no compared run reached,
// and that follow one which some run did. Then it takes turns at four things:
// putting each compare on its boundary, giving an operand an extreme or one of
// the program's constants, making two accesses meet, and varying an argument.
// Changed code comes first.

#include "tools/check/search/Search.h"

#include "tools/check/search/Steering.h"
#include "tools/check/search/Variations.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"

using namespace llvm;

namespace IGC::check {

Search::Search(const InputSpace &Space, const Function &After, uint64_t Seed)
    : Space(Space), After(After), Source(Seed), Seen(Space.F, After) {}

void Search::add(const Input &In, const Run &Old, const Run &New) {
  constexpr unsigned MaxWitnesses = 12;
  Seen.add(Old);
  Seen.add(New);
  const Input *Kept = nullptr;
  for (Block Each : concat<const Block>(Seen.OldBlocks, Seen.NewBlocks)) {
    if (!Old.Blocks.contains(Each) && !New.Blocks.contains(Each))
      continue;
    auto &Own = Witnesses[Each];
    if (Own.empty())
      Reached.push_back(Each);
    if (Own.empty() && Seen.isChanged(Each))
      ReachedChanges.push_back(Each);
    if (Own.size() < MaxWitnesses)
      Own.push_back(Kept = Kept ? Kept : &Pool.emplace_back(In));
  }
}

const Function &Search::getVersion(Block Where) const {
  return Where->getModule() == After.getParent() ? After : Space.F;
}

Input Search::pickInput(Block Reaching) {
  auto Found = Witnesses.find(Reaching);
  return Found != Witnesses.end() ? *Source.pick(Found->second)
                                  : Space.draw(Source.next(), Source.below(24));
}

Search::Block Search::pickBlock() {
  return Source.pick(
      ReachedChanges.empty() || Source.oneIn(4) ? Reached : ReachedChanges);
}

/// Returns the blocks that branch to \p Target, or call its function.
static SmallVector<const BasicBlock *> findSources(const BasicBlock *Target) {
  SmallVector<const BasicBlock *> Found(predecessors(Target));
  if (Target->isEntryBlock())
    for (const User *U : Target->getParent()->users())
      if (const auto *Call = dyn_cast<CallInst>(U))
        Found.push_back(Call->getParent());
  return Found;
}

bool Search::isFrontier(Block Target) const {
  if (Seen.isReached(Target))
    return false;
  // What is the same in both versions is reached in both at once.
  bool IsShared = &getVersion(Target) == &After && !Seen.isChanged(Target);
  return Target == &Space.F.getEntryBlock() ||
         any_of(findSources(Target), [&](Block From) {
           return Seen.isReached(From) && (!IsShared || Seen.isChanged(From));
         });
}

/// Returns the edge nearest to \p Target at which \p Done turned away from it.
static std::optional<std::pair<const BasicBlock *, const BasicBlock *>>
findWrongTurn(const Run &Done, const BasicBlock *Target, Random &Source) {
  SetVector<const BasicBlock *> Leading;
  Leading.insert(Target);
  for (size_t Next = 0; Next < Leading.size(); ++Next) {
    SmallVector<const BasicBlock *> Turns;
    for (const BasicBlock *From : findSources(Leading[Next]))
      if (!Done.Blocks.contains(From))
        Leading.insert(From);
      else if (!Leading[Next]->isEntryBlock())
        Turns.push_back(From);
    if (!Turns.empty())
      return std::pair(Source.pick(Turns), Leading[Next]);
  }
  return std::nullopt;
}

/// Calls \p Change on behalf of a work-item that computed \p Clue.
static bool steer(const InputSpace &Space, const Function &Version, Input &In,
                  const Run &Done, const Value *Clue, Random &Source,
                  function_ref<bool(Steering &)> Change) {
  SmallVector<unsigned> Items;
  for (const auto &[Item, Tables] : Done.Values)
    if (!Clue || any_of(make_second_range(Tables),
                        [&](const ValueTable &T) { return T.find(Clue); }))
      Items.push_back(Item);
  if (Items.empty())
    return false;
  // Ids are steered for the first work-item.
  unsigned Item = Source.oneIn(4) ? Source.pick(Items) : Items.front();
  Steering Wheel(Space, Version, In, Item, Done, Source);
  bool Changed = Change(Wheel);
  Space.restrict(In);
  return Changed;
}

void Search::reach(Bench &Runner, Block Target, bool StartsAfresh) {
  constexpr unsigned MaxCorrections = 6;
  Block Start = nullptr;
  for (Block From : findSources(Target))
    if (!StartsAfresh && Seen.isReached(From))
      Start = From;
  Input In = pickInput(Start);
  const Function &Version = getVersion(Target);
  for (unsigned Turn = 0; Turn <= MaxCorrections; ++Turn) {
    Run Done = Runner.observe(Version, In);
    bool IsNew =
        any_of(Done.Blocks, [&](Block Each) { return !Seen.isReached(Each); });
    // It may be just this that the new code does wrong.
    if (IsNew && (Done.End == Ending::Returned || &Version == &After))
      Runner.compare(In);
    if (Seen.isReached(Target) || Runner.getProgress() >= 1 ||
        (Done.End != Ending::Returned &&
         (Done.End != Ending::Undefined || !Done.Where)))
      return;
    bool Changed = false;
    if (Done.End == Ending::Undefined)
      Changed = steer(Space, Version, In, Done, nullptr, Source,
                      [&](Steering &S) { return S.repair(*Done.Where); });
    else if (auto Edge = findWrongTurn(Done, Target, Source))
      Changed = steer(
          Space, Version, In, Done, Edge->first->getTerminator()->getOperand(0),
          Source,
          [&](Steering &S) { return S.branch(*Edge->first, *Edge->second); });
    if (!Changed)
      return;
  }
}

void Search::reachNewBlocks(Bench &Runner) {
  DenseMap<Block, unsigned> Attempts;
  for (unsigned Allowed = 1; Allowed <= 8; ++Allowed)
    for (Block Target : concat<const Block>(Seen.OldBlocks, Seen.NewBlocks)) {
      // Until a store is reached, there is little else to spend the budget on.
      if (!isFrontier(Target) ||
          Runner.getProgress() >= (Seen.count().Stores.isNone() ? 1 : 0.7))
        continue;
      reach(Runner, Target, ++Attempts[Target] % 3 == 0);
    }
}

/// \p I is a compare, or joins conditions.
void Search::probe(Bench &Runner, const Instruction &I, int Distance) {
  Input In = pickInput(I.getParent());
  const Function &Version = getVersion(I.getParent());
  unsigned Lane = Source.below(countLanes(I.getType()));
  if (steer(Space, Version, In, Runner.observe(Version, In), &I, Source,
            [&](Steering &S) {
              const auto *Compare = dyn_cast<CmpInst>(&I);
              return Compare ? S.align(*Compare, Lane, Distance)
                             : S.set(&I, Lane, APInt(1, Distance >= 0));
            }))
    Runner.compare(In);
}

void Search::probeOperand(Bench &Runner) {
  Block Where = pickBlock();
  SmallVector<const Value *> Operands;
  for (const Instruction &I : *Where)
    copy_if(I.operand_values(), std::back_inserter(Operands), [](auto *V) {
      return !isa<Constant>(V) && isNumber(V->getType()->getScalarType());
    });
  if (Operands.empty())
    return;
  Input In = pickInput(Where);
  const Function &Version = getVersion(Where);
  Run Done = Runner.observe(Version, In);
  bool Changed = false;
  for (unsigned Count = Source.between(1, 2); Count--;) {
    const Value *V = Source.pick(Operands);
    Type *T = V->getType()->getScalarType();
    APInt Wanted = Landmarks[T].empty() || Source.oneIn(2)
                       ? Source.pick(getExtremes(T))
                       : Source.pick(Landmarks[T]);
    Changed |= steer(Space, Version, In, Done, V, Source, [&](Steering &S) {
      return S.set(V, Source.below(countLanes(V->getType())), Wanted);
    });
  }
  if (Changed)
    Runner.compare(In);
}

void Search::probeOverlap(Bench &Runner) {
  Input In = pickInput(pickBlock());
  Run Done = Runner.observe(Space.F, In);
  if (makeAccessesMeet(Space, In, Done.State, Source))
    Runner.compare(In);
}

template <typename T>
static void shuffle(std::vector<T> &List, Random &Source) {
  llvm::shuffle(List.begin(), List.end(), [&] { return Source.next(); });
}

void Search::run(Bench &Runner) {
  reachNewBlocks(Runner);
  if (Reached.empty() || Runner.getProgress() >= 1)
    return;

  Landmarks = findLandmarks(Reached);
  std::vector<std::pair<const Instruction *, int>> Boundaries;
  for (Block Each : Reached)
    for (const Instruction &I : *Each)
      if (I.getType()->isIntOrIntVectorTy(1) && !isa<PHINode>(I))
        for (int Distance : {-1, 0, 1})
          Boundaries.emplace_back(&I, Distance);
  shuffle(Boundaries, Source);
  std::stable_partition(Boundaries.begin(), Boundaries.end(), [&](auto &Each) {
    return Seen.isChanged(Each.first->getParent());
  });
  std::vector<Variation> Variations =
      listVariations(Space, After, Runner.observe(Space.F, Pool.front()).State);
  shuffle(Variations, Source);

  for (size_t Turn = 0; Runner.getProgress() < 1; ++Turn) {
    Input In = pickInput(pickBlock());
    Variations[Turn % Variations.size()](In, Source);
    // Some faults need two at once.
    if (Turn >= Variations.size() && Source.oneIn(2))
      Source.pick(Variations)(In, Source);
    Space.restrict(In);
    Runner.compare(In);
    if (Turn % 8 == 7) {
      probeOverlap(Runner);
    } else if (Turn % 2) {
      probeOperand(Runner);
    } else if (Turn / 2 < 4 * Boundaries.size()) {
      auto [I, Distance] = Boundaries[Turn / 2 % Boundaries.size()];
      probe(Runner, *I, Distance);
    }
  }
}

} // namespace IGC::check
