// Listing.h - A program as a list of typed scalar operations.

#pragma once

#include "Compiler/DerivedConstants/Runtime/Program.h"

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace IGC::derived {

constexpr unsigned MaxOperations = 16384;

/// Stored programs hold these numbers.
enum class ValueType : uint8_t { I1, I8, I16, I32, I64, F16, F32, F64 };
constexpr unsigned NumValueTypes = 8;

constexpr bool isFloat(ValueType T) { return T >= ValueType::F16; }

constexpr unsigned getBits(ValueType T) {
  constexpr uint8_t Bits[] = {1, 8, 16, 32, 64, 16, 32, 64};
  return Bits[static_cast<unsigned>(T)];
}

constexpr unsigned getBytes(ValueType T) { return (getBits(T) + 7) / 8; }
constexpr unsigned getDwords(ValueType T) { return (getBits(T) + 31) / 32; }
constexpr uint64_t getMask(unsigned Bits) { return UINT64_MAX >> (64 - Bits); }

/// Returns the integer type that is as wide as \p T.
constexpr ValueType getIntegerType(ValueType T) {
  if (!isFloat(T))
    return T;
  if (T == ValueType::F16)
    return ValueType::I16;
  return T == ValueType::F32 ? ValueType::I32 : ValueType::I64;
}

enum class Opcode : uint8_t {
#define OPCODE(Name, Signature) Name,
#include "Compiler/DerivedConstants/Runtime/Opcodes.def"
  Count
};

unsigned getArity(Opcode Op);
/// In lower case, as in "fadd".
std::string getName(Opcode Op);

/// The position in its listing of the operation that gives a value.
using ValueId = uint16_t;

struct Operation {
  Opcode Op = Opcode::Constant;
  ValueType Type = ValueType::I32;
  /// Those past the opcode's arity are zero.
  std::array<ValueId, 3> Operands = {};
  /// A constant's bits, or a packed BufferAddress or ResourceField.
  uint64_t Immediate = 0;
  /// Exempts it from the program's flush modes.
  bool KeepsDenormals = false;
};

struct BufferAddress {
  /// From the lowest: 22 bits of a block's id, 8 of its base dword plus one,
  /// and 2 of its kind. So a constant buffer has the number of its slot.
  uint32_t Buffer;
  uint32_t Offset;

  /// Returns nothing if no program can load from \p Block.
  static std::optional<BufferAddress> make(const UniformBlock &Block,
                                           uint32_t Offset);
  UniformBlock getBlock() const;

  uint64_t pack() const { return uint64_t(Buffer) << 32 | Offset; }
  static BufferAddress unpack(uint64_t Bits) {
    return {uint32_t(Bits >> 32), uint32_t(Bits)};
  }
};

/// One of the four dwords that describe a resource.
struct ResourceField {
  uint8_t Component;
  uint32_t Lod;
  uint16_t Id;
  bool IsUAV;

  UniformBlock getBlock() const {
    return {
        IsUAV ? UniformBlock::UAVInfo : UniformBlock::TextureInfo, Id, {}, Lod};
  }
  uint64_t pack() const {
    return uint64_t(IsUAV) << 56 | uint64_t(Id) << 40 | uint64_t(Lod) << 8 |
           Component;
  }
  static ResourceField unpack(uint64_t Bits) {
    return {uint8_t(Bits), uint32_t(Bits >> 8), uint16_t(Bits >> 40),
            Bits >> 56 != 0};
  }
};

/// The float types whose denormals count as zero.
struct FlushModes {
  bool Half = true;
  bool Float = true;
  bool Double = true;

  bool operator==(const FlushModes &Other) const {
    return Half == Other.Half && Float == Other.Float && Double == Other.Double;
  }
};

struct Listing {
  FlushModes Flush;
  /// Each comes after its operands.
  std::vector<Operation> Operations;
  /// The values that fill the payload, in order and with no gaps.
  std::vector<ValueId> Results;

  ValueType getType(ValueId Id) const { return Operations[Id].Type; }
  unsigned countResultDwords() const;

  /// Returns one past the last byte that is read from \p Buffer.
  uint32_t countBytesRead(unsigned Buffer) const;
  std::vector<ProgramInput> getInputs() const;

  /// Says why \p O may not come next, or returns null if it may.
  const char *findFault(const Operation &O) const;

  std::string print() const;
};

} // namespace IGC::derived
