// Memory.h - Objects of any size, which know how each byte was used.

#pragma once

#include "tools/check/execute/Bytes.h"
#include "tools/check/execute/Random.h"

#include <array>
#include <map>

#include "llvm/ADT/StringRef.h"

namespace llvm {
class GlobalVariable;
} // namespace llvm

namespace IGC::check {

/// What memory holds where nothing has been written.
struct Filler {
  enum { Undef, Zeros, Seeded } Kind = Undef;
  uint64_t Seed = 0;
  Flavor Sort = Flavor::Mixed;
  /// These stand in front of the rest, from GivenOffset on.
  llvm::ArrayRef<uint8_t> Given = {};
  uint64_t GivenOffset = 0;

  void fill(uint64_t Offset, llvm::MutableArrayRef<Byte> Bytes) const;
  bool operator==(const Filler &Other) const {
    return Kind == Other.Kind && Seed == Other.Seed && Given == Other.Given;
  }
};

using Line = std::array<Byte, LineBytes>;

/// Only the lines that have been written take room.
struct Contents {
  Filler Background;
  std::map<uint64_t, Line> Lines = {};

  ByteString read(uint64_t Offset, uint64_t Size) const;
  void write(uint64_t Offset, llvm::ArrayRef<Byte> Bytes);
  /// \p Offset is the start of a line.
  Line &getLine(uint64_t Offset);
};

/// Bits that describe an access.
enum Access : uint8_t { Read = 1, Written = 2, Volatile = 4, Atomic = 8 };

struct VolatileAccess {
  uint64_t Offset, Size;
  /// Read, Written or both.
  unsigned Accesses;
  /// It grows from each volatile access of a run to the next.
  uint64_t Time;
  /// What a write left in memory.
  ByteString Value;
};

/// What an object is, as opposed to what it holds.
struct Placement {
  /// Names the same object in both versions of a module. It is empty for
  /// private memory, which no caller sees.
  std::string Name;
  uint64_t Address = 0, Size = 0;
  /// The offset that an argument points to, and that reports count from.
  uint64_t Origin = 0;
  unsigned AddrSpace = 0;
  /// Whether it is the buffer of a noalias argument.
  bool IsExclusive = false;
};

struct Object : Placement {
  Contents Data;
  /// The variable that it holds, if it is a global.
  const llvm::GlobalVariable *Global = nullptr;
  /// Whether it is a constant whose initializer nothing has needed yet.
  bool IsPending = false;
  /// False for a global whose initializer could not be computed.
  bool HasModel = true;
  bool IsArgument = false;
  /// Whether writing to it is undefined.
  bool IsReadOnly = false;
  /// Whether code outside the module can write to it without being passed it.
  bool IsShared = false;
  /// Whether such code has.
  bool WasRefilled = false;
  /// False outside the object's lifetime markers.
  bool IsAlive = true;

  /// How the bytes of an object that has a name were accessed.
  ByteSet Reads, Writes, Volatiles, Atomics, Invariants;
  std::vector<VolatileAccess> VolatileAccesses;
  /// The offsets that the run has shown to exist. A caller need not pass more.
  uint64_t Low = UINT64_MAX, High = 0;
  /// What is aligned can be read as a whole, as a vector of three often is.
  uint64_t AlignedHigh = 0;

  void show(uint64_t Begin, uint64_t End, uint64_t Alignment = 1) {
    Low = std::min({Low, Begin, Origin});
    High = std::max({High, End, Origin});
    AlignedHigh =
        std::max(AlignedHigh, Begin + llvm::alignTo(End - Begin, Alignment));
  }
};

/// Hands out addresses. All address spaces share them, so a cast keeps its
/// object. The caller's objects come first, and so stay where they are whatever
/// a pass does to the others.
class AddressPool {
public:
  enum Region { Narrow, Arguments, Globals, Stack, Far, NumRegions };
  static constexpr uint64_t FirstWideAddress = 0x1000000;
  static constexpr uint64_t FirstStackAddress = 0x40000000;
  static constexpr uint64_t FirstFarAddress = 0x200000000000;
  /// For an object in any region but Far.
  static constexpr uint64_t MaxObjectBytes = 16 << 20;

  /// Aligns to \p Alignment and no further, which exposes a lost alignment.
  /// Returns 0 when the region is full.
  uint64_t take(Region Where, uint64_t Size, uint64_t Alignment);
  void skip(Region Where, uint64_t Size) { Used[Where] += Size; }
  static bool isOnStack(uint64_t Address);

private:
  uint64_t Used[NumRegions] = {};
};

/// A bound resource has addresses of its own, which start at zero, and so does
/// the local memory that belongs to no object.
class Memory {
public:
  AddressPool Addresses;

  Object &place(const Placement &Where);
  /// Returns null when the region is full.
  Object *allocate(AddressPool::Region Where, uint64_t Size,
                   uint64_t Alignment);
  void release(uint64_t Address) { Objects.erase(Address); }

  /// Returns the object that \p Address is in, or is just past.
  Object *find(uint64_t Address);
  Object &getResource(unsigned AddrSpace) { return Resources[AddrSpace]; }

  /// The objects that outlive a call, by name.
  std::map<llvm::StringRef, Object *> getVisibleObjects();
  std::map<llvm::StringRef, const Object *> getVisibleObjects() const;

private:
  std::map<uint64_t, Object> Objects;
  std::map<unsigned, Object> Resources;
};

} // namespace IGC::check
