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
      Node.Slots.push_back(Graph.SlotDwords.size());
      Graph.SlotDwords.push_back(1);
    }
    return Graph.Nodes.size() - 1;
  }

  WorkGraph Graph;
};

struct Cost {
  uint64_t Work = 0;
  unsigned Dwords = 0;
};

/// Counts from scratch, sharing no code with Tally.
template <typename Predicate>
Cost measure(const WorkGraph &Graph, Predicate IsMoved) {
  Cost Total;
  std::vector<bool> IsUsed(Graph.Nodes.size());
  std::vector<bool> IsFilled(Graph.SlotDwords.size());
  for (unsigned N = Graph.Nodes.size(); N--;) {
    const WorkGraph::Node &Node = Graph.Nodes[N];
    if (!IsUsed[N] && !Node.Escapes)
      continue;
    if (Node.IsMovable && IsMoved(N)) {
      for (unsigned Slot : Node.Slots) {
        Total.Dwords += IsFilled[Slot] ? 0 : Graph.SlotDwords[Slot];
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
uint64_t solve(const WorkGraph &Graph, unsigned Budget) {
  Tally Choice = selectMoves(Graph, Budget);
  Cost Actual = measure(Graph, [&](unsigned N) { return Choice.isMoved(N); });
  EXPECT_EQ(Choice.getWork(), Actual.Work);
  EXPECT_EQ(Choice.getDwords(), Actual.Dwords);
  EXPECT_LE(Actual.Dwords, Budget);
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
  Graph.SlotDwords.resize(Graph.Nodes.size());
  for (uint8_t &Dwords : Graph.SlotDwords)
    Dwords = Random() % 4 ? 1 : 2;
  for (WorkGraph::Node &Node : Graph.Nodes) {
    std::set<unsigned> Slots;
    for (unsigned Count = std::array{0, 1, 1, 1, 1, 3}[Random() % 6]; Count;
         --Count)
      Slots.insert(Random() % Graph.SlotDwords.size());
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
    unsigned Budget = Random() % 10;
    uint64_t Least = UINT64_MAX;
    for (unsigned Set = 0; Set < 1 << Size; ++Set) {
      Cost C = measure(Graph, [&](unsigned N) { return Set >> N & 1; });
      if (C.Dwords <= Budget)
        Least = std::min(Least, C.Work);
    }
    ASSERT_EQ(solve(Graph, Budget), Least) << "round " << Round;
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

TEST(SelectionTest, GivesUpADenseValueToFitALargeOne) {
  GraphBuilder B;
  for (unsigned I = 0; I < 50; ++I)
    B.add(38, {}, /*Escapes=*/true, /*Dwords=*/4);
  B.add(10, {}, /*Escapes=*/true);
  EXPECT_EQ(solve(B.Graph, 128), 18U * 38 + 10);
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
    unsigned Budget = Random() % 129;
    Tally Choice = selectMoves(B.Graph, Budget);
    ASSERT_LE(Choice.getDwords(), Budget);
    for (unsigned N = 0; N < B.Graph.Nodes.size(); ++N) {
      bool Fits = Choice.getDwords() + B.Graph.countDwords(N) <= Budget;
      ASSERT_FALSE(Fits && Choice.isComputed(N) && B.Graph.Nodes[N].Work)
          << "node " << N << " in round " << Round;
    }
  }
}

TEST(SelectionTest, RepeatedChainsDoNotUseUpTheEffort) {
  constexpr unsigned Length = 100;
  GraphBuilder B;
  // The copies of a chain share their slots, and one chain has an extra copy.
  for (unsigned Chain = 0; Chain < 20; ++Chain) {
    unsigned First = B.add(1, {}, /*Escapes=*/false);
    for (unsigned I = 1; I < Length; ++I)
      B.add(1, First + I - 1, /*Escapes=*/I + 1 == Length);
    for (unsigned I = 0; I < (Chain == 18 ? 2 : 1) * Length; ++I) {
      WorkGraph::Node Copy = B.Graph.Nodes[First + I];
      for (unsigned &Operand : Copy.Operands)
        Operand += Length;
      B.Graph.Nodes.push_back(Copy);
    }
  }
  EXPECT_EQ(solve(B.Graph, 1), 19U * 2 * Length);
}

TEST(SelectionTest, OneCostlyPhaseDoesNotStarveTheNext) {
  GraphBuilder B;
  unsigned Chain = B.add(1, {}, /*Escapes=*/false);
  for (unsigned I = 0; I < 10000; ++I)
    Chain = B.add(1, Chain, /*Escapes=*/false);
  for (unsigned I = 0; I < 200; ++I)
    B.add(1, Chain, /*Escapes=*/true);
  EXPECT_EQ(solve(B.Graph, 128), 200U - 127);
}

} // namespace
