// Placement.cpp - Puts a piece's loads beside their uses, and joins neighbours.

#include "Optimizer/Continuations/Split/Placement.h"

#include "Compiler/Target/Operations.h"
#include "common/LLVMCompat/IR.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

#include <map>
#include <set>

using namespace llvm;

namespace IGC::continuations {

/// What one message to memory carries for each lane.
static constexpr uint64_t MaxAccessBytes = 16;
static constexpr unsigned MaxLanes = 4;

static uint64_t getBytes(Instruction &Access) {
  return Access.getModule()->getDataLayout().getTypeStoreSize(
      getLoadStoreType(&Access));
}

namespace {

class Sinker {
public:
  explicit Sinker(Function &Piece);
  /// \p Bounds are the other instructions that it must stay above.
  void sink(Instruction &I, SmallVector<Instruction *> Bounds);

private:
  DominatorTree Tree;
  /// The nearest dominator of each block that is in no cycle.
  DenseMap<BasicBlock *, BasicBlock *> Outside;
  /// An instruction that moves takes the place of the one that it goes before,
  /// and goes before all that have that place. comesBefore would count the
  /// whole block again after each move.
  DenseMap<Instruction *, unsigned> Places;
  std::vector<Instruction *> FirstAt;
};

} // namespace

Sinker::Sinker(Function &Piece) : Tree(Piece) {
  for (auto Component = scc_begin(&Piece); !Component.isAtEnd(); ++Component)
    if (!Component.hasCycle())
      Outside[Component->front()] = Component->front();
  for (DomTreeNode *Node : depth_first(Tree.getRootNode())) {
    if (!Outside.count(Node->getBlock())) {
      BasicBlock *Above = Outside[Node->getIDom()->getBlock()];
      Outside[Node->getBlock()] = Above;
    }
    for (Instruction &I : *Node->getBlock()) {
      Places[&I] = FirstAt.size();
      FirstAt.push_back(&I);
    }
  }
}

void Sinker::sink(Instruction &I, SmallVector<Instruction *> Bounds) {
  for (Use &U : I.uses()) {
    auto *Phi = dyn_cast<PHINode>(U.getUser());
    Bounds.push_back(Phi ? Phi->getIncomingBlock(U)->getTerminator()
                         : cast<Instruction>(U.getUser()));
  }
  if (Bounds.empty())
    return;
  // Places follow the tree, so the two outermost span all the others.
  auto [First, Last] = std::minmax_element(
      Bounds.begin(), Bounds.end(),
      [&](Instruction *A, Instruction *B) { return Places[A] < Places[B]; });
  BasicBlock *Target = Tree.findNearestCommonDominator((*First)->getParent(),
                                                       (*Last)->getParent());
  // One that starts in a cycle stays in its block.
  Target =
      Outside[I.getParent()] == I.getParent() ? Outside[Target] : I.getParent();
  unsigned Place =
      Places[(*First)->getParent() == Target ? *First
                                             : Target->getTerminator()];
  if (Place <= Places[&I])
    return;
  if (FirstAt[Places[&I]] == &I)
    FirstAt[Places[&I]] = I.getNextNode();
  I.moveBefore(compat::before(FirstAt[Place]));
  Places[&I] = Place;
  FirstAt[Place] = &I;
}

void sinkToUses(Function &Piece, ArrayRef<WeakVH> Floating,
                ArrayRef<SlotAccess> Slots) {
  DenseMap<Value *, const SlotAccess *> Loads;
  std::multimap<uint64_t, Instruction *> Stores;
  uint64_t Widest = 0;
  for (const SlotAccess &Slot : Slots) {
    if (auto *Store = dyn_cast_or_null<StoreInst>(Slot.Access)) {
      Stores.emplace(Slot.Offset, Store);
      Widest = std::max(Widest, getBytes(*Store));
    } else if (Slot.Access) {
      Loads[Slot.Access] = &Slot;
    }
  }

  Sinker Mover(Piece);
  for (Value *V : reverse(Floating)) {
    auto *I = cast_or_null<Instruction>(V);
    const SlotAccess *Slot = Loads.lookup(V);
    if (!I || (Slot && Slot->MeetsAlloca))
      continue;
    SmallVector<Instruction *> Overwrites;
    if (Slot)
      for (auto [Offset, Store] :
           make_range(Stores.lower_bound(Slot->Offset -
                                         std::min(Slot->Offset, Widest)),
                      Stores.lower_bound(Slot->Offset + getBytes(*I))))
        if (Offset + getBytes(*Store) > Slot->Offset)
          Overwrites.push_back(Store);
    Mover.sink(*I, std::move(Overwrites));
  }
}

namespace {

struct Member {
  Instruction *I;
  uint64_t Offset;
  /// Its position in its block.
  unsigned Place;
};

} // namespace

/// Returns the type of the lanes for \p Group, unless it would take more code.
static Type *findLaneType(ArrayRef<Member> Group) {
  // A scalar takes an address and an access, and a lane one instruction.
  size_t Shared = isa<LoadInst>(Group[0].I) ? 2 : 3;
  for (const Member &Candidate : Group) {
    Type *T = getLoadStoreType(Candidate.I);
    size_t Casts = count_if(Group, [&](const Member &Each) {
      return getLoadStoreType(Each.I) != T;
    });
    if (Shared + Casts <= Group.size())
      return T;
  }
  return nullptr;
}

/// Loads move up to the first, and stores down to the last.
static void widen(ArrayRef<Member> Group, Type *Lane) {
  auto [First, Last] = std::minmax_element(
      Group.begin(), Group.end(),
      [](const Member &A, const Member &B) { return A.Place < B.Place; });
  bool Loads = isa<LoadInst>(First->I);
  IRBuilder<> B(Loads ? First->I : Last->I);
  auto *T = FixedVectorType::get(Lane, Group.size());
  Value *Address = createFrameAddress(
      Group[0].Offset,
      compat::getPointerTo(T, getLoadStoreAddressSpace(First->I)), B);
  Align Alignment = getLoadStoreAlignment(Group[0].I);
  Value *Wide = Loads ? B.CreateAlignedLoad(T, Address, Alignment)
                      : static_cast<Value *>(PoisonValue::get(T));
  for (unsigned Index = 0; Index != Group.size(); ++Index) {
    Instruction *Old = Group[Index].I;
    if (!Loads) {
      Wide = B.CreateInsertElement(
          Wide, B.CreateBitCast(Old->getOperand(0), Lane), B.getInt32(Index));
      continue;
    }
    B.SetInsertPoint(Old);
    Value *Own = B.CreateBitCast(
        B.CreateExtractElement(Wide, B.getInt32(Index)), Old->getType());
    Own->takeName(Old);
    Old->replaceAllUsesWith(Own);
  }
  if (!Loads)
    B.CreateAlignedStore(B.CreateFreeze(Wide), Address, Alignment);
  for (const Member &Old : Group) {
    Value *Pointer = getLoadStorePointerOperand(Old.I);
    Old.I->eraseFromParent();
    RecursivelyDeleteTriviallyDeadInstructions(Pointer);
  }
}

static void widenNeighbours(MutableArrayRef<Member> Rest) {
  llvm::sort(Rest, [](const Member &A, const Member &B) {
    return std::pair(A.Offset, A.Place) < std::pair(B.Offset, B.Place);
  });
  while (!Rest.empty()) {
    uint64_t Bytes = getBytes(*Rest[0].I);
    size_t Count = 1;
    while (Count < std::min<size_t>(Rest.size(), MaxLanes) &&
           (Count + 1) * Bytes <= MaxAccessBytes &&
           getBytes(*Rest[Count].I) == Bytes &&
           Rest[Count].Offset == Rest[0].Offset + Count * Bytes)
      ++Count;
    while (Count > 1 && !findLaneType(Rest.take_front(Count)))
      --Count;
    if (Count > 1)
      widen(Rest.take_front(Count), findLaneType(Rest.take_front(Count)));
    Rest = Rest.drop_front(Count);
  }
}

/// \p Slots are all loads or all stores.
static void widenInBlocks(ArrayRef<const SlotAccess *> Slots) {
  DenseMap<Value *, uint64_t> Offsets;
  SmallSetVector<BasicBlock *, 8> Blocks;
  for (const SlotAccess *Slot : Slots) {
    auto *I = cast<Instruction>(Slot->Access);
    Type *T = getLoadStoreType(I);
    // Narrower lanes would have to be taken apart again.
    if (T->isIntegerTy(32) || T->isFloatTy() || T->isIntegerTy(64) ||
        T->isDoubleTy()) {
      Offsets[I] = Slot->Offset;
      Blocks.insert(I->getParent());
    }
  }
  for (BasicBlock *BB : Blocks) {
    SmallVector<Member> Members;
    for (Instruction &I : *BB) {
      if (auto Found = Offsets.find(&I); Found != Offsets.end())
        Members.push_back({&I, Found->second, unsigned(Members.size())});
      // No store passes a suspend call.
      if (target::isSuspendCall(I) && !Members.empty() &&
          isa<StoreInst>(Members[0].I)) {
        widenNeighbours(Members);
        Members.clear();
      }
    }
    widenNeighbours(Members);
  }
}

/// Returns the bytes of the scalars whose slots also hold something smaller.
static std::set<uint64_t> findReusedBytes(ArrayRef<SlotAccess> Slots) {
  std::set<std::pair<uint64_t, uint64_t>> Extents, Scalars;
  for (const SlotAccess &Slot : Slots) {
    if (auto *I = cast_or_null<Instruction>(Slot.Access)) {
      Extents.emplace(Slot.Offset, Slot.Offset + getBytes(*I));
      if (Type *T = getLoadStoreType(I);
          T->isIntOrPtrTy() || T->isFloatingPointTy())
        Scalars.emplace(Slot.Offset, Slot.Offset + getBytes(*I));
    }
  }
  std::set<uint64_t> Reused;
  for (auto [Begin, End] : Scalars)
    if (Extents.lower_bound({Begin, 0})->second < End ||
        Extents.lower_bound({Begin + 1, 0}) != Extents.lower_bound({End, 0}))
      for (uint64_t Byte = Begin; Byte != End; ++Byte)
        Reused.insert(Byte);
  return Reused;
}

// Once pieces are inlined, SROA makes one integer of a scalar and what reuses
// its bytes, and GVN of the lanes of a wide access. Poison in a part would
// spoil the whole, so none may be stored there.
void widenAccesses(ArrayRef<SlotAccess> Slots) {
  std::set<uint64_t> Reused = findReusedBytes(Slots);
  SmallVector<const SlotAccess *> Stores, Loads;
  for (const SlotAccess &Slot : Slots)
    if (isa_and_nonnull<StoreInst>(Slot.Access))
      Stores.push_back(&Slot);
  widenInBlocks(Stores);

  DenseSet<uint64_t> MayBePoison;
  for (const SlotAccess *Slot : Stores) {
    auto *Store = cast_or_null<StoreInst>(Slot->Access);
    if (!Store || isGuaranteedNotToBePoison(Store->getValueOperand()))
      continue;
    if (Reused.lower_bound(Slot->Offset) ==
        Reused.lower_bound(Slot->Offset + getBytes(*Store)))
      MayBePoison.insert(Slot->Offset);
    else
      Store->setOperand(
          0, IRBuilder<>(Store).CreateFreeze(Store->getValueOperand()));
  }
  for (const SlotAccess &Slot : Slots)
    if (isa_and_nonnull<LoadInst>(Slot.Access) &&
        !MayBePoison.contains(Slot.Offset))
      Loads.push_back(&Slot);
  widenInBlocks(Loads);
}

} // namespace IGC::continuations
