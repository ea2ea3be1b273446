// Program.cpp - Schedules a program once, and runs the schedule for each draw.

#include "Compiler/DerivedConstants/Runtime/Program.h"

#include "Compiler/DerivedConstants/Runtime/Encoding.h"
#include "Compiler/DerivedConstants/Runtime/FloatEnvironment.h"
#include "Compiler/DerivedConstants/Runtime/Kernels.h"

#include <algorithm>
#include <numeric>

using namespace IGC;
using namespace IGC::derived;

/// The operations of a listing, grouped so that no loop has to ask their kind.
class DerivedConstantsProgram::Schedule {
public:
  explicit Schedule(Listing Decoded);

  const Listing &getListing() const { return Source; }

  /// Not inlined, so that a small program does not get a large one's frame.
  template <unsigned Capacity>
  [[gnu::noinline]] void run(const DrawBindings &Bindings,
                             uint32_t *Results) const {
    uint64_t Values[Capacity];
    readBuffers(Bindings, Values);
    // The driver's callbacks run under the driver's floating-point modes.
    readOtherBlocks(Bindings, Values);
    readResources(Bindings, Values);
    compute(Values);
    writeResults(Values, Results);
  }

private:
  struct Input {
    uint64_t Immediate;
    ValueId Id;
    uint8_t Bytes;
  };

  void readBuffers(const DrawBindings &Bindings, uint64_t *Values) const;
  void readOtherBlocks(const DrawBindings &Bindings, uint64_t *Values) const;
  void readResources(const DrawBindings &Bindings, uint64_t *Values) const;
  void compute(uint64_t *Values) const;
  void writeResults(const uint64_t *Values, uint32_t *Results) const;

  Listing Source;
  std::vector<Input> Constants;
  std::vector<Input> Loads;
  /// Sorted, which brings the reads of one block or resource together.
  std::vector<Input> OtherLoads, ResourceFields;
  std::vector<Step> Steps;
};

static Step makeStep(const Listing &L, ValueId Id) {
  const Operation &O = L.Operations[Id];
  ValueType First = L.getType(O.Operands[0]);
  Kernel Run = selectFloatKernel(
      O.Op, O.Type, First,
      O.KeepsDenormals ? FlushModes{false, false, false} : L.Flush);
  return {Run ? Run : selectIntegerKernel(O.Op), getMask(getBits(O.Type)), Id,
          O.Operands, uint8_t(getBits(First))};
}

/// Returns the operations by depth. Neighbours then seldom depend on each
/// other, so the processor overlaps them.
static std::vector<ValueId> orderByDepth(const Listing &L) {
  size_t Size = L.Operations.size();
  std::vector<ValueId> Depths(Size), Starts(Size + 1), Order(Size);
  for (size_t Id = 0; Id < Size; ++Id) {
    const Operation &O = L.Operations[Id];
    for (unsigned I = 0, Arity = getArity(O.Op); I < Arity; ++I)
      Depths[Id] = std::max<ValueId>(Depths[Id], Depths[O.Operands[I]] + 1);
    ++Starts[Depths[Id] + 1];
  }
  std::partial_sum(Starts.begin(), Starts.end(), Starts.begin());
  for (size_t Id = 0; Id < Size; ++Id)
    Order[Starts[Depths[Id]]++] = Id;
  return Order;
}

DerivedConstantsProgram::Schedule::Schedule(Listing Decoded)
    : Source(std::move(Decoded)) {
  Steps.reserve(Source.Operations.size());
  for (ValueId Id : orderByDepth(Source)) {
    const Operation &O = Source.Operations[Id];
    Input In = {O.Immediate, Id, uint8_t(getBytes(O.Type))};
    if (O.Op == Opcode::Constant)
      Constants.push_back(In);
    else if (O.Op == Opcode::Load)
      (BufferAddress::unpack(O.Immediate).Buffer < NumConstantBuffers
           ? Loads
           : OtherLoads)
          .push_back(In);
    else if (O.Op == Opcode::ResInfo)
      ResourceFields.push_back(In);
    else
      Steps.push_back(makeStep(Source, Id));
  }
  for (std::vector<Input> *List : {&OtherLoads, &ResourceFields})
    std::sort(List->begin(), List->end(),
              [](Input A, Input B) { return A.Immediate < B.Immediate; });
}

static uint64_t readScalar(const DrawBindings::Buffer &Buffer, uint32_t Offset,
                           unsigned Bytes) {
  const auto *Data = static_cast<const uint8_t *>(Buffer.Data);
  bool IsInside = Data && Offset + Bytes <= Buffer.Size;
  return IsInside ? readLittleEndian(Data + Offset, Bytes) : 0;
}

