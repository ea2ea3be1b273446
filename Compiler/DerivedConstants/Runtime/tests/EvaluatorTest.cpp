// EvaluatorTest.cpp - What the evaluator promises beyond the IR's arithmetic.

#include "Compiler/DerivedConstants/Runtime/Encoding.h"
#include "Compiler/DerivedConstants/Runtime/FloatEnvironment.h"
#include "Compiler/DerivedConstants/Runtime/FloatFormats.h"
#include "Compiler/DerivedConstants/Runtime/Program.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

#include <cfenv>
#include <random>
#include <thread>

using namespace IGC;
using namespace IGC::derived;
using testing::ElementsAre;

namespace {

constexpr FlushModes RetainAll = {false, false, false};
constexpr uint32_t One = 0x3f800000, Half = 0x3f000000;

DerivedConstantsProgram compile(const Listing &L) {
  std::vector<uint8_t> Bytes = encode(L);
  std::string Error;
  return DerivedConstantsProgram::decode(Bytes.data(), Bytes.size(), Error)
      .value();
}

std::vector<uint32_t> run(const DerivedConstantsProgram &Program,
                          const DrawBindings &Bindings = {}) {
  std::vector<uint32_t> Results(Program.getResultDwords());
  Program.evaluate(Bindings, Results.data());
  return Results;
}

/// Applies one operation to two constants.
uint64_t apply(Opcode Op, ValueType Type, uint64_t A, uint64_t B,
               FlushModes Flush = RetainAll) {
  std::vector<uint32_t> Dwords = run(compile({Flush,
                                              {{Opcode::Constant, Type, {}, A},
                                               {Opcode::Constant, Type, {}, B},
                                               {Op, Type, {0, 1}}},
                                              {2}}));
  return Dwords.size() == 2 ? uint64_t(Dwords[1]) << 32 | Dwords[0] : Dwords[0];
}

Operation load(ValueType Type, BufferAddress Address) {
  return {Opcode::Load, Type, {}, Address.pack()};
}

/// Adds the first dword of buffer 0 to itself, \p Size times in all.
Listing makeMultiple(unsigned Size) {
  Listing L = {{}, {load(ValueType::I32, {0, 0})}, {ValueId(Size - 1)}};
  for (unsigned Id = 1; Id < Size; ++Id)
    L.Operations.push_back({Opcode::Add, ValueType::I32, {0, ValueId(Id - 1)}});
  return L;
}

TEST(EvaluatorTest, ReadsOutsideABufferGiveZero) {
  DerivedConstantsProgram Program =
      compile({{},
               {load(ValueType::I32, {0, 1}), load(ValueType::I32, {0, 2}),
                load(ValueType::I8, {0, 4}), load(ValueType::I8, {0, 5}),
                load(ValueType::I32, {0, UINT32_MAX - 4}),
                load(ValueType::I32, {1, 0}), load(ValueType::I32, {2, 0})},
               {0, 1, 2, 3, 4, 5, 6}});
  const uint8_t Bytes[] = {1, 2, 3, 4, 5};
  DrawBindings Bindings;
  Bindings.Buffers[0] = {Bytes, sizeof(Bytes)};
  Bindings.Buffers[2] = {nullptr, 64};
  EXPECT_THAT(run(Program, Bindings),
              ElementsAre(0x05040302, 0, 5, 0, 0, 0, 0));
  EXPECT_EQ(Program.getBytesRead(1), 4U);
  EXPECT_EQ(Program.getBytesRead(3), 0U);
}

TEST(EvaluatorTest, AsksAboutEachResourceOnce) {
  auto Ask = [](ResourceField Field) {
    return Operation{Opcode::ResInfo, ValueType::I32, {}, Field.pack()};
  };
  DerivedConstantsProgram Program =
      compile({{},
               {Ask({0, 0, 7, false}), Ask({0, 0, 7, true}),
                Ask({1, 0, 7, false}), Ask({1, 2, 7, false})},
               {0, 1, 2, 3}});
  EXPECT_THAT(run(Program), ElementsAre(0, 0, 0, 0));

  unsigned Calls = 0;
  DrawBindings Bindings;
  Bindings.GetResInfo = [&](uint32_t *Result, uint32_t Id, uint32_t Lod,
                            bool IsUAV) {
    ++Calls;
    Result[0] = Id + IsUAV;
    Result[1] = 64 >> Lod;
  };
  EXPECT_THAT(run(Program, Bindings), ElementsAre(7, 8, 64, 16));
  EXPECT_EQ(Calls, 3U);
}

TEST(EvaluatorTest, NoIntegerOperationTraps) {
  for (ValueType T :
       {ValueType::I8, ValueType::I16, ValueType::I32, ValueType::I64}) {
    uint64_t Ones = getMask(getBits(T)), Least = Ones / 2 + 1;
    EXPECT_EQ(apply(Opcode::UDiv, T, 5, 0), Ones);
    EXPECT_EQ(apply(Opcode::SDiv, T, 5, 0), Ones);
    EXPECT_EQ(apply(Opcode::URem, T, 5, 0), 5U);
    EXPECT_EQ(apply(Opcode::SRem, T, 5, 0), 5U);
    EXPECT_EQ(apply(Opcode::SDiv, T, Least, Ones), Least);
    EXPECT_EQ(apply(Opcode::SRem, T, Least, Ones), 0U);
    EXPECT_EQ(apply(Opcode::Shl, T, 1, Ones), Least);
    EXPECT_EQ(apply(Opcode::LShr, T, Least, Ones), 1U);
    EXPECT_EQ(apply(Opcode::AShr, T, Least, Ones), Ones);
  }
}

TEST(EvaluatorTest, EachTypeHasItsOwnDenormalMode) {
  for (unsigned Modes = 0; Modes < 8; ++Modes) {
    FlushModes Flush = {bool(Modes & 1), bool(Modes & 2), bool(Modes & 4)};
    EXPECT_EQ(apply(Opcode::FAdd, ValueType::F16, 1, 1, Flush),
              Flush.Half ? 0U : 2U);
    EXPECT_EQ(apply(Opcode::FAdd, ValueType::F32, 1, 1, Flush),
              Flush.Float ? 0U : 2U);
    EXPECT_EQ(apply(Opcode::FAdd, ValueType::F64, 1, 1, Flush),
              Flush.Double ? 0U : 2U);
  }
  // A flushed result keeps its sign, and a change of sign flushes nothing.
  EXPECT_EQ(apply(Opcode::FMul, ValueType::F32, 0x80800000, Half, {}),
            0x80000000);
  EXPECT_EQ(apply(Opcode::FNeg, ValueType::F32, 1, 0, {}), 0x80000001);
}

TEST(EvaluatorTest, EveryHalfSurvivesWideningAndNarrowing) {
  for (unsigned Bits = 0; Bits <= UINT16_MAX; ++Bits) {
    float Value = Binary16::toHost(Bits);
    unsigned QuietBit = std::isnan(Value) ? 0x200 : 0;
    ASSERT_EQ(Binary16::round(Value), Bits | QuietBit);
  }
}

void expectDefaultArithmetic() {
  constexpr uint32_t Three = 0x40400000, Tiny = 0x00800000, Max = 0x7f7fffff;
  EXPECT_EQ(apply(Opcode::FDiv, ValueType::F32, One, Three), 0x3eaaaaabU);
  EXPECT_EQ(apply(Opcode::FAdd, ValueType::F32, One, Tiny), One);
  EXPECT_EQ(apply(Opcode::FAdd, ValueType::F16, 0x3c00, 1), 0x3c00U);
  EXPECT_EQ(apply(Opcode::RoundEven, ValueType::F32, Half, 0), 0U);
  EXPECT_EQ(apply(Opcode::FMul, ValueType::F32, Tiny, Half), Tiny / 2);
  EXPECT_EQ(apply(Opcode::FAdd, ValueType::F32, 1, 1), 2U);
  EXPECT_EQ(apply(Opcode::FAdd, ValueType::F32, Max, Max), 0x7f800000U);
  EXPECT_EQ(apply(Opcode::FDiv, ValueType::F32, One, 0), 0x7f800000U);
  EXPECT_TRUE(std::isnan(
      bitCast<float>(uint32_t(apply(Opcode::FRem, ValueType::F32, One, 0)))));
}

TEST(EvaluatorTest, IgnoresAndKeepsTheRoundingMode) {
  for (int Mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST}) {
    std::fesetround(Mode);
    expectDefaultArithmetic();
    EXPECT_EQ(std::fegetround(), Mode);
  }
}

