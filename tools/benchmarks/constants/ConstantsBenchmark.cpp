// ConstantsBenchmark.cpp - Times the evaluator against bitcode and native code.

#include "Compiler/DeriveConstants.h"
#include "Compiler/DerivedConstants/Runtime/Program.h"
#include "Compiler/GenUpdateCB.h"
#include "common/LLVMCompat/IR.h"
#include "common/LLVMCompat/Jit.h"
#include "common/ResourceAddrSpace.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

#include <cmath>
#include <ctime>

using namespace llvm;
using namespace IGC;

static constexpr unsigned NumInputs = 16;
static constexpr unsigned NumOutputs = 8;

/// The 64 operations, for floats and for the IR alike.
template <typename T> static void compute(const T *In, T *Out) {
  for (unsigned I = 0; I < NumOutputs; ++I) {
    T A = In[I], B = In[I + 8], C = In[(I + 3) % 8], D = In[(I + 5) % 8 + 8];
    T Blend = A * B;
    Blend = Blend + C * D;
    T Span = A - D;
    Span = Span * Span + B;
    Out[I] = Blend / Span * C;
  }
}

namespace {

/// A float whose arithmetic writes instructions.
struct Symbol {
  IRBuilderBase *B;
  Value *V;

  Symbol operator+(Symbol Other) const {
    return {B, B->CreateFAdd(V, Other.V)};
  }
  Symbol operator-(Symbol Other) const {
    return {B, B->CreateFSub(V, Other.V)};
  }
  Symbol operator*(Symbol Other) const {
    return {B, B->CreateFMul(V, Other.V)};
  }
  Symbol operator/(Symbol Other) const {
    return {B, B->CreateFDiv(V, Other.V)};
  }
};

} // namespace

/// Has the shape of the module that IGC stores: loads, arithmetic, and an
/// alloca and a store for each result.
static std::unique_ptr<Module> buildShader(LLVMContext &C) {
  auto M = std::make_unique<Module>("CB", C);
  Function *F = Function::Create(FunctionType::get(Type::getVoidTy(C), false),
                                 Function::ExternalLinkage, "CBEntry", *M);
  IRBuilder<> B(BasicBlock::Create(C, "entry", F));
  Type *Pointer = compat::getPointerTo(
      B.getFloatTy(), ResourceAddrSpace{CONSTANT_BUFFER, 0, false}.encode());
  Symbol In[NumInputs], Out[NumOutputs];
  for (unsigned I = 0; I < NumInputs; ++I)
    In[I] = {&B, B.CreateLoad(B.getFloatTy(),
                              B.CreateIntToPtr(B.getInt32(4 * I), Pointer))};
  compute(In, Out);
  for (Symbol Result : Out)
    B.CreateStore(Result.V, B.CreateAlloca(B.getFloatTy()));
  B.CreateRetVoid();
  return M;
}

static std::vector<char> extractProgram(bool KeepsDenormals) {
  LLVMContext C;
  std::unique_ptr<Module> Shader = buildShader(C);
  Module &M = *Shader;
  ContextSettings Settings;
  Settings.RetainDenormals = KeepsDenormals;
  Settings.Type = ShaderType::PIXEL_SHADER;
  ContextProvider Provider(Settings);
  legacy::PassManager Passes;
  Passes.add(new CodeGenContextWrapper(Provider));
  Passes.add(new GenUpdateCB());
  Passes.run(M);
  CodeGenContext &Context = Provider.get(M);
  auto *Bytes =
      static_cast<char *>(Context.m_ConstantBufferReplaceShaderPatterns);
  return {Bytes, Bytes + Context.m_ConstantBufferReplaceShaderPatternsSize};
}

using Compiled = void(const float *, float *);

/// Compiles at -O2, for this processor or for any of its architecture.
static Compiled *compile(orc::LLJIT &Jit, ArrayRef<char> Program,
                         bool IsForThisProcessor, StringRef Name) {
  auto Host = cantFail(orc::JITTargetMachineBuilder::detectHost());
  auto Context = std::make_unique<LLVMContext>();
  auto M = std::make_unique<Module>("", *Context);
  M->setTargetTriple(compat::getTriple(Jit));
  M->setDataLayout(Jit.getDataLayout());
  Function *F = cantFail(emitProgramFunction(
      arrayRefFromStringRef({Program.data(), Program.size()}), *M, Name));
  if (!IsForThisProcessor) {
    F->addFnAttr("target-cpu", "x86-64");
    F->addFnAttr("target-features", "");
  }

  std::unique_ptr<TargetMachine> Target = cantFail(Host.createTargetMachine());
  PipelineTuningOptions Tuning;
  Tuning.SLPVectorization = true;
  PassBuilder Builder(Target.get(), Tuning);
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Cycles;
  ModuleAnalysisManager Modules;
  Builder.registerLoopAnalyses(Loops);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerCGSCCAnalyses(Cycles);
  Builder.registerModuleAnalyses(Modules);
  Builder.crossRegisterProxies(Loops, Functions, Cycles, Modules);
  Builder.buildPerModuleDefaultPipeline(OptimizationLevel::O2).run(*M, Modules);
  Modules.clear();
  cantFail(Jit.addIRModule({std::move(M), std::move(Context)}));
  return cantFail(compat::lookUp<Compiled>(Jit, Name));
}

