// Listing.cpp - The typing rules of a program, and its text form.

#include "Compiler/DerivedConstants/Runtime/Listing.h"

#include <algorithm>
#include <locale>
#include <map>
#include <sstream>
#include <tuple>

using namespace IGC;
using namespace IGC::derived;

namespace {

/// What a signature asks of one type.
enum Rule : uint8_t { Any, Int, Float, Bool, Dword, AsResult, AsFirst, AsWide };

struct Signature {
  Rule Result;
  uint8_t Arity;
  std::array<Rule, 3> Operands;
};

constexpr Signature Input = {Any, 0, {}};
constexpr Signature DwordInput = {Dword, 0, {}};
constexpr Signature Choice = {Any, 3, {Bool, AsResult, AsResult}};
constexpr Signature Reinterpretation = {Any, 1, {AsWide}};
constexpr Signature IntToInt = {Int, 1, {Int}};
constexpr Signature IntToFloat = {Float, 1, {Int}};
constexpr Signature FloatToInt = {Int, 1, {Float}};
constexpr Signature FloatToFloat = {Float, 1, {Float}};
constexpr Signature IntUnary = {Int, 1, {AsResult}};
constexpr Signature IntBinary = {Int, 2, {AsResult, AsResult}};
constexpr Signature IntTernary = {Int, 3, {AsResult, AsResult, AsResult}};
constexpr Signature IntCompare = {Bool, 2, {Int, AsFirst}};
constexpr Signature FloatUnary = {Float, 1, {AsResult}};
constexpr Signature FloatBinary = {Float, 2, {AsResult, AsResult}};
constexpr Signature FloatTernary = {Float, 3, {AsResult, AsResult, AsResult}};
constexpr Signature FloatCompare = {Bool, 2, {Float, AsFirst}};
constexpr Signature FloatAndInt = {Float, 2, {AsResult, Dword}};

constexpr Signature Signatures[] = {
#define OPCODE(Name, Signature) Signature,
#include "Compiler/DerivedConstants/Runtime/Opcodes.def"
};

} // namespace

unsigned derived::getArity(Opcode Op) {
  return Signatures[static_cast<unsigned>(Op)].Arity;
}

static constexpr unsigned IdBits = 22, BaseBits = 8;

std::optional<BufferAddress> BufferAddress::make(const UniformBlock &Block,
                                                 uint32_t Offset) {
  constexpr uint32_t NumIds[] = {NumConstantBuffers, 1, 1 << IdBits,
                                 1 << IdBits};
  if (Block.Kind > UniformBlock::Bindless || Block.Id >= NumIds[Block.Kind] ||
      (Block.BaseDword && (Block.Kind != UniformBlock::Bindless ||
                           *Block.BaseDword >= MaxDerivedDwords)))
    return std::nullopt;
  uint32_t Base = Block.BaseDword ? *Block.BaseDword + 1 : 0;
  return {
      {(uint32_t(Block.Kind) << BaseBits | Base) << IdBits | Block.Id, Offset}};
}

UniformBlock BufferAddress::getBlock() const {
  UniformBlock Block = {UniformBlock::KindType(Buffer >> (IdBits + BaseBits)),
                        uint32_t(Buffer & getMask(IdBits))};
  if (uint8_t Base = Buffer >> IdBits)
    Block.BaseDword = Base - 1;
  return Block;
}

unsigned Listing::countResultDwords() const {
  unsigned Dwords = 0;
  for (ValueId Id : Results)
    Dwords += getDwords(getType(Id));
  return Dwords;
}

uint32_t Listing::countBytesRead(unsigned Buffer) const {
  uint32_t End = 0;
  for (const Operation &O : Operations) {
    BufferAddress Address = BufferAddress::unpack(O.Immediate);
    if (O.Op == Opcode::Load && Address.Buffer == Buffer)
      End = std::max(End, Address.Offset + getBytes(O.Type));
  }
  return End;
}

std::vector<ProgramInput> Listing::getInputs() const {
  std::map<std::tuple<uint8_t, uint32_t, std::optional<uint8_t>, uint32_t>,
           ProgramInput>
      Sorted;
  auto Note = [&](const UniformBlock &Block, uint32_t End) {
    ProgramInput &In =
        Sorted[{Block.Kind, Block.Id, Block.BaseDword, Block.Lod}];
    In = {Block, std::max(In.Bytes, End)};
  };
  for (const Operation &O : Operations) {
    if (O.Op == Opcode::ResInfo)
      Note(ResourceField::unpack(O.Immediate).getBlock(), 16);
    if (O.Op != Opcode::Load)
      continue;
    BufferAddress Address = BufferAddress::unpack(O.Immediate);
    UniformBlock Block = Address.getBlock();
    Note(Block, Address.Offset + getBytes(O.Type));
    if (Block.BaseDword)
      Note({UniformBlock::PushConstants}, 4 * (*Block.BaseDword + 1));
  }
  std::vector<ProgramInput> Inputs;
  Inputs.reserve(Sorted.size());
  for (const auto &[Key, In] : Sorted)
    Inputs.push_back(In);
  return Inputs;
}