#ifdef __x86_64__
TEST(EvaluatorTest, IgnoresAndKeepsFlushingAndTraps) {
  constexpr unsigned FlushesAndTrapsOnAll = 0x8040;
  unsigned Saved = FloatControlRegister::get();
  FloatControlRegister::set(FlushesAndTrapsOnAll);
  expectDefaultArithmetic();
  unsigned After = FloatControlRegister::get();
  FloatControlRegister::set(Saved);
  EXPECT_EQ(After, FlushesAndTrapsOnAll);
}
#endif

template <typename Format> void expectTwoUlps(ValueType Type) {
  using Host = typename Format::Host;
  using Reference = long double (*)(long double);
  const std::pair<Opcode, Reference> Functions[] = {
      {Opcode::Exp, expl},
      {Opcode::Exp2, exp2l},
      {Opcode::Log, logl},
      {Opcode::Log2, log2l},
      {Opcode::Log10, log10l},
      {Opcode::Sin, sinl},
      {Opcode::Cos, cosl},
      {Opcode::Tan, tanl},
      {Opcode::Asin, asinl},
      {Opcode::Acos, acosl},
      {Opcode::Atan, atanl},
      {Opcode::Sinh, sinhl},
      {Opcode::Cosh, coshl},
      {Opcode::Tanh, tanhl},
      {Opcode::Pow, [](long double X) { return powl(X, X); }}};
  std::mt19937_64 Random(1);
  for (auto [Op, Exact] : Functions) {
    for (unsigned Round = 0; Round < 200; ++Round) {
      uint64_t Bits =
          Format::round(std::ldexp(double(Random()), -60 - Round % 8));
      Host Input = Format::toHost(Bits);
      uint64_t Expected = Format::round(Exact(Input));
      if (std::isnan(Format::toHost(Expected)))
        continue;
      uint64_t Actual = apply(Op, Type, Bits, Bits);
      ASSERT_LE(std::max(Actual, Expected) - std::min(Actual, Expected), 2U)
          << "opcode " << int(Op) << " of " << Input;
    }
  }
}

