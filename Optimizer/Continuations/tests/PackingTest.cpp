// PackingTest.cpp - Packs random objects, and checks each pair by brute force.

#include "Optimizer/Continuations/Frame/Packing.h"

#include "gtest/gtest.h"

#include <random>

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

} // namespace
} // namespace IGC::continuations
