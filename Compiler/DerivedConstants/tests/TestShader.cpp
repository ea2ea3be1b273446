// TestShader.cpp - Runs GenUpdateCB on a module, and judges it by execution.

#include "Compiler/DerivedConstants/tests/TestShader.h"

#include "Compiler/DeriveConstants.h"
#include "Compiler/GenUpdateCB.h"
#include "Compiler/Target/GenISA.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

#include "gtest/gtest.h"

#include <set>

using namespace llvm;
using namespace IGC;

static std::string expandMacros(StringRef Text) {
  std::string Expanded;
  std::set<std::string> Declarations;
  for (StringRef Line : split(Text, '\n')) {
    auto [Head, Arguments] = Line.rtrim(") ").split('(');
    if (Head.consume_back("CB")) {
      SmallVector<StringRef, 3> Parts;
      Arguments.split(Parts, ", ");
      std::string Pointer = formatv("{0} addrspace({1})*", Parts[0],
                                    65536 + stoi(Parts[1].str()));
      Expanded += formatv("{0}load {1}, {2} inttoptr (i32 {3} to {2}), align 1",
                          Head, Parts[0], Pointer, Parts[2]);
    } else if (Head.consume_back("USE")) {
      StringRef Type = Arguments.rsplit(' ').first;
      Expanded += formatv("call void @\"use {0}\"({1})", Type, Arguments);
      Declarations.insert(formatv("declare void @\"use {0}\"({0})\n", Type));
    } else {
      Expanded += Line;
    }
    Expanded += '\n';
  }
  return Expanded + join(Declarations, "");
}

/// Buffer N holds scalars of the Nth type, so that each meets its edge cases.
static void fillBuffers(LLVMContext &C, const check::Input &In,
                        check::ConstantBuffers &Buffers) {
  Type *Types[] = {Type::getFloatTy(C), Type::getInt32Ty(C),
                   Type::getHalfTy(C),  Type::getDoubleTy(C),
                   Type::getInt8Ty(C),  Type::getInt16Ty(C),
                   Type::getInt64Ty(C)};
  check::Random Source(~In.Seed);
  for (unsigned Id = 0; Id < NumConstantBuffers; ++Id) {
    for (Buffers[Id].clear(); Buffers[Id].size() < 256;) {
      APInt Bits = Source.scalar(Types[Id % std::size(Types)], In.Sort);
      for (unsigned Shift = 0; Shift < Bits.getBitWidth(); Shift += 8)
        Buffers[Id].push_back(Bits.extractBitsAsZExtValue(8, Shift));
    }
  }
}

TestShader::TestShader(StringRef Text, ShaderType Type)
    : Create([] { return new GenUpdateCB(); }) {
  Settings.Type = Type;
  Result = load(expandMacros(Text));
  Checks.ExhaustiveBits = 0;
  // A search cannot steer buffers that are given.
  Checks.ProbesPerInput = 0;
  Checks.Prepare = [&C = Result.getModule().getContext()](
                       const check::Input &In, check::Environment &Machine) {
    fillBuffers(C, In, Machine.Constants);
  };
}

std::string IGC::wrapInFunction(StringRef Body, StringRef Declarations) {
  return (Declarations + "\ndefine void @f(i32 %x, float %y) {\n" + Body +
          "\nret void\n}\n")
      .str();
}

void TestShader::retainDenormals() {
  CompOptions &Options = Result.getContext().getCompilerOption();
  Options.FloatDenormMode16 = FLOAT_DENORM_RETAIN;
  Options.FloatDenormMode32 = FLOAT_DENORM_RETAIN;
  Options.FloatDenormMode64 = FLOAT_DENORM_RETAIN;
}

void TestShader::leaveFreeDwords(unsigned Dwords) {
  Result.getContext().m_constantPayloadNextAvailableGRFOffset =
      4 * (MaxDerivedDwords - Dwords);
}

std::string TestShader::print() const {
  std::string Text;
  raw_string_ostream(Text) << Result.getModule();
  return Text;
}

void TestShader::derive(const DerivedConstantsOptions &Options) {
  getContext().setDerivedConstantsOptions(Options);
  Create = createDeriveConstantsPass;
}

bool TestShader::runPass(unsigned NumInputs) {
  Checks.NumInputs = NumInputs;
  return apply(Result, legacyPasses({Create}));
}

bool TestShader::runUnchecked() {
  SaveAndRestore Skip(ChecksBehavior, false);
  return runPass();
}

std::string TestShader::runExpectingError() {
  apply(Result, legacyPasses({Create}), /*ExpectsError=*/true);
  return Result.Errors;
}

std::vector<uint8_t> TestShader::getBytes() const {
  if (const Function *F = Result.getModule().getFunction("f");
      F && !getKernelProgram(*F).empty())
    return getKernelProgram(*F);
  std::vector<uint8_t> Bytes = DerivedConstantsProgram::encodeEmpty();
  if (auto *Stored = static_cast<const uint8_t *>(
          Result.getContext().m_ConstantBufferReplaceShaderPatterns))
    Bytes.assign(
        Stored,
        Stored + Result.getContext().m_ConstantBufferReplaceShaderPatternsSize);
  return Bytes;
}

DerivedConstantsProgram TestShader::getProgram() const {
  std::vector<uint8_t> Bytes = getBytes();
  std::string Error;
  return DerivedConstantsProgram::decode(Bytes.data(), Bytes.size(), Error)
      .value();
}

std::vector<uint32_t> TestShader::evaluate(ArrayRef<uint32_t> Buffer) const {
  DrawBindings Bindings;
  Bindings.Buffers[0] = {Buffer.data(), 4 * Buffer.size()};
  DerivedConstantsProgram Program = getProgram();
  std::vector<uint32_t> Results(Program.getResultDwords());
  Program.evaluate(Bindings, Results.data());
  return Results;
}

std::vector<std::string> TestShader::listOpcodes(StringRef Name) const {
  std::vector<std::string> Opcodes;
  for (Instruction &I : instructions(Result.getModule().getFunction(Name))) {
    if (getCalledGenISA(I) == GenISA::RuntimeValue)
      Opcodes.push_back(formatv(
          "payload[{0}]", cast<ConstantInt>(I.getOperand(0))->getZExtValue()));
    else if (!I.getType()->isVoidTy())
      Opcodes.push_back(I.getOpcodeName());
  }
  return Opcodes;
}
