// DecoderFuzzer.cpp - Feeds any bytes to the decoder, and runs what it accepts.

#include "Compiler/DerivedConstants/Runtime/Encoding.h"
#include "Compiler/DerivedConstants/Runtime/Program.h"

#include <cstdlib>

using namespace IGC;

static void require(bool Condition) {
  if (!Condition)
    std::abort();
}

/// Every buffer has its exact size, so that a sanitizer sees any overrun.
static void exercise(const std::vector<uint8_t> &Bytes) {
  std::string Error;
  auto Program =
      DerivedConstantsProgram::decode(Bytes.data(), Bytes.size(), Error);
  require(Program.has_value() == Error.empty());
  if (!Program)
    return;
  // A program has one encoding in a version, so no byte of it goes unchecked.
  std::vector<uint8_t> Again =
      derived::encode(*derived::decode(Bytes.data(), Bytes.size(), Error));
  require(Again[4] <= Bytes[4]);
  Again[4] = Bytes[4];
  derived::seal(Again);
  require(Again == Bytes);
  require(!Program->print().empty());

  DrawBindings Bindings;
  for (unsigned I = 0; I < NumConstantBuffers; I += 2)
    Bindings.Buffers[I] = {Bytes.data() + I, Bytes.size() - I};
  Bindings.PushConstants = Bindings.Buffers[0];
  Bindings.Arguments.assign(Bindings.Buffers.begin(), Bindings.Buffers.end());
  Bindings.GetBindlessBuffer = [&](uint32_t Handle) {
    return Bindings.Buffers[Handle % NumConstantBuffers];
  };
  Bindings.GetResInfo = [](uint32_t *Result, uint32_t Id, uint32_t Lod, bool) {
    Result[Lod % 4] = Id;
  };
  std::vector<uint32_t> Results(Program->getResultDwords());
  require(Results.size() <= MaxDerivedDwords);
  Program->evaluate(Bindings, Results.data());
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  std::vector<uint8_t> Bytes(Data, Data + Size);
  exercise(Bytes);
  // Otherwise the checksum would turn away nearly every input.
  derived::seal(Bytes);
  exercise(Bytes);
  return 0;
}
