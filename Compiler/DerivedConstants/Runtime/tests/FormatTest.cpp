// FormatTest.cpp - Stored programs keep opening, and damaged ones never do.

#include "Compiler/DerivedConstants/Runtime/Encoding.h"
#include "Compiler/DerivedConstants/Runtime/Program.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

#include <fstream>
#include <random>
#include <set>
#include <sstream>
#include <tuple>

using namespace IGC;
using namespace IGC::derived;
using testing::HasSubstr;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size);

namespace {

using Bytes = std::vector<uint8_t>;

struct StoredProgram {
  struct Result {
    uint32_t Dword;
    uint32_t Tolerance;
  };
  Bytes Contents;
  std::vector<Result> Results;
};

StoredProgram readVersion(unsigned Version, const char *Part = "") {
  StoredProgram Stored;
  std::ifstream File("Compiler/DerivedConstants/Runtime/tests/cases/version" +
                     std::to_string(Version) + Part + ".hex");
  for (std::string Line; std::getline(File, Line);) {
    if (Line.empty() || Line[0] == '#')
      continue;
    std::istringstream Hex(Line);
    for (unsigned Byte; Hex >> std::hex >> Byte;)
      Stored.Contents.push_back(Byte);
    size_t Arrow = Line.find('>');
    if (Arrow == std::string::npos)
      continue;
    std::istringstream Dwords(Line.substr(Arrow + 1));
    for (uint32_t Dword; Dwords >> std::hex >> Dword;)
      Stored.Results.push_back({Dword, Line[Arrow - 1] == '~' ? 2U : 0U});
  }
  EXPECT_FALSE(Stored.Results.empty());
  return Stored;
}

/// Returns the empty string for a program that opens.
std::string getError(const Bytes &Contents) {
  std::string Error;
  auto Program =
      DerivedConstantsProgram::decode(Contents.data(), Contents.size(), Error);
  EXPECT_EQ(Program.has_value(), Error.empty());
  return Error;
}

std::string getError(std::vector<Operation> Operations,
                     std::vector<ValueId> Results = {}) {
  return getError(encode({{}, std::move(Operations), std::move(Results)}));
}

void expectRecordedResults(const StoredProgram &Stored) {
  std::string Error;
  auto Program = DerivedConstantsProgram::decode(Stored.Contents.data(),
                                                 Stored.Contents.size(), Error);
  ASSERT_TRUE(Program) << Error;
  ASSERT_EQ(Program->getResultDwords(), Stored.Results.size());

  const uint8_t First[] = {0x9c, 0xff, 0xff, 0xff};
  const uint8_t Last[] = {0, 0, 0, 0, 0, 0, 0x20, 0xc0};
  DrawBindings Bindings;
  Bindings.Buffers[0] = {First, sizeof(First)};
  Bindings.Buffers[14] = {Last, sizeof(Last)};
  Bindings.GetResInfo = [](uint32_t *Result, uint32_t Id, uint32_t Lod,
                           bool IsUAV) {
    for (unsigned Component = 0; Component < 4; ++Component)
      Result[Component] = 10000 * IsUAV + 100 * Id + 10 * Lod + Component;
  };
  const uint32_t Pushed[] = {0, 0x1000};
  Bindings.PushConstants = {Pushed, sizeof(Pushed)};
  Bindings.Arguments = {{}, {}, {Last + 4, 4}};
  uint32_t Bindless = 0;
  Bindings.GetBindlessBuffer = [&](uint32_t Handle) {
    Bindless = Handle + 0x12340000;
    return DrawBindings::Buffer{&Bindless, sizeof(Bindless)};
  };
  std::vector<uint32_t> Results(Stored.Results.size());
  Program->evaluate(Bindings, Results.data());
  for (size_t I = 0; I < Results.size(); ++I)
    EXPECT_NEAR(Results[I], Stored.Results[I].Dword,
                Stored.Results[I].Tolerance)
        << "dword " << I;
}

TEST(FormatTest, VersionOneGivesItsRecordedResults) {
  expectRecordedResults(readVersion(1));
}

TEST(FormatTest, VersionTwoGivesItsRecordedResults) {
  expectRecordedResults(readVersion(2));
  expectRecordedResults(readVersion(2, "_blocks"));
}

TEST(FormatTest, OnlyVersionTwoNamesOtherBlocks) {
  Bytes Contents = readVersion(2, "_blocks").Contents;
  std::string Error;
  Listing L = decode(Contents.data(), Contents.size(), Error).value();
  EXPECT_EQ(encode(L), Contents);
  EXPECT_THAT(L.print(), HasSubstr("bindless(push[4] + 128)[0]"));
  Contents[4] = 1;
  seal(Contents);
  EXPECT_THAT(getError(Contents), HasSubstr("there is no such buffer"));
}

TEST(FormatTest, InputsAreListedInOrder) {
  Bytes Contents = readVersion(2, "_blocks").Contents;
  std::string Error;
  std::vector<std::tuple<int, uint32_t, uint32_t>> Inputs;
  for (auto [Block, Size] :
       decode(Contents.data(), Contents.size(), Error).value().getInputs())
    Inputs.emplace_back(Block.Kind, Block.Id, Size);
  EXPECT_EQ(Inputs, decltype(Inputs)({{UniformBlock::ConstantBuffer, 0, 4},
                                      {UniformBlock::PushConstants, 0, 8},
                                      {UniformBlock::Argument, 2, 4},
                                      {UniformBlock::Argument, 9, 4},
                                      {UniformBlock::Bindless, 64, 4},
                                      {UniformBlock::Bindless, 128, 4}}));
}

TEST(FormatTest, OnlyVersionTwoMayKeepDenormals) {
  Bytes Contents = readVersion(2).Contents;
  std::string Error;
  EXPECT_EQ(encode(decode(Contents.data(), Contents.size(), Error).value()),
            Contents);
  Contents[4] = 1;
  Contents.resize(Contents.size() - 4);
  seal(Contents);
  EXPECT_THAT(getError(Contents), HasSubstr("there is no such type"));
}

TEST(FormatTest, StoredProgramCoversEveryOpcodeAndType) {
  Bytes Contents = readVersion(1).Contents;
  std::string Error;
  std::optional<Listing> L = decode(Contents.data(), Contents.size(), Error);
  ASSERT_TRUE(L) << Error;
  std::set<Opcode> Opcodes;
  std::set<ValueType> Types;
  for (const Operation &O : L->Operations) {
    Opcodes.insert(O.Op);
    Types.insert(O.Type);
  }
  EXPECT_EQ(Opcodes.size(), static_cast<size_t>(Opcode::Count));
  EXPECT_EQ(Types.size(), NumValueTypes);
  EXPECT_EQ(encode(*L), Contents);
}

TEST(FormatTest, EmptyProgramHasNoResults) {
  Bytes Contents = DerivedConstantsProgram::encodeEmpty();
  std::string Error;
  auto Program =
      DerivedConstantsProgram::decode(Contents.data(), Contents.size(), Error);
  ASSERT_TRUE(Program) << Error;
  EXPECT_EQ(Program->getResultDwords(), 0U);
  Program->evaluate({}, nullptr);
}

TEST(FormatTest, EveryCutIsRefused) {
  for (Bytes Cut = readVersion(1).Contents; !Cut.empty();) {
    Cut.pop_back();
    ASSERT_THAT(getError(Bytes(Cut)), HasSubstr("cut short")) << Cut.size();
  }
}

TEST(FormatTest, EveryFlippedBitIsRefused) {
  Bytes Contents = readVersion(1).Contents;
  for (size_t Bit = 0; Bit < 8 * Contents.size(); ++Bit) {
    Contents[Bit / 8] ^= 1 << Bit % 8;
    ASSERT_NE(getError(Contents), "") << Bit;
    Contents[Bit / 8] ^= 1 << Bit % 8;
  }
}

TEST(FormatTest, ForeignBytesAreNamed) {
  EXPECT_THAT(getError(Bytes{'B', 'C', 0xc0, 0xde}),
              HasSubstr("not a derived-constants program"));
  Bytes Newer = DerivedConstantsProgram::encodeEmpty();
  Newer[4] = 3;
  EXPECT_THAT(getError(Newer), HasSubstr("version 3, which is newer"));
  Bytes Padded = DerivedConstantsProgram::encodeEmpty();
  Padded.push_back(0);
  EXPECT_THAT(getError(Padded), HasSubstr("bytes after its end"));
}

TEST(FormatTest, InvalidProgramWithRightChecksumIsRefused) {
  const Operation Wide = {Opcode::Constant, ValueType::I64};
  auto LoadAt = [](BufferAddress Address) {
    return Operation{Opcode::Load, ValueType::F32, {}, Address.pack()};
  };
  EXPECT_THAT(getError({Wide, {Opcode::Add, ValueType::I64, {0, 1}}}),
              HasSubstr("not defined yet"));
  EXPECT_THAT(getError({Wide, {Opcode::Add, ValueType::I32, {0, 0}}}),
              HasSubstr("operand has the wrong type"));
  EXPECT_THAT(getError({Wide, {Opcode::FAdd, ValueType::I64, {0, 0}}}),
              HasSubstr("result has the wrong type"));
  EXPECT_THAT(getError({Operation{Opcode::Constant, ValueType::I1, {}, 2}}),
              HasSubstr("too wide"));
  EXPECT_THAT(getError({Operation{Opcode::ResInfo, ValueType::I32, {}, 4}}),
              HasSubstr("no such field"));
  // Too high a slot, an id of the push constants, and two wrong base dwords.
  for (uint32_t Buffer : {15U, 0x40000001U, 0x80400000U, 0xe0400000U})
    EXPECT_THAT(getError({LoadAt({Buffer, 0})}), HasSubstr("no such buffer"));
  EXPECT_THAT(getError({LoadAt({0, UINT32_MAX - 3})}), HasSubstr("too large"));
  EXPECT_THAT(getError({Wide}, {1}), HasSubstr("result is not defined"));
  EXPECT_EQ(getError({Wide}, std::vector<ValueId>(64)), "");
  EXPECT_THAT(getError({Wide}, std::vector<ValueId>(65)),
              HasSubstr("too many results"));
  EXPECT_THAT(getError(std::vector<Operation>(MaxOperations + 1)),
              HasSubstr("too many operations"));
}

TEST(FormatTest, FuzzTargetSurvivesSeededMutations) {
  const Bytes Originals[] = {readVersion(1).Contents,
                             readVersion(2, "_blocks").Contents};
  std::mt19937 Random(1);
  unsigned Accepted = 0;
  for (unsigned Round = 0; Round < 4000; ++Round) {
    Bytes Mutant = Originals[Round >= 3000];
    for (unsigned Edits = 1 + Random() % 3; Edits; --Edits)
      Mutant[Random() % Mutant.size()] = Random() % (Round % 2 ? 16 : 256);
    if (Round % 8 == 0)
      Mutant.resize(Random() % Mutant.size());
    LLVMFuzzerTestOneInput(Mutant.data(), Mutant.size());
    seal(Mutant);
    Accepted += getError(Mutant).empty();
  }
  EXPECT_GT(Accepted, 100U) << "too few mutants reach the evaluator";
}

} // namespace
