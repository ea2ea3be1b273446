// PackingTest.cpp - Packs random objects, and checks each pair by brute force.

#include "Optimizer/Continuations/Frame/Packing.h"

#include "gtest/gtest.h"

#include <random>
#include <set>

namespace IGC::continuations {
namespace {

TEST(PackingTest, ObjectsThatCoexistShareNoBit) {
  std::mt19937 Random(1);
  uint64_t Packed = 0, Unpacked = 0;
  for (unsigned Round = 0; Round != 200; ++Round) {
    // Past some 100 objects, a search may give up.
    unsigned Count = 1 + Random() % 200;
    std::vector<uint64_t> Offsets(Count), Moments(Count);
    std::vector<PackedObject> Objects;
    for (unsigned I = 0; I != Count; ++I) {
      uint64_t Alignment = 1 << Random() % 7;
      Ranges Live;
      for (unsigned Moment = 0; Moment != 16; ++Moment)
        if (Random() % 5 == 0) {
          Live.add(Moment, Moment + 1);
          Moments[I] |= 1 << Moment;
        }
      Objects.push_back(
          {Alignment * (1 + Random() % 3), Alignment, Live, Live, &Offsets[I]});
      Unpacked += Objects.back().Size;
    }

    uint64_t Size = pack(Objects);
    Packed += Size;
    auto End = [&](unsigned I) { return Offsets[I] + Objects[I].Size; };
    for (unsigned I = 0; I != Count; ++I) {
      ASSERT_EQ(Offsets[I] % Objects[I].Alignment, 0u);
      ASSERT_LE(End(I), Size);
      for (unsigned J = 0; J != I; ++J)
        if (Moments[I] & Moments[J])
          ASSERT_TRUE(End(I) <= Offsets[J] || End(J) <= Offsets[I]) << Round;
    }
  }
  EXPECT_LT(Packed, Unpacked / 2);
}

TEST(IndexSetTest, AgreesWithASetOfNumbers) {
  std::mt19937 Random(1);
  auto Make = [&](std::set<unsigned> &Plain) {
    IndexSet Set;
    for (unsigned Runs = Random() % 4; Runs; --Runs)
      for (unsigned I = Random() % 600, End = I + Random() % 300,
                    Step = 1 + Random() % 3;
           I < End; I += Step) {
        Set.set(I);
        Plain.insert(I);
      }
    unsigned Gone = Random() % 600;
    Set.reset(Gone);
    Plain.erase(Gone);
    return Set;
  };
  for (unsigned Round = 0; Round != 200; ++Round) {
    std::set<unsigned> X, Y;
    IndexSet A = Make(X), B = Make(Y);
    llvm::SmallVector<unsigned> Either, Both, First;
    for (unsigned I = 0; I != 900; ++I) {
      ASSERT_EQ(A.test(I), X.count(I) != 0);
      if (X.count(I) || Y.count(I))
        Either.push_back(I);
      if (X.count(I))
        (Y.count(I) ? Both : First).push_back(I);
    }
    ASSERT_EQ((A & B).list(), Both);
    ASSERT_EQ((A - B).list(), First);
    ASSERT_EQ(A |= B, Either.size() > X.size());
    ASSERT_EQ(A.list(), Either);
  }
}

} // namespace
} // namespace IGC::continuations
