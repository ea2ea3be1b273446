// WidenedAtomics.cpp - Lets a pass do a narrow atomic access on its whole
// dword.
//
// The bytes that the original accessed atomically count as accessed. The rest
// of the dword may be undefined, or outside the object. They read as some fixed
// value, and count as written only if a swap changes that.

#include "tools/check/execute/Interpreter.h"

using namespace llvm;

namespace IGC::check {

static constexpr unsigned WordBytes = 4;

static Lane advanceAddress(Lane Address, unsigned Bytes) {
  Address.Bits += Bytes;
  return Address;
}

std::optional<Lanes> Interpreter::accessWidened(Pointer P, Type *T,
                                                const Lane *Expected,
                                                const Lanes &New,
                                                Ordering Order,
                                                AtomicOrdering OnFailure) {
  if (!Env.Original || !Env.Original->HasNarrowAtomics || !T->isIntegerTy(32) ||
      Order.Kind == AtomicOrdering::NotAtomic || !P.Address.isKnown() ||
      P.Address.Bits.urem(WordBytes))
    return std::nullopt;

  // For each byte, where it lies and how the original accessed it.
  Location Places[WordBytes], Word;
  unsigned Earlier[WordBytes] = {};
  ByteString Old(WordBytes, Byte::of(0xa5));
  auto Originals = Env.Original->State.getVisibleObjects();
  for (unsigned I = 0; I != WordBytes; ++I) {
    Lane Address = advanceAddress(P.Address, I);
    Location At = find({Address, P.AddrSpace});
    if (!At || At.Offset >= At.Owner->Size)
      continue;
    Places[I] = At;
    Old[I] = Byte::of(At.Owner->Data.read(At.Offset, 1)[0].Bits);
    auto Twin = Originals.find(At.Owner->Name);
    if (Twin == Originals.end())
      Earlier[I] = Read | Written;
    else if (const Object &O = *Twin->second; O.Atomics.overlaps(At.Offset, 1))
      Earlier[I] = Read | (O.Writes.overlaps(At.Offset, 1) ? Written : 0) |
                   (O.Volatiles.overlaps(At.Offset, 1) ? Volatile : 0);
    if (Earlier[I])
      Word = {At.Owner, At.Offset - I};
  }
  if (!Word)
    return std::nullopt;

  Lanes Result = decode(Old, T, DL);
  if (Expected && !requireKnown(*Expected, "what cmpxchg compares"))
    return Lanes();
  bool Swaps = Expected && Expected->Bits == Result[0].Bits;
  ByteString Bytes = Swaps ? encode(New, T, DL) : Old;
  unsigned Does[WordBytes];
  for (unsigned I = 0; I != WordBytes; ++I) {
    Does[I] = Earlier[I] & (Expected ? Read | Written : Read);
    if (!Bytes[I].holdsSameAs(Old[I]))
      Does[I] |= Written;
    Lane Address = advanceAddress(P.Address, I);
    if (Does[I] && !locate({Address, P.AddrSpace}, 1, 1, Does[I] | Atomic))
      return Lanes();
  }

  unsigned Effect = Swaps ? Read | Written : Read;
  if (Expected && !Swaps)
    Order.Kind = OnFailure;
  commit(Word, WordBytes, Order, Effect, Effect, [&] {
    for (unsigned I = 0; I != WordBytes; ++I) {
      bool IsVolatile = Order.IsVolatile && Earlier[I] & Volatile;
      if (IsVolatile)
        traceAccess(Places[I], 1, Does[I] | Volatile);
      if (Does[I] & Written && (Swaps || IsVolatile))
        write(Places[I], Bytes[I], IsVolatile);
    }
  });
  if (Expected)
    Result.push_back(APInt(1, Swaps));
  return Result;
}

} // namespace IGC::check
