// Prefetch.h - Has a function's instructions in the cache when they are read.
//
// A sweep would mostly wait for memory, one list node after another. Nothing
// here can change a result.

#pragma once

#include "llvm/IR/Function.h"

namespace IGC {

inline void prefetch(const llvm::Instruction &I, intptr_t Distance) {
  __builtin_prefetch(reinterpret_cast<const void *>(
      reinterpret_cast<intptr_t>(&I) + Distance));
}

/// Whether \p F seems to lie in memory in its own order, as it does when it has
/// just been read. The optimizer scatters it.
inline bool liesInOrder(const llvm::Function &F) {
  constexpr uintptr_t BlocksTried = 4, LongestBlock = 16384;
  auto Address = [](const llvm::Instruction &I) {
    return reinterpret_cast<uintptr_t>(&I);
  };
  unsigned Tried = 0;
  for (const llvm::BasicBlock &Block : reverse(F)) {
    if (Address(Block.back()) - Address(Block.front()) > LongestBlock)
      return false;
    if (++Tried == BlocksTried)
      break;
  }
  return true;
}

/// In such a function, the next instructions can be guessed.
inline void prefetchBeyond(const llvm::Instruction &I) {
  for (intptr_t Distance : {2048, 2112, 2176, 2240})
    prefetch(I, Distance);
}

/// For any other, this walks several blocks at once, each from both ends, so
/// that the waits overlap.
inline void warmCache(const llvm::Function &F) {
  using Cursor = llvm::BasicBlock::const_iterator;
  constexpr unsigned MaxBlocks = 6;
  std::pair<Cursor, Cursor> Ends[MaxBlocks];
  unsigned Count = 0;
  for (auto Next = F.begin(); Count != 0 || Next != F.end();) {
    unsigned Left = 0;
    auto Visit = [&](Cursor First, Cursor Last) {
      // The operands lie before an instruction.
      for (intptr_t Distance : {-48, 16, 40}) {
        prefetch(*First, Distance);
        prefetch(*Last, Distance);
      }
      Ends[Left++] = {First, Last};
    };
    for (unsigned Index = 0; Index != Count; ++Index)
      if (auto [First, Last] = Ends[Index]; First != Last && ++First != Last)
        Visit(First, --Last);
    for (; Left != MaxBlocks && Next != F.end(); ++Next)
      Visit(Next->begin(), std::prev(Next->end()));
    Count = Left;
  }
}

} // namespace IGC
