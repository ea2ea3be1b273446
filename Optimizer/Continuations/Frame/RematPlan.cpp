// RematPlan.cpp - Chooses the values that are computed again instead of stored.
//
// Rematerialization, as a local search. One step, a trade, takes a value that
// is stored, and stores in its place a few of the values that it is computed
// from, perhaps none. Each value that can then be computed from what is stored
// leaves the frame. Every search is bounded, so the time is linear.

#include "Optimizer/Continuations/Frame/RematPlan.h"

#include "Compiler/Target/Operations.h"
#include "Optimizer/Continuations/Analysis/Fields.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace IGC::continuations {

/// Bounds the recursion, whatever the regkey says.
static constexpr unsigned DepthLimit = 16;
/// The instructions that one search may look at.
static constexpr unsigned MaxVisits = 48;
static constexpr unsigned MaxSources = 4;

/// A suspend point runs other shaders, which share this one's bindings.
static bool mayWriteTextures(const Instruction &I,
                             const target::AddressSpaces &Spaces) {
  if (!target::hasTrait(I, target::Writes) || target::isSuspendCall(I))
    return false;
  auto Pointers = target::getAccessedPointers(I);
  return !Pointers || any_of(*Pointers, [&](const Value *Pointer) {
    return Spaces.getRegion(Pointer).mayOverlap({target::Region::Textures});
  });
}

/// The memory of a thread or its group may be gone after a suspend point.
static bool isInvariantLoad(const Instruction &I,
                            const target::AddressSpaces &Spaces) {
  const auto *Load = dyn_cast<LoadInst>(&I);
  if (!Load || !Load->isSimple() || target::hasTrait(I, target::OnThread) ||
      !I.hasMetadata(LLVMContext::MD_invariant_load))
    return false;
  unsigned Kinds = Spaces.getRegion(Load->getPointerOperand()).Kinds;
  return Kinds != target::Region::Private && Kinds != target::Region::Local;
}

RematRules::RematRules(const Function &F, const target::AddressSpaces &Spaces,
                       const PlatformCapabilities &GPU, unsigned Threshold,
                       const ContinuationOptions &Driver)
    : Spaces(Spaces), GPU(GPU), Driver(Driver),
      MaxDepth(std::min(Threshold, DepthLimit)),
      AreTexturesFixed(none_of(instructions(F), [&](const Instruction &I) {
        return mayWriteTextures(I, Spaces);
      })) {}

bool RematRules::isRepeatable(const Value *V) const {
  const auto *I = dyn_cast<Instruction>(V);
  // Nobody can vouch for these.
  if (!I || isa<PHINode, AllocaInst, FreezeInst>(I) || I->isTerminator() ||
      !I->getType()->isSized() || target::isSuspendCall(*I))
    return false;
  if (std::optional<bool> Answer =
          Driver.MayRepeat ? Driver.MayRepeat(*I) : std::nullopt)
    return *Answer;
  // It must be no dearer than a store and a load of each dword.
  return (target::mayRepeat(*I, Spaces, AreTexturesFixed) ||
          isInvariantLoad(*I, Spaces)) &&
         target::getCost(*I, GPU) <=
             2 * GPU.Costs.Memory *
                 uint64_t(getDwords(*I, I->getModule()->getDataLayout()));
}

namespace {

struct Recipe {
  SmallVector<Instruction *, 4> Steps;
  /// The stored values that it reads, each with the length of the chain above.
  SmallVector<std::pair<Value *, unsigned>, 4> Inputs;
  unsigned Visits = 0;
};

struct Trade {
  Ranges Cuts;
  SmallSetVector<Value *, 4> Sources;
  SmallMapVector<Value *, Recipe, 4> Freed;
  /// The bits saved at every one of the cuts, and then at only some.
  std::pair<int64_t, int64_t> Gain;
};

class Planner {
public:
  Planner(const Crossing &Live, const RematRules &Rules,
          const InstructionOrder &Order, const DataLayout &DL);
  Recipes run();

private:
  const Ranges &cutsOf(Value *V) const;
  bool isStored(Value *V) const { return Cuts.count(V) && !Plan.count(V); }
  int64_t bitsOf(Value *V);
  bool isRepeatable(Value *V) const {
    auto [Entry, IsNew] = Repeatable.try_emplace(V);
    if (IsNew)
      Entry->second = Rules.isRepeatable(V);
    return Entry->second;
  }

