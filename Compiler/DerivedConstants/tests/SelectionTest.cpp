// SelectionTest.cpp - The choice of values, against brute force and at scale.

#include "Compiler/DerivedConstants/Selection.h"

#include "llvm/ADT/ArrayRef.h"

#include "gtest/gtest.h"

#include <random>
#include <set>

using namespace IGC::derived;

namespace {

class GraphBuilder {
public:
  /// Adds a movable node with slots of its own.
  unsigned add(uint64_t Work, llvm::ArrayRef<unsigned> Operands, bool Escapes,
               unsigned Dwords = 1) {
    WorkGraph::Node &Node = Graph.Nodes.emplace_back();
    Node = {Work, {Operands.begin(), Operands.end()}, {}, Escapes, true};
    for (; Dwords; --Dwords) {
      Node.Slots.push_back(Graph.SlotBits.size());
      Graph.SlotBits.push_back(32);
    }
    return Graph.Nodes.size() - 1;
  }

  WorkGraph Graph;
};

struct Cost {
  uint64_t Work = 0;
  unsigned Bits = 0;
};

/// Counts from scratch, sharing no code with Tally.
template <typename Predicate>
Cost measure(const WorkGraph &Graph, Predicate IsMoved) {
  Cost Total;
  std::vector<bool> IsUsed(Graph.Nodes.size());
  std::vector<bool> IsFilled(Graph.SlotBits.size());
  for (unsigned N = Graph.Nodes.size(); N--;) {
    const WorkGraph::Node &Node = Graph.Nodes[N];
    if (!IsUsed[N] && !Node.Escapes)
      continue;
    if (Node.IsMovable && IsMoved(N)) {
      for (unsigned Slot : Node.Slots) {
        Total.Bits += IsFilled[Slot] ? 0 : Graph.SlotBits[Slot];
        IsFilled[Slot] = true;
      }
      continue;
    }
    Total.Work += Node.Work;
    for (unsigned Operand : Node.Operands)
      IsUsed[Operand] = true;
  }
  return Total;
}

/// Returns the work that is left.
uint64_t solve(const WorkGraph &Graph, unsigned Dwords) {
  unsigned Budget = 32 * Dwords;
  Tally Choice = selectMoves(Graph, Budget);
  Cost Actual = measure(Graph, [&](unsigned N) { return Choice.isMoved(N); });
  EXPECT_EQ(Choice.getWork(), Actual.Work);
  EXPECT_EQ(Choice.getBits(), Actual.Bits);
  EXPECT_LE(Actual.Bits, Budget);
  return Actual.Work;
}

WorkGraph makeRandomGraph(unsigned Size, std::mt19937 &Random) {
  GraphBuilder B;
  for (unsigned N = 0; N < Size; ++N) {
    llvm::SmallVector<unsigned> Operands;
    for (unsigned Count = N ? Random() % 3 : 0; Count; --Count)
      Operands.push_back(Random() % N);
    uint64_t Work = Random() % 20;
    bool Escapes = Random() % 2;
    B.add(Work, Operands, Escapes, std::array{1, 1, 2, 4}[Random() % 4]);
  }
  return B.Graph;
}

/// Has the nodes draw their slots from a few, of either width, and pins some.
void shareSlots(WorkGraph &Graph, std::mt19937 &Random) {
  Graph.SlotBits.resize(Graph.Nodes.size());
  for (uint8_t &Bits : Graph.SlotBits)
    Bits = std::array{1, 32, 32, 32, 64}[Random() % 5];
  for (WorkGraph::Node &Node : Graph.Nodes) {
    std::set<unsigned> Slots;
    for (unsigned Count = std::array{0, 1, 1, 1, 1, 3}[Random() % 6]; Count;
         --Count)
      Slots.insert(Random() % Graph.SlotBits.size());
    Node.Slots.assign(Slots.begin(), Slots.end());
    Node.IsMovable = Random() % 8;
  }
}

TEST(SelectionTest, MatchesBruteForceOnSmallGraphs) {
  constexpr unsigned Size = 10;
  std::mt19937 Random(1);
  for (unsigned Round = 0; Round < 400; ++Round) {
    WorkGraph Graph = makeRandomGraph(Size, Random);
    if (Round % 4)
      shareSlots(Graph, Random);
    unsigned Budget = 32 * (Random() % 10);
    Graph.LeastGain = std::array{0, 1, 7}[Round % 3];
    auto Price = [&](Cost C) {
      return C.Work + Graph.LeastGain * ((C.Bits + 31) / 32ULL);
    };
    uint64_t Least = UINT64_MAX;
    for (unsigned Set = 0; Set < 1 << Size; ++Set) {
      Cost C = measure(Graph, [&](unsigned N) { return Set >> N & 1; });
      if (C.Bits <= Budget)
        Least = std::min<uint64_t>(Least, Price(C));
    }
    Tally Choice = selectMoves(Graph, Budget);
    Cost Actual = measure(Graph, [&](unsigned N) { return Choice.isMoved(N); });
    ASSERT_LE(Actual.Bits, Budget);
    ASSERT_EQ(Price(Actual), Least) << "round " << Round;
  }
}

TEST(SelectionTest, SolvesAKnapsackOfLongChains) {
  std::mt19937 Random(3);
  for (unsigned Round = 0; Round < 10; ++Round) {
    constexpr unsigned Budget = 40;
    // The most that the chains so far can save, in each number of dwords.
    std::array<uint64_t, Budget + 1> Saved = {};
    uint64_t Total = 0;
    GraphBuilder B;
    B.Graph.LeastGain = 0;
    for (unsigned Chain = 0; Chain < 16; ++Chain) {
      unsigned Lanes = 2 + Random() % 8;
      unsigned Length = 100 + Random() % 30;
      unsigned Link = B.add(Lanes, {}, /*Escapes=*/false, Lanes);
      for (unsigned I = 2; I <= Length; ++I)
        Link = B.add(Lanes, Link, /*Escapes=*/I == Length, Lanes);
      uint64_t Work = uint64_t(Lanes) * Length;
      Total += Work;
      for (unsigned Room = Budget; Room >= Lanes; --Room)
        Saved[Room] = std::max(Saved[Room], Saved[Room - Lanes] + Work);
    }
    ASSERT_EQ(solve(B.Graph, Budget), Total - Saved[Budget])
        << "round " << Round;
  }
}

TEST(SelectionTest, MovesACostlyValueInsteadOfItsManyUsers) {
  GraphBuilder B;
  unsigned Shared = B.add(1000, {}, /*Escapes=*/false);
  for (unsigned I = 0; I < 200; ++I)
    B.add(1, Shared, /*Escapes=*/true);
  EXPECT_EQ(solve(B.Graph, 128), 200U - 127);
}

TEST(SelectionTest, MovesValuesThatPayOnlyTogether) {
  GraphBuilder B;
  llvm::SmallVector<unsigned> Shared;
  for (unsigned I = 0; I < 50; ++I)
    Shared.push_back(B.add(10, {}, /*Escapes=*/false));
  for (unsigned I = 0; I < 3; ++I)
    B.add(1, Shared, /*Escapes=*/true);
  for (unsigned I = 0; I < 50; ++I)
    B.add(20, {}, /*Escapes=*/true);
  EXPECT_EQ(solve(B.Graph, 4), 49U * 20);
}

TEST(SelectionTest, FillsTheBudgetWhenTheSearchIsCutShort) {
  // Every node has two users, so that each trial walks the whole ladder.
  GraphBuilder B;
  B.add(1, {}, /*Escapes=*/false);
  B.add(1, {}, /*Escapes=*/false);
  for (unsigned N = 2; N < 5000; ++N)
    B.add(1, {N - 1, N - 2}, /*Escapes=*/N >= 4800);
  for (unsigned I = 0; I < 200; ++I)
    B.add(2, {}, /*Escapes=*/true);
  // Moving the ladder's first two outputs removes all that is below them.
  EXPECT_EQ(solve(B.Graph, 128), 198U + (200 - 126) * 2);
}

TEST(SelectionTest, LeavesNoWorkThatFits) {
  std::mt19937 Random(2);
  for (unsigned Round = 0; Round < 10; ++Round) {
    // The ladder is rated first, and takes all the effort.
    GraphBuilder B;
    B.Graph = makeRandomGraph(300, Random);
    B.add(1, {}, /*Escapes=*/false);
    B.add(1, {}, /*Escapes=*/false);
    for (unsigned N = 302; N < 1500; ++N)
      B.add(1, {N - 1, N - 2}, /*Escapes=*/false);
    B.add(1, {1498, 1499}, /*Escapes=*/true);
    unsigned Budget = 32 * (Random() % 129);
    B.Graph.LeastGain = 0;
    Tally Choice = selectMoves(B.Graph, Budget);
    ASSERT_LE(Choice.getBits(), Budget);
    for (unsigned N = 0; N < B.Graph.Nodes.size(); ++N) {
      bool Fits = Choice.getBits() + B.Graph.countBits(N) <= Budget;
      ASSERT_FALSE(Fits && Choice.isComputed(N) && B.Graph.Nodes[N].Work)
          << "node " << N << " in round " << Round;
    }
  }
}

TEST(SelectionTest, MovesALongChainInsteadOfItsManyUsers) {
  GraphBuilder B;
  unsigned Chain = B.add(1, {}, /*Escapes=*/false);
  for (unsigned I = 0; I < 10000; ++I)
    Chain = B.add(1, Chain, /*Escapes=*/false);
  for (unsigned I = 0; I < 200; ++I)
    B.add(1, Chain, /*Escapes=*/true);
  EXPECT_EQ(solve(B.Graph, 128), 200U - 127);
}

TEST(SelectionTest, LeavesWhatSavesTooLittleAmongMany) {
  GraphBuilder B;
  B.Graph.LeastGain = 5;
  unsigned Shared = B.add(100, {}, /*Escapes=*/false);
  for (unsigned I = 0; I < 20; ++I) {
    B.add(4, Shared, /*Escapes=*/true);
    B.add(5, {}, /*Escapes=*/true);
    B.add(9, {}, /*Escapes=*/true, /*Dwords=*/2);
  }
  EXPECT_EQ(solve(B.Graph, 128), 20U * (4 + 9));
}

} // namespace
