// Uniforms.cpp - Plays the driver, which evaluates derived constants.

#include "Compiler/Target/ClangBuffers.h"
#include "common/ResourceAddrSpace.h"
#include "tools/check/execute/Interpreter.h"

using namespace llvm;

namespace IGC::check {

/// A program reads zeros past this many bytes of a block.
static constexpr uint32_t MaxBlockBytes = 1 << 20;

static std::vector<uint8_t> getBits(ArrayRef<Byte> Bytes) {
  std::vector<uint8_t> Bits;
  for (const Byte &B : Bytes)
    Bits.push_back(B.Bits);
  return Bits;
}

const std::vector<uint32_t> &Interpreter::getPushConstants() {
  constexpr unsigned SeededDwords = 256;
  Random Source(In.Seed);
  while (Payload.size() < SeededDwords)
    Payload.push_back(Source.integer(32, In.Sort).getZExtValue());
  return Payload;
}

/// The members of clang's cbuffers are globals, which have contents already.
std::vector<uint8_t> Interpreter::readConstantBuffer(unsigned Id,
                                                     uint64_t Size) {
  const Object &Bound =
      getResource(ResourceAddrSpace{CONSTANT_BUFFER, Id}.encode());
  std::vector<uint8_t> Bytes =
      getBits(Bound.Data.read(0, std::min(Size, Bound.Size)));
  std::map<uint32_t, const Value *> Members;
  for (const auto &[Global, At] : target::findBufferMembers(M))
    if (At && At->Block.Id == Id && At->Offset < Size)
      Members[At->Offset] = Global;
  for (auto [Offset, Global] : Members)
    if (const Object *O =
            Outcome.State.find(get(Global)[0].Bits.getZExtValue())) {
      Bytes.resize(Size);
      llvm::copy(getBits(O->Data.read(0, std::min(O->Size, Size - Offset))),
                 &Bytes[Offset]);
    }
  return Bytes;
}

std::vector<uint8_t> Interpreter::readArgument(const Argument &Parameter,
                                               const Lanes &Value,
                                               uint64_t Size) {
  if (!Parameter.getType()->isPointerTy())
    return getBits(encode(Value, Parameter.getType(), DL));
  Location At = find({Value[0], Parameter.getType()});
  if (!At.Owner || At.Offset >= At.Owner->Size)
    return {};
  return getBits(At.Owner->Data.read(
      At.Offset, std::min(Size, At.Owner->Size - At.Offset)));
}

std::vector<uint32_t>
Interpreter::evaluate(const DerivedConstantsProgram &Program, const Function *F,
                      ArrayRef<Lanes> Arguments) {
  std::deque<std::vector<uint8_t>> Storage;
  auto Keep = [&](std::vector<uint8_t> Bytes) {
    Storage.push_back(std::move(Bytes));
    return DrawBindings::Buffer{Storage.back().data(), Storage.back().size()};
  };
  DrawBindings Bindings;
  Bindings.GetResInfo = getResourceInfo;
  const std::vector<uint32_t> &Pushed = getPushConstants();
  Bindings.PushConstants = {Pushed.data(), 4 * Pushed.size()};
  Bindings.Arguments.resize(Arguments.size());
  uint32_t BindlessBytes = 0;
  for (const ProgramInput &Read : Program.getInputs()) {
    uint32_t Id = Read.Block.Id, Size = std::min(Read.Bytes, MaxBlockBytes);
    if (Read.Block.Kind == UniformBlock::ConstantBuffer)
      Bindings.Buffers[Id] = Keep(readConstantBuffer(Id, Size));
    else if (Read.Block.Kind == UniformBlock::Argument && Id < Arguments.size())
      Bindings.Arguments[Id] =
          Keep(readArgument(*F->getArg(Id), Arguments[Id], Size));
    else if (Read.Block.Kind == UniformBlock::Bindless)
      BindlessBytes = std::max(BindlessBytes, Size);
  }
  Bindings.GetBindlessBuffer = [&](uint32_t Handle) {
    const Object &Heap =
        getResource(ResourceAddrSpace{BINDLESS_CONSTANT_BUFFER}.encode());
    ByteString Bytes;
    for (uint32_t Offset = 0; Offset < BindlessBytes; ++Offset)
      Bytes.append(Heap.Data.read(uint32_t(Handle + Offset), 1));
    return Keep(getBits(Bytes));
  };
  std::vector<uint32_t> Results(Program.getResultDwords());
  Program.evaluate(Bindings, Results.data());
  return Results;
}

void Interpreter::appendDerivedArguments(const Function &F,
                                         std::vector<Lanes> &Arguments) {
  if (Env.KernelProgram && Arguments.size() < F.arg_size())
    for (uint32_t Dword : evaluate(*Env.KernelProgram, &F, Arguments))
      Arguments.push_back({Lane::of(32, Dword)});
}

Lanes Interpreter::readPayload(Type *T, const Lane &Index) {
  getPushConstants();
  if (Env.PayloadProgram && !std::exchange(HasResults, true)) {
    std::vector<uint32_t> Results = evaluate(*Env.PayloadProgram, nullptr, {});
    Payload.resize(std::max(Payload.size(), Env.FirstResult + Results.size()));
    llvm::copy(Results, &Payload[Env.FirstResult]);
  }
  if (!requireKnown(Index, "the index of a RuntimeValue"))
    return {};
  ArrayRef<uint8_t> Pushed(reinterpret_cast<const uint8_t *>(Payload.data()),
                           Payload.size() * 4);
  uint64_t Offset = Index.Bits.getLimitedValue(UINT32_MAX) * 4;
  uint64_t Size = DL.getTypeStoreSize(T);
  if (Offset + Size > Pushed.size())
    return stop(Ending::Undefined, "a RuntimeValue is past the payload");
  return decode(toByteString(Pushed.slice(Offset, Size)), T, DL);
}

} // namespace IGC::check
