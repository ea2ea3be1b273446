// EmitTest.cpp - A program's function gives what the evaluator does.

#include "Compiler/DeriveConstants.h"
#include "Compiler/DerivedConstants/ProgramBuilder.h"
#include "Compiler/DerivedConstants/Runtime/Encoding.h"
#include "common/LLVMCompat/IR.h"
#include "common/LLVMCompat/Jit.h"
#include "tools/check/execute/Floats.h"
#include "tools/check/execute/Random.h"

#include "llvm/ExecutionEngine/Orc/ExecutionUtils.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/TargetSelect.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::derived;
using testing::HasSubstr;

namespace {

constexpr unsigned NumOperands = 3;

/// Three operands of each type, from buffer 0.
Listing loadOperands(FlushModes Flush) {
  Listing L = {Flush, {}, {}};
  for (unsigned T = 0; T < NumValueTypes; ++T)
    for (unsigned I = 0; I < NumOperands; ++I) {
      uint32_t Offset = 8 * (NumOperands * T + I);
      // The booleans are made of these.
      ValueType Loaded = T ? ValueType(T) : ValueType::I8;
      L.Operations.push_back(
          {Opcode::Load, Loaded, {}, BufferAddress{0, Offset}.pack()});
    }
  for (ValueId I = 0; I < NumOperands; ++I)
    L.Operations.push_back({Opcode::UCast, ValueType::I1, {I}});
  return L;
}

ValueId getOperand(unsigned Type, unsigned Index) {
  return NumOperands * (Type ? Type : NumValueTypes) + Index;
}

/// Every opcode with every typing that the format takes.
std::vector<Operation> listOperations() {
  Listing L = loadOperands({});
  std::vector<Operation> All;
  for (auto Op = unsigned(Opcode::Select); Op < unsigned(Opcode::Count); ++Op)
    for (unsigned Types = 0; Types < 8 * 8 * 8; ++Types) {
      Operation O = {Opcode(Op), ValueType(Types % 8)};
      for (unsigned I = 0; I < getArity(O.Op); ++I)
        O.Operands[I] = getOperand(I ? Types / 64 : Types / 8 % 8, I);
      if ((getArity(O.Op) > 1 || Types < 64) && !L.findFault(O))
        All.push_back(O);
    }
  return All;
}

class EmitTest : public testing::Test {
protected:
  using Compiled = void(const void *const *Inputs, uint32_t *Results);

  EmitTest() {
    InitializeNativeTarget();
    InitializeNativeTargetAsmPrinter();
    auto Host = cantFail(orc::JITTargetMachineBuilder::detectHost());
    Jit =
        cantFail(orc::LLJITBuilder().setJITTargetMachineBuilder(Host).create());
    orc::JITDylib &Library = Jit->getMainJITDylib();
    Library.addGenerator(cantFail(
        orc::DynamicLibrarySearchGenerator::GetForCurrentProcess('\0')));
  }

  Compiled *compile(const Listing &L) {
    auto Context = std::make_unique<LLVMContext>();
    auto M = std::make_unique<Module>("", *Context);
    std::string Name = "f" + std::to_string(NumFunctions++);
    cantFail(emitProgramFunction(encode(L), *M, Name, {0, true}));
    EXPECT_FALSE(verifyModule(*M, &errs()));
    cantFail(Jit->addIRModule({std::move(M), std::move(Context)}));
    return cantFail(compat::lookUp<Compiled>(*Jit, Name));
  }

  // The sanitizers look for a signature in front of the callee.
  __attribute__((no_sanitize("function"))) static void
  call(Compiled *Function, const void *const *Inputs, uint32_t *Results) {
    Function(Inputs, Results);
  }

  void compare(const Listing &L);