TEST(EvaluatorTest, TranscendentalsAreWithinTwoUlps) {
  expectTwoUlps<Binary16>(ValueType::F16);
  expectTwoUlps<Binary32>(ValueType::F32);
  expectTwoUlps<Binary64>(ValueType::F64);
}

TEST(EvaluatorTest, RunsProgramsOfEverySize) {
  const uint8_t Three[4] = {3};
  DrawBindings Bindings;
  Bindings.Buffers[0] = {Three, sizeof(Three)};
  for (unsigned Size : {1U, 256U, 257U, 2048U, 2049U, MaxOperations})
    EXPECT_THAT(run(compile(makeMultiple(Size)), Bindings),
                ElementsAre(3 * Size));
}

TEST(EvaluatorTest, ThreadsShareOneProgram) {
  const DerivedConstantsProgram Program = compile(makeMultiple(100));
  std::vector<std::thread> Threads;
  Threads.reserve(8);
  for (uint8_t Index = 0; Index < 8; ++Index)
    Threads.emplace_back([&Program, Index] {
      const uint8_t Input[4] = {Index};
      DrawBindings Bindings;
      Bindings.Buffers[0] = {Input, sizeof(Input)};
      for (unsigned Draw = 0; Draw < 1000; ++Draw)
        ASSERT_EQ(run(Program, Bindings)[0], 100U * Index);
    });
  for (std::thread &Thread : Threads)
    Thread.join();
}

thread_local unsigned Allocations = 0;

TEST(EvaluatorTest, AllocatesNothing) {
  for (unsigned Size : {10U, MaxOperations}) {
    unsigned AtStart = Allocations;
    DerivedConstantsProgram Program = compile(makeMultiple(Size));
    unsigned AfterDecoding = Allocations;
    uint32_t Result;
    Program.evaluate({}, &Result);
    EXPECT_EQ(Allocations, AfterDecoding);
    EXPECT_GT(AfterDecoding, AtStart) << "allocations are not being counted";
  }
}

} // namespace

// The linker sends operator new here, by its mangled name. Unlike a
// replacement of the operator, this works beside a sanitizer's.
extern "C" void *__real__Znwm(size_t Size);
extern "C" void *__wrap__Znwm(size_t Size) {
  ++Allocations;
  return __real__Znwm(Size);
}
