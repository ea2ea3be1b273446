// Memory.h - Objects whose every byte knows its taint and how it was used.

#pragma once

#include "tools/check/execute/Lanes.h"

#include <map>
#include <vector>

namespace llvm {
class GlobalVariable;
} // namespace llvm

namespace IGC::check {

/// Bits that say how a byte has been accessed.
enum Access : uint8_t { Read = 1, Written = 2, Volatile = 4, Atomic = 8 };

struct Byte {
  uint8_t Bits = 0;
  uint8_t Unknown = 0xff;
  Taint Kind = Taint::Undef;
  uint8_t Accesses = 0;
  /// The bits of lanes that were stored without poison. They keep their values
  /// when another lane makes the byte poison.
  uint8_t Spared = 0;

  uint8_t getPoisonBits() const { return Kind == Taint::Poison ? ~Spared : 0; }
  /// Shows poison bits as undef, so that they do not hide the others.
  Lane withoutPoison() const;
  bool holdsSameAs(const Byte &Other) const {
    return Bits == Other.Bits && Unknown == Other.Unknown &&
           Kind == Other.Kind && getPoisonBits() == Other.getPoisonBits();
  }
};

std::string toString(const Byte &B);

/// The offsets at which floats were stored, and their types.
using FloatPlaces = std::map<uint64_t, llvm::Type *>;

/// Bytes, and the floats among them. Whatever a member reads or writes must
/// lie inside.
struct Storage {
  std::vector<Byte> Bytes;
  FloatPlaces Floats;

  void assign(llvm::ArrayRef<uint8_t> Contents);

  Lanes load(uint64_t Offset, llvm::Type *T, const llvm::DataLayout &DL) const;
  void store(uint64_t Offset, llvm::Type *T, const llvm::DataLayout &DL,
             llvm::ArrayRef<Lane> Value);
  /// Writes \p Source, but for its record of accesses.
  void overwrite(uint64_t Offset, llvm::ArrayRef<Byte> Source);

  /// A float that is cut in two becomes plain bytes.
  Storage slice(uint64_t Offset, uint64_t Size) const;
  void paste(uint64_t Offset, const Storage &Source);

  /// Returns the float that covers the byte at \p Offset, or null.
  const FloatPlaces::value_type *findFloat(uint64_t Offset) const;
};

/// The unit in which work on memory is charged, and old contents are kept.
constexpr uint64_t LineBytes = 64;

/// A line of an object as it once was, with the floats that start in it.
struct SavedLine {
  std::vector<Byte> Bytes;
  FloatPlaces Floats;
};

struct VolatileAccess {
  uint64_t Offset, Size;
  /// Read, Written or both.
  unsigned Accesses;
  /// What a write left in memory.
  Storage Value;
};

struct Object : Storage {
  /// Names the same object in both versions of a module. It is empty for an
  /// alloca, which no caller sees.
  std::string Name;
  /// The variable that it holds, if it is a global.
  const llvm::GlobalVariable *Global = nullptr;
  uint64_t Address = 0;
  bool IsReadOnly = false;
  /// Whether it is the buffer of a noalias argument.
  bool IsExclusive = false;
  /// False for a global whose initializer could not be computed.
  bool HasModel = true;
  /// False outside the object's lifetime markers.
  bool IsAlive = true;
  /// In order. An alloca keeps none.
  std::vector<VolatileAccess> VolatileAccesses;

  /// \p Offset is the start of a line.
  SavedLine saveLine(uint64_t Offset) const;
  void restoreLine(uint64_t Offset, const SavedLine &Saved);
};

/// Address spaces share one range of addresses, so a cast keeps its object.
/// A bound resource has a range of its own, which starts at zero, and so does
/// the local memory that belongs to no object.
class Memory {
public:
  /// Where objects go. The caller's come first, and so have the same addresses
  /// whatever a pass does to the others.
  enum Region { Narrow, Arguments, Globals, Stack, NumRegions };
  static constexpr uint64_t FirstWideAddress = 0x1000000;
  static constexpr uint64_t FirstStackAddress = 0x40000000;
  static constexpr uint64_t MaxObjectBytes = 16 << 20;

  /// Aligns the object to \p Alignment and no further, which exposes a lost
  /// alignment. Returns null when the region is full.
  Object *allocate(Region Where, uint64_t Size, uint64_t Alignment);
  void release(uint64_t Address) { Objects.erase(Address); }
  void skip(Region Where, uint64_t Size) { Used[Where] += Size; }

  /// Returns the object that \p Address is in, or is just past.
  Object *find(uint64_t Address);
  static bool isOnStack(uint64_t Address);

  Object &getResource(unsigned AddrSpace) { return Resources[AddrSpace]; }

  /// The objects that outlive a call, by name.
  std::map<std::string, const Object *> getVisibleObjects() const;

private:
  std::map<uint64_t, Object> Objects;
  std::map<unsigned, Object> Resources;
  uint64_t Used[NumRegions] = {};
};

} // namespace IGC::check
