// AllocaLiveness.cpp - Finds the allocas that must live in the frame, and when.
//
// An alloca's memory is in use where it may have been written and may yet be
// read, and where its address has escaped and its lifetime has not ended.

#include "Optimizer/Continuations/Analysis/AllocaLiveness.h"

#include "Compiler/Target/Operations.h"

#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace IGC::continuations {

namespace {

/// The accesses of one alloca in one block.
struct Visit {
  unsigned Alloca;
  unsigned Block;
  ArrayRef<Access> Accesses;
};

class AllocaAnalysis {
public:
  explicit AllocaAnalysis(const Partition &Parts);
  std::vector<AllocaLife> run(const Crossing &Live);

private:
  void collectVisits(unsigned Index);
  void summarize(const Visit &V);
  void solve();
  void findPositions();
  void findMoments();
  void markInFrame(const IndexSet &Allocas, StringRef Reason);
  void markCrossingPointers(const Crossing &Live);

  const Partition &Parts;
  const BlockOrder &Order;
  std::vector<AllocaLife> Lives;
  std::vector<Visit> Visits;
  DenseMap<const Instruction *, unsigned> Position;
  /// The position of each block's first instruction, and then of the end.
  std::vector<unsigned> BlockStart;

  // What each block does to each alloca.
  BlockSets Reads;      ///< Reads what it did not write itself.
  BlockSets Overwrites; ///< Leaves none of the earlier contents.
  BlockSets Writes;     ///< Leaves contents of its own.
  BlockSets Escapes;
  BlockSets Marks;   ///< Begins or ends a lifetime.
  BlockSets Begins;  ///< Begins one that it does not end.
  BlockSets Revives; ///< Begins one at the address of those before.
  BlockSets Touches;
  BlockSets Lends; ///< Passes the address to a suspend call.

  Facts Contents, Escaped, Alive, WillBegin, InUse;
};

} // namespace

AllocaAnalysis::AllocaAnalysis(const Partition &Parts)
    : Parts(Parts), Order(Parts.order()) {
  for (BasicBlock *BB : Order.blocks()) {
    BlockStart.push_back(Position.size());
    Instruction *StackSave = nullptr;
    for (Instruction &I : *BB) {
      Position.try_emplace(&I, Position.size());
      if (auto *Alloca = dyn_cast<AllocaInst>(&I))
        Lives.push_back({AllocaUses(*Alloca, StackSave)});
      else if (match(&I, m_Intrinsic<Intrinsic::stacksave>()))
        StackSave = &I;
    }
  }
  BlockStart.push_back(Position.size());
}

void AllocaAnalysis::collectVisits(unsigned Index) {
  AllocaUses &Uses = Lives[Index].Uses;
  if (Uses.Alloca->hasMetadata(BeforeCutKind))
    erase_if(Uses.Accesses,
             [](const Access &A) { return A.Kind == Access::Escape; });
  llvm::sort(Uses.Accesses, [&](const Access &A, const Access &B) {
    return std::pair(Position[A.At], A.Kind) <
           std::pair(Position[B.At], B.Kind);
  });
  for (ArrayRef<Access> Rest = Uses.Accesses; !Rest.empty();) {
    BasicBlock *BB = Rest.front().At->getParent();
    ArrayRef<Access> Here = Rest.take_while(
        [&](const Access &A) { return A.At->getParent() == BB; });
    Visits.push_back({Index, Order.numberOf(BB), Here});
    Rest = Rest.drop_front(Here.size());
  }
  if (!Uses.has(Access::Begin))
    Begins[0].set(Index);
}

/// Ranges counts in 32 bits, which is more than a frame holds.
static Ranges getBytes(std::optional<Access::Span> Bytes) {
  Ranges Result;
  if (Bytes && Bytes->Begin < Bytes->End && isUInt<32>(Bytes->End))
    Result.add(Bytes->Begin, Bytes->End);
  return Result;
}

void AllocaAnalysis::summarize(const Visit &V) {
  auto Set = [&](BlockSets &Sets) { Sets[V.Block].set(V.Alloca); };
  const AllocaUses &Uses = Lives[V.Alloca].Uses;
  Ranges Whole = getBytes(Access::Span{0, Uses.Size.value_or(0)});
  Ranges Fresh;
  for (const Access &A : V.Accesses) {
    if (target::isSuspendCall(*A.At))
      Set(Lends);
    switch (A.Kind) {
    case Access::Compare:
      break;
    case Access::Escape:
      Set(Escapes);
      // Whoever has the address may read what was written before.
      [[fallthrough]];
    case Access::Read:
      if (Whole.empty() || !Fresh.contains(A.Bytes ? getBytes(A.Bytes) : Whole))
        Set(Reads);
      break;
    case Access::Write:
      Fresh.add(getBytes(A.Bytes));
      Set(Writes);
      break;
    case Access::Begin:
    case Access::End:
      Fresh = Whole;
      Set(Marks);
      // A dynamic alloca has a new address each time.
      if (A.Kind == Access::Begin && isStaticAlloca(Uses.Alloca))
        Set(Revives);
      Writes[V.Block].reset(V.Alloca);
      // Only a payload's lifetime ends between its call and the cut.
      Lends[V.Block].reset(V.Alloca);
      Begins[V.Block].reset(V.Alloca);
      if (A.Kind == Access::Begin)
        Set(Begins);
      break;
    }
  }
  if (!Whole.empty() && Fresh.contains(Whole))
    Set(Overwrites);
}

