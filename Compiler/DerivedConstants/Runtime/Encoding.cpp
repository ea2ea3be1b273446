// Encoding.cpp - Writes a program as bytes, and reads one without trusting it.

#include "Compiler/DerivedConstants/Runtime/Encoding.h"

#include "Compiler/DerivedConstants/Runtime/Program.h"

#include <algorithm>

using namespace IGC;
using namespace IGC::derived;

static constexpr uint8_t Magic[] = {'I', 'G', 'D', 'C'};
static constexpr unsigned NewestVersion = 2;
/// From version 2, this bit of an operation's type says that it keeps
/// denormals.
static constexpr uint8_t KeepsDenormalsBit = 0x80;
/// From version 2, this stands for a buffer that the next four bytes name.
static constexpr uint8_t LongBuffer = 0xff;

static constexpr size_t VersionOffset = 4;
static constexpr size_t SizeOffset = 6;
static constexpr size_t BodyOffset = 10;
static constexpr size_t HeaderSize = 14;
static constexpr size_t ChecksumSize = 4;

/// FNV-1a, which a change to any one byte always changes.
static uint32_t computeChecksum(const uint8_t *Bytes, size_t Size) {
  uint32_t Hash = 2166136261;
  for (size_t I = 0; I < Size; ++I)
    Hash = (Hash ^ Bytes[I]) * 16777619;
  return Hash;
}

static void overwrite(uint8_t *Bytes, uint64_t Value, unsigned Size) {
  for (unsigned I = 0; I < Size; ++I)
    Bytes[I] = Value >> 8 * I;
}

static void append(std::vector<uint8_t> &Bytes, uint64_t Value, unsigned Size) {
  Bytes.resize(Bytes.size() + Size);
  overwrite(&Bytes[Bytes.size() - Size], Value, Size);
}

void derived::seal(std::vector<uint8_t> &Bytes) {
  if (Bytes.size() < HeaderSize + ChecksumSize)
    return;
  overwrite(&Bytes[SizeOffset], Bytes.size(), 4);
  size_t Covered = Bytes.size() - ChecksumSize;
  overwrite(&Bytes[Covered], computeChecksum(Bytes.data(), Covered), 4);
}

static bool hasLongBuffer(const Operation &O) {
  return O.Op == Opcode::Load &&
         BufferAddress::unpack(O.Immediate).Buffer >= LongBuffer;
}

static bool needsSecondVersion(const Operation &O) {
  return O.KeepsDenormals || hasLongBuffer(O);
}

static void appendAddress(std::vector<uint8_t> &Bytes, const Operation &O) {
  BufferAddress Address = BufferAddress::unpack(O.Immediate);
  append(Bytes, Address.Offset, 4);
  if (hasLongBuffer(O))
    append(Bytes, LongBuffer, 1);
  append(Bytes, Address.Buffer, hasLongBuffer(O) ? 4 : 1);
}

std::vector<uint8_t> derived::encode(const Listing &L) {
  std::vector<uint8_t> Bytes(std::begin(Magic), std::end(Magic));
  // The oldest version that can say it, so that older evaluators open it.
  bool NeedsSecond =
      std::any_of(L.Operations.begin(), L.Operations.end(), needsSecondVersion);
  append(Bytes, NeedsSecond ? 2 : 1, 2);
  append(Bytes, 0, 4); // The size, which seal() fills in.
  append(Bytes, L.Flush.Half | L.Flush.Float << 1 | L.Flush.Double << 2, 1);
  append(Bytes, L.Results.size(), 1);
  append(Bytes, L.Operations.size(), 2);
  for (const Operation &O : L.Operations) {
    append(Bytes, static_cast<uint8_t>(O.Op), 1);
    append(Bytes,
           static_cast<uint8_t>(O.Type) | O.KeepsDenormals * KeepsDenormalsBit,
           1);
    for (unsigned I = 0; I < getArity(O.Op); ++I)
      append(Bytes, O.Operands[I], 2);
    if (O.Op == Opcode::Constant)
      append(Bytes, O.Immediate, getBytes(O.Type));
    else if (O.Op == Opcode::Load)
      appendAddress(Bytes, O);
    else if (O.Op == Opcode::ResInfo)
      append(Bytes, O.Immediate, 8);
  }
  for (ValueId Id : L.Results)
    append(Bytes, Id, 2);
  append(Bytes, 0, ChecksumSize);
  seal(Bytes);
  return Bytes;
}