static double getThreadNanoseconds() {
  timespec Now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Now);
  return 1e9 * Now.tv_sec + Now.tv_nsec;
}

/// Returns the nanoseconds that a call takes, in the fastest of some batches.
static double measure(unsigned BatchSize, function_ref<void()> Body) {
  double Least = HUGE_VAL;
  for (unsigned Batch = 0; Batch < 30; ++Batch) {
    double Start = getThreadNanoseconds();
    for (unsigned I = 0; I < BatchSize; ++I)
      Body();
    Least = std::min(Least, (getThreadNanoseconds() - Start) / BatchSize);
  }
  return Least;
}

int main() {
  LLVMContext C;
  std::unique_ptr<Module> M = buildShader(C);
  SmallString<0> Bitcode;
  raw_svector_ostream Stream(Bitcode);
  WriteBitcodeToFile(*M, Stream);
  std::vector<char> Stored = extractProgram(/*KeepsDenormals=*/false);
  std::string Error;
  auto Program =
      DerivedConstantsProgram::decode(Stored.data(), Stored.size(), Error);

  float In[NumInputs], Expected[NumOutputs];
  for (unsigned I = 0; I < NumInputs; ++I)
    In[I] = 0.37F * (I + 1);
  DrawBindings Bindings;
  Bindings.Buffers[0] = {In, sizeof(In)};
  void *Buffers[NumConstantBuffers] = {In};
  uint32_t Out[MaxDerivedDwords] = {};
  if (Program)
    Program->evaluate(Bindings, Out);
  // The pointer is volatile so that the arithmetic cannot be folded away.
  void (*volatile Native)(const float *, float *) = compute<float>;
  Native(In, Expected);
  if (!std::equal(Out, Out + NumOutputs, Expected, [](uint32_t Bits, float F) {
        return Bits == APInt::floatToBits(F);
      })) {
    errs() << "the evaluator and the native code disagree. " << Error << '\n';
    return 1;
  }

  double Evaluating = measure(20000, [&] { Program->evaluate(Bindings, Out); });
  auto Report = [&](const char *What, double Time) {
    outs() << format("%-36s %9.1f ns %9.3f x evaluate()\n", What, Time,
                     Time / Evaluating);
  };
  auto Parse = [&](LLVMContext &Context) {
    cantFail(parseBitcodeFile(MemoryBufferRef(Bitcode, "CB"), Context));
  };
  outs() << "64 operations: " << Stored.size() << " bytes, or "
         << Bitcode.size() << " as bitcode\n";
  Report("native code", measure(200000, [&] { Native(In, Expected); }));
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  std::unique_ptr<orc::LLJIT> Jit = cantFail(orc::LLJITBuilder().create());
  for (bool Keeps : {true, false})
    for (bool IsForThis : {false, true}) {
      std::string Name = std::string(Keeps ? "emitted" : "emitted, flushing") +
                         (IsForThis ? ", this CPU" : "");
      Compiled *Emitted = compile(*Jit, extractProgram(Keeps), IsForThis, Name);
      float Actual[NumOutputs];
      Report(Name.c_str(), measure(200000, [&] { Emitted(In, Actual); }));
      if (!std::equal(Actual, Actual + NumOutputs, Expected)) {
        errs() << Name << ": it disagrees with the native code\n";
        return 1;
      }
    }
  Report("evaluate()", Evaluating);
  Report("FoldDerivedConstant", measure(2000, [&] {
           FoldDerivedConstant(Stored.data(), Stored.size(), Buffers, {}, Out);
         }));
  Report("parsing bitcode, in a warm context", measure(200, [&] { Parse(C); }));
  Report("parsing bitcode, in a new context", measure(200, [&] {
           LLVMContext Fresh;
           Parse(Fresh);
         }));
  return 0;
}
