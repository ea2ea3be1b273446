// Promises.cpp - Lets LLVM's optimizer rely on what a module claims.

#include "tests/support/Promises.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace IGC {

static void optimize(Module &M) {
  // A GPU has no C library, whatever a declaration is called.
  TargetLibraryInfoImpl Library{Triple(M.getTargetTriple())};
  Library.disableAllFunctions();

  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Components;
  ModuleAnalysisManager Modules;
  Functions.registerPass([&] { return TargetLibraryAnalysis(Library); });
  PassBuilder Builder;
  Builder.registerModuleAnalyses(Modules);
  Builder.registerCGSCCAnalyses(Components);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, Components, Modules);
  Builder.buildPerModuleDefaultPipeline(OptimizationLevel::O2).run(M, Modules);
}

/// Some of LLVM's folds turn undef lanes into poison, so it gets zeros instead.
static std::unique_ptr<Module> copyWithoutUndef(const Module &M) {
  std::unique_ptr<Module> Copy = CloneModule(M);
  for (Function &F : *Copy)
    for (Instruction &I : instructions(F))
      for (Use &Operand : I.operands())
        if (isa<UndefValue>(Operand) && !isa<PoisonValue>(Operand) &&
            Operand->getType()->isVectorTy())
          Operand = Constant::getNullValue(Operand->getType());
  return Copy;
}

namespace {

/// A module, and what -O2 makes of it.
class Optimized {
public:
  explicit Optimized(const Module &M)
      : Copy(copyWithoutUndef(M)), Versions(*Copy) {
    optimize(*Copy);
  }

  std::optional<std::string>
  findDifference(StringRef Name, const check::CheckOptions &Options) {
    check::Verdict Found =
        Versions.check(*Versions.getOriginal().getFunction(Name), Options);
    if (Found.Result == check::Verdict::Differs)
      return Found.Detail;
    return std::nullopt;
  }

private:
  std::unique_ptr<Module> Copy;
  check::Comparison Versions;
};

} // namespace

std::optional<std::string> findFalsePromise(const Module &Input,
                                            const Module &Output,
                                            check::CheckOptions Options) {
  // LLVM folds constants as IEEE 754 has it, and may add reads.
  Options.Machine.Floats = {};
  Options.Allowed.AllowsNewReads = true;
  Options.SharesPayload = true;

  Optimized After(Output);
  for (const Function &F : Input) {
    if (F.isDeclaration() || F.hasLocalLinkage() || !F.hasName() ||
        !Output.getFunction(F.getName()))
      continue;
    if (auto Fault = After.findDifference(F.getName(), Options))
      if (!Optimized(Input).findDifference(F.getName(), Options))
        return Fault;
  }
  return std::nullopt;
}

} // namespace IGC