void DerivedConstantsProgram::Schedule::readBuffers(
    const DrawBindings &Bindings, uint64_t *Values) const {
  for (const Input &Load : Loads) {
    BufferAddress Address = BufferAddress::unpack(Load.Immediate);
    Values[Load.Id] = readScalar(Bindings.Buffers[Address.Buffer],
                                 Address.Offset, Load.Bytes);
  }
}

static DrawBindings::Buffer findBlock(const DrawBindings &Bindings,
                                      const UniformBlock &Block) {
  if (Block.Kind == UniformBlock::PushConstants)
    return Bindings.PushConstants;
  if (Block.Kind == UniformBlock::Argument)
    return Block.Id < Bindings.Arguments.size() ? Bindings.Arguments[Block.Id]
                                                : DrawBindings::Buffer();
  if (!Bindings.GetBindlessBuffer)
    return {};
  uint32_t Base = Block.BaseDword ? readScalar(Bindings.PushConstants,
                                               4 * *Block.BaseDword, 4)
                                  : 0;
  return Bindings.GetBindlessBuffer(Base + Block.Id);
}

void DerivedConstantsProgram::Schedule::readOtherBlocks(
    const DrawBindings &Bindings, uint64_t *Values) const {
  std::optional<uint32_t> Found;
  DrawBindings::Buffer Block;
  for (const Input &Load : OtherLoads) {
    BufferAddress Address = BufferAddress::unpack(Load.Immediate);
    if (Found != Address.Buffer) {
      Found = Address.Buffer;
      Block = findBlock(Bindings, Address.getBlock());
    }
    Values[Load.Id] = readScalar(Block, Address.Offset, Load.Bytes);
  }
}

void DerivedConstantsProgram::Schedule::readResources(
    const DrawBindings &Bindings, uint64_t *Values) const {
  std::optional<uint64_t> Asked;
  std::array<uint32_t, 4> Answer = {};
  for (const Input &In : ResourceFields) {
    ResourceField Field = ResourceField::unpack(In.Immediate);
    uint64_t Resource = In.Immediate - Field.Component;
    if (Asked != Resource && Bindings.GetResInfo) {
      Asked = Resource;
      Answer = {};
      Bindings.GetResInfo(Answer.data(), Field.Id, Field.Lod, Field.IsUAV);
    }
    Values[In.Id] = Answer[Field.Component];
  }
}

void DerivedConstantsProgram::Schedule::compute(uint64_t *Values) const {
  for (const Input &Constant : Constants)
    Values[Constant.Id] = Constant.Immediate;
  DefaultFloatEnvironment Environment;
  for (const Step &S : Steps)
    Values[S.Id] = S.Run({S, Values}) & S.Mask;
}

void DerivedConstantsProgram::Schedule::writeResults(const uint64_t *Values,
                                                     uint32_t *Results) const {
  for (ValueId Id : Source.Results) {
    *Results++ = Values[Id];
    if (getBits(Source.getType(Id)) == 64)
      *Results++ = Values[Id] >> 32;
  }
}

std::optional<DerivedConstantsProgram>
DerivedConstantsProgram::decode(const void *Bytes, size_t Size,
                                std::string &Error) {
  std::optional<Listing> L = derived::decode(
      static_cast<const uint8_t *>(Bytes), Bytes ? Size : 0, Error);
  if (!L)
    return std::nullopt;
  return DerivedConstantsProgram(std::make_shared<Schedule>(std::move(*L)));
}

std::vector<uint8_t> DerivedConstantsProgram::encodeEmpty() {
  return encode(Listing());
}

void DerivedConstantsProgram::evaluate(const DrawBindings &Bindings,
                                       uint32_t *Results) const {
  size_t Size = Plan->getListing().Operations.size();
  if (Size <= 256)
    Plan->run<256>(Bindings, Results);
  else if (Size <= 2048)
    Plan->run<2048>(Bindings, Results);
  else
    Plan->run<MaxOperations>(Bindings, Results);
}

unsigned DerivedConstantsProgram::getResultDwords() const {
  return Plan->getListing().countResultDwords();
}

uint32_t DerivedConstantsProgram::getBytesRead(unsigned Buffer) const {
  return Plan->getListing().countBytesRead(Buffer);
}

std::vector<ProgramInput> DerivedConstantsProgram::getInputs() const {
  return Plan->getListing().getInputs();
}

std::string DerivedConstantsProgram::print() const {
  return Plan->getListing().print();
}
