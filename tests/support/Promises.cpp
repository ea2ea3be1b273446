// Promises.cpp - Lets LLVM's optimizer rely on what a module claims.

#include "tests/support/Promises.h"

#include "common/LLVMCompat/IR.h"
#include "common/LLVMCompat/Semantics.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/Regex.h"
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

namespace {

/// A module, and what -O2 makes of it.
class Optimized {
public:
  explicit Optimized(const Module &M) : Copy(CloneModule(M)), Versions(*Copy) {
    optimize(*Copy);
  }

  std::optional<std::string>
  findDifference(StringRef Name, const check::CheckOptions &Options) {
    check::Verdict Found =
        Versions.check(*Versions.getOriginal().getFunction(Name), Options);
    // Some of LLVM's own folds turn undef into poison.
    if (Found.Result == check::Verdict::Differs &&
        !Regex("before:.*undef.*after:.*poison").match(Found.Detail))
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
  for (const Function &F : Output)
    for (const Instruction &I : instructions(F))
      if (!compat::FoldsBFloat && I.getType()->getScalarType()->isBFloatTy())
        return std::nullopt;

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