/// Says what is wrong with the parts that surround the body, if anything is.
static std::string checkEnvelope(const uint8_t *Bytes, size_t Size) {
  if (!std::equal(Bytes, Bytes + std::min(Size, sizeof(Magic)), Magic))
    return "not a derived-constants program";
  if (Size < HeaderSize + ChecksumSize)
    return "the program is cut short, at " + std::to_string(Size) + " bytes";

  uint64_t Found = readLittleEndian(Bytes + VersionOffset, 2);
  if (Found == 0 || Found > NewestVersion)
    return "the program has version " + std::to_string(Found) +
           (Found ? ", which is newer than this evaluator"
                  : ", which does not exist");

  uint64_t Stated = readLittleEndian(Bytes + SizeOffset, 4);
  if (Stated != Size)
    return std::string(Size < Stated ? "the program is cut short"
                                     : "the program has bytes after its end") +
           ": its header says " + std::to_string(Stated) +
           " bytes, and there are " + std::to_string(Size);

  size_t Covered = Size - ChecksumSize;
  if (computeChecksum(Bytes, Covered) != readLittleEndian(Bytes + Covered, 4))
    return "the program is corrupt: its checksum is wrong";
  return "";
}

namespace {

/// Each step returns what is wrong, or null.
class BodyReader {
public:
  BodyReader(const uint8_t *Begin, const uint8_t *End, unsigned Version)
      : Next(Begin), End(End), Version(Version) {}

  const char *readListing(Listing &L);

private:
  const char *readOperation(Listing &L);

  /// Past the end, gives zero and records the overrun.
  uint64_t read(unsigned Size) {
    if (static_cast<size_t>(End - Next) < Size) {
      Overran = true;
      return 0;
    }
    Next += Size;
    return readLittleEndian(Next - Size, Size);
  }

  const uint8_t *Next;
  const uint8_t *End;
  unsigned Version;
  bool Overran = false;
};

} // namespace

const char *BodyReader::readOperation(Listing &L) {
  uint64_t Op = read(1);
  uint64_t Type = read(1);
  if (Op >= static_cast<unsigned>(Opcode::Count))
    return "there is no such opcode";
  bool KeepsDenormals = Version >= 2 && Type & KeepsDenormalsBit;
  Type -= KeepsDenormals * KeepsDenormalsBit;
  if (Type >= NumValueTypes)
    return "there is no such type";

  Operation O{static_cast<Opcode>(Op), static_cast<ValueType>(Type)};
  O.KeepsDenormals = KeepsDenormals;
  for (unsigned I = 0, Arity = getArity(O.Op); I < Arity; ++I)
    O.Operands[I] = read(2);
  if (O.Op == Opcode::Constant) {
    O.Immediate = read(getBytes(O.Type));
  } else if (O.Op == Opcode::Load) {
    uint32_t Offset = read(4), Buffer = read(1);
    // A slot in the long form becomes one that does not exist.
    if (Version >= 2 && Buffer == LongBuffer)
      Buffer = std::max<uint32_t>(read(4), LongBuffer);
    O.Immediate = BufferAddress{Buffer, Offset}.pack();
  } else if (O.Op == Opcode::ResInfo) {
    O.Immediate = read(8);
  }

  if (Overran)
    return "the operations run past the end";
  if (const char *Fault = L.findFault(O))
    return Fault;
  L.Operations.push_back(O);
  return nullptr;
}

const char *BodyReader::readListing(Listing &L) {
  uint64_t Modes = read(1);
  uint64_t NumResults = read(1);
  uint64_t NumOperations = read(2);
  if (Modes > 7)
    return "there is no such denormal mode";
  if (NumOperations > MaxOperations)
    return "there are too many operations";
  L.Flush = {(Modes & 1) != 0, (Modes & 2) != 0, (Modes & 4) != 0};

  L.Operations.reserve(NumOperations);
  while (L.Operations.size() < NumOperations)
    if (const char *Fault = readOperation(L))
      return Fault;

  L.Results.resize(NumResults);
  for (ValueId &Id : L.Results)
    if ((Id = read(2)) >= NumOperations)
      return "a result is not defined";
  if (Overran || Next != End)
    return "the results do not end at the checksum";
  if (L.countResultDwords() > MaxDerivedDwords)
    return "there are too many results";
  return nullptr;
}

std::optional<Listing> derived::decode(const uint8_t *Bytes, size_t Size,
                                       std::string &Error) {
  Error = checkEnvelope(Bytes, Size);
  if (!Error.empty())
    return std::nullopt;
  Listing L;
  BodyReader Reader(Bytes + BodyOffset, Bytes + Size - ChecksumSize,
                    readLittleEndian(Bytes + VersionOffset, 2));
  if (const char *Fault = Reader.readListing(L)) {
    Error = "the program is invalid after " +
            std::to_string(L.Operations.size()) + " operations: " + Fault;
    return std::nullopt;
  }
  return L;
}