  std::unique_ptr<orc::LLJIT> Jit;
  unsigned NumFunctions = 0;
  LLVMContext C;
};

DerivedConstantsProgram open(const Listing &L) {
  std::vector<uint8_t> Bytes = encode(L);
  std::string Error;
  return DerivedConstantsProgram::decode(Bytes.data(), Bytes.size(), Error)
      .value();
}

void EmitTest::compare(const Listing &L) {
  Compiled *Function = compile(L);
  DerivedConstantsProgram Program = open(L);
  check::Random Source(NumFunctions);
  for (unsigned Round = 0; Round < 300; ++Round) {
    uint64_t Buffer[NumOperands * NumValueTypes];
    for (unsigned I = 0; I < std::size(Buffer); ++I)
      Buffer[I] =
          Source.scalar(getIRType(L.getType(I), C), check::Flavor(Round % 3))
              .getZExtValue();
    DrawBindings Bindings;
    Bindings.Buffers[0] = {Buffer, sizeof(Buffer)};
    uint32_t Expected[MaxDerivedDwords], Actual[MaxDerivedDwords];
    Program.evaluate(Bindings, Expected);
    call(Function, &Bindings.Buffers[0].Data, Actual);

    unsigned Dword = 0;
    for (ValueId Id : L.Results) {
      ValueType T = L.getType(Id);
      auto Read = [&](const uint32_t *Dwords) {
        return getDwords(T) == 2 ? Make_64(Dwords[Dword + 1], Dwords[Dword])
                                 : Dwords[Dword];
      };
      auto IsNaN = [&](uint64_t Bits) {
        return isFloat(T) &&
               check::isNaN(APInt(getBits(T), Bits), getIRType(T, C));
      };
      if (!IsNaN(Read(Expected)) || !IsNaN(Read(Actual)))
        ASSERT_EQ(Read(Actual), Read(Expected))
            << "%" << Id << " in round " << Round << " of\n"
            << L.print();
      Dword += getDwords(T);
    }
  }
}

TEST_F(EmitTest, EveryOperationGivesTheEvaluatorsBits) {
  std::vector<Operation> All = listOperations();
  ASSERT_GT(All.size(), 350U);
  // Each type in each mode, and no two alike in both.
  for (FlushModes Flush : {FlushModes{true, false, true}, {false, true, false}})
    for (ArrayRef<Operation> Rest = All; !Rest.empty() && !HasFailure();) {
      Listing L = loadOperands(Flush);
      for (; !Rest.empty() && L.Results.size() < 64; Rest = Rest.drop_front()) {
        L.Results.push_back(L.Operations.size());
        L.Operations.push_back(Rest.front());
      }
      compare(L);
    }
}

TEST_F(EmitTest, DenormalIsFlushedOnlyForTheUsersThatAskIt) {
  Listing L = loadOperands({});
  constexpr ValueType Float = ValueType::F32;
  ValueId X = getOperand(unsigned(Float), 0), Kept = L.Operations.size();
  L.Operations.push_back({Opcode::FAdd, Float, {X, X}, 0, true});
  L.Operations.push_back({Opcode::FMul, Float, {Kept, ValueId(X + 1)}});
  L.Operations.push_back({Opcode::FNeg, Float, {Kept}});
  L.Results = {Kept, ValueId(Kept + 1), ValueId(Kept + 2)};
  compare(L);
}

TEST_F(EmitTest, InputsComeInTheProgramsOrder) {
  auto Load = [](UniformBlock Block) {
    return Operation{Opcode::Load,
                     ValueType::I32,
                     {},
                     BufferAddress::make(Block, 4)->pack()};
  };
  Listing L = {{},
               {{Opcode::ResInfo,
                 ValueType::I32,
                 {},
                 ResourceField{1, 0, 7, true}.pack()},
                Load({UniformBlock::Argument, 2}),
                Load({UniformBlock::ConstantBuffer, 9})},
               {0, 1, 2}};
  const uint32_t Blocks[3][4] = {{0, 10}, {0, 20}, {0, 30}};
  const void *Inputs[] = {Blocks[0], Blocks[1], Blocks[2]};
  std::array<uint32_t, 3> Results;
  call(compile(L), Inputs, Results.data());
  EXPECT_THAT(Results, testing::ElementsAre(30, 20, 10));
}

TEST_F(EmitTest, FunctionForAGPUTakesEachInputInItsAddressSpace) {
  Listing L = loadOperands({});
  L.Results = {ValueId(L.Operations.size())};
  L.Operations.push_back({Opcode::Sqrt,
                          ValueType::F32,
                          {getOperand(unsigned(ValueType::F32), 0)}});
  Module M("", C);
  Function *F = cantFail(emitProgramFunction(encode(L), M, "f", {1}));
  EXPECT_FALSE(verifyModule(M, &errs()));
  ASSERT_EQ(F->arg_size(), 2U);
  EXPECT_EQ(F->getArg(1)->getType()->getPointerAddressSpace(), 1U);

  EXPECT_THAT(toString(emitProgramFunction(encode(L), M, "f").takeError()),
              HasSubstr("@f is taken"));
  std::vector<uint8_t> Cut = encode(L);
  Cut.pop_back();
  EXPECT_THAT(toString(emitProgramFunction(Cut, M, "g").takeError()),
              HasSubstr("cut short"));
  EXPECT_EQ(M.getFunction("g"), nullptr);
}

} // namespace
