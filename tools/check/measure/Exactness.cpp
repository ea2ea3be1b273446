// Exactness.cpp - Runs emulated operations natively, against the host's own.

#include "tools/check/measure/Exactness.h"

#include "Compiler/LegalizationPass.hpp"
#include "Compiler/VerifyLegal.h"
#include "common/LLVMCompat/Jit.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;
using namespace IGC;

/// Adds the last parameter to the bits of each estimate. Returns whether there
/// is any.
static bool nudgeEstimates(Function &F) {
  bool HasEstimate = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!I.hasMetadata(LLVMContext::MD_fpmath))
      continue;
    IRBuilder<> B(I.getNextNode());
    Value *Bits = B.CreateBitCast(&I, B.getInt32Ty());
    I.replaceUsesWithIf(
        B.CreateBitCast(B.CreateAdd(Bits, F.getArg(3)), I.getType()),
        [&](Use &U) { return U.getUser() != Bits; });
    HasEstimate = true;
  }
  return HasEstimate;
}

/// Returns what stood in the way, if anything did.
static std::string emulate(Function &F, const ContextSettings &Settings) {
  ContextSettings ForHost = Settings;
  ForHost.Back = *BackEnd::find("llvm");
  ContextProvider Provider(ForHost);
  FunctionAnalysisManager Unused;
  LegalizationPass(Provider).run(F, Unused);
  VerifyLegalPass(Provider).run(F, Unused);
  return Provider.getCurrent().GetError() + Provider.getCurrent().GetWarning();
}

// The sanitizers look for a signature in front of the callee.
__attribute__((no_sanitize("function"))) Exactness IGC::measureExactness(
    const ExactOperation &Operation, const ContextSettings &Settings,
    uint64_t Count, bool InOrder) {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  auto Jit = cantFail(orc::LLJITBuilder().create());
  auto Context = std::make_unique<LLVMContext>();
  SMDiagnostic Problem;
  std::unique_ptr<Module> M =
      parseAssemblyString(Operation.IR, Problem, *Context);
  if (!M)
    return {Count, Problem.getMessage().str()};
  M->setTargetTriple(compat::getTriple(*Jit));
  M->setDataLayout(Jit->getDataLayout());
  Function &F = *M->getFunction("f");
  if (std::string Fault = emulate(F, Settings); !Fault.empty())
    return {Count, Fault};
  bool HasEstimate = nudgeEstimates(F);
  cantFail(Jit->addIRModule({std::move(M), std::move(Context)}));
  auto *Code = cantFail(
      compat::lookUp<uint64_t(uint64_t, uint64_t, uint64_t, int)>(*Jit, "f"));

  Exactness Found;
  HardOperands Source(1);
  for (uint64_t Index = 0; Index != Count; ++Index) {
    ExactOperation::Operands In =
        InOrder ? ExactOperation::Operands{Index} : (Source.*Operation.Draw)();
    int Nudge = HasEstimate ? Index % 3 : 0;
    uint64_t Result = Code(In[0], In[1], In[2], Nudge);
    uint64_t Other = Nudge ? Code(In[0], In[1], In[2], -Nudge) : Result;
    if (Result == Other && Operation.IsRight(In, Result))
      continue;
    if (Found.Wrong++ == 0)
      Found.First = formatv("{0:x}, {1:x}, {2:x} gave {3:x}, or {4:x}", In[0],
                            In[1], In[2], Result, Other);
  }
  return Found;
}
