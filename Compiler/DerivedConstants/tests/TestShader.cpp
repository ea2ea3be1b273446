// TestShader.cpp - Runs GenUpdateCB on a module, and judges it by execution.

#include "Compiler/DerivedConstants/tests/TestShader.h"

#include "Compiler/GenUpdateCB.h"
#include "Compiler/Target/GenISA.h"
#include "tests/support/Remarks.h"
#include "tools/check/Contract.h"
#include "tools/check/compare/Refinement.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"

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

static std::unique_ptr<Module> parse(const std::string &Text, LLVMContext &C) {
  SMDiagnostic Error;
  std::unique_ptr<Module> M = parseAssemblyString(Text, Error, C);
  if (M && !verifyModule(*M, &errs()))
    return M;
  ADD_FAILURE() << Error.getMessage().str() << " in line " << Error.getLineNo()
                << " of\n"
                << Text;
  return std::make_unique<Module>("invalid", C);
}

TestShader::TestShader(StringRef Text, ShaderType Type)
    : Context(Type, CBTILayout(nullptr),
              PLATFORM{IGFX_TIGERLAKE_LP, IGFX_GEN12_CORE, 0}, DriverInfo),
      Remarks(collectRemarks(*Context.getLLVMContext())) {
  LLVMContext &C = *Context.getLLVMContext();
  std::string Expanded = expandMacros(Text);
  Original = parse(Expanded, C);
  Context.setModule(parse(Expanded, C).release());
}

std::string IGC::wrapInFunction(StringRef Body, StringRef Declarations) {
  return (Declarations + "\ndefine void @f(i32 %x, float %y) {\n" + Body +
          "\nret void\n}\n")
      .str();
}

void TestShader::retainDenormals() {
  CompOptions &Options = Context.getCompilerOption();
  Options.FloatDenormMode16 = FLOAT_DENORM_RETAIN;
  Options.FloatDenormMode32 = FLOAT_DENORM_RETAIN;
  Options.FloatDenormMode64 = FLOAT_DENORM_RETAIN;
}

void TestShader::leaveFreeDwords(unsigned Dwords) {
  Context.m_constantPayloadNextAvailableGRFOffset =
      4 * (MaxDerivedDwords - Dwords);
}

std::string TestShader::print() const {
  std::string Text;
  raw_string_ostream(Text) << *Context.getModule();
  return Text;
}

bool TestShader::runPass() {
  auto RunOnce = [&] {
    legacy::PassManager Passes;
    Passes.add(new CodeGenContextWrapper(&Context));
    Passes.add(new GenUpdateCB());
    return Passes.run(*Context.getModule());
  };
  std::string Before = print();
  bool Changed = RunOnce();
  std::string After = print();
  EXPECT_FALSE(verifyModule(*Context.getModule(), &errs())) << After;
  EXPECT_EQ(Changed, Before != After) << After;

  size_t NumRemarks = Remarks.size();
  EXPECT_FALSE(RunOnce()) << After << print();
  Remarks.resize(NumRemarks);
  return Changed;
}

DerivedConstantsProgram TestShader::getProgram() const {
  std::vector<uint8_t> Bytes = DerivedConstantsProgram::encodeEmpty();
  if (auto *Stored = static_cast<const uint8_t *>(
          Context.m_ConstantBufferReplaceShaderPatterns))
    Bytes.assign(Stored,
                 Stored + Context.m_ConstantBufferReplaceShaderPatternsSize);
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

/// Returns the number of fully defined scalars that it compared.
static unsigned expectSameRun(const Function &Before, const Function &After,
                              const check::Input &In,
                              const check::Environment &Env) {
  check::Run Old = check::interpret(Before, In, Env);
  EXPECT_NE(Old.End, check::Ending::Unsupported) << Old.explain();
  if (Old.End != check::Ending::Returned)
    return 0;
  check::Run New = check::interpret(After, In, Env);
  EXPECT_EQ(check::findDifference(Old, New, Before, {}), std::nullopt);

  auto IsKnown = [](const check::Lane &L) { return L.isKnown(); };
  unsigned Defined = count_if(Old.Result, IsKnown);
  for (const check::TracedCall &Call : Old.Trace)
    for (const check::Lanes &Argument : Call.Arguments)
      Defined += count_if(Argument, IsKnown);
  return Defined;
}

static check::Input makeInput(const Function &F, uint64_t Seed) {
  check::Input In;
  In.Seed = Seed;
  In.Sort = static_cast<check::Flavor>(Seed % 3);
  check::Random Source(Seed);
  for (const Argument &Parameter : F.args()) {
    check::Lanes &Value = In.Arguments.emplace_back();
    for (Type *Scalar : check::getLaneTypes(Parameter.getType()))
      Value.push_back(Source.scalar(Scalar, In.Sort));
  }
  return In;
}

/// Buffer N holds scalars of the Nth type, so that each meets its edge cases.
static const check::ConstantBuffers &getBuffers(const check::Input &In,
                                                LLVMContext &C) {
  static std::map<uint64_t, check::ConstantBuffers> BySeed;
  check::ConstantBuffers &Buffers = BySeed[In.Seed];
  Type *Types[] = {Type::getFloatTy(C), Type::getInt32Ty(C),
                   Type::getHalfTy(C),  Type::getDoubleTy(C),
                   Type::getInt8Ty(C),  Type::getInt16Ty(C),
                   Type::getInt64Ty(C)};
  check::Random Source(~In.Seed);
  for (unsigned Id = 0; Id < NumConstantBuffers; ++Id) {
    while (Buffers[Id].size() < 128) {
      APInt Bits = Source.scalar(Types[Id % std::size(Types)], In.Sort);
      for (unsigned Shift = 0; Shift < Bits.getBitWidth(); Shift += 8)
        Buffers[Id].push_back(Bits.extractBitsAsZExtValue(8, Shift));
    }
  }
  return Buffers;
}

unsigned TestShader::expectSameBehavior(unsigned NumInputs) {
  check::Environment Env;
  Env.StandsInForAll = true;
  Env.KeepsChoicesOpen = true;
  check::useDerivedConstants(Context, Env);

  unsigned Defined = 0;
  for (const Function &F : *Original) {
    for (unsigned Seed = 0; Seed < NumInputs && !F.isDeclaration(); ++Seed) {
      check::Input In = makeInput(F, Seed);
      Env.Constants = getBuffers(In, F.getContext());
      Defined += expectSameRun(
          F, *Context.getModule()->getFunction(F.getName()), In, Env);
      if (testing::Test::HasFailure()) {
        ADD_FAILURE() << "with seed " << Seed << " and\n"
                      << getProgram().print();
        return Defined;
      }
    }
  }
  return Defined;
}

void TestShader::moveAndCheck() {
  EXPECT_TRUE(runPass());
  EXPECT_GT(expectSameBehavior(), 0U);
}

std::vector<std::string> TestShader::listOpcodes(StringRef Name) const {
  std::vector<std::string> Opcodes;
  for (Instruction &I : instructions(Context.getModule()->getFunction(Name))) {
    if (getCalledGenISA(I) == GenISA::RuntimeValue)
      Opcodes.push_back(formatv(
          "payload[{0}]", cast<ConstantInt>(I.getOperand(0))->getZExtValue()));
    else if (!I.getType()->isVoidTy())
      Opcodes.push_back(I.getOpcodeName());
  }
  return Opcodes;
}