  bool supply(Value *V, const Ranges &Need, unsigned Depth, const Trade &T,
              Recipe &R) const;
  bool repeat(Value *V, Ranges Need, unsigned Depth, const Trade &T,
              Recipe &R) const;
  SmallVector<Value *> findDependents(Value *Root, const Trade &T) const;
  Trade evaluate(Value *Root, ArrayRef<Value *> Sources);
  SmallVector<Value *> stepBack(Value *Root, ArrayRef<Value *> Sources) const;
  void commit(Trade &T);
  void improve(Value *Root);

  const RematRules &Rules;
  const InstructionOrder &Order;
  const DataLayout &DL;

  /// The cuts across which each value is needed, stored or not.
  MapVector<Value *, Ranges> Cuts;
  /// The longest chain that already rests on a value.
  DenseMap<Value *, unsigned> Burden;
  DenseMap<Value *, int64_t> Bits;
  mutable DenseMap<Value *, bool> Repeatable;
  Recipes Plan;
  const Ranges Nowhere = {};
};

} // namespace

Planner::Planner(const Crossing &Live, const RematRules &Rules,
                 const InstructionOrder &Order, const DataLayout &DL)
    : Rules(Rules), Order(Order), DL(DL) {
  for (const CrossingValue &V : Live.Values)
    Cuts[V.Def] = V.Cuts;
}

const Ranges &Planner::cutsOf(Value *V) const {
  auto Found = Cuts.find(V);
  return Found == Cuts.end() ? Nowhere : Found->second;
}

int64_t Planner::bitsOf(Value *V) {
  auto [Entry, IsNew] = Bits.try_emplace(V);
  if (IsNew)
    Entry->second = getStoredBits(*V, DL);
  return Entry->second;
}

/// Whether \p V can be had behind the cuts \p Need at no cost beyond \p T.
bool Planner::supply(Value *V, const Ranges &Need, unsigned Depth,
                     const Trade &T, Recipe &R) const {
  if (Rules.isFree(V))
    return true;
  bool IsThere = isStored(V) && !T.Freed.count(V) && cutsOf(V).contains(Need);
  if (!IsThere && T.Sources.count(V)) {
    Ranges Extended = cutsOf(V);
    Extended.add(T.Cuts);
    IsThere = Extended.contains(Need);
  }
  if (!IsThere)
    return repeat(V, Need, Depth, T, R);
  R.Inputs.emplace_back(V, Depth);
  return true;
}

bool Planner::repeat(Value *V, Ranges Need, unsigned Depth, const Trade &T,
                     Recipe &R) const {
  if (Depth >= Rules.maxDepth() || ++R.Visits > MaxVisits || !isRepeatable(V))
    return false;
  // The operands must also outlive the cuts between V and its user.
  Need.add(cutsOf(V));
  auto *I = cast<Instruction>(V);
  R.Steps.push_back(I);
  return all_of(I->operands(), [&](Value *Operand) {
    return supply(Operand, Need, Depth + 1, T, R);
  });
}