static bool obeys(ValueType T, Rule R, ValueType Result, ValueType First) {
  switch (R) {
  case Any:
    return true;
  case Int:
    return !isFloat(T);
  case Float:
    return isFloat(T);
  case Bool:
    return T == ValueType::I1;
  case Dword:
    return T == ValueType::I32;
  case AsResult:
    return T == Result;
  case AsFirst:
    return T == First;
  case AsWide:
    return getBits(T) == getBits(Result);
  }
  return false;
}

static const char *findFaultInImmediate(const Operation &O) {
  if (O.Op == Opcode::Constant && O.Immediate > getMask(getBits(O.Type)))
    return "the constant is too wide for its type";
  if (O.Op == Opcode::Load) {
    BufferAddress Address = BufferAddress::unpack(O.Immediate);
    if (!BufferAddress::make(Address.getBlock(), Address.Offset))
      return "there is no such buffer";
    if (Address.Offset > UINT32_MAX - getBytes(O.Type))
      return "the offset is too large";
  }
  if (O.Op == Opcode::ResInfo) {
    ResourceField Field = ResourceField::unpack(O.Immediate);
    if (Field.Component > 3 || Field.pack() != O.Immediate)
      return "there is no such field of a resource";
  }
  return nullptr;
}

const char *Listing::findFault(const Operation &O) const {
  const Signature &S = Signatures[static_cast<unsigned>(O.Op)];
  bool NeedsBytes = O.Op == Opcode::Load || O.Op == Opcode::ByteSwap;
  if (!obeys(O.Type, S.Result, O.Type, O.Type) ||
      (NeedsBytes && O.Type == ValueType::I1))
    return "the result has the wrong type";
  for (unsigned I = 0; I < S.Arity; ++I) {
    if (O.Operands[I] >= Operations.size())
      return "an operand is not defined yet";
    if (!obeys(getType(O.Operands[I]), S.Operands[I], O.Type,
               getType(O.Operands[0])))
      return "an operand has the wrong type";
  }
  return findFaultInImmediate(O);
}

std::string derived::getName(Opcode Op) {
  static constexpr const char *Names[] = {
#define OPCODE(Name, Signature) #Name,
#include "Compiler/DerivedConstants/Runtime/Opcodes.def"
  };
  std::string Name = Names[static_cast<unsigned>(Op)];
  for (char &C : Name)
    C = std::tolower(C, std::locale::classic());
  return Name;
}

static void printBlock(const UniformBlock &Block, std::ostream &OS) {
  if (Block.Kind == UniformBlock::PushConstants)
    OS << "push";
  else if (Block.Kind != UniformBlock::Bindless)
    OS << (Block.Kind == UniformBlock::Argument ? "arg" : "cb") << Block.Id;
  else if (Block.BaseDword)
    OS << "bindless(push[" << 4 * *Block.BaseDword << "] + " << Block.Id << ')';
  else
    OS << "bindless(" << Block.Id << ')';
}

static void printOperation(const Operation &O, std::ostream &OS) {
  OS << getName(O.Op) << (isFloat(O.Type) ? " f" : " i") << getBits(O.Type);
  for (unsigned I = 0; I < getArity(O.Op); ++I)
    OS << (I ? ", %" : " %") << O.Operands[I];
  if (O.KeepsDenormals)
    OS << ", keeping denormals";

  if (O.Op == Opcode::Constant) {
    OS << " 0x" << std::hex << O.Immediate << std::dec;
  } else if (O.Op == Opcode::Load) {
    BufferAddress Address = BufferAddress::unpack(O.Immediate);
    printBlock(Address.getBlock(), OS << ' ');
    OS << '[' << Address.Offset << ']';
  } else if (O.Op == Opcode::ResInfo) {
    ResourceField Field = ResourceField::unpack(O.Immediate);
    OS << (Field.IsUAV ? " uav" : " texture") << Field.Id << '.'
       << "xyzw"[Field.Component] << ", lod " << Field.Lod;
  }
}

std::string Listing::print() const {
  std::ostringstream OS;
  OS.imbue(std::locale::classic());
  auto Mode = [](bool Flushes) { return Flushes ? "flush" : "retain"; };
  OS << "denormals: f16 " << Mode(Flush.Half) << ", f32 " << Mode(Flush.Float)
     << ", f64 " << Mode(Flush.Double) << '\n';
  for (size_t Id = 0; Id < Operations.size(); ++Id) {
    printOperation(Operations[Id], OS << '%' << Id << " = ");
    OS << '\n';
  }
  unsigned Dword = 0;
  for (ValueId Id : Results) {
    OS << "dword " << Dword << " = %" << Id << '\n';
    Dword += getDwords(getType(Id));
  }
  return OS.str();
}