void AllocaAnalysis::solve() {
  const BlockSets Nothing(Order.size());
  Facts Needed = propagate(Order, Direction::Backward, Reads, Overwrites);
  Facts Written = propagate(Order, Direction::Forward, Writes, Marks);
  Escaped = propagate(Order, Direction::Forward, Escapes, Nothing);
  Alive = propagate(Order, Direction::Forward, Begins, Marks);
  WillBegin = propagate(Order, Direction::Backward, Revives, Nothing);
  for (BlockSets Facts::*End : {&Facts::AtTop, &Facts::AtBottom}) {
    for (unsigned I = 0; I != Order.size(); ++I) {
      (Contents.*End).push_back((Needed.*End)[I] & (Written.*End)[I]);
      (InUse.*End)
          .push_back((Contents.*End)[I] |
                     ((Escaped.*End)[I] & (Alive.*End)[I]));
    }
  }
  for (unsigned I = 0; I != Order.size(); ++I)
    InUse.AtBottom[I] |= Lends[I];
}

void AllocaAnalysis::findPositions() {
  BlockSets Passing = InUse.AtTop;
  for (const Visit &V : Visits) {
    Passing[V.Block].reset(V.Alloca);
    // A marker bounds the accesses through an escaped address. No others.
    bool IsEscaped = Escaped.AtBottom[V.Block].test(V.Alloca);
    unsigned First = BlockStart[V.Block + 1], Last = BlockStart[V.Block];
    auto Cover = [&](unsigned At) {
      First = std::min(First, At);
      Last = std::max(Last, At);
    };
    for (const Access &A : V.Accesses)
      if (IsEscaped || (A.Kind != Access::Begin && A.Kind != Access::End))
        Cover(Position[A.At]);
    if (InUse.AtTop[V.Block].test(V.Alloca))
      Cover(BlockStart[V.Block]);
    if (InUse.AtBottom[V.Block].test(V.Alloca))
      Cover(BlockStart[V.Block + 1] - 1);
    if (First > Last)
      continue;
    Lives[V.Alloca].Positions.add(First, Last + 1);
    Touches[V.Block].set(V.Alloca);
  }

  std::vector<Ranges> Blocks = transpose(Passing, Lives.size());
  for (unsigned I = 0; I != Lives.size(); ++I)
    for (Ranges::Run R : Blocks[I].runs())
      Lives[I].Positions.add(BlockStart[R.Begin], BlockStart[R.End]);
}

void AllocaAnalysis::markInFrame(const IndexSet &Allocas, StringRef Reason) {
  for (unsigned I : Allocas.list())
    if (!Lives[I].isInFrame())
      Lives[I].Reason = Reason;
}

void AllocaAnalysis::findMoments() {
  std::vector<IndexSet> Moments;
  IndexSet Kept, Exposed, Lent, Spanning, Suspended;
  for (const Piece &P : Parts.pieces()) {
    IndexSet AtCut, During;
    if (BasicBlock *Before = P.Entry->getSinglePredecessor()) {
      unsigned I = Order.numberOf(Before);
      AtCut = InUse.AtBottom[I];
      Kept |= Contents.AtBottom[I];
      // An escaped address is valid again in the next lifetime.
      Exposed |=
          Escaped.AtBottom[I] & (Alive.AtBottom[I] | WillBegin.AtBottom[I]);
      if (P.Suspend)
        Suspended |= AtCut;
      Lent |= Lends[I];
      Spanning |= Alive.AtBottom[I];
    }
    for (BasicBlock *BB : P.Blocks) {
      During |= InUse.AtTop[Order.numberOf(BB)];
      During |= Touches[Order.numberOf(BB)];
    }
    Moments.push_back(std::move(AtCut));
    Moments.push_back(std::move(During));
  }

  std::vector<Ranges> Transposed = transpose(Moments, Lives.size());
  for (unsigned I = 0; I != Lives.size(); ++I)
    Lives[I].Moments = std::move(Transposed[I]);
  for (unsigned I : Spanning.list())
    Lives[I].OutlivesPiece = true;
  for (unsigned I : Suspended.list())
    Lives[I].CrossesSuspend = true;
  markInFrame(Lent, "a suspend call gets its address");
  markInFrame(Kept, "its contents cross");
  markInFrame(Exposed, "its address escapes");
}

void AllocaAnalysis::markCrossingPointers(const Crossing &Live) {
  DenseMap<Value *, const Ranges *> Stored;
  for (const CrossingValue &V : Live.Values)
    Stored[V.Def] = &V.Cuts;
  IndexSet Allocas;
  for (unsigned I = 0; I != Lives.size(); ++I) {
    for (Value *Pointer : Lives[I].Uses.Pointers) {
      if (const Ranges *Cuts = Stored.lookup(Pointer)) {
        Allocas.set(I);
        Lives[I].CrossesSuspend |= Cuts->overlaps(Parts.suspendCuts());
      }
    }
  }
  markInFrame(Allocas, "its address crosses");
}

std::vector<AllocaLife> AllocaAnalysis::run(const Crossing &Live) {
  if (Lives.empty())
    return {};
  for (BlockSets *Sets : {&Reads, &Overwrites, &Writes, &Escapes, &Begins,
                          &Revives, &Marks, &Touches, &Lends})
    Sets->resize(Order.size());
  for (unsigned I = 0; I != Lives.size(); ++I)
    collectVisits(I);
  for (const Visit &V : Visits)
    summarize(V);
  solve();
  findPositions();
  findMoments();
  markCrossingPointers(Live);
  return std::move(Lives);
}

std::vector<AllocaLife> findAllocaLives(const Partition &Parts,
                                        const Crossing &Live) {
  return AllocaAnalysis(Parts).run(Live);
}

} // namespace IGC::continuations