/// Returns \p Root and the stored values near the sources, operands first.
SmallVector<Value *> Planner::findDependents(Value *Root,
                                             const Trade &T) const {
  SmallSetVector<Value *, 16> Near(T.Sources.begin(), T.Sources.end());
  unsigned Visits = 0;
  for (size_t I = 0; I != Near.size(); ++I) {
    for (User *U : Near[I]->users()) {
      if (++Visits > MaxVisits)
        break;
      if (isRepeatable(U))
        Near.insert(U);
    }
  }
  Near.insert(Root);

  SmallVector<Value *> Dependents;
  for (Value *V : Near)
    if (isStored(V) && !T.Sources.count(V) && T.Cuts.contains(cutsOf(V)))
      Dependents.push_back(V);
  llvm::sort(Dependents, [&](Value *A, Value *B) {
    return Order.lookup(A) < Order.lookup(B);
  });
  return Dependents;
}

Trade Planner::evaluate(Value *Root, ArrayRef<Value *> Sources) {
  Trade T;
  T.Cuts = cutsOf(Root);
  T.Sources.insert(Sources.begin(), Sources.end());
  auto &[Everywhere, Somewhere] = T.Gain;
  for (Value *Source : Sources) {
    Everywhere -= bitsOf(Source);
    if (cutsOf(Source).overlaps(T.Cuts))
      Somewhere += bitsOf(Source);
  }
  for (Value *V : findDependents(Root, T)) {
    Recipe R;
    if (!repeat(V, {}, Burden.lookup(V), T, R))
      continue;
    T.Freed[V] = std::move(R);
    (cutsOf(V).contains(T.Cuts) ? Everywhere : Somewhere) += bitsOf(V);
  }
  return T;
}

/// Replaces each of \p Sources that can be repeated by the operands that would
/// have to be stored for it.
SmallVector<Value *> Planner::stepBack(Value *Root,
                                       ArrayRef<Value *> Sources) const {
  SmallSetVector<Value *, 8> Earlier;
  for (Value *Source : Sources) {
    if (!isRepeatable(Source)) {
      Earlier.insert(Source);
      continue;
    }
    for (Value *Operand : cast<Instruction>(Source)->operands())
      if (Recipe R; !supply(Operand, cutsOf(Root), 1, {}, R))
        Earlier.insert(Operand);
  }
  return {Earlier.begin(), Earlier.end()};
}

void Planner::commit(Trade &T) {
  for (Value *Source : T.Sources)
    Cuts[Source].add(T.Cuts);
  for (auto &[V, R] : T.Freed) {
    for (auto [Input, Depth] : R.Inputs)
      Burden[Input] = std::max(Burden.lookup(Input), Depth);
    Plan[V] = std::move(R.Steps);
  }
}

void Planner::improve(Value *Root) {
  Trade Best = evaluate(Root, {});
  if (!Best.Freed.empty())
    return commit(Best);

  SmallVector<Value *> Sources = {Root};
  for (unsigned Depth = 0; Depth != Rules.maxDepth(); ++Depth) {
    SmallVector<Value *> Earlier = stepBack(Root, Sources);
    if (Earlier == Sources || Earlier.size() > MaxSources)
      break;
    Sources = std::move(Earlier);
    if (!all_of(Sources, [&](Value *V) {
          return isStorable(V->getType()) && !Plan.count(V);
        }))
      continue;
    Trade T = evaluate(Root, Sources);
    if (T.Gain > Best.Gain)
      Best = std::move(T);
  }
  commit(Best);
}

Recipes Planner::run() {
  // The second round sees the sources that the first one added.
  for (int Round = 0; Round != 2; ++Round) {
    SmallVector<std::pair<unsigned, Value *>> Roots;
    for (auto &[V, Needed] : Cuts)
      if (isRepeatable(V))
        Roots.emplace_back(Needed.count(), V);
    // A source that outlives the longest-lived value serves the others too.
    stable_sort(Roots, [](auto A, auto B) { return A.first > B.first; });
    for (auto [Length, Root] : Roots)
      if (isStored(Root))
        improve(Root);
  }
  return std::move(Plan);
}

Recipes planRemat(const Crossing &Live, const RematRules &Rules,
                  const InstructionOrder &Order, const DataLayout &DL) {
  return Planner(Live, Rules, Order, DL).run();
}

} // namespace IGC::continuations
